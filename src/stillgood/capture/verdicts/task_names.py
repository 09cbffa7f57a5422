"""What the name of a task or script says that it does: `test:ci`, `type-check`, `run_tests.sh`."""

from __future__ import annotations

# A name with words of several kinds has the first.
_KINDS = {
    "test": {"test", "tests", "spec", "specs", "e2e", "pytest", "unittest", "rspec", "jest", "vitest"},
    "types": {"typecheck", "type", "types", "typing", "mypy", "pyright", "tsc"},
    "lint": {
        "lint",
        "vet",
        "clippy",
        "ruff",
        "eslint",
        "rubocop",
        "checkstyle",
        "spotless",
        "ktlint",
        "detekt",
    },
    "build": {"build", "compile", "assemble", "package"},
    "other": {"check", "checks", "verify", "validate", "ci"},
}
_REWRITING = {"fmt", "format", "fix", "tidy", "generate", "gen", "codegen", "apply"}
_CHORES = {
    *(
        "watch",
        "dev",
        "serve",
        "server",
        "start",
        "ui",
        "clean",
        "setup",
        "install",
        "update",
        "list",
        "help",
    ),
    *("deploy", "publish", "release", "db", "seed", "prepare", "reset", "up", "down", "create", "new"),
}
# These leave a task as wide as it was. Any other extra word, such as `unit`, narrows it.
_NOT_NARROWING = {"all", "cov", "coverage", "full", "run", "race", "verbose", "fix", "fmt", "format"}

KIND_ORDER = tuple(_KINDS)


def kind_of(name: str) -> str | None:
    """The kind of check that a task with this name is, if it is one."""
    words = _words(name)
    if words & _CHORES:
        return None
    if words & _REWRITING and not words & _KINDS["lint"]:
        return "lint" if "check" in words else None
    if "apply" in words:
        return None
    return next((kind for kind, telling in _KINDS.items() if words & telling), None)


def rewrites(name: str) -> bool:
    words = _words(name)
    return bool(words & _REWRITING) and "check" not in words


def narrows(name: str) -> bool:
    return bool(_words(name).difference(_NOT_NARROWING, *_KINDS.values()))


def _words(name: str) -> set[str]:
    """Split at punctuation and, for Gradle's `integrationTest`, before capitals."""
    spaced = "".join(f" {char}" if char.isupper() else char if char.isalnum() else " " for char in name)
    return set(spaced.lower().split())
