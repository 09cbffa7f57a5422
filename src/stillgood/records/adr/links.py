"""Which record replaced which, across files."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import product
from urllib.parse import unquote

from stillgood.records.adr.folders import SUFFIXES, decision_folder_of
from stillgood.records.adr.names import file_name
from stillgood.records.adr.read import Adr

_LINK = re.compile(r"\[(?P<text>.*)\]\((?P<target>.*)\)")
_LABEL = re.compile(r"\W{0,3}(?P<series>(?:[a-z]{1,20}[-_ ]?){0,4}?)[ #]{0,2}(?P<number>\d{1,8})(?!\d)")
_MARKDOWN_UNSAFE = str.maketrans({" ": "%20", "(": "%28", ")": "%29", "[": "%5B", "]": "%5D", "%": "%25"})
_LINK_FORMS = {"md": "[{label}]({target})", "rst": "`{label} <{target}>`__", "adoc": "link:{target}[{label}]"}

_Key = tuple[str, str]


def successors(adrs: Sequence[Adr]) -> dict[str, str]:
    """For each superseded record whose successor can be told, its path and the successor's."""
    catalogue = _Catalogue(adrs)
    found: dict[str, str] = {}
    for adr in adrs:
        if successor := next(catalogue.resolve(adr, adr.superseded_by), None):
            found[adr.path] = successor
    for adr in adrs:
        # A proposal replaces nothing yet. A successor that was replaced in turn revives nothing.
        if adr.status not in ("proposed", "rejected"):
            for old in catalogue.resolve(adr, adr.supersedes):
                if found.get(adr.path) != old:
                    found.setdefault(old, adr.path)
    return found


def link_to(target: Adr, source: str, markup: str) -> str:
    """A relative link to a record, for the document at `source`."""
    # Rooted, so that the working directory plays no part.
    relative = posixpath.relpath(f"/{target.path}", posixpath.dirname(f"/{source}"))
    label = re.sub(r"[\[\]<>`|]", "", target.label)
    return _LINK_FORMS[markup].format(label=label, target=relative.translate(_MARKDOWN_UNSAFE))


class _Catalogue:
    """Records by every name they may be cited by, within every neighbourhood they belong to."""

    def __init__(self, adrs: Sequence[Adr]) -> None:
        self._paths = {adr.path for adr in adrs}
        self._named: dict[tuple[_Key, _Key], list[str]] = {}
        for adr in adrs:
            file = file_name(adr.path)
            # Of `2024-05-01-18-queues`, the 18 may be a number that only others cite.
            label = file.slug if file.date and adr.label == file.stem else adr.label
            names = [("stem", file.stem.lower()), *_label_keys(label), ("title", adr.title.lower())]
            for place in _neighbourhoods(adr.path):
                for name in names:
                    self._named.setdefault((place, name), []).append(adr.path)

    def resolve(self, source: Adr, references: Sequence[str]) -> Iterator[str]:
        return filter(None, (self._find(source.path, reference) for reference in references))

    def _find(self, source: str, reference: str) -> str | None:
        link = _LINK.fullmatch(reference)
        text, target = (link["text"], link["target"]) if link else (reference, reference)
        target = unquote(re.split(r'[#?|]| "', target)[0].strip("<>"))
        exact = posixpath.normpath(posixpath.join(posixpath.dirname(source), target)).lstrip("/")
        if exact in self._paths and exact != source:
            return exact
        last = posixpath.basename(target.rstrip("/"))
        stem = file_name(target if last.lower().endswith((*SUFFIXES, ".html")) else f"{last}.md").stem.lower()
        names = [("stem", stem), ("stem", text.lower())]
        # Another repository numbers its records on its own.
        if "://" not in target:
            names += [*_label_keys(stem), *_label_keys(text), ("title", text.lower())]
        for name, place in product(names, _neighbourhoods(source)):
            others = [path for path in self._named.get((place, name), [])[:3] if path != source]
            if len(others) == 1:
                return others[0]
        return None


def _neighbourhoods(path: str) -> list[_Key]:
    """Pairs of a folder and a language variant, nearest first. Only a link leaves the decision folder."""
    folders = (posixpath.dirname(path), f"{decision_folder_of(path)}/**")
    return list(product(folders, (file_name(path).variant, "*")))


def _label_keys(label: str) -> list[_Key]:
    """`ADR 8`, `adr-008` and `0008` are one name. `ARCH-8` is another."""
    found = _LABEL.match(label.lower())
    if not found:
        return []
    series = re.sub(r"adr|decision|[-_ ]", "", found["series"])
    return [(f"label {series}", found["number"].lstrip("0"))]
