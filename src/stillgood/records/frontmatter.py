"""The YAML or TOML block that opens a document. A session's start loads this, so the parsers come late."""

from __future__ import annotations

import re
from functools import cache

from stillgood.model.text import lines_of, newline_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

MAX_BYTES = 64 * 1024
MAX_DEPTH = 100
MAX_ALIASES = 16

_CLOSERS = {"---": ("---", "..."), "+++": ("+++",)}
_PLAIN_SCALAR = r"(?!(?i:true|false|yes|no|y|n|on|off|null)$)[^\W\d_][\w -]*(?<! )|\d{4}-\d\d-\d\d"
_FIRST_FIELD_LINE = 2
_NULL = "tag:yaml.org,2002:null"


def extent(lines: Sequence[str]) -> int:
    """How many lines the front matter takes, fences included, whether or not it parses."""
    closers = _CLOSERS.get(lines[0].rstrip()) if lines else None
    if closers is None:
        return 0
    return next((index + 1 for index in range(1, len(lines)) if lines[index].rstrip() in closers), 0)


def split(text: str) -> tuple[dict[str, object], int]:
    """The fields, with lower-cased keys, and the number of lines they take.

    Every scalar stays a string, or the hash `1234e56` would become a float. YAML's `null` is empty.
    Raises ValueError with the cause and the line.
    """
    lines = lines_of(text) if text[:3] in _CLOSERS else []
    count = extent(lines)
    if not count:
        return {}, 0
    source = "".join(lines[1 : count - 1])
    if len(source.encode(errors="replace")) > MAX_BYTES:
        raise ValueError(f"the front matter, lines 1 to {count}, is over {MAX_BYTES // 1024} KB")
    fields = (_load_toml(source) if _is_toml(text) else _load_yaml(source)) or {}
    if not isinstance(fields, dict):
        raise ValueError(f"the front matter, lines 1 to {count}, does not hold `key: value` fields")
    return {key.lower(): value for key, value in fields.items()}, count


def set_field(text: str, key: str, value: str | None) -> str:
    """Change or add one top-level field, given as YAML, or with None remove it. No other line changes.

    Raises ValueError if that would disturb the other fields.
    """
    lines = lines_of(text)
    if not extent(lines):
        lines[:0] = [] if value is None else [f"---{newline_of(text)}"] * 2
    edited = "".join(_with_field(lines, key, value))
    others = _other_fields(text, key)
    if others is not None and others != _other_fields(edited, key):
        raise ValueError(f"{key} cannot be changed on a line of its own in this front matter")
    return edited


def scalar(text: str) -> str:
    """The text as a one-line YAML string, quoted only if it has to be."""
    if re.fullmatch(_PLAIN_SCALAR, text):
        return text
    quoted = _as_json(text)
    return "".join(mark if mark.isprintable() else f"\\U{ord(mark):08x}" for mark in quoted)


def _as_json(value: object) -> str:
    """Which YAML and TOML read too."""
    import json

    return json.dumps(value, ensure_ascii=False)


def _is_toml(text: str) -> bool:
    return text.startswith("+++")


def _with_field(lines: list[str], key: str, value: str | None) -> list[str]:
    separator, limit = ":", extent(lines) - 1
    if limit > 0 and _is_toml(lines[0]):
        separator, value = " =", value and _as_json(_load_yaml(value))
        # A key below a table header would belong to that table.
        limit = next((index for index in range(limit) if lines[index].startswith("[")), limit)
    opening = re.compile(rf"""(["']?{_spellings(key)}["']?)[ \t]*{separator.strip()}""", re.IGNORECASE)
    stated = [(index, found[1]) for index in range(1, limit) if (found := opening.match(lines[index]))]
    result = list(lines)
    for start, _ in stated:
        end = _end_of_field(lines, start, limit)
        result[start:end] = [""] * (end - start)
    if value is not None:
        start, name = stated[-1] if stated else (limit, key)
        field = name + separator + ("" if value.startswith("\n") else " ") + f"{value}\n"
        result.insert(start, field.replace("\n", newline_of(lines[start if stated else 0])))
    return result


def _spellings(key: str) -> str:
    return "[-_]".join(map(re.escape, re.split("[-_]", key)))


def _other_fields(text: str, key: str) -> dict[str, object] | None:
    """None if the front matter does not parse."""
    try:
        fields, _ = split(text)
    except ValueError:
        return None
    return {name: value for name, value in fields.items() if not re.fullmatch(_spellings(key.lower()), name)}


def _end_of_field(lines: Sequence[str], start: int, limit: int) -> int:
    end = start + 1
    for index in range(start + 1, limit):
        content = lines[index].strip()
        if not content or content.startswith("#"):
            continue
        if not (lines[index][0].isspace() or content.startswith(("- ", "]", "}")) or content == "-"):
            break
        end = index + 1
    return end


def _load_yaml(source: str) -> object:
    import yaml

    loader = _yaml_loader()
    try:
        # Each level of nesting needs one of these marks, so most blocks are safe at a glance.
        if "&" in source or sum(map(source.count, "[{-?:")) > MAX_DEPTH:
            _refuse_explosive(source, loader)
        return yaml.load(source, loader)
    except yaml.MarkedYAMLError as error:
        line = _line_of(error.context_mark or error.problem_mark)
        raise ValueError(f"the front matter is not valid YAML at line {line}: {error.problem}") from error
    except (yaml.YAMLError, UnicodeError) as error:
        lines = enumerate(source.split("\n"), _FIRST_FIELD_LINE)
        line = next((number for number, text in lines if not "".join(text.split()).isprintable()), 1)
        raise ValueError(f"the front matter holds an unprintable character at line {line}") from error


@cache
def _yaml_loader() -> Any:
    import yaml

    loader: Any = type("Loader", (getattr(yaml, "CBaseLoader", yaml.BaseLoader),), {})
    loader.add_implicit_resolver(_NULL, re.compile("(?:~|null|Null|NULL)$"), "~nN")
    loader.add_constructor(_NULL, lambda *_: "")
    return loader


def _refuse_explosive(source: str, loader: type) -> None:
    """Deep nesting overflows the C loader's stack, and aliases of aliases grow exponentially."""
    import yaml

    depth = aliases = 0
    for event in yaml.parse(source, loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        aliases += isinstance(event, yaml.AliasEvent)
        if depth > MAX_DEPTH or aliases > MAX_ALIASES:
            cause = "is nested too deeply" if depth > MAX_DEPTH else "has too many aliases"
            raise ValueError(f"the front matter {cause} at line {_line_of(event.start_mark)}")


def _line_of(mark: object) -> int:
    return _FIRST_FIELD_LINE + getattr(mark, "line", 0)


def _load_toml(source: str) -> object:
    import tomllib

    try:
        # The blank line stands for the fence, so that the parser counts lines as the file does.
        return _with_string_scalars(tomllib.loads("\n" + source))
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"the front matter is not valid TOML: {error}") from error
    except RecursionError as error:
        raise ValueError("the front matter that starts at line 1 is nested too deeply") from error


def _with_string_scalars(value: object) -> object:
    if isinstance(value, dict):
        return {key: _with_string_scalars(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_string_scalars(item) for item in value]
    return str(value).lower() if isinstance(value, bool) else str(value)
