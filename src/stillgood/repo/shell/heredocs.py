"""Removes heredoc bodies, which are file contents, from a script that is about to be stored."""

from __future__ import annotations

from stillgood.repo.shell.lexer import Lexer
from stillgood.repo.shell.syntax import MAX_DEPTH, Token, Word, program_name, quote, replaced
from stillgood.repo.shell.wrappers import inline_script, unwrap

MARKER = "[heredoc omitted]\n"


def without_heredocs(script: str) -> str:
    return _strip(script, depth=0)


def _strip(script: str, depth: int) -> str:
    if "<<" not in script or depth > MAX_DEPTH:
        return script
    lexer = Lexer(script, depth)
    tokens = lexer.tokens()
    edits = [(start, end, MARKER) for start, end in lexer.heredoc_bodies if start < end]
    for word in _inline_scripts(tokens):
        if (stripped := _strip(word.text, depth + 1)) != word.text:
            edits.append((word.start, word.start + len(word.source), quote(stripped)))
    return replaced(script, edits)


def _inline_scripts(tokens: list[Token]) -> list[Word]:
    """The quoted scripts of `bash -c` and its like, whose heredocs the outer shell does not see."""
    scripts: list[Word] = []
    words: list[Word] = []
    for token in [*tokens, ";"]:
        if isinstance(token, Word) and (words or token.source not in ("do", "then", "else", "{")):
            words.append(token)
        elif isinstance(token, str):
            if command := words[unwrap(words)[0] :]:
                scripts += inline_script(program_name(command[0].text), command)
            words = []
    return scripts
