"""What can be installed besides hooks and the MCP server: the block in AGENTS.md, and skills."""

import os
from importlib import resources

from stillgood.app.workspace import Workspace
from stillgood.clients.claude.settings import config_folder
from stillgood.clients.protocols import Entry
from stillgood.install import changes
from stillgood.install.ledger import Ledger
from stillgood.model.errors import StillgoodError
from stillgood.model.findings import Finding
from stillgood.records import agents_block
from stillgood.system.files import Document


def block_entry(workspace: Workspace) -> Entry:
    file = workspace.repository.absolute(agents_block.FILE)
    return Entry(file, (), agents_block.render(workspace.catalog.all()), form="block")


def skill_entries(workspace: Workspace, *, is_team: bool) -> list[Entry]:
    folder = workspace.repository.absolute(".claude") if is_team else config_folder()
    skills = sorted(
        (resources.files("stillgood") / "plugin" / "skills").iterdir(), key=lambda skill: skill.name
    )
    texts = {skill.name: (skill / "SKILL.md").read_text("utf-8") for skill in skills}
    return [
        Entry(os.path.join(folder, "skills", name, "SKILL.md"), (), text, shared=not is_team, form="file")
        for name, text in texts.items()
    ]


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
