"""Finding the folders that hold this repository's records."""

import os
from contextlib import suppress

from stillgood.app.workspace import Workspace
from stillgood.model import paths
from stillgood.records.adr.folders import SUFFIXES, decision_folder_of
from stillgood.records.places import DEFAULT_DECISIONS
from stillgood.records.shelves import Shelf, shelves_of
from stillgood.system import files
from stillgood.system.folders import user_data

_LARGE_INDEX_BYTES = 200_000  # about 2,000 files, beyond which walking the tree is slow
_USUAL_FOLDERS = (DEFAULT_DECISIONS, "docs/adr", "docs/adrs", "doc/adr", "docs/architecture/decisions", "adr")


def user_records() -> str:
    return os.path.join(user_data(), "records")


def shelves(workspace: Workspace) -> list[Shelf]:
    return shelves_of(workspace.root, decision_folders(workspace), workspace.store.proposals, user_records())


def decision_folders(workspace: Workspace) -> list[str]:
    """The existing folders of ADRs, none inside another, and any single ones that lie elsewhere."""
    folders: dict[str, str] = {}
    for folder in (*chosen_folders(workspace), *_discovered(workspace), *_USUAL_FOLDERS):
        if os.path.exists(os.path.join(workspace.root, folder)) and workspace.repository.contains(folder):
            # By identity, as a link or another letter case may name the same folder.
            found = os.stat(os.path.join(workspace.root, folder))
            folders.setdefault(f"{found.st_dev}:{found.st_ino or folder}", folder)
    names = list(folders.values())
    return [name for name in names if not any(name.startswith(f"{other}/") for other in names)]


def chosen_folders(workspace: Workspace) -> list[str]:
    """The folder named in our config, or in adr-tools' own."""
    pointer = os.path.join(workspace.root, ".adr-dir")
    by_adr_tools = (files.read(pointer) or "").strip("\ufeff \r\n") if os.path.isfile(pointer) else ""
    chosen = filter(None, (workspace.config.decisions, paths.normal(by_adr_tools)))
    return [folder for folder in chosen if workspace.repository.contains(folder)]


def _discovered(workspace: Workspace) -> list[str]:
    """A hook asks git only after its index has changed, as it does on a checkout or a pull."""
    memo = os.path.join(workspace.store.cache, "decision-folders")
    state = "index " + files.signature(os.path.join(workspace.repository.git_dir, "index"))
    known = (files.read(memo) or "").split("\0")
    if known[0] == state and (workspace.in_hook or (workspace.is_hurried and _is_large(workspace))):
        return known[1:]
    found = [state, *_found_by_git(workspace)]
    if found != known:
        with suppress(OSError):
            files.write(memo, "\0".join(found).encode("utf-8", "replace"), durable=False)
    return found[1:]


def _is_large(workspace: Workspace) -> bool:
    index = os.path.join(workspace.repository.git_dir, "index")
    return os.path.exists(index) and os.path.getsize(index) > _LARGE_INDEX_BYTES


def _found_by_git(workspace: Workspace) -> list[str]:
    """Folders of ADRs, and records of one style that has no folder and is known by its title."""
    from stillgood.repo.git import GitError, split_paths

    git = workspace.git
    pattern = "^[^#]\\{0,3\\}# Decision: "  # after a byte order mark too
    # Each walks the whole tree, so they run side by side.
    with git.start("grep", "--untracked", "-lzI", "-e", pattern, "--", "*.md") as grep:
        documents = (f":(icase)*{suffix}" for suffix in SUFFIXES)
        listed = git.paths("ls-files", "--cached", "--others", "--exclude-standard", "--", *documents)
        try:
            titled = split_paths(git.finish(grep))
        except GitError:  # as when nothing matches
            titled = []
    # Asked as if it lay in a decision folder, which rules out vendored and sample files.
    single = [
        path for path in titled if not workspace.is_memory(path) and decision_folder_of(path + "/adr/x.md")
    ]
    return [*sorted({folder for path in listed if (folder := decision_folder_of(path))}), *single]
