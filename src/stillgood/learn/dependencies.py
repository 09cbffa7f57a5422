"""The dependencies that a session changed, each with the best reason that it gave."""

import re
from collections.abc import Iterator, Sequence

from stillgood.model.events import Event
from stillgood.model.sentences import sentences
from stillgood.model.text import one_line, some_of
from stillgood.recall.work import is_request
from stillgood.repo.shell import Command, commands

_MANAGERS = (
    "npm pnpm yarn bun deno uv pip pip3 poetry pdm pipenv cargo go bundle composer dotnet dart flutter"
)
_CHANGES = {
    **dict.fromkeys(("add", "install", "i", "get", "require"), "Added"),
    **dict.fromkeys(("remove", "uninstall", "rm"), "Removed"),
    **dict.fromkeys(("update", "upgrade", "up"), "Updated"),
}
# Every stop comes here, so patterns are compiled only when they are needed.
_MAY_CHANGE = rf"\b(?:{_MANAGERS.replace(' ', '|')}) (?:\S+ ){{0,4}}(?:{'|'.join(_CHANGES)}) "
_NOT_FOR_THE_PROJECT = frozenset(("-g", "--global", "--dry-run", "--help", "-h"))
_SUBCOMMANDS = ("pip", "pub", "package")  # as in `uv pip install`
_INSTALL_PROGRAMS = ("go", "cargo")  # with `install`, these fetch a tool
_TAKE_A_VALUE = frozenset(
    """-r --requirement -c -e --editable --filter -F --features --group -G --extra --optional --package -p
    --prefix --directory --project -C --index --index-url --registry --version -v --workspace""".split()  # noqa: SIM905
)
_CODE_OR_PROSE = r"\.(?:py|[cm]?[jt]sx?|go|rs|rb|java|kt|cs|c|cc|cpp|h|php|sh|sql|md|html|css)$"
_TASK_RUNNER = r"(?i)(?:^|/)(?:(?:gnu)?makefile|\.?justfile|taskfile)[^/]*$|(?:\.mk|\.just|mise\.toml)$"
_PACKAGE = r"@?\w[\w./-]*"
_GIVES_A_REASON = r"\b(?:because|since|so that|so we|instead of|to \w+|for|needs?)\b"
_ABOUT_PACKAGES = r"\b(?:dependenc|librar|upgrad|downgrad|bump|pin(?:ned)?\b)"


def dependency_changes(events: Sequence[Event]) -> list[str]:
    """By a package manager's command or, failing any, by an edit to a manifest."""
    changes = [
        (f"{change} {some_of(names)}", "|".join(map(_bare_name, names)), place)
        for place, event in enumerate(events)
        if event.kind in ("command", "check") and not event.data.get("exit")
        if re.search(_MAY_CHANGE, event.text)
        for change, names in _changes(commands(event.text))
    ]
    edited = {event.text: place for place, event in enumerate(events) if event.kind == "edit"}
    changes = changes or [
        (f"Edited {path}", _ABOUT_PACKAGES, place)
        for path, place in edited.items()
        if _declares_packages(path)
    ]
    return [what + _reason(re.compile(topic, re.IGNORECASE), events, place) for what, topic, place in changes]


def _declares_packages(path: str) -> bool:
    if re.search(_CODE_OR_PROSE, path):  # as most edits are, and the readers of manifests are slow to import
        return False
    from stillgood.repo.manifests.formats import reader_for

    return bool(reader_for(path)) and not re.search(_TASK_RUNNER, path)


def _changes(parsed: list[Command]) -> Iterator[tuple[str, list[str]]]:
    for command in parsed:
        program, arguments = command.program, command.words[1:]
        if program.startswith("python") and arguments[:2] == ["-m", "pip"]:
            program, arguments = "pip", arguments[2:]
        if program not in _MANAGERS.split() or _NOT_FOR_THE_PROJECT.intersection(arguments):
            continue
        operands = [
            word
            for before, word in zip(["", *arguments], arguments, strict=False)
            if re.match(_PACKAGE, word) and before not in _TAKE_A_VALUE and word not in _SUBCOMMANDS
        ]
        verb, *names = operands or [""]
        if verb in _CHANGES and names and not (verb == "install" and program in _INSTALL_PROGRAMS):
            yield _CHANGES[verb], names


def _bare_name(package: str) -> str:
    """A pattern for what people call it: `testify` for `github.com/stretchr/testify@v1`."""
    name = re.sub(r"/v\d+$", "", re.findall(_PACKAGE, package)[0]).rstrip("/").rpartition("/")[2]
    return rf"\b{re.escape(name)}\b"


def _reason(topic: re.Pattern[str], events: Sequence[Event], place: int) -> str:
    """The nearest sentence on the topic, in this turn or the one before; else the request in hand."""
    prompts = [n for n, event in enumerate(events) if event.kind == "prompt"]
    start = ([0, 0] + [n for n in prompts if n < place])[-2]
    stop = next((n for n in prompts if n > place), len(events))
    nearest = [events[n] for n in sorted(range(start, stop), key=lambda n: abs(n - place))]
    said = [
        sentence
        for event in nearest
        if event.kind in ("prompt", "answer", "reply", "decided") and topic.search(event.text)
        for sentence in filter(topic.search, sentences(event.text))
    ]
    if said:
        reasons = (sentence for sentence in said if re.search(_GIVES_A_REASON, sentence))
        return f": {one_line(next(reasons, said[0]))}"
    request = next(filter(is_request, reversed(events[:place])), None)
    return f", when asked: {one_line(request.text)}" if request else ""
