"""Anchored code, and the patterns and commands of guards."""

import re
import tempfile
import warnings
from contextlib import suppress

from fuzz import target
from stillgood.checks.anchors.fingerprint import fingerprint_of
from stillgood.checks.anchors.pinning import locator_for, take_fingerprint
from stillgood.checks.anchors.sources import Source
from stillgood.checks.covering import covered
from stillgood.checks.guards import commands as forbidden
from stillgood.checks.guards import portable
from stillgood.checks.guards.deriving import clauses, uses
from stillgood.checks.guards.patterns import Pattern, Patterns
from stillgood.checks.guards.shell_writes import writes_of
from stillgood.model import paths
from stillgood.model.errors import BadFileError
from stillgood.model.records import Anchor
from stillgood.repo.shell import commands
from stillgood.repo.syntax.comments import with_comment
from stillgood.repo.syntax.reader import read_code

SETTINGS = "# Why\na:\n  - b: 'c'  # d\n    e: [1, 2,]\nf: |\n  g\n"
PYTHON = '@a\ndef f(x):\n    """D"""\n    return (x + 1) * 2, f"{x!r}" "b"  # c\n'
SCRIPT = "export const f = (a) => { return `${a}` + (1, 2); }; // b\nclass A { g() {} }\n"


def _text(data: bytes) -> str:
    return data.decode("utf-8", "replace").replace("\0", "")


@target(SETTINGS, "[a]\nb = 'c'\n\nSome prose.\n")
def plain_tokens_lie_in_order(data: bytes) -> None:
    text = _text(data)
    for path in ("a.yaml", "a.toml", "a.md", "a.sql"):
        code = read_code(path, text)
        for tokens in (code.tokens, code.comments):
            assert [*tokens.starts, len(text)] == sorted([*tokens.starts, len(text)])


@target(SETTINGS, PYTHON, SCRIPT)
def pinned_code_is_found_again(data: bytes) -> None:
    for path in ("a.py", "a.ts", "a.c", "a.rb", "a.sh", "a.yaml"):
        source = Source(path, data)
        for anchor in (Anchor(path), Anchor(path, "f"), Anchor(path, lines="1"), Anchor(path, lines="2-3")):
            with suppress(BadFileError):
                pinned = take_fingerprint(anchor, source)
                assert fingerprint_of(anchor._replace(fingerprint=str(pinned))) == pinned
                locator = locator_for(anchor, pinned)
                place = locator.find(source)
                assert place
                assert place.intact
                half = Source(path, data[len(data) // 2 :])
                locator.find(half) or locator.arrival(half) or locator.guess(half)


@target("a */ b --> c \\|" + SETTINGS, "Why|" + PYTHON, "Why|<script>\nlet a\n</script>\n")
def a_comment_only_adds_lines(data: bytes) -> None:
    words, _, text = _text(data).partition("|")
    for path in ("a.py", "a.yaml", "a.html", "a.css"):
        with suppress(ValueError):
            commented, above, count = with_comment(path, text, min(2, text.count("\n") or 1), words)
            lines = commented.split("\n")
            assert "\n".join(lines[:above] + lines[above + count :]) == text


@target(r"user\.role\b|a user.role", r"(?i)^[[:alpha:]]{2,}\Q.\E$|Ab.", r"(?P<n>a|[^]b])\z|ba")
def a_pattern_matches_alike_alone_and_in_a_set(data: bytes) -> None:
    source, _, text = _text(data).rpartition("|")
    try:
        has_match = any(Pattern(source).matches(text.encode()))
    except ValueError:
        return
    assert not has_match or list(Patterns([source]).candidates(text.encode())) == [0]
    with suppress(ValueError), warnings.catch_warnings(action="ignore"):
        portable.without_re2(source)


@target("src/**/*.py|src/a/b.py", "*.{ts,js}|a/b.js", "a/|a/b")
def globs_agree(data: bytes) -> None:
    pattern, _, path = (paths.normal(part) for part in _text(data[:48]).partition("|"))
    is_plain = f"{pattern}{path}".isprintable() and not paths.is_glob(path) and "{" not in path
    if pattern and path and is_plain and not f"{pattern[0]}{path[0]}".count("/") and pattern.count("*") < 6:
        assert any(covered(pattern, [path])) == paths.covers(pattern, path)
        if not re.search(r"\*\*(?:$|[,}])", pattern):  # a final `**` also covers the folder itself
            assert bool(re.match(portable.covering([pattern]), path)) == paths.covers(pattern, path)


@target(
    "echo -n a > b; printf '%s\\n' c | tee -a d; cat <<E >> e\nf\nE",
    "cd a && git mv b c; cp -t d e f; rm -rf g; sed -i 1d h; find . -exec npm i {} +",
)
def shell_writes_are_foreseen(data: bytes) -> None:
    """Nothing is run, since no file has a text for sed. Every path stays in an empty folder."""
    script = _text(data)
    if re.search(r"[/~\\]|\$'|\.\.", script.replace("\\n", "")):
        return
    found = forbidden.with_inner_commands(commands(script))
    with tempfile.TemporaryDirectory() as folder:
        assert all(write.path for write in writes_of(found, folder, lambda _: None))
    for command in found:
        forbidden.runs(command, ["npm", "install", "-g"])
        forbidden.may_write_unseen(command)


@target("Never run `npm install`, or import lodash in src/; don't force-push", 'Avoid "eval()" unless asked')
def a_derived_pattern_is_valid(data: bytes) -> None:
    for clause in clauses.clauses_of(_text(data[:4000])):
        for pattern in uses.commands_and_patterns(clause, uses.banned_part(clause)[0])[1]:
            Pattern(pattern)
