"""What a shared event may hold. It is cut to this shape on its way out, and again on its way in."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from stillgood.model.text import cut
from stillgood.model.times import LAST_MOMENT

FORGOTTEN = "forgotten"  # the kind of a row that was erased


class Row(NamedTuple):
    author: str
    id: str
    kind: str
    session: str = ""
    client: str = ""
    branch: str = ""
    at: float = 0.0
    text: str = ""
    data: Any = None
    is_corrected: bool = False  # an earlier version held something that has been forgotten


class ShapeError(ValueError):
    """A row is not what its kind should be."""


Cleaner = Callable[[str], str]
Shape = Callable[[Any, Cleaner], Any]  # given None, it returns the field's default


def _checked(value: Any, kind: type, default: Any) -> Any:
    if value is not None and type(value) is not kind:
        raise ShapeError(f"not a {kind.__name__}")
    return default if value is None else value


def _text(limit: int) -> Shape:
    return lambda value, clean: cut(clean(_checked(value, str, "")), limit)


def _token(pattern: str) -> Shape:
    def shape(value: Any, _: Cleaner) -> Any:
        if not re.fullmatch(pattern, token := _checked(value, str, "")):
            raise ShapeError(f"not like {pattern}")
        return token

    return shape


def _list(item: Shape, most: int) -> Shape:
    return lambda value, clean: [item(each, clean) for each in _checked(value, list, [])[:most]]


def _fields(**shapes: Shape) -> Shape:
    def shape(value: Any, clean: Cleaner) -> Any:
        given = _checked(value, dict, {})
        return {name: field(given.get(name), clean) for name, field in shapes.items()}

    return shape


def _flag(value: Any, _: Cleaner) -> Any:
    return _checked(value, bool, False)


def _exit_code(value: Any, _: Cleaner) -> Any:
    if abs(_checked(value, int, 0)) >= 2**32:  # Windows has the widest
        raise ShapeError("not an exit code")
    return value


def _time(value: Any, _: Cleaner) -> float:
    if type(value) not in (int, float) or not 0 <= value < LAST_MOMENT:
        raise ShapeError("not a time")
    return float(value)


_NAME, _LINE, _BRANCH = _text(200), _text(500), _text(300)
_LINES = _list(_LINE, 30)
_RESULT = _token("pass|fail|unknown")
_FINGERPRINT = _token("([0-9a-f]{40}|[0-9a-f]{64})?")
_PART = _fields(
    kind=_NAME, runner=_NAME, command=_text(2000), directory=_LINE, filtered=_flag, result=_RESULT
)

# By kind: the shape of its text, and of its data.
KINDS = {
    "episode": (
        _text(4000),
        _fields(
            asked=_list(_text(2000), 20),
            **dict.fromkeys(("done", "failed", "dependencies", "open"), _LINES),
            files=_list(_LINE, 100),
            started=_time,
            ended=_time,
        ),
    ),
    "check": (
        _text(8000),
        _fields(
            result=_RESULT,
            exit=_exit_code,
            summary=_LINE,
            failures=_LINES,
            parts=_list(_PART, 20),
            content=_FINGERPRINT,
            content_after=_FINGERPRINT,
        ),
    ),
    "message": (_text(32_000), _fields(**dict.fromkeys(("to", "from"), _NAME))),
    "prompt": (_text(32_000), _fields()),
}


def shaped(row: Row, clean: Cleaner) -> Row:
    """Only the known fields, each of its type and within its size, with every text cleaned."""
    if row.kind not in KINDS:
        raise ShapeError("an unknown kind")
    text, data = KINDS[row.kind]
    return row._replace(
        session=_NAME(row.session, clean),
        client=_NAME(row.client, clean),
        branch=_BRANCH(row.branch, clean),
        at=_time(row.at, clean),
        text=text(row.text, clean),
        data=data(row.data, clean),
    )
