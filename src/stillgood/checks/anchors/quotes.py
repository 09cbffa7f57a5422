"""Quoting a few words of an edit."""

import re

_LONGEST = 40
# Long, unbroken and with a digit in it: possibly a key, and unreadable in any case.
_KEY_LIKE = re.compile(r"(?=[A-Za-z_+/-]{0,40}\d)[\w+/-]{16,}")


def quote_edit(removed: str, added: str) -> str:
    removed, added = _excerpt(removed), _excerpt(added)
    if removed and added:
        return f"`{removed}` became `{added}`" if removed != added else ""
    if removed or added:
        return f"removed `{removed}`" if removed else f"added `{added}`"
    return ""


def _excerpt(code: str) -> str:
    text = _KEY_LIKE.sub("…", " ".join(code[: 10 * _LONGEST].split()))
    text = "".join(character for character in text if character.isprintable()).replace("`", "'")
    return text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"
