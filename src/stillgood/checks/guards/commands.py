"""Whether a script runs a forbidden command. It is compared as a command, never as text."""

from __future__ import annotations

from stillgood.capture.verdicts.invocation import real_program
from stillgood.repo.shell import Command
from stillgood.repo.shell.syntax import program_name

_SYNONYMS = {
    "npm": {"i": "install", "add": "install"},
    "pnpm": {"i": "install"},
    "bun": {"i": "install"},
    "git": {"--force": "-f"},
    "rm": {"--force": "-f", "--recursive": "-r", "-R": "-r"},
}
# These change nothing in the working tree, unless their output is redirected.
_ONLY_READING = """[ basename cat cd cut date df diff dirname du echo egrep false fgrep file grep head jq less
    ls man nl printf ps pwd realpath rg sleep sort stat stillgood tail test tr tree true type uniq wc which"""
_ONLY_READING_IN_GIT = (
    "add blame branch commit describe diff fetch grep log ls-files push rev-parse show status tag"
)
_BRINGING_IN_COMMITS = "checkout cherry-pick merge pull rebase reset revert stash switch"


def runs(command: Command, forbidden: list[str]) -> bool:
    """`forbidden` is a program, its subcommand, and further words and options that must all be given."""
    wanted = _name(forbidden[0])
    spelled = [*command.wrappers, *command.words]
    if wanted.lower() not in " ".join(spelled).lower():
        return False
    program, arguments = real_program(command)
    readings = [spelled[start:] for start in range(len(command.wrappers) + 1)] + [[program, *arguments]]
    return any(
        words and _name(words[0]) == wanted and _has(wanted, words[1:], forbidden[1:]) for words in readings
    )


def _name(word: str) -> str:
    name = program_name(word)
    return name.rstrip("0123456789.") if name.startswith(("pip", "python")) else name


def _has(program: str, given: list[str], wanted: list[str]) -> bool:
    synonyms = _SYNONYMS.get(program, {})
    if not _options(wanted, synonyms) <= _options(given, synonyms):
        return False
    operands = [synonyms.get(word, word) for word in wanted if not word.startswith("-")]
    given = [synonyms.get(word, word) for word in given]
    for index, word in enumerate(given if operands else ()):
        if word == operands[0]:
            rest = iter(given[index + 1 :])
            return all(operand in rest for operand in operands[1:])
        # A word after an option may be its value, as in `git -C app push`. Any other is the subcommand.
        if not word.startswith("-") and not (index and _may_take_a_value(given[index - 1])):
            return False
    return not operands


def _may_take_a_value(word: str) -> bool:
    return word.startswith("-") and "=" not in word


def _options(words: list[str], synonyms: dict[str, str]) -> set[str]:
    found: set[str] = set()
    for word in words:
        if word.startswith("--"):
            found |= {word, word.partition("=")[0]}
        elif word.startswith("-"):
            found |= {f"-{letter}" for letter in word[1:]} if word[1:].isalpha() else {word}
    return {synonyms.get(option, option) for option in found}


def may_write_unseen(command: Command) -> bool:
    """Whether only a look at the tree afterwards can tell what it changed, and it is the agent's doing."""
    if any(
        redirection.writes_file and redirection.target.text != "/dev/null"
        for redirection in command.redirections
    ):
        return True
    if command.program == "git":
        subcommand = next((word for word in command.words[1:] if not word.startswith("-")), "")
        is_switching = subcommand in _BRINGING_IN_COMMITS.split() and "--" not in command.words
        return not is_switching and subcommand not in _ONLY_READING_IN_GIT.split()
    if command.program in ("find", "sed"):
        return any(word.startswith(("-delete", "-exec", "-i", "--in-place")) for word in command.words)
    return bool(command.program) and command.program not in _ONLY_READING.split()
