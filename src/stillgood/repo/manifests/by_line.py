"""Manifests that are programs or loose text. One pattern per format finds the plain declarations."""

import re
from typing import NamedTuple

from stillgood.repo.manifests.manifest import Manifest, Requirement


class LineFormat(NamedTuple):
    """Each pattern is matched at a line's first word, and has the groups `name` and `version`."""

    kind: str
    dependency: str = ""
    tool: str = ""
    tool_name: str = ""  # for a file that does not spell it out
    tool_bound: str = ""  # ">=" where the version is a minimum

    def read(self, path: str, text: str) -> Manifest:
        tools = tuple(
            each._replace(name=each.name or self.tool_name, version=self.tool_bound + each.version)
            for each in _declared(self.tool, path, text)
        )
        return Manifest(path, self.kind, dependencies=_declared(self.dependency, path, text), tools=tools)


def _declared(pattern: str, path: str, text: str) -> tuple[Requirement, ...]:
    if not pattern:
        return ()
    match = re.compile(pattern).match
    return tuple(
        Requirement(groups.get("name", ""), groups.get("version", ""), path, number)
        for number, line in enumerate(text.split("\n"), 1)
        if (found := match(line.strip())) and (groups := found.groupdict(""))
    )


def pin(tool: str) -> LineFormat:
    """A file such as `.nvmrc`, which holds only a version."""
    return LineFormat("pin", tool=rf"(?:v|{tool}-)?(?P<version>\d[\d.]*)", tool_name=tool)


GO = LineFormat(
    "go",
    dependency=r"(?:require )?(?P<name>[\w./~-]++) (?P<version>v\d\S*+)(?! // indirect)",
    tool=r"(?P<name>go) (?P<version>\d[\d.]*)",
    tool_bound=">=",
)
RUBY = LineFormat(
    "ruby",
    dependency=r"""(?:gem|\w++\.add_\w*dependency)[ (]++["'](?P<name>[\w.-]++)["']"""
    r"""(?:, *+["'](?P<version>[^"']++))?""",
    tool=r"""(?P<name>ruby) ["'](?P<version>[^"']++)""",
)
GRADLE = LineFormat(
    "gradle",
    dependency=r"""[\w.-]++[ (={]++(?:module = |platform\()?["']"""
    r"""(?P<name>[\w.-]++:[\w.-]++)(?::(?P<version>\d[\w.-]*+))?""",
)
MAVEN = LineFormat("maven", dependency=r"(?:<(?!!).*?)??<artifactId>(?P<name>[\w.-]++)")
NUGET = LineFormat(
    "nuget",
    dependency=r'<Package(?:Reference|Version) Include="(?P<name>[\w.-]++)"'
    r'(?: Version="(?P<version>\d[^"]*+))?',
)
MIX = LineFormat("mix", dependency=r'\{:(?P<name>\w++), *+(?:"(?P<version>[^"]++)|git|path)')
PUB = LineFormat(
    "pub",
    dependency=r"""(?!(?:version|name|description):)(?P<name>\w++): ["']?(?P<version>\^?\d[\d.]*+|any)""",
)
SWIFT = LineFormat("swift", dependency=r'\.package\(url: *+"(?:[^"/]*+/)++(?P<name>[\w-]++)')
PRE_COMMIT = LineFormat("pre-commit", dependency=r"""(?:- ++)?id: ++["']?(?P<name>[\w.-]++)""")
TOOL_VERSIONS = LineFormat("pin", tool=r"(?P<name>[\w-]++)\s++(?P<version>\d[\d.]*)")
RUST_TOOLCHAIN = LineFormat("pin", tool=r"""(?:channel *= *["'])?(?P<version>\d[\d.]*)""", tool_name="rust")
