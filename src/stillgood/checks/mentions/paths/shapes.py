"""What a path looks like, before the repository is asked."""

import re

MAX_PATH = 260

_SOURCE = (
    "astro bash bat c cc cjs clj cpp cs csproj css dart ex exs go gradle graphql h hpp hs ipynb java js jsx "
    "kt kts lua mjs mts php prisma proto ps1 py rb rs scala scss sh sql svelte swift tf ts tsx vue zig"
)
_DATA = "cfg conf csv html ini json jsonc lock md mdc mdx png rst svg toml txt xml yaml yml"
_DATA_EXTENSIONS = frozenset(_DATA.split())
_EXTENSIONS = _DATA_EXTENSIONS.union(_SOURCE.split())

_ELSEWHERE = re.compile(r"[~$%#-]|@(?!/)|\.git/|//|\\\\|(?:[\w-]++\.)++(?:com|org|net|io|dev|ai|in|land)/")
_LOCATION = re.compile(r"[:#]")
_PLAIN = re.compile(r"[\w./@+\[\]()-]++")
_VARIABLE = re.compile(r"[*?<{$…]|\.\.\.")


def written_path(token: str) -> str:
    """The part that names a file: without a line number, anchor or test id. Empty if it is not ours."""
    path = _LOCATION.split(token, 1)[0]
    has_scheme = token.startswith(("://", ":\\", ":/"), len(path))
    return "" if has_scheme or _ELSEWHERE.match(path) else path


def fixed_part(written: str) -> str:
    """With `/` only, and of a glob or template just the folders before its first variable."""
    path = written.replace("\\", "/").removeprefix("@")
    if variable := _VARIABLE.search(path):
        path = path[: path.rfind("/", 0, variable.start()) + 1]
    return path if len(path) <= MAX_PATH and _PLAIN.fullmatch(path) and path.strip("./") else ""


def has_extension(path: str) -> bool:
    stem, _, extension = path.rpartition("/")[2].rpartition(".")
    return bool(stem) and extension in _EXTENSIONS


def is_data(path: str) -> bool:
    return path.rpartition(".")[2] in _DATA_EXTENSIONS


def is_unmistakable(path: str) -> bool:
    """`a/b` may be a branch, a route or a figure of speech. `a/b/` and `a/b.py` are paths."""
    return path.endswith("/") or has_extension(path)
