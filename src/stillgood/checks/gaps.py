"""What a check cannot see in this clone, and which findings that leaves in doubt."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from stillgood.checks.mentions.mention import COMMAND, DEPENDENCY, SYMBOL, VERSION
from stillgood.model.findings import Finding
from stillgood.repo.commits import is_partial_clone
from stillgood.repo.inventory import Inventory

_FROM_MANIFESTS = (COMMAND, DEPENDENCY, VERSION, "contradicts-repository")


class Gap(NamedTuple):
    note: str
    doubted: tuple[str, ...] = ()  # codes


def gaps_in(inventory: Inventory) -> Iterator[Gap]:
    if inventory.shallow:
        yield Gap(
            "This is a shallow clone, so older removals and renames were not checked: what they made stale "
            "is a warning at most, with no fix. `git fetch --unshallow` gets the history."
        )
    if is_partial_clone(inventory.repository):
        yield Gap("This is a partial clone, so renames and removed names may have been missed.")
    if inventory.not_checked_out:
        yield Gap(
            "This is a sparse checkout, so commands, symbols, dependencies and the files that it leaves out "
            "were not checked. `git sparse-checkout disable` gets the rest.",
            (*_FROM_MANIFESTS, SYMBOL),
        )
    # Further down, one that does not parse is usually a template or a fixture.
    for manifest in (each for each in inventory.manifests if each.problem and not each.folder):
        yield Gap(
            f"{manifest.path} could not be read, so commands and dependencies were not checked: "
            f"{manifest.problem}. Correct it.",
            _FROM_MANIFESTS,
        )


def within_sight(findings: Iterable[Finding], inventory: Inventory) -> Iterator[Finding]:
    """A finding becomes info if what could not be read might refute it."""
    doubted = {code for gap in gaps_in(inventory) for code in gap.doubted}
    for finding in findings:
        yield finding._replace(severity="info") if finding.code in doubted else finding
