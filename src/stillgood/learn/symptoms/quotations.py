"""Whether a `fix` or `dead-end` record quotes an error."""

from __future__ import annotations

import re

from stillgood.learn.symptoms.errors import Failure, is_a_code, is_telling, plain_words

_MAX_CHARACTERS = 1500
_QUOTED = r"(?m)`([^`\n]+)`|\"([^\"\n]+)\"|“([^”\n]+)”|^(?: {4}|> )(.+)"
_COMPLAINING = (
    r"error|exception|fail|cannot|could not|unable|refused|denied|timed out|invalid|locked|\bnot?\b"
)


def error_quotes(title: str, text: str) -> list[str]:
    """In plain words: first the whole record, then each phrase that is enough to know the error by."""
    text = text[:_MAX_CHARACTERS]
    spans = ["".join(groups) for groups in re.findall(_QUOTED, text)]
    phrases = [words for words in map(plain_words, spans) if _is_a_complaint(words)]
    codes = [word.lower() for word in re.findall(r"\w+", title) if is_a_code(word)]
    # A code stands for many errors. Where the record quotes one of them, only that counts.
    codes = [code for code in codes if not any(code in phrase.split() for phrase in phrases)]
    return [" ".join(map(plain_words, text.split("\n"))), *phrases, *codes]


def quoting(rows: list[list[str]], failure: Failure) -> list[str]:
    """Of rows that have a name and then a record's `error_quotes`, the names of those that quote this."""
    tests = [plain_words(name.rpartition(":")[2]) for name in failure.tests if _is_a_name(name)]
    clauses = [clause for message in failure.quotable.values() for clause in _clauses(message)]
    wanted = [f" {words} " for words in (*tests, *clauses) if words]
    said = f" {' | '.join(failure.messages)} "
    return [
        name
        for name, whole, *phrases in rows
        if any(map(f" {whole} ".__contains__, wanted)) or any(f" {phrase} " in said for phrase in phrases)
    ]


def _is_a_complaint(words: str) -> bool:
    count = words.count(" ") + 1
    return is_telling(words) and (count >= 5 or (count >= 2 and bool(re.search(_COMPLAINING, words))))


def _is_a_name(test: str) -> bool:
    """Not a title such as "adds", which any record might use as a word."""
    return " " not in test and "test" in test.lower() and len(test) > 8


def _clauses(message: str) -> list[str]:
    """The message, its last clause, and any clause that is half of it."""
    whole = plain_words(message)
    clauses = re.split(r": |; |\. ", re.sub(r" \([^()]*\)", "", message))
    parts = [words for words in map(plain_words, clauses) if words]
    large = [part for part in parts if part is parts[-1] or len(part) * 2 >= len(whole)]
    return [whole, *(part for part in large if part.count(" ") >= 2 and is_telling(part))]
