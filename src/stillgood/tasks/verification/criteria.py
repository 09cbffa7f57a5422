"""Are the criteria testable?"""

import re
from collections.abc import Iterator

from stillgood.checks.mentions.commands.invocations import invocations
from stillgood.checks.mentions.commands.scripts import absent_scripts
from stillgood.checks.mentions.document import read_document
from stillgood.checks.mentions.source import Source
from stillgood.model.text import one_line
from stillgood.records.tasks.criteria import commands_in
from stillgood.repo.shell import commands
from stillgood.tasks.clearance import WARNING
from stillgood.tasks.verification.subject import Flaw, Plan, criteria_of

_VAGUE = re.compile(
    r"(?i)\b(?:works?|working|correctly|properly|as expected|appropriate(?:ly)?|good|well|fast|clean"
    r"|quick(?:ly)?|robust|nice(?:ly)?|better|improved?|reasonabl[ey]|acceptable|efficient(?:ly)?|intuitive"
    r"|user.friendly|seamless(?:ly)?|graceful(?:ly)?|performant|scalable|secure|etc)\b"
)
_CONCRETE = re.compile(r'\d|`[^`]+`|"[^"]+"')
_OBSERVABLE = re.compile(
    r"(?i)\b(?:appears?|contains?|creates?|den(?:y|ies|ied)|displays?|downloads?|equals?|exists?|exits?|gets?"
    r"|has|lists?|logs?|opens?|prints?|receives?|redirects?|refuse[sd]?|rejects?|responds?|returns?|sees?"
    r"|sends?|shows?|writes?)\b"
)
_CANNOT_FAIL = ("true", "echo", ":", "exit")


def untestable(plan: Plan) -> Iterator[Flaw]:
    def flaw(message: str, line: int) -> Flaw:
        return Flaw("criteria", WARNING, message, plan.state_path, line)

    advice = "Name a command in backticks, or a result that can be observed."
    for step in (step for step in plan.open_steps if not step.criteria):
        yield flaw(f"Step {step.id} has no acceptance criterion. Add `- Acceptance: …`. {advice}", step.line)
    criteria = criteria_of([*plan.task.milestones, *plan.open_steps])
    for criterion in (each for each in criteria if _is_vague(each.text) and not commands_in(each.text)):
        yield flaw(f'Vague criterion: "{one_line(criterion.text, 160)}". {advice}', criterion.line)
    lines = {command: criterion.line for criterion in criteria for command in commands_in(criterion.text)}
    for command in filter(_cannot_fail, lines):
        yield flaw(f"`{command}` cannot fail, so it proves nothing.", lines[command])
    listing = read_document(Source(plan.state_path, "".join(f"`{command}`\n\n" for command in lines)))
    for absence in absent_scripts(plan.facts, list(invocations(listing))):
        command = list(lines)[absence.mention.line.number // 2]
        yield flaw(f"`{command}` cannot run yet: {absence.message}.", lines[command])
    for passage in (each for each in plan.task.plan if "acceptance criteria" in each.parts):
        if _VAGUE.search(passage.text) and _is_vague(passage.text) and "`" not in passage.text:
            message = f'Vague criterion: "{one_line(passage.text, 160)}". {advice}'
            yield Flaw("criteria", WARNING, message, plan.plan_path, passage.line)


def _is_vague(text: str) -> bool:
    if _VAGUE.search(text):
        return not re.search(r"\d", text)
    return not (_CONCRETE.search(text) or _OBSERVABLE.search(text))


def _cannot_fail(script: str) -> bool:
    last = commands(script)[-1:]
    return any(each.program in _CANNOT_FAIL and each.joint != "&&" for each in last)
