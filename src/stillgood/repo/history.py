"""What the repository once had. Every answer covers uncommitted changes too, newest first.

Each question is one pass over recent commits, cut off by count and size and never by the clock, so the
same repository always gives the same answer.
"""

import contextlib
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from stillgood.repo.inventory import Inventory
from stillgood.repo.manifests.formats import read_manifest, reader_for
from stillgood.repo.manifests.manifest import Manifest

MAX_COMMITS = 2000
MAX_OUTPUT_BYTES = 16 * 1024 * 1024
UNCOMMITTED = "the working tree"

_PLAIN_OUTPUT = ("-c", "core.quotePath=false", "-c", "core.bigFileThreshold=256k", "-c", "log.follow=false")
_PATCH = ("--patch", "--diff-filter=DMR", "--no-color", "--no-ext-diff", "--no-textconv", "--no-prefix")
_MOVES = ("--raw", "-z", "--diff-filter=DR", "-l500")
_WHOLE_FILE = "--unified=100000"
_EMPTY_BLOBS = ("e69de29", "473a0f4")  # in SHA-1 and SHA-256

_COMMIT = re.compile(rb"(?:^|(?<=\0))\x01([0-9a-f]{7,64})", re.MULTILINE)
_MOVE = re.compile(rb":\d+ \d+ (\w+) \w+ (?:D\0([^\0]+)|R\d+\0([^\0]+)\0([^\0]+))\0")
_OLD_PATH = re.compile(rb"\n--- ([^\t\n]+)")
_REMOVED_LINE = re.compile(rb"\n-(.*)")
_OLD_LINE = re.compile(rb"\n[- ](.*)")


class Removal(NamedTuple):
    commit: str
    successor: str = ""  # the new path, if git saw a rename


class Edit(NamedTuple):
    """A change to one file, which was at `path` before it."""

    commit: str
    path: str
    patch: bytes

    def removed_text(self) -> bytes:
        return b"\n".join(_REMOVED_LINE.findall(self.patch))

    def former_manifest(self) -> Manifest | None:
        return read_manifest(self.path, b"\n".join(_OLD_LINE.findall(self.patch)).decode("utf-8", "replace"))


class History:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._git = inventory.git

    @cached_property
    def removals(self) -> dict[str, Removal]:
        """The last time each path was deleted or renamed. Some have come back since."""
        found = dict.fromkeys(self._inventory.deleted, Removal(UNCOMMITTED))
        # A partial clone lacks the contents that finding an edited rename needs.
        partial = self._git.line("config", "--get-regexp", r"^remote\..*\.promisor$")
        for commit, output in self._changes((*_MOVES, "-M100%" if partial else "-M")):
            for blob, deleted, old, new in _MOVE.findall(output):
                # Any two empty files look like a rename.
                successor = "" if blob.decode().startswith(_EMPTY_BLOBS) else _decode(new)
                found.setdefault(_decode(deleted or old), Removal(commit, successor))
        return found

    @cached_property
    def manifest_edits(self) -> list[Edit]:
        """With the whole of each file, so that `former_manifest` can read it."""
        paths = [*(each.path for each in self._inventory.manifests), *filter(reader_for, self.removals)]
        # By name, since a monorepo's paths would overflow the command line.
        names = sorted({path.rpartition("/")[2] for path in paths})[:200]
        return list(self.edits([f":(glob)**/{name}" for name in names], _WHOLE_FILE)) if names else []

    def edits(self, pathspecs: Sequence[str], context: str = "--unified=0") -> Iterator[Edit]:
        for commit, output in self._changes((*_PATCH, "-M100%", context), pathspecs):
            for patch in output.split(b"\ndiff --git "):
                if header := _OLD_PATH.search(patch):
                    yield Edit(commit, _decode(header[1]), patch[header.end() :])

    @cached_property
    def _commits(self) -> str:
        return self._git.line("rev-list", "--no-merges", f"--max-count={MAX_COMMITS}", "HEAD", "--")

    def _changes(self, options: Sequence[str], pathspecs: Sequence[str] = ()) -> Iterator[tuple[str, bytes]]:
        """Each commit with its diff."""
        if not self._commits:
            return
        yield UNCOMMITTED, self._output("diff-index", *options, "HEAD", "--", *pathspecs)
        log = ("log", "--stdin", "--no-walk=unsorted", "--no-show-signature", "--format=%x01%h")
        parts = _COMMIT.split(self._output(*log, *options, "--", *pathspecs, stdin=self._commits))
        for commit, output in zip(parts[1::2], parts[2::2], strict=True):
            yield commit.decode(), output

    def _output(self, *arguments: str, stdin: str = "") -> bytes:
        """As much as git gives within the limit. A clone that lacks objects ends early, which is fine."""
        with self._git.start(*_PLAIN_OUTPUT, *arguments) as process:
            assert process.stdin is not None
            assert process.stdout is not None
            with contextlib.suppress(OSError), process.stdin:
                process.stdin.write(stdin.encode())
            output = process.stdout.read(MAX_OUTPUT_BYTES)
            process.kill()
        return output


def _decode(path: bytes) -> str:
    return path.decode("utf-8", "surrogateescape")
