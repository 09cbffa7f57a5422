"""Whether a script runs a forbidden command. It is compared as a command, never as text."""

from __future__ import annotations

from stillgood.capture.verdicts.invocation import real_program
from stillgood.repo.shell import Command, commands
from stillgood.repo.shell.syntax import program_name

_SYNONYMS = {
    "npm": {"i": "install", "add": "install"},
    "pnpm": {"i": "install"},
    "bun": {"i": "install"},
    "git": {"--force": "-f"},
    "git commit": {"--no-verify": "-n"},
    "rm": {"--force": "-f", "--recursive": "-r", "-R": "-r"},
}
_TAKING_A_VALUE = """-C -c -F -f -H -n -p -w --config --context --cwd --dir --directory --filter --git-dir
    --namespace --prefix --profile --project --region --registry --work-tree --workspace"""
# These change nothing in the working tree, unless their output is redirected.
_ONLY_READING = """[ basename cat cd cut date df diff dirname du echo egrep false fgrep file grep head jq less
    ls man nl printf ps pwd realpath rg sleep stat stillgood tail test tr tree true type uniq wc which"""
_ONLY_READING_IN_GIT = (
    "add blame branch commit describe diff fetch grep log ls-files push rev-parse show status tag"
)
_WRITING_OPTIONS = {"sed": ("i", "--in-place"), "sort": ("o", "--output")}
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


def with_inner_commands(outer: list[Command]) -> list[Command]:
    """Also what `bash <<EOF` and `find -exec` would run."""
    scripts = [
        each.body for c in outer if c.program in ("bash", "sh", "zsh") for each in c.redirections if each.body
    ]
    for command in (command for command in outer if command.program == "find"):
        starts = [n for n, word in enumerate(command.words) if word in ("-exec", "-execdir")]
        scripts += [" ".join(word.source for word in command.tokens[start + 1 :]) for start in starts]
    return outer + [inner for script in scripts for inner in commands(script)]


def _name(word: str) -> str:
    name = program_name(word)
    return name.rstrip("0123456789.") if name.startswith(("pip", "python")) else name


def _has(program: str, given: list[str], wanted: list[str]) -> bool:
    synonyms = _SYNONYMS.get(" ".join([program, *wanted[:1]])) or _SYNONYMS.get(program, {})
    if not _options(wanted, synonyms) <= _options(given, synonyms):
        return False
    operands = [synonyms.get(word, word) for word in wanted if not word.startswith("-")]
    given = [synonyms.get(word, word) for word in given]
    for index, word in enumerate(given if operands else ()):
        if word == operands[0]:
            rest = iter(given[index + 1 :])
            return all(operand in rest for operand in operands[1:])
        # A word may be an option's value, as in `git -C app push`. Any other is the subcommand.
        if not word.startswith("-") and not (index and given[index - 1] in _TAKING_A_VALUE.split()):
            return False
    return not operands


def _options(words: list[str], synonyms: dict[str, str]) -> set[str]:
    found: set[str] = set()
    for word in words:
        if word.startswith("--"):
            found |= {word, word.partition("=")[0]}
        elif word.startswith("-"):
            found |= {f"-{letter}" for letter in word[1:]} if word[1:].isalpha() else {word}
    return {synonyms.get(option, option) for option in found}


def may_write_unseen(command: Command) -> bool:
    """Whether only a look at the tree afterwards can tell what it changed."""
    if any(each.writes_file and each.target.text != "/dev/null" for each in command.redirections):
        return True
    if command.program == "git":
        return _git_subcommand(command) not in _ONLY_READING_IN_GIT.split()
    if command.program == "find":
        return any(word.startswith(("-delete", "-exec", "-ok", "-fprint", "-fls")) for word in command.words)
    if command.program in _WRITING_OPTIONS:
        letter, long_form = _WRITING_OPTIONS[command.program]
        options = (word for word in command.words if word.startswith("-"))
        return any(word.startswith(long_form) if word[1:2] == "-" else letter in word for word in options)
    return bool(command.program) and command.program not in _ONLY_READING.split()


def brings_in_commits(command: Command) -> bool:
    """What changes then is other people's doing."""
    is_switching = command.program == "git" and _git_subcommand(command) in _BRINGING_IN_COMMITS.split()
    return is_switching and "--" not in command.words


def _git_subcommand(command: Command) -> str:
    pairs = zip(command.words, command.words[1:], strict=False)
    return next((word for last, word in pairs if not word.startswith("-") and last not in ("-C", "-c")), "")
