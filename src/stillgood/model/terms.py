"""Text as search terms, for SQLite's full-text index and for comparing wordings."""

import re
from itertools import filterfalse

from stillgood.model.text import composed

TOKENIZER = "porter unicode61 remove_diacritics 2"
MAX_QUERY_TERMS = 64

STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being both but by can
    could d did do does doing don each for from had has have he her here him his how i if in into is it its
    just let ll m me more my no not now of on only or other our out over re s she should so some such t than
    that the their them then there these they this those to too up us ve very was we were what when where
    which while who why will with would you your""".split()  # noqa: SIM905
)

_WORD = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"[A-Z]?[^\WA-Z_]{2,}|[A-Z]+(?![a-z]{2})|[^\WA-Z_]")
# Left uncompiled: it takes milliseconds, and most text is ASCII.
_UNSPACED = "[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+"


def searchable(text: str) -> str:
    """The text as it is indexed. `getUserRole` is there whole, and again as its three words."""
    text = composed(text)
    mixed = [
        word for word in filterfalse(str.islower, text.split()) if not (word.istitle() or word.isupper())
    ]
    return _spaced(f"{text} {_split_humps(' '.join(mixed))}" if mixed else text)


def words(text: str) -> list[str]:
    return _WORD.findall(_spaced(composed(text)).lower())


def _split_humps(text: str) -> str:
    return " ".join(_HUMP.findall(text))


def _spaced(text: str) -> str:
    """Scripts that are written without spaces become overlapping pairs of characters."""
    return text if text.isascii() else re.sub(_UNSPACED, _pairs, text)


def _pairs(run: re.Match[str]) -> str:
    return " " + " ".join(run[0][start : start + 2] for start in range(len(run[0]))) + " "


def stems(text: str) -> set[str]:
    """What a text is about, for comparing it with another."""
    return {stem(word) for word in _WORD.findall(searchable(text).lower()) if word not in STOP_WORDS}


def stem(word: str) -> str:
    """Enough stemming to see that "exports", "exported" and "exporting" are one word."""
    for suffix in ("ations", "ation", "ings", "ing", "ies", "ied", "es", "ed", "ly", "s", "e", "y"):
        if word.endswith(suffix) and len(word) - len(suffix) >= 3:
            return word[: -len(suffix)]
    return word


def match_expression(query: str, operator: str = "OR") -> str:
    """A full-text query for any or all of the words. Nothing the user types is read as query syntax."""
    phrases = [parts for chunk in query.split() for parts in phrases_of(chunk)]
    telling = [parts for parts in phrases if not STOP_WORDS.issuperset(parts)] or phrases
    quoted = dict.fromkeys(quoted_phrase(parts) for parts in telling)
    return f" {operator} ".join(list(quoted)[:MAX_QUERY_TERMS])


def phrases_of(chunk: str) -> list[list[str]]:
    """The runs of indexed words by which a piece of text without spaces can be found."""
    chunk = composed(chunk)
    parts = words(chunk)
    if chunk.isascii() or not re.search(_UNSPACED, chunk):
        return [parts, words(_split_humps(chunk))] if parts else []
    # One character alone matches far too much, unless it is all there is.
    return [[part] for part in parts if len(part) > 1] or [[part] for part in parts]


def quoted_phrase(parts: list[str]) -> str:
    phrase = " ".join(parts)
    is_half_a_pair = len(phrase) == 1 and not phrase.isascii()
    return f'"{phrase}"*' if is_half_a_pair else f'"{phrase}"'
