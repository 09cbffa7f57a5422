"""Cargo.toml."""

from stillgood.repo.manifests.manifest import Locator, Manifest, parse_toml, strings, table

_TABLES = ("dependencies", "dev-dependencies", "build-dependencies")


def read_cargo(path: str, text: str) -> Manifest:
    data, locator = parse_toml(text), Locator(path, text)
    owners = (data, table(data, "workspace"), *table(data, "target").values())
    package = table(data, "package") or table(data, "workspace", "package")
    return Manifest(
        path,
        "cargo",
        name="".join(strings(package.get("name"))),
        dependencies=locator.requirements(*(table(owner, name) for owner in owners for name in _TABLES)),
        tools=tuple(
            locator.requirement("rust", f">={version}", key="rust-version")
            for version in strings(package.get("rust-version"))
        ),
    )
