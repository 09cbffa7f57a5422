"""Facts about the working tree that several checks need. Each is worked out once, when first asked for."""

import codecs
import os
import re
import stat
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import accumulate

from stillgood.repo.commits import shallow_boundary
from stillgood.repo.git import Git, GitError, split_paths
from stillgood.repo.layout import Repository
from stillgood.repo.manifests.formats import LOCK_FILES, read_manifest, reader_for
from stillgood.repo.manifests.manifest import LockFile, Manifest, Requirement

# Anything larger is generated or data.
MAX_FILE_BYTES = 1024 * 1024


class Inventory:
    def __init__(self, repository: Repository, git_timeout: float | None = None) -> None:
        self.repository = repository
        self.git = Git(repository.root, git_timeout)
        self._is_real_folder = cache(self._leads_through_no_symlink)

    @cached_property
    def files(self) -> list[str]:
        """Tracked and unignored files that exist, sorted. A symlink or a submodule is one entry."""
        return sorted({entry[2:].rstrip("/") for entry in self._listing}.difference(self.deleted))

    @cached_property
    def deleted(self) -> list[str]:
        """Tracked files that are missing from the working tree."""
        return [entry[2:] for entry in self._listing if entry.startswith("R")]

    @cached_property
    def not_checked_out(self) -> set[str]:
        """Those of the `files` that a sparse checkout leaves out."""
        skipped = (entry[2:] for entry in self._listing if entry.startswith("S"))
        return {path for path in skipped if not os.path.lexists(f"{self.repository.root}/{path}")}

    @cached_property
    def shallow(self) -> bool:
        return bool(shallow_boundary(self.repository))

    @cached_property
    def manifests(self) -> list[Manifest]:
        """Those nearest the root come first."""
        paths = sorted(filter(reader_for, self.files), key=lambda path: path.count("/"))
        read = (read_manifest(path, self.text(path)) for path in paths)
        return [manifest for manifest in read if manifest]

    @cached_property
    def dependencies(self) -> list[Requirement]:
        """What manifests declare. Lock files are left out, since they keep what others depend on."""
        return [each for manifest in self.manifests for each in manifest.dependencies]

    @cached_property
    def tools(self) -> list[Requirement]:
        return [each for manifest in self.manifests for each in manifest.tools]

    @cached_property
    def own_names(self) -> set[str]:
        """The words in the names of its folders and packages, in lower case."""
        names = {path.rpartition("/")[0] for path in self.files} | {each.name for each in self.manifests}
        return set(re.findall(r"[^\W_]+", " ".join(names).lower()))

    @cached_property
    def lock_files(self) -> list[LockFile]:
        managers = ((path, LOCK_FILES.get(path.rpartition("/")[2])) for path in self.files)
        return [LockFile(path, manager) for path, manager in managers if manager]

    def content(self, path: str) -> bytes:
        """Empty for anything but a readable regular file of modest size. No symlink is followed."""
        absolute = f"{self.repository.root}/{path}"
        try:
            found = os.lstat(absolute)
            plain = stat.S_ISREG(found.st_mode) and self._is_real_folder(path.rpartition("/")[0])
            if not plain or found.st_size > MAX_FILE_BYTES:
                return b""
            with open(absolute, "rb", buffering=0) as file:
                return file.read(found.st_size)
        except OSError:
            return b""

    def text(self, path: str) -> str:
        """The `content`, decoded. PowerShell writes UTF-16, as in `pip freeze > requirements.txt`."""
        content = self.content(path)
        is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return content.decode("utf-16" if is_wide else "utf-8-sig", "replace")

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Those that git ignores, as a file or as a folder, whether or not they exist."""
        # Asking about a child makes patterns for folders apply too. git refuses the whole question if
        # one path lies beyond a symlink.
        asked = "".join(f"./{path}/x\0" for path in set(paths) if self._is_real_folder(path))
        try:
            answer = self.git.run("check-ignore", "--no-index", "--stdin", "-z", stdin=asked) if asked else ""
        except GitError:  # also how git says "none"
            return set()
        return {path[2:-2] for path in split_paths(answer)}

    @cached_property
    def _listing(self) -> list[str]:
        return self.git.paths("ls-files", "-t", "--cached", "--deleted", "--others", "--exclude-standard")

    def _leads_through_no_symlink(self, folder: str) -> bool:
        steps = accumulate(folder.split("/"), "{}/{}".format) if folder else ()
        return not any(os.path.islink(f"{self.repository.root}/{step}") for step in steps)
