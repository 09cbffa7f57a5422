"""Finds the paths in a document, and notes how each is presented."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple
from urllib.parse import unquote

from stillgood.checks.mentions.commands.invocations import Invocation
from stillgood.checks.mentions.document import Document, leads_its_item
from stillgood.checks.mentions.mention import Mention
from stillgood.checks.mentions.paths.shapes import fixed_part, has_extension, is_unmistakable, written_path
from stillgood.checks.mentions.prose import Line, indent_of, without_code
from stillgood.model import paths

_DIAGRAM_LANGUAGES = ("", "text", "txt", "plaintext", "plain", "tree", "bash", "sh", "shell")
_ENTRY = re.compile(
    r"(?:[-*] |[^\w\s./#<{\[(*@$~]++ )?([^\s#]++)(?:$|\s\s|\s[#(←<—–-](?![\w-]*+$)(?!-\w)|\s//)"
)
_LINK = re.compile(r"(?<!\[)\[[^\[\]]*+\]\((?:mdc:)?([^\s()]++)[^()]*+\)")
_WORD = re.compile(r"[A-Za-z0-9_.@~$%<{/\\*-][A-Za-z0-9_.@~$%<>{}/\\*:=+-]*+")
_PRODUCT = re.compile(r"[A-Z]\w*+\.js")  # Node.js
_INTERPRETERS = re.compile(
    r"python[\d.]*|node|(?:ba|z|pw)?sh|ruby|php|tsx|ts-node|bun|deno|go|lua|perl|swift"
)
_MAKES_ITS_ARGUMENTS = ("mkdir", "touch", "rm", "mv", "echo", "git", "curl", "wget", "ln", "tee")


class Form(Enum):
    LINK = auto()  # the target of a Markdown link
    DIAGRAM = auto()  # a line of a tree diagram
    LEAD = auto()  # what a list item or table row is about
    PROGRAM = auto()  # what a command runs
    ARGUMENT = auto()  # what a command is given, often a made-up or an output file
    INLINE = auto()


class PathClaim(NamedTuple):
    mention: Mention
    path: str  # cleaned, but with any leading or trailing `/`
    form: Form
    directory: str = ""  # where a command's `cd` led

    @property
    def tail(self) -> str:
        """What the path ends with, wherever it starts."""
        return paths.normal(self.path).lstrip("/").replace("../", "")


def path_claims(document: Document, invocations: Iterable[Invocation]) -> list[PathClaim]:
    """In the order of their lines."""
    entries = [claim for claim in _in_diagrams(document) if claim]
    # An indented diagram also parses as a series of commands.
    drawn = {claim.mention.line for claim in entries}
    found = [
        *entries,
        *_in_spans(document),
        *(claim for line in document.prose() for claim in _in_words(document, line)),
        *(claim for each in invocations if each.script.line not in drawn for claim in _in_command(each)),
    ]
    return sorted((claim for claim in found if claim), key=lambda claim: claim.mention.line.number)


def _claim(mention: Mention, form: Form, directory: str = "") -> PathClaim | None:
    written = written_path(mention.text)
    if form is Form.LINK:
        written = written.partition("?")[0]
    path = fixed_part(unquote(written) if form is Form.LINK else written)
    if form is Form.INLINE and leads_its_item(mention):
        form = Form.LEAD
    return PathClaim(mention._replace(text=written), path, form, directory) if path else None


def _in_diagrams(document: Document) -> Iterator[PathClaim | None]:
    for line in document.lines:
        branch = line.text[: (indent := indent_of(line.text))].strip()
        in_diagram = line.language in _DIAGRAM_LANGUAGES if line.fence else "─" in branch
        entry = _ENTRY.match(line.text, indent) if in_diagram else None
        if entry and (branch or (is_unmistakable(entry[1]) and not _is_run(entry[1]))):
            yield _claim(Mention(document.source, line, entry.start(1), entry[1]), Form.DIAGRAM)


def _is_run(token: str) -> bool:
    return token.startswith("./") and not token.endswith("/")


def _in_spans(document: Document) -> Iterator[PathClaim | None]:
    for span in document.spans:
        # A link's label is free text: its target is what must exist.
        is_label = span.line.text.startswith("`](", span.start + len(span.text))
        if " " not in span.text and not is_label and _is_pathlike(span.text):
            yield _claim(span, Form.INLINE)


def _is_pathlike(token: str) -> bool:
    path = written_path(token)
    return "/" in path or "\\" in path or path.startswith(".") or has_extension(path)


def _in_words(document: Document, line: Line) -> Iterator[PathClaim | None]:
    text = without_code(line.text)
    if "](" in text:
        # The links of a file outside the repository lead to its neighbours there.
        is_inside = not (
            paths.is_absolute(document.source.path) or document.source.path.startswith(("~", ".."))
        )
        for link in _LINK.finditer(text) if is_inside else ():
            yield _claim(Mention(document.source, line, link.start(1), link[1]), Form.LINK)
        text = _LINK.sub(lambda link: " " * len(link[0]), text)
    for word in _WORD.finditer(text):
        if ("." in word[0] or "/" in word[0]) and not text.startswith("(", word.end()):
            token = word[0].removeprefix("**").rstrip(".:*")
            if token.endswith((".md", ".mdc")):
                token = token.removeprefix("@")  # an import, and not a package's scope
            if is_unmistakable(written_path(token)) and not _PRODUCT.fullmatch(token):
                start = word.start() + word[0].index(token)
                yield _claim(Mention(document.source, line, start, token), Form.INLINE)


def _in_command(invocation: Invocation) -> Iterator[PathClaim | None]:
    command = invocation.command
    if command.program in _MAKES_ITS_ARGUMENTS:
        return
    runs = 1 + (command.words[1:2] == ["run"]) if _INTERPRETERS.fullmatch(command.program) else 0
    for index, word in enumerate(command.words):
        if _is_pathlike(word) and command.tokens[index].source.strip("\"'") == word:
            form = Form.PROGRAM if index == runs else Form.ARGUMENT
            yield _claim(invocation.mention(index, index), form, invocation.directory)
