"""A fingerprint of what the working tree contains, whatever has been committed.

The fingerprint is a git tree id, so equal content gives equal ids in every clone, and two ids
tell which files differ. It comes from a private index, which keeps git's stat cache warm without
touching the user's. Only trees are stored, apart from git's own objects: file contents are hashed
and never written.
"""

from __future__ import annotations

import os
import time

from stillgood.model.paths import RECORDS_FOLDER, TASKS_FOLDER
from stillgood.repo.git import Git, GitError, as_list_entry, split_paths
from stillgood.repo.layout import Repository, find_repository
from stillgood.system import files
from stillgood.system.marks import file_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

# Running a check leaves these behind, even in a repository that forgot to ignore them.
_CACHES = {"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", "node_modules"}
_UNTRACKED_OUTPUT = (".venv", ".tox", ".gradle", ".coverage", ".DS_Store", "*.egg-info", "*.log", "/target")
_MEMORY_FOLDERS = (f"/{RECORDS_FOLDER}/", f"/{TASKS_FOLDER}/")  # left out anyway, so git need not list them
_MANY_FILES = 200
_LARGE_INDEX_BYTES = 100 * _MANY_FILES


class Content:
    def __init__(
        self,
        repository: Repository,
        cache: str,
        trees: str,
        is_left_out: Callable[[str], bool],
        timeout: float | None = None,
        earlier_trees: str = "",
    ) -> None:
        """`earlier_trees` is where past fingerprints are, if that folder cannot be written now."""
        self._repository = repository
        self._indexes = os.path.join(cache, "content")
        self._trees = trees
        self._earlier_trees = earlier_trees or trees
        self._is_left_out = is_left_out
        self._timeout = timeout
        self._compared: dict[str, dict[str, list[str]]] = {}  # by the later fingerprint, then the earlier

    def fingerprint(self) -> str:
        os.makedirs(self._trees, exist_ok=True)
        os.makedirs(self._indexes, exist_ok=True)
        # Each call works on its own copy, so that concurrent or killed calls need no lock.
        index = os.path.join(self._indexes, f"{os.getpid()}-{time.monotonic_ns()}.tmp")
        real_index = os.path.join(self._repository.git_dir, "index")
        seed = file_name(files.signature(real_index))
        try:
            known = self._resume(seed, index)
            try:
                removed, changed = self._differences(index) if known else ([], [])
            except GitError:  # the kept index is damaged
                known, removed, changed = "", [], []
            if known and not removed and not changed:
                return known
            if not known or any(path.endswith(".gitignore") for path in removed + changed):
                removed, changed = self._start_over(real_index, index)
            tree = self._update(index, removed, changed)
            self._keep(index, f"{seed}.{tree}")
            return tree
        finally:
            files.remove(index)

    def changes(self, earlier: Iterable[str], now: str) -> dict[str, list[str]]:
        """The files that differ from each earlier fingerprint. One made in another clone is left out."""
        git = self._git(
            GIT_OBJECT_DIRECTORY=self._trees,
            GIT_ALTERNATE_OBJECT_DIRECTORIES=as_list_entry(self._earlier_trees),
        )
        found = self._compared.setdefault(now, {now: []})
        pairs = "".join(f"{tree} {now}\n" for tree in set(earlier) - found.keys() if self._has(tree))
        output = git.run("diff-tree", "--stdin", "-r", "-z", "--name-only", stdin=pairs) if pairs else ""
        paths: list[str] = []
        for entry in split_paths(output):
            tree, is_header, path = entry.partition(f" {now}\n")
            if is_header:
                paths = found[tree] = []
            paths.append(path if is_header else entry)
        return found

    def since(self, commit: str, now: str) -> set[str]:
        """The files that differ between a commit and the fingerprint `now`. With no commit, all of them."""
        git = self._git(GIT_ALTERNATE_OBJECT_DIRECTORIES=as_list_entry(self._trees))
        arguments = ("diff-tree", "-r", "--name-only", commit) if commit else ("ls-tree", "-r", "--name-only")
        return set(filter(self._counts, git.paths(*arguments, now)))

    def listing(self, now: str) -> dict[str, str]:
        """Each regular file in a fingerprint, with the hash of its content."""
        entries = (
            entry.partition("\t")
            for entry in self._git(GIT_OBJECT_DIRECTORY=self._trees).paths("ls-tree", "-r", now)
        )
        return {path: head.rpartition(" ")[2] for head, _, path in entries if head.startswith("100")}

    def _has(self, tree: str) -> bool:
        return tree.isalnum() and os.path.isfile(os.path.join(self._earlier_trees, tree[:2], tree[2:]))

    def _git(self, **variables: str) -> Git:
        settings = ("core.splitIndex=false", "core.safecrlf=false", f"core.hooksPath={os.devnull}")
        return Git(self._repository.root, self._timeout, **variables).configured(*settings)

    def _resume(self, seed: str, index: str) -> str:
        """Copy the index kept from the last call, and return its fingerprint. Empty if there is none."""
        for name in files.names_in(self._indexes):
            kept_seed, _, tree = name.partition(".")
            if kept_seed == seed and self._has(tree) and _copy(os.path.join(self._indexes, name), index):
                return tree
        return ""

    def _start_over(self, real_index: str, index: str) -> tuple[list[str], list[str]]:
        """Begin from the user's index, which knows the tracked files that are also ignored."""
        files.remove(index)
        if _copy(real_index, index) and os.path.getsize(index) > _LARGE_INDEX_BYTES:
            _outwait(os.path.getmtime(index))
        tracked = self._git(GIT_INDEX_FILE=index).paths("ls-files")
        removed, changed = self._differences(index)
        return removed + [path for path in tracked if not self._counts(path)], changed

    def _counts(self, path: str) -> bool:
        return not self._is_left_out(path) and _CACHES.isdisjoint(path.split("/"))

    def _differences(self, index: str) -> tuple[list[str], list[str]]:
        """The paths that are gone, and those that are new or may have changed."""
        git = self._git(GIT_INDEX_FILE=index)
        excluded = (f"--exclude={pattern}" for pattern in (*_CACHES, *_UNTRACKED_OUTPUT, *_MEMORY_FOLDERS))
        listing = git.start("ls-files", "-z", "--others", "--exclude-standard", *excluded)
        try:
            fields = git.paths("diff-files", "--name-status")
        finally:
            untracked = split_paths(git.finish(listing))
        statuses = dict(zip(fields[1::2], fields[::2], strict=True))
        changed = [path for path, status in statuses.items() if status != "D"]
        changed += [path for path in untracked if not path.endswith("/")]  # a folder is another repository
        removed = [path for path, status in statuses.items() if status == "D"]
        return removed, list(filter(self._counts, changed))

    def _update(self, index: str, removed: list[str], changed: list[str]) -> str:
        git = self._git(GIT_INDEX_FILE=index)
        if removed:
            git.run("update-index", "--force-remove", "-z", "--stdin", stdin="\0".join(removed))
        absolute = {path: os.path.join(self._repository.root, path) for path in changed}
        if len(changed) > _MANY_FILES:
            _outwait(max(map(_modified, absolute.values())))
        if changed:
            options = ("--add", "--remove", "--replace", "--info-only")
            git.run("update-index", *options, "-z", "--stdin", stdin="\0".join(changed))
        for path, folder in absolute.items():
            if os.path.exists(os.path.join(folder, ".git")) and (tree := self._edited_submodule(folder)):
                git.run("update-index", "--cacheinfo", f"160000,{tree},{path}")
        git = self._git(GIT_INDEX_FILE=index, GIT_OBJECT_DIRECTORY=self._trees)
        return git.run("write-tree", "--missing-ok").strip()

    def _edited_submodule(self, folder: str) -> str:
        """Git would note only a submodule's commit; with edits inside, its own fingerprint stands in."""
        inner = find_repository(folder)
        if inner is None or not Git(folder, self._timeout).run("status", "--porcelain"):
            return ""
        cache = os.path.join(inner.git_dir, "stillgood", "as-submodule")
        return Content(inner, cache, self._trees, self._is_left_out, self._timeout).fingerprint()

    def _keep(self, index: str, name: str) -> None:
        if not os.path.exists(index):  # nothing was ever added to it
            return
        os.replace(index, os.path.join(self._indexes, name))
        for other in files.names_in(self._indexes):
            path = os.path.join(self._indexes, other)
            is_in_use = ".tmp" in other and time.time() - _modified(path, "st_ctime") < 3600
            if other != name and not is_in_use:
                files.remove(path)


def last_fingerprints(cache: str) -> list[str]:
    """What a worktree held when it was last looked at, without asking git."""
    names = files.names_in(os.path.join(cache, "content"))
    return [name.partition(".")[2] for name in names if ".tmp" not in name]


def _modified(path: str, field: str = "st_mtime") -> float:
    try:
        return float(getattr(os.lstat(path), field))
    except OSError:
        return 0.0


def _outwait(modified: float) -> None:
    """Git rereads, on every call, each file that is as new as its index to the second."""
    remaining = int(modified) + 1.02 - time.time()
    if 0 < remaining < 1.1:
        time.sleep(remaining)


def _copy(source: str, target: str) -> bool:
    """Copy an index with its time, by which git judges which entries it can trust."""
    try:
        with open(source, "rb") as original, open(target, "wb") as copy:
            found = os.fstat(original.fileno())
            copy.write(original.read())
    except FileNotFoundError:
        return False
    os.utime(target, ns=(found.st_atime_ns, found.st_mtime_ns))
    return True
