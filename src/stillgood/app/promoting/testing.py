"""To a test in the repository's own suite, which needs nothing but git."""

import hashlib
import json
import posixpath
import re
from collections.abc import Callable, Sequence
from importlib import resources
from pathlib import Path
from typing import NamedTuple

from stillgood.app.promoting.guarding import broken_now, enforcers
from stillgood.app.promoting.plans import Outcome, Site
from stillgood.capture.redact import redact
from stillgood.checks.anchors.extent import extent_of
from stillgood.checks.anchors.sources import Source
from stillgood.checks.guards.patterns import Pattern
from stillgood.checks.guards.portable import covering, literal, without_re2
from stillgood.model import paths
from stillgood.model.errors import RefusedError
from stillgood.model.records import Anchor, Record
from stillgood.model.text import one_line, slug
from stillgood.records.metadata import is_id
from stillgood.repo.suites import Suite, suite_for

# As `check` has it: prose may well quote what code may not do.
_PROSE = r"\.(?:md|markdown|mdx|rst|adoc|asciidoc)$|^docs?/.*\.txt$|^(?:LICENSE|CHANGELOG|README)$"
_SCRIPTS = "*.{sh,bash,mk,yml,yaml} **/Makefile **/justfile Dockerfile* **/package.json"
# Taken out before deliberate code is compared, since formatters change them.
_LAYOUT = r"""[\s"',;()]+"""


class _Ban(NamedTuple):
    files: str
    skipped: str
    pattern: str
    flags: str


def to_test(site: Site, record: Record) -> Outcome:
    """The guard stays: it stops an edit before it is made, and the test catches whoever has no hooks."""
    guards = [each for each in (record, *enforcers(site, record)) if each.has_a_wall]
    if not guards:
        raise RefusedError(
            f"{record.id} is not a guard. First run `stillgood promote {record.id} --to guard`."
        )
    scope = [anchor.path for guard in guards for anchor in guard.anchors]
    suite = suite_for(site.workspace.inventory, _covered(site, scope), site.into)
    if suite is None:
        raise RefusedError("There is no Python, JavaScript or Go test suite here. Name a file with --into.")
    command = f"stillgood promote {record.id if is_id(record.id) else slug(record.id)} --to test"
    # The last word keeps Go from taking one such as `linux` for a build constraint.
    name = "_".join([*re.findall(r"[a-z\d]+", record.title.lower().replace("'", ""))[:6], "guard"])
    path = site.new_file(suite.path, name, command)
    text = _template(suite.language, [guard.forbid for guard in guards if guard.forbid])(
        command=command,
        rule=one_line(record.text + (f" ({record.why})" if record.why else ""), 600),
        **_setting(site, suite, path),
        **_checks(site, suite, path, guards),
    )
    notes = broken_now(site, guards)
    if any(guard.protect for guard in guards):
        notes.append(f"The test pins the files as they are. After a change that you meant, run `{command}`.")
    if any(guard.forbid_command for guard in guards):
        notes.append("The test looks for the command in scripts, Makefiles and CI files.")
    return Outcome(record, [site.rewritten(path, text)], notes)


def _setting(site: Site, suite: Suite, path: str) -> dict[str, object]:
    parts = re.findall(r"[a-z\d]+", Path(path).stem.lower())
    name = "".join(part.capitalize() for part in parts if part != "test")
    return {"suite": suite, "name": name, "package": _go_package(site, path)}


def _checks(site: Site, suite: Suite, path: str, guards: list[Record]) -> dict[str, object]:
    protected = [anchor.path for guard in guards if guard.protect for anchor in guard.anchors]
    if any(paths.covers(pattern, path) for pattern in protected):
        raise RefusedError(f"{path} would itself be protected. Name another file with --into.")
    deliberate = (g for g in guards if g.kind == "deliberate" and not (g.forbid or g.protect))
    anchors = [anchor for guard in deliberate for anchor in guard.anchors if anchor.fingerprint]
    checks = {
        "bans": [ban for guard in guards for ban in _bans(guard, suite, path)],
        "protected": protected and covering(protected),
        "kept": [(anchor.path, _code(site, anchor)) for anchor in anchors],
    }
    if not any(checks.values()):
        raise RefusedError(f"{guards[0].id} is about no one file, so a test would have nothing to look at.")
    digests = {each: _digest(site, each) for each in _covered(site, protected)}
    return {**checks, "digests": digests, "layout": _LAYOUT}


def _covered(site: Site, scope: Sequence[str]) -> list[str]:
    files = (
        path for path in site.workspace.inventory.files if any(paths.covers(each, path) for each in scope)
    )
    return [path for path in files if Path(site.workspace.root, path).is_file()]


def _bans(guard: Record, suite: Suite, own_path: str) -> list[_Ban]:
    skipped = rf"^{literal(own_path)}$|^{literal(paths.RECORDS_FOLDER)}/|^docs/(?:tasks|decisions|adr)/"
    bans = []
    if guard.forbid:
        files = covering([anchor.path for anchor in guard.anchors]) if guard.anchors else "."
        bans.append(
            _Ban(files, skipped if guard.anchors else f"{skipped}|{_PROSE}", *_dialect(guard.forbid, suite))
        )
    if guard.forbid_command:
        program, *rest = map(literal, guard.forbid_command.split())
        between = r"[ \t]+(?:[^\s#;&|]+[ \t]+)*"
        pattern = (
            r"^(?:[^#\n]*[^\w#\n-])?"
            + (rf"{program}[ \t]+" + between.join(rest) if rest else program)
            + r"(?:[^\w-]|$)"
        )
        bans.append(_Ban(covering(_SCRIPTS.split()), f"{skipped}|lock\\.", *_dialect(pattern, suite)))
    return bans


def _dialect(pattern: str, suite: Suite) -> tuple[str, str]:
    try:
        return (pattern, "m") if suite.language == "go" else without_re2(pattern)
    except ValueError as part:
        raise RefusedError(
            f"The pattern has `{part}`, which {suite.language} would read differently. Write it without that."
        ) from None


def _digest(site: Site, path: str) -> str:
    content = Path(site.workspace.root, path).read_bytes().replace(b"\r\n", b"\n")
    return hashlib.sha256(content).hexdigest()[:16]


def _code(site: Site, anchor: Anchor) -> str:
    """Empty for a whole file, which only has to stay."""
    if not (anchor.symbol or anchor.lines):
        return ""
    content = site.workspace.inventory.content(anchor.path)
    source = Source(anchor.path, content)
    first, last = extent_of(anchor, source)
    code = "".join(re.findall(r".*\n?", source.text)[first - 1 : last])
    if code.encode() not in content.replace(b"\r\n", b"\n"):
        raise RefusedError(f"{anchor.path} is not UTF-8, so the test could not read it. Save it as UTF-8.")
    if redact(code) != code:
        raise RefusedError(f"{anchor} holds a secret, which the test would copy. Guard fewer lines.")
    return code


def _go_package(site: Site, path: str) -> str:
    folder = posixpath.dirname(path)
    neighbours = (
        each
        for each in site.workspace.inventory.files
        if each.endswith(".go") and posixpath.dirname(each) == folder
    )
    stated = (
        re.search(rb"(?m)^package (\w+)", site.workspace.inventory.content(each)) for each in neighbours
    )
    return next((found[1].decode() for found in stated if found), "guards")


def _template(language: str, forbidden: list[str]) -> Callable[..., str]:
    import jinja2

    environment = jinja2.Environment(
        trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["string"] = lambda text: _string(text, list(map(Pattern, forbidden)))
    source = resources.files("stillgood") / "templates" / "guard-tests" / f"{language}.jinja"
    return environment.from_string(source.read_text("utf-8")).render


def _string(text: str, forbidden: list[Pattern]) -> str:
    """A literal in all three languages. What the guard forbids is escaped, or the test would break it."""
    encoded = text.encode("utf-8", "replace")
    text = encoded.decode()
    matches = {match for pattern in forbidden for _, match in pattern.matches(encoded) if match}
    hidden = {found.start() for match in matches for found in re.finditer(re.escape(match), text)}
    marks = (
        f"\\u{ord(mark):04x}"
        if (position in hidden or not mark.isprintable()) and mark not in "\n\t" and ord(mark) <= 0xFFFF
        else json.dumps(mark, ensure_ascii=False)[1:-1]
        for position, mark in enumerate(text)
    )
    return f'"{"".join(marks)}"'
