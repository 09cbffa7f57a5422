"""pyproject.toml, Pipfile and requirements files."""

import re

from stillgood.repo.manifests.manifest import Locator, Manifest, Requirement, parse_toml, strings, table

_REQUIREMENT = re.compile(
    r"\s*+([A-Za-z0-9][\w.-]*+)(?![+:/])\s*+(?:\[[^\]]*+\])?[\s(]*+([<>=~!][^;#)\\]*+)?"
)


def read_pyproject(path: str, text: str) -> Manifest:
    data, locator = parse_toml(text), Locator(path, text)
    project, poetry = table(data, "project"), table(data, "tool", "poetry")
    extras = table(project, "optional-dependencies")
    listed = strings(
        project.get("dependencies"),
        *extras.values(),
        *table(data, "dependency-groups").values(),
        *table(data, "tool", "pdm", "dev-dependencies").values(),
        *(table(each).get("dependencies") for each in table(data, "tool", "hatch", "envs").values()),
        table(data, "tool", "uv").get("dev-dependencies"),
        table(data, "build-system").get("requires"),
    )
    required = [
        *(locator.requirement(found[1], found[2]) for found in map(_REQUIREMENT.match, listed) if found),
        *locator.requirements(
            table(poetry, "dependencies"),
            table(poetry, "dev-dependencies"),
            *(table(group, "dependencies") for group in table(poetry, "group").values()),
        ),
    ]
    for version in strings(project.get("requires-python")):
        required.append(locator.requirement("python", version, key="requires-python"))
    # Extras may also come from a build script, which only running it would reveal.
    computed = not (project or poetry) or "optional-dependencies" in strings(project.get("dynamic"))
    return Manifest(
        path,
        "python",
        name="".join(strings(project.get("name") or poetry.get("name"))),
        dependencies=tuple(each for each in required if each.name != "python"),
        tools=tuple(each for each in required if each.name == "python"),
        extras=("*",) if computed else (*extras, *table(poetry, "extras")),
    )


def read_pipfile(path: str, text: str) -> Manifest:
    data = parse_toml(text)
    required = Locator(path, text).requirements(table(data, "packages"), table(data, "dev-packages"))
    return Manifest(path, "pipenv", dependencies=required, scripts=tuple(table(data, "scripts")))


def read_requirements(path: str, text: str) -> Manifest:
    required = (
        Requirement(found[1], (found[2] or "").strip(), path, number)
        for number, line in enumerate(text.split("\n"), 1)
        if (found := _REQUIREMENT.match(line))
    )
    return Manifest(path, "pip", dependencies=tuple(required))
