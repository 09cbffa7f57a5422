"""The paths that a record governs, and those that it only mentions."""

import re
from collections.abc import Iterable

_CODE_SPAN = re.compile(r"``([^`\n]{1,300}+)``|`([^`\n]{1,300}+)`(?!_)")
_PATH = re.compile(r"[\w.@*{\[(][\w.@*?+{},\[\]()$/-]*")
_EXTENSION = re.compile(
    r"[\w*}\]]\.(?:py|pyi|[cm]?[jt]sx?|vue|go|rs|java|kts?|scala|rb|cs|csproj|php|swift|[ch](?:pp)?|exs?|sh"
    r"|sql|proto|tf|s?css|html|jsonc?|ya?ml|toml|ini|cfg|xml|gradle|lock|mod|mdx?|rst|adoc|txt)$"
)
_NOT_A_PATH = re.compile(
    r"\.\./|\.\.\.|^@|^[\w-]+\.(?:com|org|io|net|dev)/|^(?:node|next|vue)\.js$|\)$", re.I
)
_LIST_ITEM = re.compile(r"\s*+(?:[-*+]\s++)?")


def declared(values: Iterable[str]) -> list[str]:
    """The paths and globs in lines that state a scope, which may also be prose."""
    found: list[str] = []
    for value in values:
        item = _LIST_ITEM.sub("", value, count=1).strip()
        spans = _code_spans(item)
        if spans and _CODE_SPAN.fullmatch(item):
            # Alone in a list, even `Makefile` or `my docs/` is a path.
            found += spans
        elif spans:
            found += filter(_looks_like_path, spans)
        else:
            words = re.split(r",?\s+", item)
            # Unquoted, `CI/CD` is prose: a path needs an extension, a star or a closing slash.
            if all(_looks_like_path(word) and _is_unmistakable(word) for word in words):
                found += words
    return _tidy(found)


def listed(items: Iterable[str]) -> list[str]:
    """Items that can only be paths, such as those under `files:`."""
    return _tidy(filter(None, items))


def mentioned(visible: Iterable[str]) -> list[str]:
    """Paths of files and folders in code spans."""
    spans = _code_spans("\n".join(line for line in visible if "`" in line))
    return _tidy(
        span for span in spans if _is_unmistakable(span) and _looks_like_path(span) and "*" not in span
    )


def _code_spans(text: str) -> list[str]:
    return [double or single for double, single in _CODE_SPAN.findall(text)]


def _looks_like_path(word: str) -> bool:
    shaped = "/" in word or _EXTENSION.search(word)
    return bool(shaped and _PATH.fullmatch(word) and not _NOT_A_PATH.search(word))


def _is_unmistakable(word: str) -> bool:
    return word.endswith("/") or "*" in word or ("." in word and _EXTENSION.search(word) is not None)


def _tidy(paths: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(path.removeprefix("./") for path in paths))
