"""The files, symbols and routes that a statement names, and what its English says of each."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stillgood.checks.mentions.paths.shapes import fixed_part, is_unmistakable, written_path
from stillgood.tasks.verification.routes import METHODS, segments_of
from stillgood.tasks.verification.subject import Statement

# How far from a name its cue may stand.
_REACH = 300

_ROUTE = r"/[\w{}<>:/\[\].-]{0,200}[\w}>\]]"
_NAMED = re.compile(
    rf"`?\b(?P<method>{'|'.join(METHODS)})[`*]*[\s|]+`?(?P<route>{_ROUTE})[^`\s]*`?"
    rf"|`(?P<span>[^`]{{1,200}})`|(?<![\w/:.~-])(?P<bare>{_ROUTE}|[\w.-]{{1,100}}/[\w./-]{{1,200}}\.\w+)"
)
_REQUESTED = re.compile(rf"(?:\b(?:fetch|get|post|put|patch|delete)\([\"']|localhost(?::\d+)?)({_ROUTE})")
_ON_DISK = re.compile(r"/(?:bin|dev|etc|home|mnt|opt|proc|tmp|usr|Users|var)/")
_ABOUT_ROUTES = re.compile(
    r"(?i)\b(?:endpoints?|routes?|api|v\d|webhooks?|handlers?|urls?|redirects?|served|exposed|polls?)\b"
)
_SYMBOL = re.compile(r"<?(?:(\w+)(?:\.|::))?([A-Za-z_]\w*)(\(.*\)| ?/>)?")
_COMPOUND = re.compile(r"[a-z][A-Z]|[A-Za-z\d]_[A-Za-z]")
_MODULE = re.compile(r"(?:@/)?[\w-]+(?:/[\w-]+)+")
_PLACEHOLDER = re.compile(r"(?i)(?<![a-z])(?:foo|bar|example|path/to|x{3,}|n{4}|y{4})(?![a-z])")

_ENDING = r"(?:e|s|es|ed|ing|y|ies)?"
_BEFORE = re.compile(
    r"(?i)\b(?:(?P<exists>already|current|existing)"
    r"|(?P<relies>(?:call|chang|consum|depend|edit|extend|fetch|follow|hit|import|invok|modif|patch|poll|quer"
    rf"|read|refactor|rel|reus|updat|us|wrap){_ENDING}|from|via|see|lives? in|against"
    r"|(?:is|are) (?:available|defined|exposed|handled|implemented|located|registered|served))"
    rf"|(?P<creates>(?:add|build|creat|defin|expos|extract|generat|implement|introduc|put|scaffold|writ){_ENDING}"
    r"|registers?|new|(?:renam|mov)\w+ \S+ (?:to|into)|there is no|(?:do|does)(?: not|n['’]t) (?:yet )?have)"
    rf"|(?P<removes>(?:delet|remov|renam|replac){_ENDING})"
    r"|(?P<aside>no|not|never|without|instead of|unlike|such as|e\.g"
    r"|external|third.party|upstream|out of scope|non.goals?|future work|alternatives))\b"
)
_AFTER = re.compile(
    r"(?i)[\s*(\[:,—–-]*(?:(?P<creates>(?:new|created?|to create)\b|will (?:contain|hold)\b"
    r"|(?:\w+ )?(?:(?:is|will be|to be) (?:new|added|built|created)|does(?: not|n['’]t) (?:yet )?exist)"
    r"|(?:which|that) (?:\S+ ){1,3}(?:add|build|create)s?\b)"
    r"|(?P<exists>(?:\w+ )?(?:already|exists|existing|still|(?:is|are) (?:already|available|unchanged)))"
    r"|(?P<aside>external\b|(?:from|of) `[@\w-]+(?:/[\w-]+)?`))"
)
_CELL = re.compile(
    r"(?i)\|[\s*]*(?:(?P<creates>new\b|create[ds]?\b|add(?:ed)?(?=[\s*]*\|))|(?P<exists>exist)"
    r"|(?P<removes>delete(?=[\s*]*\|[^/]*$)|remove)|(?P<relies>modif|updat|edit|extend|chang))"
)
_CONDITIONAL = re.compile(r"(?i)\b(?:if|unless|whether) $")
_SOMEONES = re.compile(r"\b[A-Z]\w+['’]s $")
# "Add a flag to X" changes X, and does not create it.
_ADDED_TO = re.compile(r"(?i)\badd\w* .*\b(?:to|on) (?:the )?$")


class Reference(NamedTuple):
    kind: str  # file, module, symbol or route
    name: str
    method: str = ""  # of a route
    owner: str = ""  # of a symbol: its class or module

    @property
    def key(self) -> object:
        return (self.method, segments_of(self.name)) if self.kind == "route" else self.name.rstrip("/")

    def __str__(self) -> str:
        return f"the {self.kind} `{f'{self.method} {self.name}'.strip()}`"


def named_in(statement: Statement) -> Iterator[tuple[Reference, str]]:
    """Each with its cue: exists, relies, removes, creates, aside (it is only mentioned), or none."""
    for sentence in re.split(r"(?<=[.;!?])(?<!e\.g\.)\s+(?=[A-Z`])", statement.text):
        is_about_routes = bool(_ABOUT_ROUTES.search(sentence))
        for found in _NAMED.finditer(sentence):
            reference = _reference(found, is_about_routes)
            if reference and not _PLACEHOLDER.search(reference.name):
                yield reference, _cue(found, statement.lead)


def _reference(found: re.Match[str], is_about_routes: bool) -> Reference | None:
    if found["route"]:
        return Reference("route", found["route"], found["method"])
    text = found["span"] or found["bare"]
    if requested := _REQUESTED.search(text):
        return Reference("route", requested[1])
    if text.startswith("/"):
        route = text.partition("?")[0].rstrip("/")
        is_a_route = re.fullmatch(_ROUTE, route) and not (is_unmistakable(route) or _ON_DISK.match(text))
        return Reference("route", route) if is_a_route and is_about_routes else None
    path = written_path(text)
    if " " not in text and is_unmistakable(path) and fixed_part(path):
        is_a_product = re.match(r"[A-Z]\w+\.js$", path)
        return None if is_a_product else Reference("file", fixed_part(path).removeprefix("./"))
    if _MODULE.fullmatch(text):
        return Reference("module", text.removeprefix("@/"))
    symbol = _SYMBOL.fullmatch(text)
    if symbol and (symbol[3] or _COMPOUND.search(symbol[2])):
        return Reference("symbol", symbol[2], owner=symbol[1] or "")
    return None


def _cue(found: re.Match[str], lead: str) -> str:
    """The nearest words count most: those after the name, before it, in its row, and above its list."""
    sentence = found.string
    before = re.sub(r"`[^`]*`", "x", sentence[max(found.start() - _REACH, 0) : found.start()])
    if _CONDITIONAL.search(before) and " exist" in sentence[found.end() : found.end() + 20]:
        return "aside"
    if after := _AFTER.match(sentence, found.end(), found.end() + _REACH):
        return after.lastgroup or ""
    if _SOMEONES.search(before):
        return "aside"
    cue = _last_cue(before.rpartition("|")[2])
    if not cue and sentence.startswith("|") and (cell := _CELL.search(sentence[: _REACH * 3])):
        return cell.lastgroup or ""
    if cue == "creates" and _ADDED_TO.search(before) and "new" not in before.lower().split()[-2:]:
        return ""
    inherited = _last_cue(lead[-_REACH:])
    # Under "Current state" or "Out of scope", all is that. Under "New files", only what begins an item.
    is_inherited = (
        inherited in ("exists", "aside") or not before.strip("*[ ") or before.endswith(("** ", ": "))
    )
    return cue or (inherited if is_inherited else "")


def _last_cue(text: str) -> str:
    return next((cue.lastgroup or "" for cue in reversed(list(_BEFORE.finditer(text)))), "")
