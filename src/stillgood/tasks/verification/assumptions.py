"""Which assumptions are unproven?"""

import re
from collections.abc import Iterator

from stillgood.model.text import one_line
from stillgood.records.tasks.criteria import commands_in
from stillgood.records.tasks.values import is_nothing
from stillgood.tasks.clearance import CRITICAL, WARNING
from stillgood.tasks.proof import prove
from stillgood.tasks.verification.naming import named_in
from stillgood.tasks.verification.references import References
from stillgood.tasks.verification.subject import Flaw, Plan, Statement

_HEDGE = re.compile(
    r"(?i)\b(?:assum(?:e[sd]?|ing|ption)|presumably|probably|hopefully|I (?:think|believe)"
    r"|should (?:already|be fine|just work)|likely (?:is|has|already))\b"
)


def unproven(plan: Plan, references: References) -> Iterator[Flaw]:
    for statement in plan.statements:
        is_listed = "dependencies and assumptions" in statement.parts and not is_nothing(statement.text)
        is_content = not statement.text.endswith(":") and not statement.is_finished
        if is_content and (is_listed or _HEDGE.search(statement.text)):
            yield from _judged(statement, plan, references)


def _judged(statement: Statement, plan: Plan, references: References) -> Iterator[Flaw]:
    said = f'"{one_line(statement.text, 160)}"'
    place = statement.path, statement.line
    root = plan.inventory.repository.root
    proofs = [prove(command, plan.evidence, root) for command in commands_in(statement.text)]
    for proof in (proof for proof in proofs if not proof.holds):
        if proof.fails:
            yield Flaw("assumptions", CRITICAL, f"Disproved: {said}, since `{proof.command}` fails.", *place)
        else:
            yield Flaw("assumptions", WARNING, f"Unproven: {said} Run `{proof.command}`.", *place)
    named = [
        reference
        for reference, _ in named_in(statement)
        if reference.kind != "module" and not reference.owner
    ]
    is_in_the_code = named and not any(map(references.absence, named)) and not _HEDGE.search(statement.text)
    declared = {dependency.name.lower() for dependency in plan.inventory.dependencies}
    is_declared = not declared.isdisjoint(re.findall(r"`([\w@/.-]+)", statement.text.lower()))
    if not (proofs or is_in_the_code or is_declared):
        advice = "Check it, and name the file or command that shows it."
        yield Flaw("assumptions", WARNING, f"Unproven: {said} {advice}", *place)
