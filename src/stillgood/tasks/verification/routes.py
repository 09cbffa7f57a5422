"""Whether the code serves an HTTP route. Frameworks differ, but nearly all spell a route as a string."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import filterfalse

from stillgood.repo.inventory import Inventory
from stillgood.tasks.verification.subject import code_in

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")

Segments = tuple[str, ...]

_ANY = "*"
_MAX_PREFIXES = 3
_MAX_LINE = 400
_PARAMETER = re.compile(r"[{<\[(:*$]|\d+$")
_LITERAL = re.compile(r"""["'`](?:([A-Z]{3,6}) )?\^?(/?[\w{}<>:$\[\].*/()?\\+-]{0,200}?)\$?["'`]""")
_DEFINING = re.compile(
    r"(?i)route|mapping|handle|prefix|group|mount|scope|namespace|resource|controller|register|\bpath\b|url"
    r"|\b(?:use|nest|match|all|map)\b|(?:\b|http|map)(?:get|post|put|patch|delete)\b"
)
_CALLING = re.compile(
    r"(?i)\b(?:fetch|axios|requests|httpx|client|http|ky|superagent|urlopen)(?:\.(?:get|post|put|patch|delete))?\("
)
_METHOD = re.compile(r"(?i)(?:\b|http|map)(get|post|put|patch|delete)(?:mapping)?\b")
_RESOURCE = re.compile(r"(?:resources?|namespace) :(\w+)")
_NAMED_BY_FILE = re.compile(
    r"(?:^|/)(?:app|pages|routes|server)/(.+?)(?:/(?:route|index|page|\+server|\+page))?"
    r"\.(?:[jt]sx?|astro|svelte|vue)$"
)
_EXPORTED = re.compile(r"export (?:async )?(?:function|const) ([A-Z]{3,6})\b")
TEST_FILE = re.compile(r"(?i)(?:^|[/_.-])(?:tests?|specs?|__tests__|e2e|mocks?|node_modules|vendor)[/_.-]")


class Routes:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory

    def methods_of(self, route: str) -> set[str]:
        """Empty if nothing serves it."""
        return set(self._methods(segments_of(route), _MAX_PREFIXES))

    def is_plausible(self, route: str) -> bool:
        """Its fixed parts are all in routes, which may be joined in a way that cannot be read here."""
        known = {segment for segments in self._pieces for segment in segments}
        return known.issuperset(set(segments_of(route)) - {_ANY})

    def _methods(self, wanted: Segments, prefixes: int) -> Iterator[str]:
        """A route is one string, after up to a few others that are its prefixes."""
        yield from self._pieces.get(wanted, ())
        for length in range(1, len(wanted)) if prefixes else ():
            if self._pieces.get(wanted[:length], set()).issuperset(METHODS):
                yield from self._methods(wanted[length:], prefixes - 1)

    @cached_property
    def _pieces(self) -> dict[Segments, set[str]]:
        found: dict[Segments, set[str]] = defaultdict(set)
        for path in filterfalse(TEST_FILE.search, code_in(self._inventory)):
            text = self._inventory.text(path)
            if route := route_of_file(path):
                found[segments_of(route)].update(_EXPORTED.findall(text) or METHODS)
            for line in text.splitlines():
                for route, methods in defined_in(line):
                    found[segments_of(route)].update(methods or METHODS)
        found.pop((), None)
        return found


def route_of_file(path: str) -> str:
    """What it serves, if the framework routes by file name."""
    named = _NAMED_BY_FILE.search(re.sub(r"\(\w+\)/", "", path))
    return named[1] if named else ""


def segments_of(route: str) -> Segments:
    parts = filter(None, re.sub(r"\(\?P?<[^)]*\)", _ANY, route).partition("?")[0].lower().split("/"))
    return tuple(_ANY if _PARAMETER.match(part) else part for part in parts)


def defined_in(line: str) -> Iterator[tuple[str, list[str]]]:
    """The routes that a line of code may define, each with the methods that it names."""
    line = line[:_MAX_LINE]
    if "resource" in line or "namespace" in line:
        yield from ((f"{name}{tail}", []) for name in _RESOURCE.findall(line) for tail in ("", "/:id"))
    if ('"' not in line and "'" not in line and "`" not in line) or line.lstrip().startswith(("# ", "// ")):
        return
    is_defining = _DEFINING.search(line)
    for method, route in () if _CALLING.search(line) else _LITERAL.findall(line):
        # With a slash in front it may be a key in a table of routes, or stand on a line of its own.
        if route.startswith("/") or is_defining:
            named = [method] if method else _METHOD.findall(line.replace(route, ""))
            yield route, [each.upper() for each in named]
