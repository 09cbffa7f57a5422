"""`json.loads` and `json.dumps` for the hooks, straight from the C module that `json` itself uses.

Importing `json` brings in `re`, `enum`, `functools` and `collections`, which cost more than all the work
of a quiet hook call. `_json` is not a public interface, so on any error `json` is asked instead: it gives
the right result or the right exception.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SPACE = " \t\n\r"


class _Decoding:
    """The defaults of `json.JSONDecoder`."""

    strict = True
    array_hook = object_hook = object_pairs_hook = None
    parse_int, parse_float, parse_constant = int, float, float


def loads(text: str) -> Any:
    try:
        from _json import make_scanner

        settings: Any = _Decoding
        value, end = make_scanner(settings)(text, 0)
        if not text[end:].strip(_SPACE):
            return value
    except Exception:
        pass
    import json

    return json.loads(text)


def dumps(value: object, *, sort_keys: bool = False, ensure_ascii: bool = True) -> str:
    try:
        from _json import encode_basestring, encode_basestring_ascii, make_encoder

        quote = encode_basestring_ascii if ensure_ascii else encode_basestring
        encode = make_encoder({}, _refuse, quote, None, ": ", ", ", sort_keys, False, True)
        return "".join(encode(value, 0))
    except Exception:
        import json

        return json.dumps(value, sort_keys=sort_keys, ensure_ascii=ensure_ascii)


def _refuse(value: object) -> Any:
    raise TypeError
