"""Which paths may hold decision records. Hooks load this on every call, so it imports nothing."""

MARKUP_OF_SUFFIX = {
    ".md": "md",
    ".markdown": "md",
    ".mdx": "md",
    ".rst": "rst",
    ".adoc": "adoc",
    ".asciidoc": "adoc",
}
SUFFIXES = tuple(MARKUP_OF_SUFFIX)

_QUALIFIERS = ("", "architecture", "architectural", "arch", "design", "technical", "tech", "project", "key")
_NOUNS = ("adr", "adrs", "decisions", "decisionrecord", "decisionrecords", "decisionlog", "decisionlogs")
_OTHER_NAMES = (
    *("madr", "adrlog", "adrrecords", "docsadr", "decision", "decisionsrecords", "architecturedecision"),
    *("décisions", "decisiones", "decisoes", "decisões", "entscheidungen", "architekturentscheidungen"),
    *("意思決定", "决策", "架构决策", "决策记录"),
)
_NAMES = frozenset([*(qualifier + noun for qualifier in _QUALIFIERS for noun in _NOUNS), *_OTHER_NAMES])

# Decisions under these belong to another project, or are only samples.
_FOREIGN = frozenset(
    [
        *("nodemodules", "bowercomponents", "vendor", "vendored", "thirdparty", "sitepackages", "venv"),
        *("git", "fixture", "fixtures", "testfixtures", "testdata", "snapshots", "test", "tests"),
    ]
)


def is_decision_folder(name: str) -> bool:
    """Whether one path component names a folder of decisions, in any case and with any separators."""
    return _letters(name) in _NAMES


def decision_folder_of(path: str) -> str | None:
    """The outermost decision folder around a document, both relative to the repository."""
    if not path.lower().endswith(SUFFIXES):
        return None
    folders = path.split("/")[:-1]
    names = [_letters(folder) for folder in folders]
    depth = next((depth for depth, name in enumerate(names, 1) if name in _NAMES), 0)
    # Inside a decision folder, `test` or `git` is just a topic.
    if not depth or not _FOREIGN.isdisjoint(names[:depth]) or "node_modules" in folders:
        return None
    return "/".join(folders[:depth])


def _letters(name: str) -> str:
    return "".join(filter(str.isalpha, name.lower()))
