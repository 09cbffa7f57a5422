"""What a script is made of."""

from __future__ import annotations

# Deeper nesting is read flat, which bounds both recursion and time.
MAX_DEPTH = 16

_NEEDS_NO_QUOTES = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_@%+=:,./-"


def quote(text: str) -> str:
    if text and not text.strip(_NEEDS_NO_QUOTES):
        return text
    return "'" + text.replace("'", "'\\''") + "'"


def replaced(script: str, edits: list[tuple[int, int, str]]) -> str:
    """Each edit is a start, an end and the new text. One that begins inside another is left out."""
    parts: list[str] = []
    kept_from = 0
    for start, end, replacement in sorted(edits):
        if start >= kept_from:
            parts += script[kept_from:start], replacement
            kept_from = end
    return "".join(parts) + script[kept_from:]


class Word:
    """`text` has lost its quotes and escapes; variables and substitutions stay in it as written."""

    __slots__ = ("expands", "source", "start", "substitutions", "text")

    def __init__(self, text: str, start: int) -> None:
        self.text = text
        self.source = text
        self.start = start
        self.expands = False
        self.substitutions: list[list[Token]] = []

    def canonical(self) -> str:
        """Shell text for this word, the same whichever quotes were put around it."""
        is_literal = not self.expands and self.source[0] in "'\"" and self.source[1:-1] == self.text
        return quote(self.text) if is_literal else self.source


class Redirection:
    """`2>&1` has descriptor "2", operator ">&" and target "1". A heredoc's target is its delimiter."""

    __slots__ = ("body", "descriptor", "operator", "target")

    def __init__(self, descriptor: str, operator: str, target: Word) -> None:
        self.descriptor = descriptor
        self.operator = operator
        self.target = target
        self.body: str | None = None  # of a heredoc

    @property
    def writes_file(self) -> bool:
        copies_descriptor = self.operator == ">&" and (self.target.text.isdigit() or self.target.text == "-")
        return ">" in self.operator and not copies_descriptor


# A plain string is a control operator, such as "&&" or a newline.
Token = Word | Redirection | str


class Step:
    """A command or a group, and how it is joined to the step before it: by ";", "&&", "||" or "|"."""

    __slots__ = ("background", "errexit", "joint", "negated", "parent", "pipefail", "redirections")

    def __init__(self) -> None:
        self.parent: Group | None = None
        self.joint = ";"
        self.negated = False
        self.background = False
        self.errexit = False
        self.pipefail = False
        self.redirections: list[Redirection] = []


class Group(Step):
    """Steps run as one.

    A "sequence" is a script, a subshell or braces. A "branch" (if, loop, case, function) may not run at all.
    A "substitution" has no parent: its output and status go into a word.
    """

    __slots__ = ("kind", "steps")

    def __init__(self, kind: str) -> None:
        super().__init__()
        self.kind = kind
        self.steps: list[Step] = []


class Command(Step):
    """One program with its arguments.

    In `CI=1 time uv run pytest -q`, `words` is `pytest -q`, `wrappers` is everything before that, and
    `launcher` is the part of it needed to run the same thing again, `CI=1 uv run`. `tokens` are the `words`
    with their spelling. A bare assignment or redirection has no words, and "" as its program.
    """

    __slots__ = ("directory", "launcher", "program", "tokens", "words", "wrappers")

    def __init__(self, tokens: list[Word], wrappers: list[str], launcher: list[Word], directory: str) -> None:
        super().__init__()
        self.tokens = tokens
        self.words = [token.text for token in tokens]
        self.program = program_name(tokens[0].text) if tokens else ""
        self.wrappers = wrappers
        self.launcher = launcher
        self.directory = directory

    def canonical(self) -> str:
        """Shell text that runs this command alone, without its redirections."""
        return " ".join(word.canonical() for word in self.launcher + self.tokens)

    def __repr__(self) -> str:
        return f"Command({self.words!r}, directory={self.directory!r})"


def program_name(path: str) -> str:
    name = path.rpartition("/")[2].rpartition("\\")[2]
    if name[-4:].lower() in (".exe", ".cmd", ".bat"):
        return name[:-4].lower()
    return name
