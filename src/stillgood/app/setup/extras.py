"""What can be installed besides hooks and the MCP server: the block in AGENTS.md, and skills."""

import os
import zlib
from collections.abc import Iterable
from importlib import resources

from stillgood.app.workspace import Workspace
from stillgood.clients.claude import settings as claude
from stillgood.clients.gemini import settings as gemini
from stillgood.clients.protocols import Entry
from stillgood.install import changes
from stillgood.install.ledger import Ledger
from stillgood.model.errors import StillgoodError
from stillgood.model.findings import Finding
from stillgood.records import agents_block
from stillgood.system import files
from stillgood.system.files import Document

SKILL_FILE = "SKILL.md"
_SIGNATURE = "\n<!-- stillgood skill "


def block_entry(workspace: Workspace) -> Entry:
    file = workspace.repository.absolute(agents_block.FILE)
    return Entry(file, (), agents_block.render(workspace.catalog.all()), form="block")


def skill_entries(workspace: Workspace, for_clients: Iterable[str], *, is_team: bool) -> list[Entry]:
    folders = (_skills_folder(workspace, client, is_team=is_team) for client in for_clients)
    distinct = {os.path.realpath(folder): folder for folder in folders}  # one is often a link to the other
    skills = sorted(
        (resources.files("stillgood") / "plugin" / "skills").iterdir(), key=lambda skill: skill.name
    )
    texts = {skill.name: _signed((skill / SKILL_FILE).read_text("utf-8")) for skill in skills}
    entries = [
        Entry(os.path.join(folder, name, SKILL_FILE), (), text, shared=not is_team, form="file")
        for folder in distinct.values()
        for name, text in texts.items()
    ]
    return [entry for entry in entries if not _was_edited(entry.file)]


def _signed(text: str) -> str:
    """The checksum tells a skill that the user has edited from one of an earlier release."""
    return f"{text}{_SIGNATURE}{zlib.crc32(text.encode()):08x}; once edited, it is left alone -->\n"


def _was_edited(skill: str) -> bool:
    text = (files.read(skill) or "").replace("\r\n", "\n")
    return bool(text) and text != _signed(text.rpartition(_SIGNATURE)[0])


def _skills_folder(workspace: Workspace, client: str, *, is_team: bool) -> str:
    """Every client but Claude Code reads `.agents`. Codex would list a second copy as a second skill."""
    if is_team:
        return workspace.repository.absolute(".claude/skills" if client == "claude" else ".agents/skills")
    if client == "claude":
        return os.path.join(claude.config_folder(), "skills")
    home = os.path.dirname(gemini.config_folder()) if client == "gemini" else os.path.expanduser("~")
    return os.path.join(home, ".agents", "skills")


def update_block(workspace: Workspace) -> bool:
    """False if it was current already."""
    planned = changes.plan_install([block_entry(workspace)])
    ledger = Ledger()
    for change in planned:
        changes.apply(change, ledger)
    return bool(planned)


def block_drift(workspace: Workspace) -> list[Finding]:
    try:
        entry = block_entry(workspace)
        text = Document(entry.file).text
        block = agents_block.find(text)
    except (StillgoodError, OSError):  # there is no such file, or `check` names it as unreadable
        return []
    except ValueError as error:
        return [Finding("agents-block", "warning", agents_block.FILE, 1, "", str(error))]
    if block is None or block[0].replace("\r\n", "\n") == entry.value:
        return []
    line = text.count("\n", 0, block.start()) + 1
    message = "the stillgood block no longer matches the records. Run `stillgood agents`"
    return [Finding("agents-block", "warning", agents_block.FILE, line, "", message)]
