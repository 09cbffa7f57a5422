"""Running every check once."""

from collections.abc import Iterable, Iterator, Sequence

from stillgood.app.checking.memory import Memory
from stillgood.app.records.guarding import violations
from stillgood.app.setup.extras import block_drift
from stillgood.app.tasks.checking import task_findings
from stillgood.app.workspace import Workspace
from stillgood.checks import instructions
from stillgood.checks.contradictions.choices import names_an_option
from stillgood.checks.contradictions.conflicts import conflicts, may_give_orders
from stillgood.checks.contradictions.duplicates import duplicate_ids
from stillgood.checks.contradictions.ended import ended_citations
from stillgood.checks.contradictions.leftovers import leftovers
from stillgood.checks.contradictions.refuted import refuted_choices
from stillgood.checks.contradictions.succession import successions
from stillgood.checks.contradictions.supersession import faulty_supersession
from stillgood.checks.contradictions.usage import Usage
from stillgood.checks.drift import drifted_anchors
from stillgood.checks.gaps import within_sight
from stillgood.checks.mentions.document import read_document
from stillgood.checks.mentions.source import Source
from stillgood.checks.mentions.stale import stale_mentions
from stillgood.checks.triage.ignores import without_ignored
from stillgood.model import paths
from stillgood.model.findings import SEVERITIES, Finding
from stillgood.records.instructions.startup import startups
from stillgood.repo.inventory import Inventory
from stillgood.repo.worktrees import worktrees_of


def all_findings(workspace: Workspace, inventory: Inventory, memory: Memory) -> list[Finding]:
    """In order of file and line."""
    found = [
        # First, as it reads the code in a way that spares the others from reading it again.
        *leftovers(inventory, successions(workspace.catalog.all()), workspace.is_memory),
        *_loading(inventory, memory),
        *_true_in_no_worktree(workspace, memory, _untrue(inventory, memory.sources, memory.binding_sources)),
        *_conflicts(inventory, memory),
        *_records(memory),
        *_unreadable(workspace, memory),
    ]
    found = without_ignored(within_sight(found, inventory), memory.text_of)
    # No comment lifts a guard or excuses a change to deliberate code, or whoever broke it could.
    found = _surest([*found, *drifted_anchors(workspace.inspector, memory.live_records)])
    found += [*violations(workspace), *block_drift(workspace), *task_findings(workspace)]
    return sorted(found, key=lambda each: (each.path, each.line, each.code, each.mention))


def _loading(inventory: Inventory, memory: Memory) -> Iterator[Finding]:
    loaded = memory.library.instructions
    yield from instructions.broken_imports(memory.library, inventory)
    yield from instructions.missing_topics(loaded)
    yield from instructions.cut_files(startups(loaded))
    yield from instructions.long_files(loaded)
    yield from instructions.repeated_lines(loaded)


def _untrue(inventory: Inventory, sources: Sequence[Source], binding: Sequence[Source]) -> list[Finding]:
    choosing = (read_document(source) for source in binding if names_an_option(source.text))
    return [*stale_mentions(inventory, sources), *refuted_choices(Usage(inventory), choosing)]


def _true_in_no_worktree(workspace: Workspace, memory: Memory, findings: list[Finding]) -> list[Finding]:
    """Worktrees share one auto memory, so it may describe the branch of any of them."""
    doubted = {finding.path for finding in findings if paths.is_absolute(finding.path)}
    shared = [source for source in memory.sources if source.path in doubted]
    for other in worktrees_of(workspace.repository, workspace.git) if shared else ():
        if other is not workspace.repository:
            there = set(map(_subject, _untrue(Inventory(other), shared, shared)))
            findings = [each for each in findings if each.path not in doubted or _subject(each) in there]
    return findings


def _conflicts(inventory: Inventory, memory: Memory) -> Iterator[Finding]:
    telling = (
        each for each in memory.binding_sources if may_give_orders(each.text) or names_an_option(each.text)
    )
    return conflicts(Usage(inventory), map(read_document, telling))


def _records(memory: Memory) -> Iterator[Finding]:
    yield from ended_citations(memory.records, memory.sources)
    yield from faulty_supersession(memory.records)
    yield from duplicate_ids(memory.records)


def _unreadable(workspace: Workspace, memory: Memory) -> Iterator[Finding]:
    for severity, problems in (
        ("error", workspace.catalog.problems()),
        ("warning", memory.reader.refused.items()),
    ):
        for path, message in problems:
            yield Finding("unreadable-file", severity, path, 1, "", f"not read: {message}")


def _surest(findings: Iterable[Finding]) -> list[Finding]:
    """One for each fault: a renamed file is a stale path, and may be a broken import or a lost anchor too."""
    best: dict[object, Finding] = {}
    for finding in sorted(findings, key=lambda each: (not each.proven, SEVERITIES.index(each.severity))):
        best.setdefault(_subject(finding), finding)
    return list(best.values())


def _subject(finding: Finding) -> tuple[str, int, str]:
    return finding.path, finding.line, finding.mention.lstrip("@").rstrip("/") or finding.code
