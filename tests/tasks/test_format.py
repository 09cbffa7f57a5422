"""Reading and writing the files of a task."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.tasks import STEPS

from stillgood.model.errors import BadFileError
from stillgood.model.tasks import STATUSES, Milestone, Step, Target
from stillgood.records.tasks.criteria import commands_in
from stillgood.records.tasks.digests import content_digest
from stillgood.records.tasks.logs import entries_in, entry_line, new_entry
from stillgood.records.tasks.plan import passages_in
from stillgood.records.tasks.reading import read_state
from stillgood.records.tasks.writing import state_text, with_done
from stillgood.tasks.order import Order


def steps_in(text):
    return [step for milestone in read_state(text).milestones for step in milestone.steps]


def meaning(text):
    state = read_state(text)
    assert not state.faults
    return [(content_digest(each), [step.status for step in each.steps]) for each in state.milestones]


def faults_in(text):
    state = read_state(text)
    return [
        f"{line}: {message}" for line, message in (*state.faults, *Order(state.milestones, bool).faults())
    ]


HALF_DONE = STEPS.replace("PENDING", "DONE", 1)
LABELS = ("Status", "Gate", "Files", "Acceptance", "Depends on", "Holds")


def relabelled(form):
    text = HALF_DONE
    for label in LABELS:
        text = text.replace(f"- {label}:", form(label))
    return text


@pytest.mark.parametrize(
    "edited",
    [
        relabelled("- **{}:**".format),
        relabelled("* **{}**:".format),
        relabelled("**{}:**".format),
        relabelled("{} :".format),
        relabelled("  + __{}__:".format),
        relabelled(lambda label: f"- {label.upper()}:"),
        relabelled(lambda label: f"- {label.lower()}:").replace("DONE", "done").replace("HARD", "Hard"),
        HALF_DONE.replace("\n", "\r\n"),
        HALF_DONE.replace("\n\n", "\n"),
        HALF_DONE.replace("### ", "###\xa0").replace("- ", "-\xa0"),
        re.sub(r"Step \d\.\d: ", "", HALF_DONE),
        HALF_DONE.replace("DONE", "**Complete** (2026-03-01)").replace("PENDING", "`todo`"),
        HALF_DONE.replace("Step ", "SUB-STEP ").replace("Milestone ", "phase "),
        HALF_DONE.replace("Step ", "").replace("Milestone ", "M").replace("1:", "1 —").replace("2:", "2."),
        HALF_DONE.replace("### Step 1.1: Write the serializer", "### **Step 1.1:** Write the serializer"),
        HALF_DONE.replace("Depends on: 1.1", "Dependencies: Step 1.1 (the serializer)"),
        HALF_DONE.replace("Acceptance: ", "Acceptance criteria:\n  - [x] "),
        HALF_DONE.replace("- Acceptance: ", "\n#### Acceptance criteria\n\n- [ ] "),
        STEPS.replace("### Step 1.1", "### [x] Step 1.1"),
        STEPS.replace("### Step 1.1: Write the serializer", "### Step 1.1: Write the serializer ✅"),
        STEPS.replace("- Status: PENDING", "- [X] Status: PENDING", 1),
        STEPS.replace("- Status: PENDING\n", "")
        .replace("\n- ", "\n  - ")
        .replace("### ", "- [ ] ")
        .replace("[ ]", "[x]", 1),
        "Notes from Monday\n\n" + HALF_DONE + "\n---\n\n## Notes\n\n- Status: DONE\n",
        HALF_DONE.replace("- Gate: ", "#### Gate\n\n").replace("Status: ", "Status:\n  - "),
        HALF_DONE.replace("Stream the rows", "Stream *the*\nrows"),
        HALF_DONE + "<!--\n### Step 9.9: Hidden\n-->\n",
    ],
)
def test_a_hand_edited_file_reads_the_same(edited):
    assert meaning(edited) == meaning(HALF_DONE)


def test_boxes_without_ids_are_numbered():
    steps = steps_in("# Chores\n- [x] Sweep\n- [ ] Mop\n  - [x] the hall\n  - Mode: HITL\n- [-] Dust\n")
    assert [(s.id, s.title, s.status, s.mode) for s in steps] == [
        ("1.1", "Sweep", "done", "AFK"),
        ("1.2", "Mop", "pending", "HITL"),
        ("1.3", "Dust", "skipped", "AFK"),
    ]


@pytest.mark.parametrize(
    "written", ["1.1-1.3", "1.1 - 1.3", "1.1 – 1.3", "steps 1.1 to 1.3", "1.1 — rows, 1.2 — names, 1.3"]
)
def test_no_dependency_is_lost_to_a_dash(written):
    assert steps_in(f"### Step 2: A\n- Depends on: {written}\n")[0].depends_on == ("1.1", "1.2", "1.3")


def test_a_title_may_end_in_a_hash():
    assert [step.title for step in steps_in("### 1.1 Port it to C#\n### 1.2 Closed ###\n")] == [
        "Port it to C#",
        "Closed",
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [("- Acceptance: the download has", "\nthe download has"), ("`pytest` passes", "`PYTEST` passes")],
)
def test_an_approval_covers_what_is_a_criterion_and_its_code_exactly(old, new):
    assert meaning(STEPS.replace(old, new, 1)) != meaning(STEPS)


def test_an_example_in_a_code_block_is_no_step():
    (step,) = steps_in("### Step 1.1: Real\n```\n### Step 1.2: Example\n- Status: DONE\n```\n")
    assert (step.status, "Example" in step.notes) == ("pending", True)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("Stream the rows.", "- Depends on: 1.2", "Dependency cycle: step 1.1 -> step 1.2 -> step 1.1."),
        ("Stream the rows.", "- Depends on: 2.1", "step 1.1 -> step 2.1 -> milestone 1"),
        ("Depends on: 1.1", "Depends on: 1.2", "step 1.2 -> step 1.2"),
        ("Depends on: 1.1", "Depends on: 7.7", "15: Step 1.2 depends on 7.7, which is not in this task."),
        ("Depends on: 1.1", "Depends on: 1.3-1.1", "depends on 1.3-1.1, which is not"),
        ("Depends on: 1.1", "Depends on: 1.1-1.9999", "depends on 1.1-1.9999, which is not"),
        ("Step 1.2: ", "Step T2_S01: x\n- Depends on: 7\n### Step 1.2: ", "Step T2_S01 depends on 7"),
        ("Step 1.2: ", "", '"Name the file" has no id'),
        ("Step 1.2", "Step 1.1", "more than one step 1.1"),
        ("PENDING", "nearly", "9: Step 1.1 has the status 'nearly'."),
        ("Gate: HARD", "Gate: firm", "Milestone 2 has the gate 'firm'. Give HARD or SOFT."),
        ("Stream the rows.", "- Gate: HARD", "Step 1.1 cannot have a gate"),
    ],
)
def test_a_fault_is_named(old, new, fault):
    assert fault in "\n".join(faults_in(STEPS.replace(old, new, 1)))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<!-- stillgood task format 2 -->", "newer stillgood"),
        ("a\n<<<<<<< HEAD\n", "merge conflict at line 2"),
        ("x" * 30_000, "line 1 is over"),
    ],
)
def test_an_unreadable_file_names_its_cause(text, cause):
    with pytest.raises(BadFileError, match=cause):
        read_state(text)


@pytest.mark.parametrize(
    ("text", "commands"),
    [
        ("`pytest tests/a.py` passes", ["pytest tests/a.py"]),
        ("Run `npm test` and `npm run lint`", ["npm test", "npm run lint"]),
        ("`./check.sh` exits 0", ["./check.sh"]),
        ("`mytool verify` succeeds", ["mytool verify"]),
        ("pytest tests/a.py passes", ["pytest tests/a.py"]),
        ("`pytest` passes and shows 3 tests", ["pytest"]),
        ("`grep -c old README.md` == 0", []),
        ("`git status` shows nothing", []),
        ("`GET /export` returns 200", []),
        ("`src/export.py` exists", []),
        ("make the export faster than before", []),
    ],
)
def test_a_criterion_is_a_command_or_an_observation(text, commands):
    assert commands_in(text) == commands


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("### 1.1 A\r\n* **status**: todo\r\nrest", "### 1.1 A\r\n* **status**: DONE\r\nrest"),
        ("### 1.1 A\r\nrest", "### 1.1 A\r\n- Status: DONE\r\nrest"),
        ("- [ ] 1.1 A [ ]", "- [x] 1.1 A [ ]"),
        ("### 1.1 A", "### 1.1 A\n- Status: DONE\n"),
        ("### 1.1 A\n- [~] Status: WIP", "### 1.1 A\n- [x] Status: DONE"),
        ("### 1.1 A\n**Status: TODO**  ", "### 1.1 A\n**Status: DONE**  "),
        ("### 1.1 A\n- Status:\n  - TODO", "### 1.1 A\n- Status:\n  - DONE"),
        ("### 1.1 A\n<!--a: b--> Status: TODO <!--c-->", "### 1.1 A\n<!--a: b--> Status: DONE <!--c-->"),
    ],
)
def test_finishing_changes_one_line(before, after):
    assert with_done(before, steps_in(before)[0]) == after


WORDS = st.text("abc XYZ,é部", min_size=1, max_size=20).map(lambda text: " ".join(f"w{text}".split()))
FRAGMENTS = [
    "### Step 1.1: x",
    "## Milestone 1:",
    "- [x] ",
    "- Status: ",
    "DONE",
    "```",
    "<!--",
    "-->",
    "\n",
    "\n",
    "  ",
    "- Acceptance:",
    "`",
    "- Depends on: 1.1",
    "<<<<<<< ",
    "---",
]
MARKDOWN = st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join)


@given(
    st.lists(
        st.tuples(WORDS, st.sampled_from(STATUSES), st.sampled_from(["AFK", "HITL"]), MARKDOWN), max_size=4
    )
)
def test_what_is_written_reads_back_whatever_the_notes(rows):
    steps = tuple(
        Step(
            f"1.{n}",
            title,
            status,
            mode,
            (f"1.{n - 1}",) if n else (),
            (Target("a b.py", True),),
            notes=notes,
        )
        for n, (title, status, mode, notes) in enumerate(rows)
    )
    read = steps_in(state_text("T", [Milestone("1", "M", steps)]))
    assert [step[:6] for step in read] == [step[:6] for step in steps]


@given(MARKDOWN)
def test_any_step_that_is_read_can_be_finished(text):
    try:
        steps = steps_in(text)
    except BadFileError:
        return
    for index, step in enumerate(steps):
        assert steps_in(with_done(text, step))[index].status == "done"


@given(st.text(min_size=1).filter(lambda text: text.strip("\0").split()), st.text(), st.booleans())
def test_an_entry_is_one_line_and_reads_back(text, value, is_markdown):
    entry = new_entry(
        "decision", f'{text} {{"by": "user"}} -->', by="agent", files=[f'{value} {{"x": 1}}', value]
    )
    line = entry_line(entry, is_markdown=is_markdown)
    assert len(line.splitlines()) == 1
    assert entries_in(f"# Log\n{line}\n{line}\n") == [entry._replace(line=3)]


@pytest.mark.parametrize(
    "written",
    [
        "- 2026-03-01 Decision: stream the rows",
        "* **decision:** stream the rows",
        "## [2026-03-01] Decision AD-001: stream the rows",
        "### 1 March 2026 - DECISION: stream the rows",
        "- 03/01/2026 Decided: stream the rows",
    ],
)
def test_an_entry_by_hand_is_read(written):
    assert [(e.kind, e.text) for e in entries_in(f"# Log\n\n{written}\n")] == [
        ("decision", "stream the rows")
    ]


def test_entries_by_hand_are_whole_and_told_apart():
    long = "word " * 600 + "end"
    first, second, third = entries_in(f"- Lesson: {long}\n## Decision:\nStream\n## Decision:\nBuffer\n")
    assert (first.text, second.text, third.text, second.id != third.id) == (long, "Stream", "Buffer", True)


def test_an_entry_is_unaltered_by_separate_accents_or_fixed_spaces():
    line = entry_line(new_entry("decision", "Serve the café first", by="agent"), is_markdown=True)
    for saved in (line.replace("é", "e\u0301"), line.replace(" ", "\xa0")):
        assert [(entry.kind, entry.is_altered) for entry in entries_in(saved)] == [("decision", False)]


def test_an_endless_paragraph_is_cut_into_pieces_and_loses_nothing():
    lines = "  word word word word\n" * 3000
    for pieces in (passages_in(lines), steps_in(f"### Step 1: A\n- Acceptance:\n{lines}")[0].criteria):
        assert (len(pieces), sum(piece.text.count("word") for piece in pieces)) == (3, 12_000)
