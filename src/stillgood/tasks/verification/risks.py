"""Which domain risks apply, and does the plan meet them?"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stillgood.capture.redact import MASK, redact
from stillgood.model.tasks import Step
from stillgood.model.text import one_line, some_of
from stillgood.records.tasks.places import PLAN, REFERENCE, STATE
from stillgood.records.tasks.values import is_nothing
from stillgood.tasks.clearance import CRITICAL, INFO, WARNING
from stillgood.tasks.verification.subject import Flaw, Plan, criteria_of, words_of


class Domain(NamedTuple):
    name: str
    signs: str
    needs: str


DOMAINS = (
    Domain(
        "migrations",
        r"migrations?\b|alembic|(?:alter|drop|create) (?:the \S+ )?(?:table|column|index)|backfill"
        r"|schema change",
        "a rollback that says what happens to the schema and its data",
    ),
    Domain(
        "authorization",
        r"auth(?:[nz]|ori[sz]\w+|enticat\w+)?\b|permissions?\b|rbac|access control|login|admins? only|oauth",
        "a criterion showing that the wrong user is refused",
    ),
    Domain(
        "deployment",
        r"deploy|roll ?out|(?:to|in|on) prod(?:uction)?\b|terraform apply|kubectl apply|helm upgrade"
        r"|npm publish",
        "a HARD gate on its milestone",
    ),
    Domain(
        "secrets",
        r"secrets?\b|api[ _-]?keys?|passwords?|credentials?|private key|access token|(?<!\w)\.env\b",
        "a risk entry that says where they are kept",
    ),
)
_DESTRUCTIVE = re.compile(r"(?i)\b(?:drop (?:the \S+ )?(?:table|column|database)|truncate table)\b")
# The password of a test or of a local database, in quotes or in a URL.
_DUMMY = re.compile(
    r"(?i)(?<=[\"':])(?:dummy|fake|my|new|test|wrong)?[_-]?(?:admin|pass(?:word)?|postgres|root|secret|test)"
    r"\d{0,4}(?=@|[\"'](?! ?[:=\]]))"
)


def domains_of(plan: Plan) -> dict[Domain, list[Step]]:
    patterns = {domain: re.compile(rf"(?i)(?<![a-z])(?:{domain.signs})") for domain in DOMAINS}
    found = {
        d: [s for s in plan.open_steps if pattern.search(words_of(s))] for d, pattern in patterns.items()
    }
    return {domain: steps for domain, steps in found.items() if steps}


def unmet(plan: Plan) -> Iterator[Flaw]:
    for domain, steps in domains_of(plan).items():
        opening = f"Risk in {domain.name} (step {some_of([step.id for step in steps])}):"
        if _is_met(domain, steps, plan):
            severity, verdict = INFO, "has"
        else:
            loses_data = domain.name == "migrations" and any(_DESTRUCTIVE.search(words_of(s)) for s in steps)
            severity, verdict = CRITICAL if loses_data else WARNING, "needs"
        yield Flaw(
            "risks", severity, f"{opening} it {verdict} {domain.needs}.", plan.state_path, steps[0].line
        )
    for name in (PLAN, STATE, REFERENCE):
        for number, line in enumerate(_DUMMY.sub(MASK, plan.task.text(name)).split("\n"), 1):
            if (masked := redact(line)).count(MASK) > line.count(MASK):
                message = (
                    f'{name} holds what looks like a secret, in "{one_line(masked, 80)}". '
                    "Remove it, and rotate it if it was committed."
                )
                yield Flaw("risks", CRITICAL, message, plan.task.path(name), number)


def _is_met(domain: Domain, steps: list[Step], plan: Plan) -> bool:
    milestones = [plan.task.milestone_of[step.id] for step in steps]
    if domain.name == "migrations":
        rollback = plan.part("rollback")
        return not is_nothing(rollback) and _says(r"migrat|schema|backup|restore|down|column|table", rollback)
    if domain.name == "authorization":
        criteria = " ".join(each.text for each in criteria_of([*steps, *milestones]))
        return _says(r"40[13]|den(?:y|ie)|forbid|refus|reject|unauth|cannot|non.?admin", criteria)
    if domain.name == "deployment":
        return all(milestone.gate == "HARD" for milestone in milestones)
    return _says(r"secret|key|credential|password|token|vault", plan.part("risks"))


def _says(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text, re.IGNORECASE))
