"""Do the files, symbols and routes that the plan relies on exist?"""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from stillgood.checks.mentions.paths.shapes import fixed_part, is_unmistakable, written_path
from stillgood.checks.mentions.vocabulary import IDENTIFIERS
from stillgood.model import paths
from stillgood.tasks.clearance import CRITICAL, WARNING
from stillgood.tasks.verification.routes import METHODS, Routes, segments_of
from stillgood.tasks.verification.subject import Flaw, Plan, Statement, targets_of

_ANGLE = "references"
_ROUTE = r"/[\w{}<>:/\[\].-]*[\w}>\]]"
_NAMED = re.compile(
    rf"`?\b(?P<method>{'|'.join(METHODS)})`?\s+`?(?P<route>{_ROUTE})[^`\s]*`?"
    rf"|`(?P<span>[^`]{{1,200}})`|(?<![\w/:.~])(?P<bare>{_ROUTE}|[\w.-]+/[\w./-]+\.\w+)"
)
_SYMBOL = re.compile(r"(?:(\w+)(?:\.\w+)*(?:\.|::))?([A-Za-z_]\w*)(\(.*\))?")
_COMPOUND = re.compile(r"[a-z][A-Z]|[A-Za-z\d]_[A-Za-z]")
_ABOUT_ROUTES = re.compile(r"(?i)\b(?:endpoints?|routes?|api|webhooks?|handlers?)\b")
_CUES = re.compile(
    r"(?i)\b(?:(?P<creates>(?:add|build|creat|defin|expos|extract|generat|implement|introduc|regist|scaffold"
    r"|writ)(?:e|s|es|ed|er|ers|ing)?|new|(?:renam|mov)\w+ \S+ (?:to|into)|no|not|never|without"
    r"|instead of|e\.g)"
    r"|(?P<relies>(?:call|chang|delet|depend|edit|extend|fetch|hit|import|modif|patch|quer|read|refactor|rel"
    r"|remov|renam|replac|reus|updat|us|wrap)(?:e|s|es|ed|ing|y|ies)?|already|current|existing|from|via))\b"
)
_PLACEHOLDER = re.compile(r"(?i)\b(?:foo|bar|example|path/to|xxx)\b")


class Reference(NamedTuple):
    kind: str  # file, symbol or route
    name: str
    method: str = ""

    @property
    def key(self) -> object:
        return (self.method, segments_of(self.name)) if self.kind == "route" else self.name

    def __str__(self) -> str:
        return f"the {self.kind} `{f'{self.method} {self.name}'.strip()}`"


class References:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._routes = Routes(plan.inventory)

    def flaws(self) -> Iterator[Flaw]:
        yield from self._under_files()
        for statement in (each for each in self._plan.statements if not each.is_finished):
            for reference, cue in named_in(statement):
                if cue != "creates" and not self._is_created(reference) and (why := self.absence(reference)):
                    message = (
                        f"The plan relies on {reference}, {why}. Correct it, or add a step that creates it."
                    )
                    severity = self._severity(reference, cue, statement)
                    yield Flaw(_ANGLE, severity, message, statement.path, statement.line)

    def absence(self, reference: Reference) -> str:
        """Why it is not there; empty if it is."""
        if reference.kind == "symbol":
            return "" if reference.name in self._plan.facts.identifiers else "which is not in the code"
        if reference.kind == "file":
            return "" if self._exists(reference.name) else "which does not exist"
        served = self._routes.methods_of(reference.name)
        if served and reference.method not in ("", *served):
            return f"which the code serves only for {', '.join(sorted(served))}"
        return "" if served else "which the code does not serve"

    def _under_files(self) -> Iterator[Flaw]:
        listed = [(step, target) for step in self._plan.open_steps for target in targets_of(step)]
        for step, target in listed:
            if target.is_new or self._is_created(Reference("file", target.path)):
                continue
            if not self._exists(target.path):
                fault = f"`{target.path}`, which does not exist"
            elif target.symbol and not self._defines(target.path, target.symbol):
                fault = f"`{target.symbol}`, which is not in {target.path}"
            else:
                continue
            message = f"Step {step.id} lists {fault}. Correct it, or write (new) after it."
            yield Flaw(_ANGLE, CRITICAL, message, self._plan.state_path, step.line)

    def _severity(self, reference: Reference, cue: str, statement: Statement) -> str:
        if reference.kind == "route":
            is_doubtful = not self._routes.methods_of(reference.name) and self._routes.is_plausible(
                reference.name
            )
            return WARNING if is_doubtful and cue != "exists" else CRITICAL
        is_a_premise = not statement.parts.isdisjoint(("reference", "dependencies and assumptions"))
        is_relied_on = cue in ("relies", "exists") or is_a_premise
        # A name that is not in our code may be a library's, or a setting's.
        is_ours = reference.kind == "file" or cue == "exists" or f"`{reference.name}(" in statement.text
        return CRITICAL if is_relied_on and is_ours else WARNING

    def _exists(self, path: str) -> bool:
        path = paths.normal(fixed_part(path))
        repository, present = self._plan.inventory.repository, self._plan.facts.present
        if path in present or present.ending_with(path) or present.is_opaque(path):
            return True
        is_on_disk = repository.contains(path) and os.path.exists(repository.absolute(path))
        return is_on_disk or bool(self._plan.inventory.ignored([path]))

    def _defines(self, path: str, symbol: str) -> bool:
        name = symbol.removesuffix("()").rpartition(".")[2]
        is_there = name.encode() in IDENTIFIERS.words(self._plan.inventory.content(path))
        return is_there or self._is_created(Reference("symbol", name))

    def _is_created(self, reference: Reference) -> bool:
        if reference.kind == "route":
            methods = (reference.method, "") if reference.method else ("", *METHODS)
            return any(reference._replace(method=method).key in self._created for method in methods)
        return reference.name.rstrip("/") in self._created

    @cached_property
    def _created(self) -> set[object]:
        """What some step makes or has dealt with. Calling a thing existing takes it off the list."""
        made: set[object] = set()
        premises: set[object] = set()
        for statement in self._plan.statements:
            for reference, cue in named_in(statement):
                is_an_artifact = "artifacts" in statement.parts or "tests" in statement.parts
                if cue == "creates" or statement.is_finished or (is_an_artifact and not cue):
                    made.add(reference.key)
                premises |= {reference.key} if cue == "exists" else set()
        made -= premises
        for step in self._plan.task.steps.values():
            for target in (each for each in targets_of(step) if each.is_new or step.status == "done"):
                made |= {target.path, target.symbol, *_ends_of(target.path)}
        return made


def named_in(statement: Statement) -> Iterator[tuple[Reference, str]]:
    """Each with what its sentence does to it: "creates", "relies", "exists" or nothing."""
    for sentence in re.split(r"(?<=[.;!?])\s+(?=[A-Z`])", statement.text):
        for found in _NAMED.finditer(sentence):
            reference = _reference(found, sentence)
            if reference and not _PLACEHOLDER.search(reference.name):
                yield reference, _cue(sentence[: found.start()], sentence[found.end() :])


def _reference(found: re.Match[str], sentence: str) -> Reference | None:
    if found["route"]:
        return Reference("route", found["route"], found["method"])
    text = found["span"] or found["bare"]
    if text.startswith("/"):
        is_a_route = (
            re.fullmatch(_ROUTE, text) and _ABOUT_ROUTES.search(sentence) and not is_unmistakable(text)
        )
        return Reference("route", text) if is_a_route else None
    path = written_path(text)
    if (
        " " not in text
        and is_unmistakable(path)
        and fixed_part(path)
        and not re.match(r"[A-Z]\w+\.js$", path)
    ):
        return Reference("file", fixed_part(path).removeprefix("./"))
    symbol = _SYMBOL.fullmatch(text)
    is_code = symbol and not symbol[1] and (symbol[3] or _COMPOUND.search(symbol[2]))
    return Reference("symbol", symbol[2]) if symbol and is_code else None


def _cue(before: str, after: str) -> str:
    if re.match(r"(?i)\s*(?:\(new\b|(?:is|will be) (?:new|added|created))", after):
        return "creates"
    if re.match(r"(?i)\s*(?:\w+ )?(?:already|exists|is (?:already|available))", after):
        return "exists"
    cues = list(_CUES.finditer(re.sub(r"`[^`]*`", "x", before[-300:])))
    if cues and cues[-1][0].lower() in ("already", "current", "existing"):
        return "exists"
    return (cues[-1].lastgroup or "") if cues else ""


def _ends_of(path: str) -> Iterator[str]:
    """The shorter names by which a new file and its folders may be called."""
    parts = path.split("/")
    yield from ("/".join(parts[start:]) for start in range(len(parts)))
    yield from ("/".join(parts[:end]) for end in range(1, len(parts)))
