"""What happened to files lately, asked of git once for all anchors."""

from functools import cached_property

from stillgood.checks.anchors import changes
from stillgood.checks.anchors.cache import Cache
from stillgood.checks.anchors.changes import Change
from stillgood.repo.git import Git
from stillgood.repo.layout import Repository

_MOST_COMMITS = 2_000


class History:
    """Time is counted in steps back: 0 is what is not committed, 1 is HEAD, and so on."""

    def __init__(self, repository: Repository, git: Git, cache: Cache, git_timeout: float | None) -> None:
        self._git_timeout = git_timeout
        self._repository = repository
        self._git = git
        self._cache = cache
        self._horizons: dict[str, int] = {}

    def baseline(self, commit: str, path: str, content: str) -> str:
        """The full id of `commit`. If a rebase or a shallow clone lost it, one that had the pinned file."""
        known = self._by_prefix.get(commit[:7], "") if commit else ""
        return known if known and known.startswith(commit) else self._origins.get((path, content), "")

    def horizon(self, baseline: str) -> int:
        """How many steps hold everything that happened since a baseline, on any branch merged since."""
        if baseline not in self._horizons:
            ancestors, horizon = {baseline}, 1
            for step, (commit, parents) in enumerate(self._parents.items(), 1):
                if commit in ancestors:
                    ancestors.update(parents)
                else:
                    horizon = step + 1
            self._horizons[baseline] = horizon
        return self._horizons[baseline]

    @cached_property
    def last_written(self) -> dict[str, int]:
        """The step at which each file was last added or edited, newest first."""
        written: dict[str, int] = {}
        for step, changed in enumerate(self._steps):
            for change in changed:
                if change.new_path:
                    written.setdefault(change.new_path, step)
        return written

    def latest_name(self, path: str) -> str:
        """Where the file that last left `path` is now; empty if none did, or if it was deleted."""
        if path not in self._departures:
            return ""
        step, path = self._departures[path][0]
        while later := [departure for departure in self._departures.get(path, ()) if departure[0] < step]:
            step, path = later[-1]
        return path

    def earlier_names(self, path: str) -> list[str]:
        """`path`, then the names that its file had before."""
        names = [path]
        while (earlier := self._renamed_from.get(names[-1])) and earlier not in names:
            names.append(earlier)
        return names

    @cached_property
    def departed(self) -> list[str]:
        """Every path that was renamed or deleted, sorted."""
        return sorted(self._departures)

    @cached_property
    def _departures(self) -> dict[str, list[tuple[int, str]]]:
        departures: dict[str, list[tuple[int, str]]] = {}
        for step, changed in enumerate(self._steps):
            for old_path, new_path, _ in changed:
                if old_path and old_path != new_path:
                    departures.setdefault(old_path, []).append((step, new_path))
        return departures

    @cached_property
    def _renamed_from(self) -> dict[str, str]:
        return {new: old for old, departures in self._departures.items() for _, new in departures if new}

    @cached_property
    def _origins(self) -> dict[tuple[str, str], str]:
        oldest_first = reversed(self._committed.items())
        return {
            (change.new_path, change.content): commit
            for commit, changed in oldest_first
            for change in changed
        }

    @cached_property
    def _steps(self) -> list[list[Change]]:
        return [changes.uncommitted(self._repository, self._git_timeout), *self._committed.values()]

    @cached_property
    def _committed(self) -> dict[str, list[Change]]:
        # Deepening a shallow clone gives a commit its parents, and with them other changes.
        keys = {commit: " ".join([commit, *parents]) for commit, parents in self._parents.items()}
        known = self._cache.get("history") or {}
        if missing := [commit for commit, key in keys.items() if key not in known]:
            known |= {
                keys[commit]: changed
                for commit, changed in changes.committed(self._git, missing).items()
                if commit in keys
            }
            self._cache.put("history", {key: known[key] for key in keys.values() if key in known})
        return {commit: [Change(*change) for change in known.get(key, ())] for commit, key in keys.items()}

    @cached_property
    def _parents(self) -> dict[str, list[str]]:
        listing = self._git.line(
            "rev-list", "--parents", "--date-order", f"--max-count={_MOST_COMMITS}", "HEAD", "--"
        )
        return {commit: parents for commit, *parents in map(str.split, listing.splitlines())}

    @cached_property
    def _by_prefix(self) -> dict[str, str]:
        return {commit[:7]: commit for commit in self._parents}
