"""Instructions that do not reach the agent, or cost it more than they need to."""

import re
from collections.abc import Iterator, Sequence

from stillgood.model import paths
from stillgood.model.findings import Finding
from stillgood.model.text import counted, lines_of, one_line
from stillgood.records.instructions.conventions import AUTO_MEMORY, RULES
from stillgood.records.instructions.imports import Import
from stillgood.records.instructions.library import Instruction, Library
from stillgood.records.instructions.startup import Startup
from stillgood.records.outline import visible_lines
from stillgood.repo.inventory import Inventory

# Info because they break nothing, and not because they are in doubt.
FACTS = ("long-file", "repeated-line")

_ADVISED_LINES = 200
_FEWEST_WORDS = 5  # shorter lines repeat for good reasons
_LINK_TO_A_NEIGHBOUR = re.compile(r"\]\((?:\./)?([\w-][\w.-]*+)\)")


def broken_imports(library: Library, inventory: Inventory) -> Iterator[Finding]:
    # An ignored file is one that each developer may or may not have.
    personal = inventory.ignored(each.target for each in library.missing_imports)
    for each in library.missing_imports:
        if each.target not in personal and each.target not in inventory.not_checked_out:
            yield _broken(each, "error", "does not exist; an import starts from its own file's folder")
    for each in library.too_deep_imports:
        yield _broken(each, "warning", "is too many imports deep to be loaded")
    # Only info, as a sentence may mean to point to the file and not to load it.
    for each in library.punctuated_imports:
        yield _broken(each, "info", "is not loaded, as punctuation touches its name; put a space between")


def _broken(link: Import, severity: str, fault: str) -> Finding:
    message = f"the imported {link.target} {fault}"
    return Finding("broken-import", severity, link.importer, link.line, link.name, message)


def missing_topics(instructions: Sequence[Instruction]) -> Iterator[Finding]:
    """Entries of the auto memory's index whose file is gone."""
    memory = [each for each in instructions if each.kind == AUTO_MEMORY]
    present = {each.page.path for each in memory}
    for index in (each.page for each in memory if each.at_start):
        for number, line in enumerate(visible_lines(lines_of(index.text)), 1):
            for name in _LINK_TO_A_NEIGHBOUR.findall(line):
                if name.endswith(".md") and paths.join(index.path, f"../{name}") not in present:
                    message = f"{name} is not in the memory folder"
                    yield Finding("stale-path", "warning", index.path, number, name, message)


def cut_files(startups: Sequence[Startup]) -> Iterator[Finding]:
    for startup in startups:
        for portion in startup.at_start:
            if portion.lines_cut:
                lost = counted(portion.lines_cut, "line")
                message = f"{startup.client} stops loading here, and leaves out {lost}"
                yield Finding("cut-at-start", "warning", portion.path, portion.lines + 1, "", message)


def long_files(instructions: Sequence[Instruction]) -> Iterator[Finding]:
    for page in {each.page for each in instructions if each.kind == RULES}:
        if (length := len(lines_of(page.text))) > _ADVISED_LINES:
            message = f"{length} lines; over {_ADVISED_LINES}, instructions are followed less reliably"
            yield Finding("long-file", "info", page.path, _ADVISED_LINES + 1, "", message)


def repeated_lines(instructions: Sequence[Instruction]) -> Iterator[Finding]:
    """Within what one client loads at the start. A copy that is kept for another client costs nothing."""
    first_seen: dict[tuple[str, str], tuple[str, int]] = {}
    for each in (each for each in instructions if each.at_start):
        for number, line in enumerate(visible_lines(lines_of(each.page.text)), 1):
            words = line.lstrip(" \t-*+>").lower().split()
            if len(words) >= _FEWEST_WORDS and not line.startswith(("#", "|")):
                place = (each.page.path, number)
                first = first_seen.setdefault((each.client, " ".join(words)), place)
                if first != place:
                    message = f"repeats {first[0]}:{first[1]}"
                    yield Finding(
                        "repeated-line", "info", *place, one_line(line, 80), message, related=(first,)
                    )
