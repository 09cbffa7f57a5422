"""Where our own commands are. A client's PATH is often not the shell's, so settings name them in full."""

import os
import shlex
import shutil
import sys
import sysconfig

from stillgood.model.errors import StillgoodError

PROGRAM = "stillgood"
HOOK_PROGRAM = "stillgood-hook"


def program(name: str) -> str:
    folders = (sysconfig.get_path("scripts"), os.path.dirname(os.path.abspath(sys.argv[0])))
    found = shutil.which(name, path=os.pathsep.join(folders)) or shutil.which(name)
    if found is None:
        raise StillgoodError(f"{name} was not found. Install stillgood again, with pipx or uv.")
    return os.path.abspath(found).replace(os.sep, "/")


def hook_command(client: str) -> str:
    return f"{shlex.quote(program(HOOK_PROGRAM))} {client}"


def team_hook_command(client: str) -> str:
    """The same on every machine, and silent on one without stillgood."""
    return f"{HOOK_PROGRAM} {client} --team 2>/dev/null; exit 0"
