"""Finding the files to import, and naming them in reports and records."""

import os
import zlib
from collections.abc import Iterator, Sequence

from stillgood.app.transfer import transcripts
from stillgood.app.workspace import Workspace
from stillgood.importers.sources.project import Project
from stillgood.importers.sources.table import SOURCES
from stillgood.model import paths

_NOT_WALKED = (".git", "node_modules", ".venv")


def project_of(workspace: Workspace, chosen: Sequence[str]) -> Project:
    worktrees = transcripts.worktrees(workspace)
    # Tools name a project after its main folder.
    names = chosen or [worktrees.get("", paths.normal(workspace.root)).rpartition("/")[2]]
    return Project(workspace.root, list(worktrees.values()), names, workspace.inventory.files, bool(chosen))


def usual_places(workspace: Workspace, project: Project) -> list[str]:
    def is_as_it_seems(path: str) -> bool:
        """A link in a cloned repository must not lead us to the user's other files."""
        inside = paths.within(paths.normal(workspace.root), paths.normal(path))
        return inside is None or workspace.repository.contains(inside)

    places = (path for source in SOURCES.values() for path in source.find(project))
    return [*transcripts.past_transcripts(workspace), *filter(is_as_it_seems, filter(os.path.exists, places))]


def files_at(place: str) -> Iterator[str]:
    """The file, or those in the folder, without following a link out of it."""
    if os.path.isfile(place):
        yield os.path.abspath(place)
    inside = paths.normal(os.path.realpath(place))
    for folder, folders, names in os.walk(os.path.abspath(place)):
        folders[:] = sorted(set(folders).difference(_NOT_WALKED))
        for path in (os.path.join(folder, name) for name in sorted(names)):
            if os.path.isfile(path) and paths.within(inside, paths.normal(os.path.realpath(path))):
                yield path


def shown_path(workspace: Workspace, path: str) -> str:
    return workspace.repository.relative(path) or paths.normal(path)


def cited_path(shown: str) -> str:
    """A path outside the repository without the user's name, and still unlike any other."""
    if not paths.is_absolute(shown):
        return shown
    at_home = paths.within(paths.normal(os.path.expanduser("~")), shown)
    if at_home and at_home.count("/") < 2:
        return f"~/{at_home}"
    above, *end = shown.rsplit("/", 2)
    return "/".join([f"…{zlib.crc32(os.fsencode(above)):08x}", *end])
