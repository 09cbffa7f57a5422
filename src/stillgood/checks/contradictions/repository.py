"""Whether the repository says that a record's text is false.

Hooks ask this of every record that they deliver, so nothing heavy is loaded until a technology is named.
"""

from __future__ import annotations

from stillgood.checks.contradictions.rivals import TECHNOLOGIES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.repo.inventory import Inventory

_NAMES = frozenset(word.encode() for option in TECHNOLOGIES for word in option.spellings.split("|"))
_TO_WORDS = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256)).lower()


def names_a_technology(text: str) -> bool:
    """If not, `refutation` is sure to be empty."""
    return not _NAMES.isdisjoint(text.encode("utf-8", "replace").translate(_TO_WORDS).split())


def refutation(inventory: Inventory, text: str) -> str:
    """Why the text is false, such as "says MySQL, but package.json:4 declares pg". Else empty."""
    from stillgood.checks.contradictions.refuted import refuted_choices
    from stillgood.checks.contradictions.usage import Usage
    from stillgood.checks.gaps import within_sight
    from stillgood.checks.mentions.document import read_document
    from stillgood.checks.mentions.source import Source

    findings = within_sight(refuted_choices(Usage(inventory), [read_document(Source("", text))]), inventory)
    return next((finding.message for finding in findings if finding.severity != "info"), "")
