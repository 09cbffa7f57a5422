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

MAX_COMMITS = 10_000
MAX_COMMITS_WITH_TEXT = 1_000
MAX_OUTPUT_BYTES = 12 * 1024 * 1024
UNCOMMITTED = "the working tree"

_SETTINGS = ("-c", "core.bigFileThreshold=256k")  # larger files are not worth a diff
_DELETIONS = ("--raw", "-z", "--diff-filter=D", "--no-renames")
_RENAMES = ("--raw", "-z", "--diff-filter=R", "-M", "-l1000")
_PATCH = (
    "--patch",
    "--diff-filter=DMR",
    "-M100%",
    "--no-ext-diff",
    "--no-textconv",
    "--no-prefix",
    "--diff-algorithm=myers",
    "--submodule=short",
)
_WHOLE_FILE = "--unified=100000"
_EMPTY_BLOBS = (b"e69de29", b"473a0f4")  # in SHA-1 and SHA-256
_MAX_PATHSPECS = 200

_COMMIT = re.compile(rb"(?:^|(?<=\0))\x01([0-9a-f]{7,64})", re.MULTILINE)
_DELETED = re.compile(rb" D\0([^\0]+)\0")
_RENAMED = re.compile(rb":\d+ \d+ (\w+) \w+ R\d+\0([^\0]+)\0([^\0]+)\0")
_OLD_PATH = re.compile(rb"\n--- ([^\t\n]+)")
_REMOVED_LINE = re.compile(rb"\n-(.*)")
_OLD_LINE = re.compile(rb"\n[- ](.*)")


class Removal(NamedTuple):
    age: int  # 0 for the newest
    commit: str


class Edit(NamedTuple):
    """A change to one file, which was at `path` before it."""

    commit: str
    path: str
    patch: bytes

    def removed_text(self) -> bytes:
        return b"\n".join(_REMOVED_LINE.findall(self.patch))

    def former_manifest(self) -> Manifest | None:
        before = b"\n".join(_OLD_LINE.findall(self.patch))
        return read_manifest(self.path, before.decode("utf-8-sig", "replace"))


class History:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._git = inventory.git

    @cached_property
    def removals(self) -> dict[str, Removal]:
        """The last time each path was deleted or renamed. Some have come back since."""
        found = dict.fromkeys(self._inventory.deleted, Removal(0, UNCOMMITTED))
        for age, (commit, output) in enumerate(self._changes(self._commits, _DELETIONS)):
            for path in _DELETED.findall(output):
                found.setdefault(_decode(path), Removal(age, commit))
        return found

    @cached_property
    def renames(self) -> dict[str, str]:
        """The new path of each of the `removals` that was a rename. Asked apart, since it reads contents."""
        commits = dict.fromkeys(each.commit for each in self.removals.values() if each.commit != UNCOMMITTED)
        return {
            _decode(old): _decode(new)
            for commit, output in self._changes(list(commits), _RENAMES)
            for blob, old, new in _RENAMED.findall(output)
            # Any two empty files look like a rename.
            if not blob.startswith(_EMPTY_BLOBS) and self._last_removed_in(_decode(old), commit)
        }

    @cached_property
    def manifest_edits(self) -> list[Edit]:
        """With the whole of each file, so that `former_manifest` can read it."""
        paths = [*(each.path for each in self._inventory.manifests), *filter(reader_for, self.removals)]
        # More would overflow the command line.
        pathspecs = [f":(literal){path}" for path in list(dict.fromkeys(paths))[:_MAX_PATHSPECS]]
        return list(self.edits(pathspecs, _WHOLE_FILE)) if pathspecs else []

    def edits(self, pathspecs: Sequence[str], context: str = "--unified=0") -> Iterator[Edit]:
        recent = self._commits[:MAX_COMMITS_WITH_TEXT]
        for commit, output in self._changes(recent, (*_PATCH, context), pathspecs):
            for patch in output.split(b"\ndiff --git "):
                if header := _OLD_PATH.search(patch):
                    yield Edit(commit, _decode(header[1]), patch[header.end() :])

    @cached_property
    def _commits(self) -> list[str]:
        """A first commit removes nothing, and a merge only repeats its branch."""
        options = ("--min-parents=1", "--max-parents=1", f"--max-count={MAX_COMMITS}")
        return self._git.line("rev-list", *options, "HEAD", "--").split()

    def _last_removed_in(self, path: str, commit: str) -> bool:
        return path in self.removals and self.removals[path].commit == commit

    def _changes(
        self, commits: Sequence[str], options: Sequence[str], pathspecs: Sequence[str] = ()
    ) -> Iterator[tuple[str, bytes]]:
        """The diff of the working tree, then that of each commit."""
        yield UNCOMMITTED, self._output("diff-index", *options, "HEAD", "--", *pathspecs)
        if commits:
            log = ("log", "--stdin", "--no-walk=unsorted", "--format=%x01%h", *options, "--", *pathspecs)
            parts = _COMMIT.split(self._output(*log, stdin="\n".join(commits)))
            yield from zip(map(bytes.decode, parts[1::2]), parts[2::2], strict=True)

    def _output(self, *arguments: str, stdin: str = "") -> bytes:
        """As much as git gives within the limit. With no commit, or objects missing, that is less."""
        with self._git.start(*_SETTINGS, *arguments) as process:
            assert process.stdin is not None
            assert process.stdout is not None
            with contextlib.suppress(OSError), process.stdin:
                process.stdin.write(stdin.encode())
            output = process.stdout.read(MAX_OUTPUT_BYTES)
            process.kill()
        return output


def _decode(path: bytes) -> str:
    return path.decode("utf-8", "surrogateescape")
