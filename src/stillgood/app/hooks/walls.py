"""Before a tool call: the guards that it would break."""

from __future__ import annotations

import os

from stillgood.checks.guards.edits import edited, forbids_in, new_matches, reaches
from stillgood.model import paths
from stillgood.model.errors import BadFileError
from stillgood.model.guards import Breach, Guard, Write
from stillgood.records import moves
from stillgood.system.files import Document

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from stillgood.app.workspace import Workspace
    from stillgood.model.events import Event
    from stillgood.repo.shell import Command


def breaches_of_edit(workspace: Workspace, event: Event, cwd: str) -> Iterator[Breach]:
    return _breaches(workspace, write_of(event, cwd))


def write_of(event: Event, cwd: str) -> Write:
    path = paths.join(cwd, event.text)
    change = event.data
    write = Write(
        path, change.get("content"), added=change.get("added", ""), effect=change.get("effect", "replace")
    )
    write.destination = paths.join(cwd, change["destination"]) if "destination" in change else ""
    if "replacements" in change:
        write.after = edited(text_of(path) or "", change["replacements"])
        write.added = "\n".join(new for _, new, _ in change["replacements"])
    return write


def breaches_of_script(workspace: Workspace, commands: list[Command], cwd: str) -> Iterator[Breach]:
    from stillgood.checks.guards.commands import runs, with_inner_commands
    from stillgood.repo.shell_files import files_written

    all_commands = with_inner_commands(commands)
    for guard in workspace.guards:
        forbidden = guard.forbid_command.split()
        if forbidden and any(runs(command, forbidden) for command in all_commands):
            yield Breach(guard, f"`{guard.forbid_command}` is a forbidden command")
    if files_written(commands):
        from stillgood.checks.guards.shell_writes import writes_of

        for write in writes_of(commands, cwd, text_of):
            yield from _breaches(workspace, write)


def text_of(path: str) -> str | None:
    try:
        return Document(path).text
    except (BadFileError, OSError, ValueError):
        return None


def _breaches(workspace: Workspace, write: Write) -> Iterator[Breach]:
    """`write.path` comes in absolute. A link is followed, as the tool would follow it."""
    absolute = write.path if write.effect in ("remove", "move") else os.path.realpath(write.path)
    relative = workspace.repository.relative(absolute)
    write.path = paths.normal(absolute) if relative is None else relative
    if write.effect == "move" and workspace.repository.relative(write.destination) is None:
        write.effect = "remove"
    if _may_be_memory(workspace, write):
        from stillgood.app.hooks.weakening import weakenings

        yield from weakenings(workspace, write, absolute)
    elif relative is None:
        return
    moved = moves.load(workspace.store.cache)
    for guard in workspace.guards:
        if guard.protect and reaches(write, guard.scope):
            if not _only_restores(workspace, guard, write):
                yield Breach(guard, f"{write.path or 'the repository'} is protected", write.path)
        elif guard.generated and write.effect in ("replace", "append") and guard.covers(write.path):
            if not write.is_output:
                yield Breach(
                    guard, f"{write.path} is generated: change its source and generate it again", write.path
                )
        elif guard.deliberate and reaches(
            write, guard.scope + [path for name, path in moved if name == guard.id]
        ):
            yield from _harm_to_deliberate_code(workspace, guard, write)
    if write.effect in ("replace", "append"):
        yield from _forbidden_text(workspace, write, absolute)


def _only_restores(workspace: Workspace, guard: Guard, write: Write) -> bool:
    """Undoing a slip: the seal is broken, and the file goes back to how it was committed."""
    if "" not in workspace.guard_hits.get(guard.id, {}):
        return False
    from stillgood.repo.git import GitError

    try:
        committed = workspace.git.run("cat-file", "-p", f"HEAD:{write.path}")
    except GitError:
        return write.effect == "remove"
    return write.after is not None and write.after.replace("\r\n", "\n") == committed.replace("\r\n", "\n")


def _may_be_memory(workspace: Workspace, write: Write) -> bool:
    is_in_the_store = paths.within(
        paths.normal(workspace.store.folder), paths.join(workspace.root, write.path)
    )
    if is_in_the_store is not None or workspace.is_memory(write.path):
        return True
    return write.effect in ("remove", "move") or any(write.path in guard.files for guard in workspace.guards)


def _forbidden_text(workspace: Workspace, write: Write, absolute: str) -> Iterator[Breach]:
    guards = [guard for guard in workspace.guards if forbids_in(guard, write.path)]
    if write.moved_from and (origin := workspace.repository.relative(write.moved_from)):
        guards = [guard for guard in guards if not forbids_in(guard, origin)]  # an old violation stays old
    if guards and not workspace.is_memory(write.path):
        yield from new_matches(guards, write, text_of(absolute) or "")


def _harm_to_deliberate_code(workspace: Workspace, guard: Guard, write: Write) -> Iterator[Breach]:
    record = workspace.catalog.get(guard.id)
    if record is None or write.effect == "move" or (write.effect == "append" and write.after is None):
        return
    for pinned in record.anchors:
        state, _, anchor, line = workspace.inspector.examine(pinned, record.commit)
        # Once it has changed there is nothing exact to defend, until the user accepts it again.
        if state not in ("holds", "unchecked") or not reaches(write, [anchor.path]):
            continue
        if write.effect == "remove":
            yield Breach(guard, f"it deletes the deliberate code in {anchor}", anchor.path, line)
        elif not (anchor.symbol or anchor.lines):
            continue
        elif write.after is None and not write.added:
            what = f"it may change the deliberate code at {anchor}; use the edit tool for the rest"
            yield Breach(guard, what, anchor.path, line)
        elif write.after is not None and not workspace.inspector.survives(anchor, write.after):
            yield Breach(guard, f"it changes or removes the deliberate code at {anchor}", anchor.path, line)
