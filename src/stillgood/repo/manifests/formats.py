"""Which files are manifests and lock files, and who reads each."""

import re
from collections.abc import Callable

from stillgood.repo.manifests import by_line, cargo, json_packages, python, runners
from stillgood.repo.manifests.manifest import Manifest

LOCK_FILES = {
    "package-lock.json": "npm",
    "npm-shrinkwrap.json": "npm",
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "deno.lock": "deno",
    "uv.lock": "uv",
    "poetry.lock": "poetry",
    "pdm.lock": "pdm",
    "Pipfile.lock": "pipenv",
    "Cargo.lock": "cargo",
    "go.sum": "go",
    "Gemfile.lock": "bundler",
    "composer.lock": "composer",
    "mix.lock": "mix",
    "pubspec.lock": "pub",
    "Package.resolved": "swift",
}

_Reader = Callable[[str, str], Manifest]

# By a pattern for the file's name.
_READERS: dict[str, _Reader] = {
    r"package\.json": json_packages.read_npm,
    r"deno\.jsonc?": json_packages.read_deno,
    r"composer\.json": json_packages.read_composer,
    r"pyproject\.toml": python.read_pyproject,
    r"Pipfile": python.read_pipfile,
    r"(?:\w+[-_])?requirements[\w.-]*\.(?:txt|in)": python.read_requirements,
    r"Cargo\.toml": cargo.read_cargo,
    r"go\.mod": by_line.GO.read,
    r"Gemfile|.+\.gemspec": by_line.RUBY.read,
    r"build\.gradle(?:\.kts)?|libs\.versions\.toml": by_line.GRADLE.read,
    r"pom\.xml": by_line.MAVEN.read,
    r".+\.[cf]sproj|Directory\.\w+\.props": by_line.NUGET.read,
    r"mix\.exs": by_line.MIX.read,
    r"pubspec\.yaml": by_line.PUB.read,
    r"Package\.swift": by_line.SWIFT.read,
    r"\.pre-commit-config\.yaml": by_line.PRE_COMMIT.read,
    r"\.tool-versions": by_line.TOOL_VERSIONS.read,
    r"rust-toolchain(?:\.toml)?": by_line.RUST_TOOLCHAIN.read,
    r"\.nvmrc|\.node-version": by_line.pin("node").read,
    r"\.python-version": by_line.pin("python").read,
    r"\.ruby-version": by_line.pin("ruby").read,
    r"(?:GNUm|[Mm])akefile(?:\.[\w.-]+)?|.+\.mk": runners.read_makefile,
    r"\.?[Jj]ustfile|.+\.just": runners.read_justfile,
    r"[Tt]askfile(?:\.dist)?\.ya?ml": runners.read_taskfile,
    r"\.?mise(?:\.\w+)?\.toml": runners.read_mise,
}
_ANY_NAME = re.compile("|".join(f"({pattern})" for pattern in _READERS))
_IN_ORDER = tuple(_READERS.values())
_IN_A_REQUIREMENTS_FOLDER = re.compile(r"(?:^|(?<!docs)/)requirements/[^/]+$")


def reader_for(path: str) -> _Reader | None:
    if found := _ANY_NAME.fullmatch(path.rpartition("/")[2]):
        return _IN_ORDER[(found.lastindex or 0) - 1]
    if "requirements/" in path and path.endswith((".txt", ".in")):
        return python.read_requirements if _IN_A_REQUIREMENTS_FOLDER.search(path) else None
    if path.endswith("mise/config.toml"):
        return runners.read_mise
    return runners.read_mise_task if "mise" in path and runners.MISE_TASK_FILE.search(path) else None


def read_manifest(path: str, text: str) -> Manifest | None:
    """None for a file that is no manifest, or has nothing in it to parse."""
    reader = reader_for(path)
    try:
        return reader(path, re.sub("\r\n?", "\n", text)) if reader else None
    except ValueError as error:
        return Manifest(path, "", problem=str(error)) if text else None
    except RecursionError:
        return Manifest(path, "", problem="it is nested too deeply")
