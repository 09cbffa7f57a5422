"""A record's fields, in our own files and in the comment of an ADR."""

import pytest

from stillgood.model.records import Anchor, Record
from stillgood.records.decisions import edit_decision
from stillgood.records.loading import link, parse
from stillgood.records.notes import edit_note, read_note, write_note

RULE = Record("rule-1", "rule", "Text", "Text", path="x.md")
ADR = "# 2. Queues\n\nStatus: Accepted\n\n## Decision\n\nUse one.\n"


def note(fields):
    return read_note("x.md", f"---\n{fields}\n---\nText\n")


def decision(text, path="adr/0002-queues.md"):
    (record,) = link([parse(path, text, "decisions")])
    return record


def test_the_fields_are_written_in_a_fixed_order_without_the_usual_scope():
    record = RULE._replace(date="2026-01-02", forbid=r"a\.b", enforces="ADR-2", anchors=(Anchor("api"),))
    assert write_note(record) == (
        "---\nformat: 1\nid: rule-1\nkind: rule\nstatus: accepted\nsource: user\ndate: '2026-01-02'\n"
        "forbid: a\\.b\nenforces: ADR-2\nanchors:\n- path: api\n---\n\nText\n"
    )
    assert "\nscope: user\n" in write_note(RULE._replace(scope="user"))


@pytest.mark.parametrize(
    "text", ["1234e56", "089123456789", "123456", "0o17", "no", "n", "null", "~", "1:30"]
)
def test_text_that_any_version_of_yaml_takes_for_something_else_is_quoted(text):
    written = write_note(RULE._replace(commit=text))
    assert f"commit: '{text}'\n" in written
    assert read_note("x.md", written).commit == text


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ("superseded_by: null\nforbid: ~\ntask: NULL", {"superseded_by": "", "forbid": "", "task": ""}),
        ("forbid: |\n  console\\.log", {"forbid": r"console\.log"}),
        ("supersedes: a, b", {"supersedes": ("a", "b")}),
        ("anchors:\n- Path: a.py\n  Symbol: f", {"anchors": (Anchor("a.py", "f"),)}),
        ("date: 25.12.2026", {"date": "2026-12-25"}),
        ("date: 2026-12-25T09:41:00Z", {"date": "2026-12-25"}),
        ("date: Dec 25, 2026", {"date": "2026-12-25"}),
        ("date: 01/02/2026", {"date": ""}),
    ],
)
def test_fields_as_people_write_them(fields, expected):
    record = note(fields)
    assert {name: getattr(record, name) for name in expected} == expected


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ("format: 2", "needs a newer stillgood"),
        ("format: v2", "format v2, and not 1"),
        ("supersedes:\n- a: b", "supersedes must be plain text"),
    ],
)
def test_a_field_that_cannot_be_understood_is_named(fields, cause):
    with pytest.raises(ValueError, match=cause):
        note(fields)


@pytest.mark.parametrize("above", ["\n", "---\n", "# Use pnpm\n\n", "<!-- Licence -->\n"])
def test_front_matter_below_the_first_line_is_named(above):
    with pytest.raises(ValueError, match="must begin on line 1"):
        read_note("x.md", f"{above}---\nkind: rule\n---\nText\n")


def test_a_field_that_is_no_longer_set_loses_its_line():
    text = "---\nLifted: yes\npromoted-to: A.md\nmine: 1\n---\nText\n"
    before = read_note("x.md", text)
    assert (
        edit_note(text, before, before._replace(lifted=False, promoted_to="")) == "---\nmine: 1\n---\nText\n"
    )


@pytest.mark.parametrize("fields", ["{kind: rule}", "  kind: rule", "status: &s accepted\nmine: *s"])
def test_an_edit_that_would_damage_the_other_fields_is_refused(fields):
    before = note(fields)
    with pytest.raises(ValueError, match="status cannot be changed"):
        edit_note(f"---\n{fields}\n---\nText\n", before, before._replace(status="deprecated"))


def test_other_records_may_be_named_by_their_label_in_any_spelling():
    loaded = [
        *(parse(f"adr/000{number}-queues.md", ADR, "decisions") for number in (2, 3)),
        parse("r.md", "---\nsupersedes: [adr 2, r]\nenforces: ADR-3\n---\nText", "notes"),
    ]
    old, _, rule = link(loaded)
    assert (old.superseded_by, rule.enforces, rule.status) == ("r", "ADR-0003", "accepted")


def test_a_label_that_two_folders_share_is_not_guessed():
    loaded = [parse(f"{name}/adr/0002-{name}.md", ADR, "decisions") for name in ("api", "web")]
    records = link([*loaded, parse("r.md", "---\nsupersedes: ADR-0002\n---\nText", "notes")])
    assert {record.status for record in records} == {"accepted"}


def test_an_edit_keeps_the_unknown_fields_of_an_adr():
    text = ADR + '\n<!-- stillgood: {"Forbid":"x","lifted":true,"owner":"ops"} -->\n'
    before = decision(text)
    edited = edit_decision(text, before, before._replace(lifted=False), None)
    assert edited == ADR + '\n<!-- stillgood: {"forbid":"x","owner":"ops"} -->\n'


def test_an_adr_whose_name_is_no_id_stays_readable_after_an_edit():
    path, text = "adr/Queues (again).md", ADR.replace("2. ", "")
    before = decision(text, path)
    after = before._replace(promoted_to="AGENTS.md")
    assert decision(edit_decision(text, before, after, None), path) == after


@pytest.mark.parametrize("comment", ['{"forbid":"a\\.b"} -->', '{\n"forbid":"x"\n} -->'])
def test_a_damaged_comment_is_named(comment):
    with pytest.raises(ValueError, match="comment at line 9 is not one line of valid JSON"):
        decision(f"{ADR}\n<!-- stillgood: {comment}\n")


def test_any_space_may_follow_the_heading_of_the_reason():
    assert read_note("x.md", "Text\n\n## Why\xa0\n\nReason\n").why == "Reason"


def test_a_stray_carriage_return_does_not_end_a_field():
    text = "---\nanchors:\n- a.py\n\r- b.py\n---\nText\n"
    before = read_note("x.md", text)
    assert edit_note(text, before, before._replace(anchors=())) == "---\n---\nText\n"
