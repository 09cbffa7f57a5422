"""What else uses what the plan changes?"""

import re
from collections.abc import Iterator
from functools import cached_property

from stillgood.checks.mentions.vocabulary import IDENTIFIERS
from stillgood.model.tasks import Target
from stillgood.model.text import counted, some_of
from stillgood.tasks.clearance import INFO, WARNING
from stillgood.tasks.verification.subject import Flaw, Plan, code_in, identifier_of

_IMPORT = re.compile(
    rb"^[ \t]*(?:(?:import|from|use|using|require\w*|mod|#include)\b.*"
    rb"|.*\b(?:from|require\(|import\() ?[\"'].*"
    rb"|(?:\w+ )?\"[\w./-]+/[\w.-]+\"\s*)$",
    re.MULTILINE,
)
_NAMED_BY_FOLDER = ("__init__", "index", "mod", "lib", "main")


class Impact:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._planned = {target.path for step in plan.task.steps.values() for target in step.files}

    def flaws(self) -> Iterator[Flaw]:
        firsts = {target: step for step in reversed(self._plan.open_steps) for target in step.files}
        for target, step in firsts.items():
            if users := self.users[target]:
                changed = f"`{target.symbol}` in {target.path}" if target.symbol else target.path
                message = (
                    f"Step {step.id} changes {changed}, which is used by {counted(len(users), 'file')} "
                    f"that no step lists: {some_of(users)}."
                )
                severity = INFO if all("test" in path.lower() for path in users) else WARNING
                yield Flaw("impact", severity, message, self._plan.state_path, step.line)

    @cached_property
    def users(self) -> dict[Target, list[str]]:
        """For all that is still to be changed, the other files that import it or name its symbol."""
        found: dict[Target, list[str]] = {t: [] for step in self._plan.open_steps for t in step.files}
        by_name: dict[bytes, list[Target]] = {}
        for target in (target for target in found if target.path in self._plan.facts.present.files):
            by_name.setdefault(_name_of(target).encode(), []).append(target)
        for path in code_in(self._plan.inventory) if by_name else ():
            if path in self._planned:
                continue
            content = self._plan.inventory.content(path).replace(b"-", b"_")
            named = by_name.keys() & IDENTIFIERS.words(content)
            imported = IDENTIFIERS.words(b" ".join(_imports(content))) if named else []
            for name in named:
                for target in (each for each in by_name[name] if each.symbol or name in imported):
                    found[target].append(path)
        return found


def _imports(content: bytes) -> list[bytes]:
    return _IMPORT.findall(b"\n".join(line[:300] for line in content.splitlines()))


def _name_of(target: Target) -> str:
    *folders, file = target.path.split("/")
    stem = file.partition(".")[0]
    is_the_folder = folders and (stem in _NAMED_BY_FOLDER or file.endswith(".go"))
    module = folders[-1] if is_the_folder else stem
    return identifier_of(target.symbol) or module.replace("-", "_")
