"""Coverage-guided fuzzing of our own parsers. It runs outside CI, and each finding becomes a test."""

import importlib
import pkgutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from fuzz import targets


@dataclass(frozen=True)
class Target:
    parse: Callable[[bytes], object]
    seeds: list[bytes]

    def feed(self, data: bytes) -> None:
        """Our own errors name file, cause and fix, so they are answers. Any other exception is a finding."""
        from stillgood.model.errors import StillgoodError

        with suppress(StillgoodError):
            self.parse(data)


def target(*seeds: str | bytes) -> Callable[[Callable[[bytes], object]], Target]:
    """Mark a function of bytes as a target. The seeds are sound inputs, from which the fuzzer starts."""
    return lambda parse: Target(parse, [seed.encode() if isinstance(seed, str) else seed for seed in seeds])


def all_targets() -> dict[str, Target]:
    areas = [module.name for module in pkgutil.iter_modules(targets.__path__)]
    return {
        f"{area}.{name}": value
        for area in areas
        for name, value in vars(importlib.import_module(f"{targets.__name__}.{area}")).items()
        if isinstance(value, Target)
    }
