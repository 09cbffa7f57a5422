"""The templates, and the filters that put values into words. Whatever they are given is escaped."""

import re
import time
from datetime import datetime
from urllib.parse import quote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from stillgood.model.text import cut, one_line
from stillgood.model.times import LAST_MOMENT

# Characters that would hide or reorder the text around them, and those that UTF-8 cannot carry.
_INVISIBLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_CODE_SPAN = re.compile(r"(?<!`)`([^`\n]{1,300})`(?!`)")
_AGES = ((86400, "day"), (3600, "hour"), (60, "minute"))


def link(page: str, name: str = "", /, **query: object) -> str:
    """An address within the viewer. Stored text reaches a link only through this, so never as its start."""
    parameters = urlencode({key: value for key, value in query.items() if value}, errors="replace")
    path = f"/{page}/{quote(name, safe='', errors='replace')}" if name else f"/{page}"
    return f"{path}?{parameters}" if parameters else path


def _visible(value: object) -> object:
    if type(value) is not str or value.isprintable():
        return value
    return _INVISIBLE.sub(lambda found: ascii(found[0])[1:-1], value)


def _prose(text: str) -> Markup:
    """Text with its `code` set apart. No other Markdown is acted on, so no link or tag can come of it."""
    parts = _CODE_SPAN.split(str(_visible(text)))
    return Markup().join(Markup("<code>%s</code>") % p if n % 2 else p for n, p in enumerate(parts))


def _counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def _clock(at: float, pattern: str = "%Y-%m-%d %H:%M") -> str:
    return time.strftime(pattern, time.localtime(min(max(at, 0), LAST_MOMENT)))


def _ago(at: float | str) -> str:
    at = datetime.fromisoformat(at).timestamp() if isinstance(at, str) else at
    age = time.time() - at
    if abs(age) > 14 * 86400:
        return _clock(at, "%Y-%m-%d")
    span = next((_counted(int(abs(age) // unit), name) for unit, name in _AGES if abs(age) >= unit), "")
    return (f"{span} ago" if age > 0 else f"in {span}") if span else "just now"


templates = Environment(
    loader=PackageLoader("stillgood.web"),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=_visible,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.globals["link"] = link
templates.filters.update(
    prose=_prose,
    counted=_counted,
    clock=_clock,
    ago=_ago,
    cut=cut,
    one_line=one_line,
    thousands="{:,}".format,
)
