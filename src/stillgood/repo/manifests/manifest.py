"""What every reader returns, and the help they share."""

import re
import tomllib
from collections.abc import Iterable
from typing import Any, NamedTuple

_NAME = re.compile(r"[\w@][\w@./-]*")
_DEPENDENCY_TABLE = re.compile(r"dependenc|require|packages|tools|imports", re.IGNORECASE)
_ENDLESS_KEY = re.compile(r"""(?:\.[\w"' \t-]++){100}""")


class Requirement(NamedTuple):
    """A dependency or a tool. `version` is as declared, such as `^18.2` or `>=3.11`, or empty."""

    name: str
    version: str
    path: str
    line: int


class Manifest(NamedTuple):
    path: str
    kind: str  # its ecosystem or runner: npm, python, cargo, make, ...
    name: str = ""  # of the package it describes
    dependencies: tuple[Requirement, ...] = ()
    tools: tuple[Requirement, ...] = ()  # node, python, go, a package manager, ...
    scripts: tuple[str, ...] = ()  # `*` stands for a part that is computed
    extras: tuple[str, ...] = ()
    includes: tuple[str, ...] = ()  # files that may define more scripts
    problem: str = ""  # why it could not be read; it then declares nothing

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]


class LockFile(NamedTuple):
    path: str
    manager: str


class Locator:
    """Gives parsed names their lines back: the JSON and TOML parsers keep none."""

    def __init__(self, path: str, text: str) -> None:
        self._path = path
        numbered = list(enumerate(text.split("\n"), 1))
        # A name counts first where the dependencies are, since scripts above often repeat it.
        start = next((index for index, (_, line) in enumerate(numbered) if _DEPENDENCY_TABLE.search(line)), 0)
        self._lines: dict[str, int] = {}
        for number, line in numbered[start:] + numbered[:start]:
            for name in _NAME.findall(line):
                self._lines.setdefault(name.rpartition("dependencies.")[2], number)

    def requirement(self, name: str, declared: object, key: str = "") -> Requirement:
        """`declared` is a version or a table with one. `key` is what to look for, if not the name."""
        version = declared.get("version") if isinstance(declared, dict) else declared
        line = self._lines.get(key or name, 1)
        return Requirement(name, version if isinstance(version, str) else "", self._path, line)

    def requirements(self, *tables: dict[str, Any]) -> tuple[Requirement, ...]:
        return tuple(self.requirement(*entry) for entries in tables for entry in entries.items())


def parse_toml(text: str) -> dict[str, Any]:
    if _ENDLESS_KEY.search(text):  # tomllib would take quadratic time and memory
        raise ValueError("a key has over 100 parts")
    return tomllib.loads(text)


def table(data: object, *keys: str) -> dict[str, Any]:
    """The nested table, or an empty one where the file holds something else."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def strings(*values: object) -> list[str]:
    """The strings among values that may each be a string or a list."""
    lists: Iterable[list[object]] = (value if isinstance(value, list) else [value] for value in values)
    return [item for items in lists for item in items if isinstance(item, str)]
