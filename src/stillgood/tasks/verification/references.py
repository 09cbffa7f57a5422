"""Do the files, symbols and routes that the plan relies on exist?"""

import os
import re
from collections.abc import Iterator
from functools import cached_property

from stillgood.checks.mentions.paths.shapes import fixed_part
from stillgood.checks.mentions.vocabulary import IDENTIFIERS
from stillgood.model import paths
from stillgood.records.tasks.places import PLAN, STATE
from stillgood.tasks.clearance import CRITICAL, WARNING
from stillgood.tasks.verification.naming import Reference, named_in
from stillgood.tasks.verification.routes import METHODS, TEST_FILE, Routes, route_of_file
from stillgood.tasks.verification.subject import Flaw, Plan, Statement, code_in, identifier_of, words_of

_ANGLE = "references"
_DRAFTED = re.compile(r"(?m)^[ \t+]*+(?:export |async |pub ){0,3}(?:def|class|const|fn|func|function) (\w+)")
# A language or framework may bring these: one plain word, a React hook, or a global of JavaScript's.
_BUILT_IN = re.compile(r"[a-z]+|use[A-Z]\w+|(?:set|clear)(?:Timeout|Interval)|parse(?:Int|Float)|\w+URI\w*")
_ADDS_A_ROUTE = re.compile(r"(?i)\b(?:add|build|create|implement|new)\b[^.]{0,40}(?:endpoint|handler|route)")
_PREMISES = ("reference", "dependencies and assumptions")
_GOALS = ("summary", "acceptance criteria", "criterion")


class References:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._routes = Routes(plan.inventory)

    def flaws(self) -> Iterator[Flaw]:
        yield from self._under_files()
        for statement in (each for each in self._plan.statements if not each.is_finished):
            for reference, cue in named_in(statement):
                if cue in ("creates", "aside") or self._is_created(reference):
                    continue
                if why := self.absence(reference):
                    advice = "Correct it, or write (new) or (external) after it."
                    message = f"The plan relies on {reference}, {why}. {advice}"
                    severity = self._severity(reference, cue, statement)
                    yield Flaw(_ANGLE, severity, message, statement.path, statement.line)

    def absence(self, reference: Reference) -> str:
        """Why it is not there; empty if it is."""
        if reference.kind == "symbol":
            is_there = reference.name in self._plan.facts.identifiers
            return "" if is_there or not self._is_ours(reference.owner) else "which is not in the code"
        if reference.kind == "module":
            present, parent = self._plan.facts.present, reference.name.rpartition("/")[0]
            is_absent = present.ending_with(parent) and not present.resembles(reference.name)
            return "which does not exist" if is_absent else ""
        if reference.kind == "file":
            return "" if self._exists(reference.name) else "which does not exist"
        served = self._routes.methods_of(reference.name)
        if served and reference.method not in ("", *served):
            return f"which the code serves only for {', '.join(sorted(served))}"
        return "" if served else "which the code does not serve"

    def _under_files(self) -> Iterator[Flaw]:
        listed = [(step, target) for step in self._plan.open_steps for target in step.files]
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
            severity = WARNING if TEST_FILE.search(target.path) else CRITICAL  # a test is likely to be new
            yield Flaw(_ANGLE, severity, message, self._plan.state_path, step.line)

    def _severity(self, reference: Reference, cue: str, statement: Statement) -> str:
        if cue == "exists":
            return CRITICAL
        if cue == "removes" and len(self._plan.open_steps) < len(self._plan.task.steps):
            return WARNING  # a finished step may have done so
        if reference.kind == "route":
            is_a_goal = not cue and not statement.parts.isdisjoint(_GOALS) and self._adds_a_route
            is_served = self._routes.methods_of(reference.name)  # for another method
            is_doubtful = not is_served and self._routes.is_plausible(reference.name)
            return WARNING if is_a_goal or is_doubtful else CRITICAL
        is_relied_on = cue or not statement.parts.isdisjoint(_PREMISES)
        # A name that is not in our code may be a library's, or a setting's.
        is_a_function = f"{reference.name}(" in statement.text and not _BUILT_IN.fullmatch(reference.name)
        return CRITICAL if is_relied_on and (reference.kind == "file" or is_a_function) else WARNING

    def _is_ours(self, owner: str) -> bool:
        """Whether what stands before a symbol's dot is a module or class of this repository."""
        return not owner or self._plan.facts.present.resembles(owner) or owner.encode() in self._classes

    @cached_property
    def _adds_a_route(self) -> bool:
        """Perhaps without spelling it out, so that one in a goal may be that."""
        return any(_ADDS_A_ROUTE.search(words_of(step)) for step in self._plan.open_steps)

    @cached_property
    def _classes(self) -> set[bytes]:
        code = map(self._plan.inventory.content, code_in(self._plan.inventory))
        return {name for text in code for name in re.findall(rb"(?:class|struct|type) ([A-Z]\w+)", text)}

    def _exists(self, path: str) -> bool:
        path = paths.normal(fixed_part(path))
        repository, present = self._plan.inventory.repository, self._plan.facts.present
        if path in present or present.ending_with(path) or present.is_opaque(path):
            return True
        is_on_disk = repository.contains(path) and os.path.exists(repository.absolute(path))
        return is_on_disk or bool(self._plan.inventory.ignored([path]))

    def _defines(self, path: str, symbol: str) -> bool:
        name = identifier_of(symbol)
        is_there = name.encode() in IDENTIFIERS.words(self._plan.inventory.content(path))
        return is_there or self._is_created(Reference("symbol", name))

    def _is_created(self, reference: Reference) -> bool:
        if reference.kind == "route":
            methods = (reference.method, "") if reference.method else ("", *METHODS)
            return any(reference._replace(method=method).key in self._created for method in methods)
        return reference.key in self._created

    @cached_property
    def _created(self) -> set[object]:
        """What some step makes or has dealt with. Calling a thing existing takes it off the list."""
        made: set[object] = set(
            _DRAFTED.findall(f"{self._plan.task.text(PLAN)}\n{self._plan.task.text(STATE)}")
        )
        premises: set[object] = set()
        for statement in self._plan.statements:
            is_an_artifact = "artifacts" in statement.parts or "tests" in statement.parts
            for reference, cue in named_in(statement):
                if cue == "creates" or statement.is_finished or (is_an_artifact and not cue):
                    made.update(_names_of(reference.name) if reference.kind == "file" else [reference.key])
                elif cue == "exists":
                    premises.add(reference.key)
        made -= premises
        for step in self._plan.task.steps.values():
            for target in (each for each in step.files if each.is_new or step.status == "done"):
                made |= {target.symbol, *_names_of(target.path)}
        return made


def _names_of(path: str) -> Iterator[object]:
    """What comes with a new file: its shorter names, its folders, its module and perhaps a route."""
    for parts in (path.rstrip("/").split("/"), os.path.splitext(path)[0].split("/")):
        yield from ("/".join(parts[start:]) for start in range(len(parts)))
        yield from ("/".join(parts[:end]) for end in range(1, len(parts)))
    if route := route_of_file(path):
        yield Reference("route", route).key
