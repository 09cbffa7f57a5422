"""What a handoff asserts, whether we wrote it or someone else did."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stillgood.model import paths
from stillgood.records.handoff import NOTHING, roles_in
from stillgood.records.outline import lines_of, visible_lines


class Claim(NamedTuple):
    # About git: branch, commit, base, made (a commit), content, clean, changed, deleted.
    # Otherwise: decision, check, next, unfinished, statement.
    kind: str
    value: str
    line: int
    result: str = ""  # of a check: pass, fail, or empty if it was not run
    content: str = ""  # the fingerprint that a check is said to have run on


_HASH = r"(?P<value>[0-9a-f]{7,64})\b"
_FIELD = r"[\s*_`|:=]{1,8}"
_LABELLED = {
    "branch": r"(?:^|[.;,|] )[*_]*(?:current |git |working )?branch[*_ ]*[:|][\s*_`]*"
    r"(?P<value>[^\s`*|,;()]+)",
    "commit": rf"\b(?:commit|head|revision){_FIELD}{_HASH}",
    "base": rf"\bbase(?: commit)?{_FIELD}{_HASH}",
    "content": rf"\bcontent{_FIELD}{_HASH}",
}
_ON_BRANCH = r"\b(?:on|branch) (?:the )?(?:branch )?`(?P<value>[^\s`]+)`"
_CLEAN = (
    r"(?:working (?:tree|directory)|worktree|status)\W+(?:is )?clean|no uncommitted|uncommitted \w+\W+none"
)
_CHANGING = re.compile(
    r"\b(?:add|chang|creat|delet|edit|extend|fix|implement|modif|refactor|remov|rewr[io]t|touch|updat|wr[io]t|"
    r"new\b|uncommitted|untracked|staged|files?\W*:)",
    re.IGNORECASE,
)
_ONLY_CITING = re.compile(
    r"\b(?:see|like|from|per|as in|following|using|uses|than|not?|unchanged|untouched)\b[^,;.]{0,16}$",
    re.IGNORECASE,
)
_PATH = re.compile(r"`([^`\n]{1,300})`|(?<![\w/.:@-])([\w.@][\w.@/\\-]{0,300}\w)")
_FILE_TYPES = frozenset(
    """c cc cfg cjs cpp cs css go h html ini java js json jsx kt lock md mjs php py rb rs scss sh sql swift tf
    toml ts tsx txt vue xml yaml yml""".split()  # noqa: SIM905
)
_RESULTS = (
    ("", r"\bnot (?:yet )?(?:re-?)?(?:run|verified|tested|recorded)|^\W*(?:skipped|unknown|pending|n/a)\b"),
    ("fail", r"(?<!\b0 )(?<!\bno )\bfail(?:s|ed|ing|ures?)?\b|❌|✗|\bred\b"),
    ("pass", r"\bpass(?:es|ed|ing)?\b|✅|✓|✔|\b(?:green|ok|clean|success|succeeded)\b"),
)
_MARKER = re.compile(r"\s*(?:>\s*)?(?:(?:[-*+]|\d+[.)])\s+)?(?:\[[ xX]\]\s+)?")
_MAX_LINE = 2000


def claims_in(text: str) -> list[Claim]:
    lines = visible_lines(lines_of(text))
    roles = [""] * len(lines)
    for role, section in roles_in(text):
        roles[section.line : section.start] = ["heading"] * (section.start - section.line)
        roles[section.start : section.end] = [role] * (section.end - section.start)
    claims: list[Claim] = []
    lead = ""  # the unindented line that a nested list belongs to
    for index, (line, role) in enumerate(zip(lines, roles, strict=True)):
        content = _MARKER.sub("", line[:_MAX_LINE], count=1).strip()
        is_table_head = index + 1 < len(lines) and _is_rule(lines[index + 1]) and "|" in line
        if not content or role == "heading" or is_table_head or _is_rule(line) or content == NOTHING:
            continue
        is_item = line[0].isspace() or (content != line and _MARKER.sub("", lead, count=1) == lead)
        claims += _claims(
            role, content, lead if is_item and lead.rstrip("*_").endswith(":") else "", index + 1
        )
        lead = lead if is_item else line
    return claims


def _is_rule(line: str) -> bool:
    return "--" in line and not line.strip("|-: ")


def _claims(role: str, text: str, lead: str, line: int) -> Iterator[Claim]:
    if role in ("next", "unfinished"):
        yield Claim(role, text, line)
    elif role == "decisions":
        yield Claim("decision", text, line)
    elif role == "evidence":
        yield _check(text, line) or Claim("statement", text, line)
    elif role in ("", "state", "completed", "files", "objective"):
        found = list(_state(text, line, role))
        if role in ("state", "completed", "files") and not (role == "completed" and found):
            found += _changes(text, lead, line, is_implied=role == "files")
        yield from found
        # Naming a changed file does not show that the work described was done.
        describes_work = (
            role == "completed" and len(text.split()) > 3 and all(c.kind != "made" for c in found)
        )
        is_a_label = text.rstrip("*_").endswith(":")
        if (describes_work or not found) and role != "objective" and not is_a_label:
            yield Claim("statement", text, line)


def _state(text: str, line: int, role: str) -> Iterator[Claim]:
    if role == "completed":
        if made := re.match(rf"(?i)commit{_FIELD}{_HASH}", text):
            yield Claim("made", made["value"], line)
        return
    found = {kind: match for kind, cue in _LABELLED.items() if (match := re.search(cue, text, re.IGNORECASE))}
    if "base" in found and "commit" in found and found["base"]["value"] == found["commit"]["value"]:
        del found["commit"]
    if role == "state" and "branch" not in found and (match := re.search(_ON_BRANCH, text, re.IGNORECASE)):
        found |= {"branch": match} if "branch" in text.lower() else {}
    if "branch" in found and "commit" not in found and (match := re.search(rf"(?:\bat|@) `?{_HASH}", text)):
        found["commit"] = match
    for kind, match in found.items():
        yield Claim(kind, match["value"].rstrip("."), line)
    if role == "state" and re.search(_CLEAN, text, re.IGNORECASE):
        yield Claim("clean", text, line)


def _changes(text: str, lead: str, line: int, *, is_implied: bool) -> Iterator[Claim]:
    if re.search(r"(?i)\b(?:branch|remote|upstream)\W*:", text):
        return
    is_implied = is_implied or bool(_CHANGING.search(f"{lead} {_PATH.sub(_unless_a_path, text)}"))
    for match in _PATH.finditer(text):
        name = re.sub(r"(?::\d+(?:-\d+)?|(?:#|::)[\w.:-]+)$", "", match[1] or match[2])
        before, after = text[: match.start()], text[match.end() :]
        is_listed = bool(match[1]) and bool(lead) and not before and re.fullmatch(r"(?: \(\w+\))?", after)
        if not (_is_path(name) or is_listed) or _ONLY_CITING.search(before[-40:]):
            continue
        if is_implied or not before.strip("|*_ "):
            is_deleted = re.search(
                r"(?i)\b(?:deleted|removed)\W*(?:the |old |file )*$", lead + before
            ) or re.match(r"(?i)\W*(?:was )?(?:deleted|removed)\W*$", after)
            yield Claim(
                "deleted" if is_deleted else "changed", paths.normal(match[1] if is_listed else name), line
            )


def _unless_a_path(match: re.Match[str]) -> str:
    return "" if match[1] or _is_path(match[2]) else match[2]


def _is_path(name: str) -> bool:
    stem, _, suffix = name.rpartition(".")
    if not stem or " " in name or name.startswith(("/", "~", "http")) or re.fullmatch(r"[A-Z]\w+\.js", name):
        return False
    return suffix.lower() in _FILE_TYPES or ("/" in stem and suffix.isalnum() and not suffix.isdigit())


def _check(text: str, line: int) -> Claim | None:
    cells = [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", text.strip("|"))]
    span = re.search(r"(`+) ?(.+?) ?\1", " | ".join(cells[:-1]) if text.startswith("|") else text)
    if span:
        command = span[2]
        rest = (
            " | ".join(cells).replace(span[0], "", 1)
            if text.startswith("|")
            else text.replace(span[0], "", 1)
        )
    elif text.startswith("|") and len(cells) > 1:
        command, rest = cells[0], " | ".join(cells[1:])
    else:
        command, _, rest = re.sub(r" (?:[-–—→]|->|=>) ", ": ", text, count=1).rpartition(": ")
    # In a table the result has its own cell; the notes beside it may mention other results.
    result = next((found for cell in rest.split(" | ") if (found := _result(cell)) is not None), None)
    if not command or result is None:
        return None
    content = re.search(_LABELLED["content"], rest, re.IGNORECASE)
    return Claim("check", command.strip("*_ "), line, result, content["value"] if content else "")


def _result(text: str) -> str | None:
    return next((result for result, cue in _RESULTS if re.search(cue, text, re.IGNORECASE)), None)
