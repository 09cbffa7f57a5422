"""One spelling for each string and number."""

import re
from typing import NamedTuple

from stillgood.repo.syntax.languages import Language, kinds

STRINGS = kinds(
    """string template_string template_literal_type string_literal raw_string_literal raw_string
    interpreted_string_literal interpolated_string_expression verbatim_string_literal encapsed_string
    line_string_literal multi_line_string_literal heredoc_body nowdoc_body"""
)
# Formatters reach into these; any other interpolation is left as part of its string.
INTERPOLATIONS = kinds("interpolation template_substitution template_type")
# Literals whose every character counts, although the grammar divides them.
VERBATIM = kinds("regex char_literal character_literal format_specifier concatenation")
NUMBERS = kinds("integer float number number_literal int_literal float_literal integer_literal")

_OPENING = re.compile(r"""([A-Za-z@$]{0,3})(\"\"\"|'''|["'`])""")
_ESCAPE = re.compile(r"\\(x[0-9A-Fa-f]{2}|u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8}|.)")
_FRACTION = re.compile(r"(\d*)\.(\d*?)0*(e.*|j)?")


class Quoting(NamedTuple):
    """How a string is delimited, and what that does to its content."""

    opening: str = ""  # with its prefix, in lower case
    closing: str = ""
    inert: str = ""  # characters that stand for themselves here, though not between plain double quotes

    @property
    def tag(self) -> str:
        """Starts each token of the string, so that it equals neither a name nor a string of bytes."""
        return "".join(sorted(set(self.opening) - set("fur@$\"'`"))) + '"'

    def spell(self, content: str) -> str:
        """The content as it would be written between plain double quotes."""
        if "f" in self.opening:
            content = content.replace("{{", "{").replace("}}", "}")
        for character in self.inert:
            content = content.replace(character, "\\" + character)
        return _ESCAPE.sub(_spell_escape, content)


def quoting_of(kind: str, text: str, language: Language) -> Quoting:
    opening = None if kind.endswith("doc_body") else _OPENING.match(text)
    if opening is None or not text[opening.end() :].endswith(opening[2]):
        return Quoting()
    prefix, quote = opening[1].lower(), opening[2]
    if quote in "'`" and not language.quotes_are_alike:
        return Quoting(prefix + quote, quote, inert="\\$")
    return Quoting(prefix + quote, quote, inert="\\" if "r" in prefix or "@" in prefix else "")


def spell_number(text: str) -> str:
    text = text.lower()
    if text.startswith("0x"):
        return text
    text = text.replace("e+", "e")
    fraction = _FRACTION.fullmatch(text) if len(text) < 100 else None
    return f"{fraction[1] or 0}.{fraction[2] or 0}{fraction[3] or ''}" if fraction else text


def _spell_escape(escape: re.Match[str]) -> str:
    escaped = escape[1]
    return escaped if escaped in "'\"`" else f"\\{escaped[0]}{escaped[1:].lower()}"
