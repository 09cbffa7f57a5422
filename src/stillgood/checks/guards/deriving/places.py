"""The files that a clause speaks of."""

import os
import re
from functools import cached_property

from stillgood.checks.guards.deriving.clauses import SLOT, Clause
from stillgood.model import paths
from stillgood.repo.generated import generated_scope, is_vendored
from stillgood.repo.inventory import Inventory

GENERATED = re.compile(
    r"generated|codegen|generator(?:'s)? (?:output|writes|produces)|\bautogen|marked (?:as )?do not edit"
    r"|(?:output of|(?:produc|creat)ed by) (?:\w+ ){0,2}generator"
)
FOLDER = re.compile(r"\b([\w-]+) (?:folder|dir|directory)\b|\b(?:in|inside|under) ([\w-]+)(?:$| by hand)")

_ORIGIN = re.compile(r"\b(?:from|by|via|(?<!mess )(?<!tamper )with|using|run|running) (?:the )?§\d+")
_AMONG = re.compile(r"generated .*\b(?:in|inside|under) ")
_ONLY_EXAMPLES = re.compile(r"\b(?:like|such as|including|or (?:\w+ ){0,2}generated|files or)\b")


class Places:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory

    def named_in(self, clause: Clause) -> list[str]:
        """By path or glob; failing that by their kind, as generated, vendored or lock files."""
        text = clause.text
        names = [clause.names[int(slot)] for slot in SLOT.findall(_ORIGIN.sub("", text))]
        names += ["".join(groups) for groups in FOLDER.findall(text)]
        found = [path for name in names for path in self._resolved(name)]
        if _AMONG.search(text):
            found = [path for place in found for path in self._generated_in(place)]
        if not found or _ONLY_EXAMPLES.search(text):
            found += self._generated if GENERATED.search(text) else []
            if re.search(r"\block[- ]?files?\b", text):
                found += [lock.path for lock in self._inventory.lock_files if not is_vendored(lock.path)]
            if re.search(r"\bvendor(?:ed)? (?:code|files|dep|lib|pack)", text):
                found += [*self._resolved("vendor"), *self._resolved("third_party")]
        return list(dict.fromkeys(found))

    def _generated_in(self, place: str) -> list[str]:
        """All of a place, unless only a lesser part of it is known to be generated."""
        files = [path for path in self._inventory.files if paths.covers(place, path)]
        parts = [part for part in self._generated if any(paths.covers(part, path) for path in files)]
        generated = sum(any(paths.covers(part, path) for part in parts) for path in files)
        if not generated or 2 * generated > len(files) or paths.is_glob(place):
            return [place]
        return [f"{place}/**/{part}" if paths.is_glob(part) else part for part in parts]

    def _resolved(self, name: str) -> list[str]:
        """A name that is not at the root may be that of files or folders further down."""
        path, repository = paths.normal(name).lstrip("/"), self._inventory.repository
        if not path or not repository.contains(path):
            return []
        if (paths.is_glob(path) and " " not in path) or os.path.exists(repository.absolute(path)):
            return [path]
        parts = (f"{file}/".partition(f"/{path}/") for file in self._inventory.files)
        return sorted(
            {f"{above}/{path}" for above, found, _ in parts if found and not is_vendored(f"{above}/")}
        )

    @cached_property
    def _generated(self) -> list[str]:
        return generated_scope(self._inventory)
