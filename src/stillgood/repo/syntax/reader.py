"""Choosing between a grammar and plain text."""

from stillgood.repo.syntax.code import Code
from stillgood.repo.syntax.languages import language_of
from stillgood.repo.syntax.plain import read_plain


def read_code(path: str, source: str) -> Code:
    """`source` has no byte order mark, and only `\\n` ends its lines."""
    language = language_of(path, source)
    if language is None:
        return read_plain(path, source)
    from stillgood.repo.syntax.parser import parse  # loads ast-grep

    return parse(language, source)
