"""Reading the manual."""

import re

from support.needs import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
_BLOCK = re.compile(r"(?ms)^ *```(\w*)\n(.*?)^ *```$")
_SPAN = re.compile(r"`([^`]+)`")
_VARYING = re.compile(
    r"""\d{4}-\d\d-\d\d(?:[ ]\d\d:\d\d)?      # a date
    | (?<=[a-z0-9]-)(?=[a-z]*\d)[a-z0-9]{8}\b  # the random part of an id
    | \b(?=[a-f]*\d)[0-9a-f]{7,40}\b           # a commit
    | \be\d+\b                                 # an event
    | (?<=127\.0\.0\.1:)\d+                    # a port
    """,
    re.VERBOSE,
)


def blocks_of(page, *languages):
    return [text for language, text in _BLOCK.findall(page.read_text("utf-8")) if language in languages]


def spans_of(page):
    return _SPAN.findall(_BLOCK.sub("", page.read_text("utf-8")))


def prose_of(page):
    return _SPAN.sub("", _BLOCK.sub("", page.read_text("utf-8")))


def transcripts_of(page):
    """Each command after a `$`, with what it is shown to print."""
    text = "\0".join(blocks_of(page, "console", "text"))
    return re.findall(r"(?m)(?:^|\0)\$ (.*)\n((?:(?!\$ |\0).*\n)*)", text)


def is_as_shown(printed, shown):
    """`…` stands for any text. Dates, ids, commits, ports and spacing may differ."""

    def pattern(part):
        return r"[\w-]+(?: \d\d:\d\d)?".join(map(re.escape, _VARYING.split(part)))

    parts = (part.strip() for part in " ".join(shown.split()).split("…"))
    return bool(re.fullmatch(".*".join(map(pattern, parts)), " ".join(printed.split())))
