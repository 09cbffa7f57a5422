"""Claims that a file was changed, deleted or left alone.

A verb speaks only for the files that directly follow it, so that "added X in a.py, which calls
b.py" says nothing of b.py but that it is mentioned.
"""

import re
from collections.abc import Iterator

from stillgood.model import paths
from stillgood.records.claims.claim import Claim

_PATH = re.compile(r"`([^`\n]{1,300})`|(?<![\w/.:@-])([\w.@][\w.@/\\-]{0,300}\w)")
_FILE_TYPES = """c cc cfg cjs cpp cs css go h html ini java js json jsx kt lock md mjs php py rb rs scss sh
    sql swift tf toml ts tsx txt vue xml yaml yml"""
_BARE_NAMES = ("Dockerfile", "Makefile", "Gemfile", "Justfile", "justfile", "Rakefile", ".gitignore")
_CHANGING = (
    r"\b(?:add|buil[td]|chang|creat|delet|edit|extend|extract|fix|implement|introduc|migrat|modif|"
    r"mov|refactor|remov|renam|replac|rewr[io]t|split|touch|tweak|updat|wir|wr[io]t|new\b|uncommitted|"
    r"untracked|staged|except|files?\W*:)"
)
_CITING = (
    r"\b(?:see|like|from|per|as in|following|using|uses?|than|which|that|so|because|calls?|named|called|"
    r"reads?|reviewed|checked|inspected|imports?|match(?:es|ing)?|mirror\w*|based on|but|without)\b"
)
_DENYING = r"(?:\bnot|n['’]t|\bnever) (?:\w+ )?(?:touch|chang|modif|edit)\w*|\bno (?:changes|edits) (?:to|in)"
_LEFT_ALONE = (
    r"\W*(?:(?:was|is|were|are|left|remains?) )*(?:unchanged|untouched|not (?:changed|touched|modified))"
)
_PLACE_IN_A_FILE = r"(?::\d+(?:-\d+)?|(?:#|::)[\w.:-]+)$"
_IN_A_SERIES = r"(?:\s*\([^)]*\))?[\s,|]*(?:(?:and|or|plus|&) )?"


def file_claims(text: str, lead: str, line: int, *, lists_changes: bool) -> Iterator[Claim]:
    """`lead` introduces the list that this line is in. With `lists_changes`, its section does."""
    if re.search(r"(?i)\b(?:branch|remote|upstream)\W*:", text):
        return
    is_listed = bool(lead and re.search(_CHANGING, lead, re.I)) or lists_changes
    kind, position = "", 0
    for match in _PATH.finditer(text):
        before, after = text[position : match.start()], text[match.end() :]
        is_alone = is_listed and match[1] and not match.start() and re.fullmatch(r"(?: \(\w+\))?", after)
        name = match[1] if is_alone else re.sub(_PLACE_IN_A_FILE, "", match[1] or match[2])
        if not (is_alone or _is_path(name)):
            continue
        if not (kind and re.fullmatch(_IN_A_SERIES, before)):
            kind = _kind_before(f"{'' if position else lead} {before}", is_first=not position)
            kind = "changed" if kind == "mentioned" and is_listed and not match.start() else kind
        kind = _kind_after(after) or kind
        yield Claim(kind, paths.normal(name), line)
        position = match.end()


def _kind_before(before: str, *, is_first: bool) -> str:
    clause = re.split(r"[;.] ", re.sub(r"`[^`]*`", "code", before.lower()))[-1]
    if not re.search(r"\w", clause):
        return "changed" if is_first else "mentioned"
    if re.search(_DENYING, clause):
        return "untouched"
    if re.search(r"\b(?:deleted|removed)\W*(?:the |old |file )*$", clause):
        return "deleted"
    verbs = list(re.finditer(_CHANGING, clause))
    return "changed" if verbs and not re.search(_CITING, clause[verbs[-1].end() :]) else "mentioned"


def _kind_after(after: str) -> str:
    """Empty if the words that follow a file say nothing of it."""
    if not re.search(r"\w", after):  # as in a generated list, which then compiles none of the patterns
        return ""
    if re.match(_LEFT_ALONE, after, re.I):
        return "untouched"
    if re.match(r"(?i)\W*(?:was )?(?:deleted|removed)\W*$", after):
        return "deleted"
    return "changed" if re.match(rf" (?:was|were|has been|is now) {_CHANGING}", after, re.I) else ""


def _is_path(name: str) -> bool:
    if " " in name or name.startswith(("/", "~", "http")) or re.fullmatch(r"[A-Z]\w+\.js", name):
        return False
    stem, _, suffix = name.rpartition(".")
    is_named_like_a_file = suffix.lower() in _FILE_TYPES.split() or ("/" in stem and suffix.isalpha())
    return name.endswith(("/", *_BARE_NAMES)) or (bool(stem) and is_named_like_a_file)
