"""What is written is read back, and what is added can be taken out."""

import json

from hypothesis import given
from hypothesis import strategies as st

from stillgood.clients.protocols import Entry
from stillgood.install import json_text
from stillgood.install.json_entries import installed, with_entry, without_entry
from stillgood.model.records import KINDS, STATUSES, Anchor, Record
from stillgood.records import handoff
from stillgood.records.claims.reading import claims_in
from stillgood.records.notes import edit_note, read_note, title_of, write_note

AWKWARD = st.sampled_from(
    ["---", "## Why", "\\## Why", "<<<<<<< HEAD", "status: rejected", "1234e56", "null", "部署", "\x85"]
)
TEXT = st.lists(
    AWKWARD | st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\r\0")), max_size=4
)
TEXT = TEXT.map(lambda lines: "\n".join(lines).strip())


@given(TEXT.filter(bool), TEXT, TEXT, st.sampled_from(KINDS), st.sampled_from(STATUSES))
def test_a_record_reads_back_as_written_and_as_edited(text, why, quote, kind, status):
    record = Record("fact-1", kind, title_of(text), text, why, quote=quote, commit="1234e56", path="x.md")
    assert read_note("x.md", write_note(record)) == record
    edited = record._replace(status=status, anchors=(Anchor("a b.py", "f", "", "1: x"),))
    assert read_note("x.md", edit_note(write_note(record), record, edited)) == edited


VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=6,
)
HOOKS = st.dictionaries(st.sampled_from(["Stop", "Other"]), st.lists(VALUES, max_size=2))
SETTINGS = st.fixed_dictionaries({}, optional={"model": VALUES, "hooks": HOOKS, "env": VALUES})
GAPS = st.sampled_from(["", " ", "\n", "\r\n", " // note\n", "/* , */"])
ENTRY = Entry("f", ("hooks", "Stop"), {"hooks": [{"command": "stillgood-hook claude"}]}, in_list=True)


@given(SETTINGS, st.sampled_from([None, 2, "\t"]), st.data())
def test_removing_a_settings_entry_restores_every_byte(settings, indent, data):
    text = json.dumps(settings, indent=indent)
    root = json_text.parse(text)
    nodes = filter(None, [root, root.at(["hooks"]), root.at(["hooks", "Stop"])])
    for position in sorted(
        (edge for node in nodes for edge in (node.opening + 1, node.end - 1)), reverse=True
    ):
        text = text[:position] + data.draw(GAPS) + text[position:]

    changed, created = with_entry(text, ENTRY)

    assert json_text.parse(text).value == settings
    assert installed(changed, ENTRY) == [ENTRY.value]
    assert without_entry(changed, ENTRY, set(created)) == text


@given(st.lists(st.tuples(st.integers(0, 60), st.text("abc|-#` ", min_size=1)), max_size=6))
def test_a_handoff_keeps_every_line_that_someone_added(additions):
    first, second = ({role: [f"- {word} {role}"] for role in handoff.HEADINGS} for word in ("old", "new"))
    lines = handoff.rewrite("", "t", first).splitlines()
    for position, text in additions:
        lines.insert(position, f"mine {text}!")
    rewritten = handoff.rewrite("\n".join(lines), "t", second)
    assert all(f"mine {text}!" in rewritten for _, text in additions)
    assert "- old" not in rewritten
    assert handoff.generated_lines(rewritten) == second


@given(
    st.lists(
        st.sampled_from(
            ["## Verification", "## State", "|", "`", "a/b.py", "Pass", ":", "- ", "\n", "---", " "]
        )
    )
)
def test_any_handoff_yields_claims_on_its_own_lines(pieces):
    text = "".join(pieces)
    assert all(1 <= claim.line <= text.count("\n") + 1 for claim in claims_in(text))
