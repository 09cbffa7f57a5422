"""Records, ADRs and instruction files. Each target takes text as `files.Document` gives it."""

import json
from contextlib import suppress

from fuzz import target
from stillgood.model.records import Anchor, Record
from stillgood.model.text import lines_of
from stillgood.records import frontmatter, notes
from stillgood.records.adr import dates, edit, read, write
from stillgood.records.instructions import adding, imports, memory_index, trimming
from stillgood.records.loading import link, parse
from stillgood.records.outline import sections, visible_lines
from stillgood.records.passages import passages

NOTE = "---\nstatus: proposed\nsupersedes: [a]\nanchors:\n- path: a.py\n- b.py:1-2\n---\nText\n## Why\nSo\n"
NYGARD = "# 2. Q\n\nDate: 2024-05-01\n\n## Status\n\nSuperseded by [3. B](0003-b.md)\n\n## Decision\n\nOne.\n"
MADR = "---\nstatus: proposed\ndate: 2024-05-01\n---\n# Queues\n\n## Decision Outcome\n\nChosen: `a/b.py`\n"
TABLE = '# ADR-2: Q\n\n| Status | Date |\n|-|-|\n| *Draft* | 1 May 2024 |\n\n<!-- stillgood: {"id":"a"} -->\n'
LISTED = "# Queues\n\n- Status: ✅ accepted\n- Supersedes: ADR-1\n\n## Decision\n\nUse one.\n"
RULES = "# A\n\n## B\n\n- Use pnpm. Never npm; see @a.md.\n  - [A](a.md)\n\nRun:\n```\nmake\n```\n<!-- -->\n"
_PATH = "adr/0002-queues.md"


def _text(data: bytes) -> str:
    return data.decode("utf-8", "replace").replace("\0", "")


@target(NOTE, '+++\nstatus = "a"\nb = [1]\n[c]\nd = 2\n+++\n', "---\na: &x |\n  b\nStatus: *x # c\n...\n")
def an_edit_changes_one_field(data: bytes) -> None:
    text = _text(data)
    try:
        fields, length = frontmatter.split(text)
        edited = frontmatter.set_field(text, "status", "new")
    except ValueError:
        return
    assert frontmatter.split(edited)[0] == fields | {"status": "new"}
    assert edited.endswith("".join(lines_of(text)[length:]))


@target(NOTE, "Only text")
def an_edited_note_reads_back(data: bytes) -> None:
    text = _text(data)
    try:
        before = notes.read_note("a.md", text)
        after = before._replace(status="rejected", why="New", supersedes=(), anchors=(Anchor("c.py", "f"),))
        edited = notes.edit_note(text, before, after)
    except ValueError:
        return
    assert notes.read_note("a.md", edited) == after


@target("Text\n## Why\n<<<<<<< a|Reason|1234e56")
def a_written_note_reads_back(data: bytes) -> None:
    text, why, field, *_ = (part.strip() for part in f"{_text(data)}||".replace("\r", "").split("|"))
    if text:
        record = Record("a", "rule", notes.title_of(text), text, why, quote=field, forbid=field, path="a.md")
        assert parse("a.md", notes.write_note(record), "notes").record == record


@target(RULES, "A\n===\n\n.. note::\n\n   x\n\nB\n-\n", "= A\n\n----\n== no\n----\n// c\n== B ==\n")
def sections_follow_one_another(data: bytes) -> None:
    text = _text(data)
    lines = lines_of(text)
    for markup in ("md", "rst", "adoc"):
        assert len(visible_lines(lines, markup)) == len(lines)
        edges = [edge for each in sections(text, markup) for edge in (each.line, each.start, each.end)]
        assert [*edges, len(lines)] == sorted([*edges, len(lines)])
    assert all(passage.body for passage in passages(text))


@target(NYGARD, MADR, TABLE, LISTED)
def any_adr_is_read_and_can_be_imitated(data: bytes) -> None:
    text = _text(data)
    for path in (_PATH, "adr/2024-05-01-queues.rst", "adr/queues.adoc"):
        try:
            loaded = parse(path, text, "decisions")
        except ValueError:
            return
        json.dumps([loaded, link([loaded])])
        draft = write.Draft("Use queues", "Use one.", "Load", ["a.py"], "accepted", "2026-12-25")
        new = read.read_adr(*write.new_adr("adr", [(path, text)], [], draft))
        assert new
        assert (new.title, new.status, new.decision) == (draft.title, draft.status, draft.decision)


@target(NYGARD, MADR, TABLE, LISTED)
def an_adr_takes_a_new_status(data: bytes) -> None:
    text = _text(data)
    for status in ("accepted", "deprecated"):
        with suppress(ValueError):
            if read.read_adr(_PATH, text):
                after = read.read_adr(_PATH, edit.with_status(_PATH, text, status))
                assert after
                assert after.status == status


@target("2024-05-01", "1st of May 2024", "May 13, 2024", "13.05.2024", "2024年5月1日")
def a_date_is_written_so_that_it_reads_back(data: bytes) -> None:
    text = _text(data)
    found = dates.first_date(text)
    assert dates.first_date(found) == found
    assert dates.first_date(dates.date_like(text, "2026-02-03")) == "2026-02-03"


@target(RULES)
def instructions_lose_only_what_is_held(data: bytes) -> None:
    text = _text(data)
    with suppress(ValueError):
        assert trimming.trimmed(text, trimming.Holder(lambda *_: False)) == text
        for has_steps in (False, True):
            trimming.trimmed(text, trimming.Holder(lambda words, _: "npm" in words, has_steps))
        assert len(adding.with_item(text, "Be brief")) > len(text)
    assert all(each.line for each in imports.imports_in("CLAUDE.md", text))
    assert len(memory_index.without_note("a.md", text)) <= len(text)


@target(RULES, "Ask @ann about <!-- this")
def an_added_item_imports_nothing_and_hides_nothing(data: bytes) -> None:
    text = adding.with_item("", _text(data)) + "\nKept\n"
    assert not any(each.is_unmistakable for each in imports.imports_in("CLAUDE.md", text))
    assert visible_lines(lines_of(text))[-1] == "Kept"
