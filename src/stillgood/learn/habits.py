"""The commands, and the sequences of commands, that sessions keep running."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from stillgood.capture.redact import MASK
from stillgood.model import paths
from stillgood.model.events import Event
from stillgood.model.tuples import NamedTuple
from stillgood.repo.shell import Command, commands

THEN = " && "

# Looking around and everyday bookkeeping are the same in every repository, and teach nothing about this one.
_ROUTINE = frozenset(
    """[ [[ ag awk basename bat cat cd chmod command cp cut date df diff dir dirname du echo egrep env exit
    export false fd fgrep file find gh git grep head jq kill less ln ls lsof mkdir more mv nl open popd printf
    ps pushd pwd read realpath rg rm rmdir sed set sleep sort source stat stillgood tail tee test touch tr
    tree true type uniq wait wc which whoami .
    get-childitem get-content select-string set-location""".split()  # noqa: SIM905
)
_QUOTED = re.compile(r"""'[^']*'|"(?:[^"\\]|\\.)*"|\\\n|>&""")
_PROGRAM = re.compile(r"(?:^|[;&\n]|\|\|)[\s&]*([^\s;&]+)")
_NOT_FOUND = 127
_LAST_COMMANDS = 400
_LONGEST_COMMAND = 100
_LONGEST_SEQUENCE = 5


class Habit(NamedTuple):
    steps: tuple[str, ...]
    sessions: list[str]

    @property
    def command(self) -> str:
        return THEN.join(self.steps)


def runs_in(events: Sequence[Event]) -> list[str]:
    """Commands run one after another with no edit or prompt between, the most frequent run first."""
    runs: list[list[str]] = [[]]
    for event in [e for e in events if e.kind in ("command", "check", "edit", "prompt")][-_LAST_COMMANDS:]:
        if event.kind in ("edit", "prompt"):
            runs.append([])
        elif event.data.get("exit") != _NOT_FOUND:
            for step in _steps(event.text):
                if step in runs[-1][:-1] or len(runs[-1]) == _LONGEST_SEQUENCE:
                    runs.append([])
                if step not in runs[-1]:
                    runs[-1].append(step)
    uses = Counter(step for run in runs for step in run)
    distinct = dict.fromkeys(tuple(run) for run in reversed(runs) if run)
    ranked = sorted(distinct, key=lambda run: -min(uses[step] for step in run))
    return ["\n".join(run) for run in ranked]


def habits_in(episodes: Sequence[Event]) -> list[Habit]:
    """What more than half of the sessions that ran anything ran, and at least two. Longest first."""
    active = [episode for episode in episodes if episode.data.get("ran")]
    sessions: dict[tuple[str, ...], list[str]] = {}
    for episode in active:
        for steps in dict.fromkeys(part for run in episode.data["ran"] for part in _parts(run.split("\n"))):
            sessions.setdefault(steps, []).append(episode.session)
    usual = [Habit(*each) for each in sessions.items() if len(each[1]) > max(len(active) / 2, 1)]
    # Part of a sequence is news only if more sessions ran it than ran the whole.
    implied = {
        (part, len(h.sessions)) for h in usual for part in _parts(h.steps) if 1 < len(part) < len(h.steps)
    }
    kept = [habit for habit in usual if (habit.steps, len(habit.sessions)) not in implied]
    return sorted(kept, key=lambda habit: (-len(habit.steps), -len(habit.sessions)))


def _parts(steps: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return (
        tuple(steps[start:stop]) for start in range(len(steps)) for stop in range(start + 1, len(steps) + 1)
    )


@lru_cache(4096)
def _steps(script: str) -> tuple[str, ...]:
    """Without the pipes and redirections that only shape the output."""
    programs = _PROGRAM.findall(_QUOTED.sub("x", script))
    if _ROUTINE.issuperset(programs):  # as most are, and parsing is most of an episode's cost
        return ()
    steps = map(_step, filter(_is_telling, commands(script)))
    return tuple(
        step for step in steps if len(step) <= _LONGEST_COMMAND and "\n" not in step and MASK not in step
    )


def _is_telling(command: Command) -> bool:
    """A command that needs its input or a variable cannot be run again as it stands."""
    needs_input = command.joint == "|" or any("<" in each.operator for each in command.redirections)
    is_inline = len(command.words) > 1 and command.words[1] in ("-c", "-e", "-", "--version", "--help")
    is_routine = not command.program or command.program.lower() in _ROUTINE
    return not (is_routine or needs_input or is_inline or any(token.expands for token in command.tokens))


def _step(command: Command) -> str:
    folder = paths.normal(command.directory)
    is_inside = folder and not paths.is_absolute(folder) and not folder.startswith(("~", "$", ".."))
    return f"(cd {folder}{THEN}{command.canonical()})" if is_inside else command.canonical()
