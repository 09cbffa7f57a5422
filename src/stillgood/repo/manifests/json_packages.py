"""package.json, deno.json and composer.json."""

import json
import re

from stillgood.repo.manifests.manifest import Locator, Manifest, strings, table

_NPM_TABLES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_STRING = r'("(?:[^"\\\n]|\\.)*+"?)'
_COMMENT = re.compile(rf"{_STRING}|//[^\n]*+|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|,(?=\s*+[}}\]])")


def read_npm(path: str, text: str) -> Manifest:
    data, locator = table(json.loads(text)), Locator(path, text)
    tools = [locator.requirement(*entry) for entry in table(data, "engines").items()]
    for pinned in strings(data.get("packageManager")):
        manager, _, version = pinned.partition("@")
        tools.append(locator.requirement(manager, version.partition("+")[0], key="packageManager"))
    return Manifest(
        path,
        "npm",
        name="".join(strings(data.get("name"))),
        dependencies=locator.requirements(*(table(data, name) for name in _NPM_TABLES)),
        tools=tuple(tools),
        scripts=tuple(table(data, "scripts")),
    )


def read_deno(path: str, text: str) -> Manifest:
    data = json.loads(_TRAILING_COMMA.sub(r"\1", _COMMENT.sub(r"\1", text)))
    imports = Locator(path, text).requirements(dict.fromkeys(table(data, "imports")))
    return Manifest(path, "deno", dependencies=imports, scripts=tuple(table(data, "tasks")))


def read_composer(path: str, text: str) -> Manifest:
    data = json.loads(text)
    required = Locator(path, text).requirements(table(data, "require"), table(data, "require-dev"))
    return Manifest(
        path,
        "composer",
        dependencies=tuple(each for each in required if each.name != "php"),
        tools=tuple(each for each in required if each.name == "php"),
        scripts=tuple(table(data, "scripts")),
    )
