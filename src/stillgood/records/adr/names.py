"""What a record's file name and the numbering of its title say."""

import posixpath
import re
import unicodedata
from typing import NamedTuple

from stillgood.records.adr.dates import first_date
from stillgood.records.adr.folders import MARKUP_OF_SUFFIX, is_decision_folder
from stillgood.records.adr.vocabulary import fold


class FileName(NamedTuple):
    """The parts of `ADR-012-use-git.fr.md`: `ADR-`, `012`, `-`, `use-git`, `.fr` and `.md`."""

    prefix: str
    digits: str  # a serial number or a date
    separator: str
    slug: str
    variant: str
    suffix: str
    day: str = ""  # with its separator, where a date comes before the number: `2024-05-01-012-use-git.md`

    @property
    def stem(self) -> str:
        return self.day + self.prefix + self.digits + self.separator + self.slug

    @property
    def markup(self) -> str:
        return MARKUP_OF_SUFFIX.get(self.suffix.lower(), "md")

    @property
    def date(self) -> str:
        return _date_in(self.day or self.digits)

    @property
    def number(self) -> int | None:
        return int(self.digits) if self.digits.isdigit() and not _date_in(self.digits) else None

    @property
    def label(self) -> str:
        """The id that people cite, or "" if the name has no serial number."""
        if self.number is None:
            return ""
        series = self.prefix.rstrip("-_ .")
        return f"{series.upper() if series.islower() else series or 'ADR'}-{self.digits}"


_VARIANT = re.compile(r"\.[a-z]{2}(?:[-_][A-Za-z]{2,4})?$")
_NUMBERED = re.compile(
    r"(?P<prefix>(?:[A-Za-z]{1,20}[-_ .]){0,4}?(?:[A-Za-z]{1,5})??)"
    r"(?P<digits>\d{4}-\d\d-\d\d|\d{1,14})(?P<separator>[-_ .]+|$)(?P<slug>.*)"
)
_FRONT_PAGES = ("readme", "index", "_index")

_SEPARATOR = r"(?:\s{0,3}[:：|—–]|[.)](?!\d)|\s{1,3}-{1,2}(?=\s))\s*"
_LABELLED_TITLE = re.compile(
    r"(?:[^\d:]{1,40}? [-—–] )??\[?(?:[A-Z]{2,10}-)?"
    r"(?i:adr:?|(?:architectur(?:e|al) )?decision(?: record)?)[-_ #]{0,3}(?:[A-Z][A-Za-z]{0,15}-){0,2}"
    rf"\d[\d-]{{0,13}}[a-z]?\b\]?(?:{_SEPARATOR}|\s+|$)"
    rf"|(?i:adr|(?:architectur(?:e|al) )?decision(?: record)?(?: \(adr\))?)(?:{_SEPARATOR}|$)"
)
_NUMBERED_TITLE = re.compile(
    rf"\[?(?P<series>[A-Z]{{1,10}}[- ]?)?#?(?P<digits>\d{{1,8}})\]?(?:(?P<separator>{_SEPARATOR})|\s+|-|$)"
)


def file_name(path: str) -> FileName:
    folder, name = posixpath.split(path)
    stem, suffix = posixpath.splitext(name)
    variant = "".join(_VARIANT.findall(stem))
    stem = stem.removesuffix(variant)
    parent = posixpath.basename(folder)
    # A record with attachments gets a numbered folder of its own.
    if stem.lower() in _FRONT_PAGES and not is_decision_folder(parent):
        owner = _split(parent, variant, suffix)
        if owner.slug and len(owner.digits) > 2:
            return owner
    return _split(stem, variant, suffix)


def _split(stem: str, variant: str, suffix: str) -> FileName:
    found = _NUMBERED.fullmatch(stem)
    if not found or (found["prefix"] and not _is_serial(found)):
        return FileName("", "", "", stem, variant, suffix)
    after_date = _NUMBERED.fullmatch(found["slug"]) if _date_in(found["digits"]) else None
    if after_date and _is_serial(after_date) and not _date_in(after_date["digits"]):
        day = stem.removesuffix(found["slug"])
        return FileName(**after_date.groupdict(), variant=variant, suffix=suffix, day=day)
    return FileName(**found.groupdict(), variant=variant, suffix=suffix)


def _is_serial(numbered: re.Match[str]) -> bool:
    """Tell `arch-003-logs` from `use-python-3` and `S3-buckets`."""
    prefix, digits = numbered["prefix"], numbered["digits"]
    padded = len(digits) > 1 and digits.startswith("0")
    capitals = prefix.isupper() and len(digits) > 2
    return padded or capitals or bool(re.search(r"(?i)\b(?:adr|decision)[-_ .]?$", prefix))


def _date_in(text: str) -> str:
    digits = re.sub(r"\D", "", text) if len(text) >= 8 else ""
    return first_date(f"{digits[:4]}-{digits[4:6]}-{digits[6:8]}") if len(digits) >= 8 else ""


def title_prefix(title: str, name: FileName) -> str:
    """The number or label that opens a title: `3. `, `ADR-002 — `, `Decision: `."""
    if labelled := _LABELLED_TITLE.match(title):
        return labelled[0]
    if found := _NUMBERED_TITLE.match(title):
        is_own = int(found["digits"]) == name.number or found["digits"] == name.digits
        is_padded = found["digits"].startswith("00")
        is_bare = not found["series"] and len(found["digits"]) < 4
        in_series = not found["series"] or found["series"].rstrip("- ").lower() in name.prefix.lower()
        if is_padded or (is_own and in_series) or (is_bare and found["separator"]):
            return found[0]
    return ""


def slug_of(title: str, joiner: str) -> str:
    """Letters and digits of any script, short enough for every file system."""
    words = re.findall(r"[^\W_]+", fold(unicodedata.normalize("NFKC", title)))
    slug = joiner.join(words)
    if len(slug) > 50:
        slug = slug[:51].rpartition(joiner)[0] or slug[:50]
    return slug or "decision"
