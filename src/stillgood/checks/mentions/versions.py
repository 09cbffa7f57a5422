"""Judges "React 18" and "Python 3.9+" against what the manifests declare."""

import re
from collections.abc import Iterator, Sequence

from stillgood.checks.mentions.document import Document
from stillgood.checks.mentions.dropped import canonical, spellings
from stillgood.checks.mentions.facts import Facts
from stillgood.checks.mentions.mention import VERSION, Absence, Mention
from stillgood.repo.manifests.manifest import Requirement

_CLAIM = re.compile(
    r"(?<![\w@./-])(?P<name>@?[A-Za-z][\w./-]*+)[`*]*+(?:@|:?\**+ \(?(?:version )?|(?=[>=~^]))"
    r"(?P<operator>[>=~^≥]*+) ?v?(?P<version>\d{1,3}+(?:\.\d++){0,2}+)(?![\w%/‑–-]|\.\d)"
    r"(?P<open>(?:\.x)?\+| or (?:later|newer|higher|above))?"
)
# "the next 3 steps" counts something, and "UUID v4" names a standard.
_OTHER_NUMBER = re.compile(r"[a-z]++ \d++|[A-Z]++ v\d++")
# What a release did stays true, whichever one is in use.
_DID = re.compile(
    r"[`*)]*+ (?:\w+ly |first |also )?(?:introduced|added|brought|changed|removed|dropped|deprecated|shipped"
    r"|renamed|replaced|fixed|broke|made|came|had|was|did)\b"
)
_DATED = re.compile(
    r"\b(?:since|until|(?:introduced|added|arrived|landed|shipped|changed|fixed|new) (?:in|with)) [`*]*+$",
    re.I,
)
_NUMBER = re.compile(r"\d{1,9}(?:\.\d{1,9}){0,2}")
_ALIASES = {"nodejs": "node", "golang": "go", "tailwind": "tailwindcss", "nextjs": "next"}
# Their first number hardly ever changes, so the second is the one that matters.
_BY_MINOR = ("python", "go", "rust", "ruby", "php")

_Version = tuple[int, ...]


def absent_versions(facts: Facts, documents: Sequence[Document]) -> Iterator[Absence]:
    claims = [
        (Mention(document.source, line, found.start(), found[0]), found)
        for document in documents
        for line in document.prose()
        for found in _CLAIM.finditer(line.text)
    ]
    declared = _declared(facts) if claims else {}
    for mention, found in claims:
        name = _name(found["name"])
        is_minimum = bool(found["open"]) or found["operator"].startswith((">", "≥"))
        requirements = declared.get(name, [])
        claimed = _numbers(found["version"])
        if requirements and not any(_agree(name, claimed, is_minimum, each) for each in requirements):
            first = requirements[0]
            message = f"{first.path}:{first.line} has {first.name} {first.version}"
            yield Absence(mention, VERSION, message, expected=_is_the_one_in_use(mention, facts))


def _is_the_one_in_use(mention: Mention, facts: Facts) -> bool:
    line, start = mention.line, mention.start
    is_history = _DID.match(line.text, start + len(mention.text)) or _DATED.search(line.text, 0, start)
    is_no_version = _OTHER_NUMBER.fullmatch(mention.text)
    return not (is_history or is_no_version or mention.is_about_elsewhere(facts.inventory))


def _declared(facts: Facts) -> dict[str, list[Requirement]]:
    found: dict[str, list[Requirement]] = {}
    for each in (*facts.inventory.tools, *facts.inventory.dependencies):
        if _NUMBER.search(each.version) and not each.version.startswith(("<", "!", "git", "http", "file")):
            for spelling in spellings(each.name):
                found.setdefault(_name(spelling), []).append(each)
    return found


def _name(written: str) -> str:
    name = canonical(written).removesuffix(".js")
    return _ALIASES.get(name, name)


def _agree(name: str, claimed: _Version, is_minimum: bool, declared: Requirement) -> bool:
    has_no_ceiling = declared.version.startswith(">") or (
        name in _BY_MINOR and declared.version.startswith("^")
    )
    for option in declared.version.split("||"):
        actual = _numbers(option)
        depth = min(2 if name in _BY_MINOR or actual[:1] == (0,) else 1, len(claimed), len(actual))
        said, has = claimed[:depth], actual[:depth]
        if said == has or (said > has if has_no_ceiling else is_minimum and said < has):
            return True
    return False


def _numbers(version: str) -> _Version:
    found = _NUMBER.search(version)
    return tuple(map(int, found[0].split("."))) if found else ()
