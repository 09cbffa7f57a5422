"""Cutting a text into sentences by its punctuation alone."""

import re

_END = r"(?<=[.!?])\s+|(?<=[。！？])"


def sentences(text: str) -> list[str]:
    """Of a message, in which a list item or any other line stands alone."""
    return _split(rf"{_END}|\n", text)


def wrapped_sentences(text: str) -> list[str]:
    """Of prose whose lines may have been wrapped, so that only an empty line ends one."""
    return _split(rf"{_END}|\n\s*\n", text)


def _split(pattern: str, text: str) -> list[str]:
    return [sentence for part in re.split(pattern, text) if (sentence := part.strip())]
