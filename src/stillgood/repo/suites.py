"""Where a repository keeps its tests, and what runs them."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from stillgood.repo.generated import is_vendored
from stillgood.repo.inventory import Inventory
from stillgood.repo.syntax.languages import family_of

_TEST_FILES = {
    "python": re.compile(r"(?:^|/)test_[^/]*\.py$|_test\.py$"),
    "javascript": re.compile(r"(?:[.-](?:test|spec)|(?:^|/)(?:__tests__|test)/[^/.]+)\.[cm]?[jt]sx?$"),
    "go": re.compile(r"_test\.go$"),
}
_MANIFESTS = {
    "python": ("pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "requirements.txt"),
    "javascript": ("package.json",),
    "go": ("go.mod",),
}
_FIRST_TEST = {"mocha": "a.test.cjs", "jest": "a.test.js"}
_SET_APART = re.compile(r"(?:^|/)(?:e2e|cypress|playwright|fixtures|testdata|examples?)/")


class Suite(NamedTuple):
    language: str
    path: str  # of a new test, with `{}` for its name
    runner: str = ""  # in JavaScript: vitest, jest, mocha or node:test
    is_module: bool = True  # it has `import`, and not `require`


def suite_for(inventory: Inventory, about: Sequence[str], into: str = "") -> Suite | None:
    """In the language of `into`, else of the files that the test is about, else of most tests."""
    files = [path for path in inventory.files if not is_vendored(path) and not _SET_APART.search(path)]
    tests = {language: list(filter(pattern.search, files)) for language, pattern in _TEST_FILES.items()}
    manifests = {
        language: sorted((f for f in files if posixpath.basename(f) in names), key=lambda f: f.count("/"))
        for language, names in _MANIFESTS.items()
    }
    written, concerned = Counter(map(family_of, files)), Counter(map(family_of, about))
    present = [each for each in _TEST_FILES if tests[each] or manifests[each]]
    present = present or [each for each in _TEST_FILES if written[each] and each != "go"]

    def weight(language: str) -> tuple[int, ...]:
        return bool(tests[language]), concerned[language], len(tests[language]), written[language]

    language = family_of(into) if into else max(reversed(present), key=weight, default="")
    if language not in _TEST_FILES:
        return None
    root = posixpath.dirname(next(iter(manifests[language]), ""))
    if language == "go":  # a package of its own, so that it clashes with no name
        return Suite(language, posixpath.join(root, "internal/guards/{}_test.go"))
    if language == "python":
        folder = _commonest_folder(tests[language]) if tests[language] else posixpath.join(root, "tests")
        is_suffixed = bool(tests[language]) and all(path.endswith("_test.py") for path in tests[language])
        return Suite(language, posixpath.join(folder, "{}_test.py" if is_suffixed else "test_{}.py"))
    return _javascript(inventory, tests[language], root, into)


def _commonest_folder(tests: Sequence[str]) -> str:
    """The shallowest first: a test of the whole repository belongs to no one topic."""
    folders = Counter(map(posixpath.dirname, tests))
    return min(folders, key=lambda folder: ("test" not in folder, folder.count("/"), -folders[folder]))


def _javascript(inventory: Inventory, tests: Sequence[str], root: str, into: str) -> Suite:
    folder = _commonest_folder(tests) if tests else posixpath.join(root, "test")
    example = next((path for path in tests if posixpath.dirname(path) == folder), "")
    sample = inventory.text(example) if example else ""
    declared = {each.name for each in inventory.dependencies}
    imported = [each for each in ("vitest", "node:test") if re.search(f"['\"]{each}['\"]", sample)]
    installed = [each for each in ("vitest", "jest", "mocha") if each in declared]
    runner = [*imported, *installed, "node:test"][0]
    example = example or _FIRST_TEST.get(runner, "a.test.mjs")
    ending = re.findall(r"(?:[.-](?:test|spec))?\.\w+$", example)[0].removesuffix("x")
    suffix = posixpath.splitext(into or example)[1].removesuffix("x")
    package = inventory.content(posixpath.join(root, "package.json"))
    is_declared_a_module = bool(re.search(rb'"type"\s*:\s*"module"', package))
    is_module = suffix != ".cjs" and (suffix != ".js" or runner == "vitest" or is_declared_a_module)
    return Suite("javascript", posixpath.join(folder, "{}" + ending), runner, is_module)
