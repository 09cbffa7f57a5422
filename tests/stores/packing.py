"""A repository's untracked files and its user's home, in one JSON file that names no machine.

A text file is a list of lines. Any other is compressed, in base64.
"""

import base64
import json
import os
import re
import zlib
from pathlib import Path

from support.project import SCRIPTS

FOLDER = Path(__file__).parent
PLACE, PROGRAMS, HUB = "/elsewhere", "/programs", "hub.example:5432/hub"


def packed(content, folder, hub):
    # Of the same length, so that it can stand in a database's pages too.
    content = content.replace(os.fsencode(folder), PLACE.ljust(len(os.fsencode(folder)), "_").encode())
    if b"\0" in content or content.decode("utf-8", "replace").encode() != content:
        return base64.b64encode(zlib.compress(content, 9)).decode()
    return content.decode().replace(str(SCRIPTS), PROGRAMS).replace(hub, HUB).split("\n")


def bytes_of(entry):
    return zlib.decompress(base64.b64decode(entry)) if isinstance(entry, str) else "\n".join(entry).encode()


def load(name):
    return json.loads((FOLDER / f"{name}.json").read_bytes())


def unpack(stored, folder, hub=HUB):
    for name, entry in stored["files"].items():
        content = bytes_of(entry)
        if isinstance(entry, list):
            text = re.sub(f"{PLACE}_*", folder.as_posix(), content.decode())
            content = text.replace(PROGRAMS, SCRIPTS.as_posix()).replace(HUB, hub).encode()
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        os.utime(path, (stored["at"], stored["at"]))
