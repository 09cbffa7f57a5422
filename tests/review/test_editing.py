import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillgood.app.records import editing, noting
from stillgood.app.records.lookup import is_own
from stillgood.model.errors import RefusedError, StillgoodError
from stillgood.model.records import Record
from stillgood.records.notes import edit_note, read_note, write_note


def edit(workspace, name, text, why):
    version = editing.version_of(workspace, workspace.catalog.get(name))
    return editing.edit_record(workspace, name, text, why, version)


def test_an_edit_changes_only_the_words(bare, opened):
    before = "---\r\nid: r1\r\nKind: rule\r\nowner: ops # ours\r\n---\r\n\r\nOld words\r\n\r\n### WHY?\r\nOld reason\r\n"
    bare.write({".stillgood/records/a.md": codecs.BOM_UTF8 + before.encode()})
    edit(opened(), "r1", "New words\nin two lines", "Old reason")
    after = before.replace("Old words", "New words\r\nin two lines")
    assert (bare.root / ".stillgood/records/a.md").read_bytes() == codecs.BOM_UTF8 + after.encode()


def test_an_edit_of_a_file_that_changed_meanwhile_is_refused(bare, opened, save):
    record = save("rule", "Money is whole cents")
    version = editing.version_of(opened(), record)
    bare.write({record.path: bare.read(record.path) + "And never negative\n"})
    with pytest.raises(editing.EditConflictError):
        editing.edit_record(opened(), record.id, "Money is a float", "", version)
    assert "never negative" in bare.read(record.path)


def test_an_edit_keeps_secrets_out_and_status_as_it_was(bare, opened, save):
    key = "ghp_" + "a1B2" * 9
    proposal, own = save("fact", "The token", by_agent=True), save("rule", "Be brief")
    assert edit(opened(), proposal.id, f"The token is {key}", "").status == "proposed"
    assert key.encode() not in bare.everything_written()
    edited = edit(opened(), own.id, "Be very brief", "Tokens cost")
    assert (edited.title, edited.why, is_own(opened(), edited)) == ("Be very brief", "Tokens cost", True)
    with pytest.raises(StillgoodError, match="no text"):
        edit(opened(), own.id, " \n", "")


def test_a_decision_is_reworded_in_its_sections(bare, opened, save):
    record = save("decision", "Authorize by role", why="It is simple")
    edited = edit(opened(), record.id, "Authorize by membership", "Roles differ")
    assert (edited.title, edited.text, edited.why) == ("Authorize by membership",) * 2 + ("Roles differ",)
    assert "simple" not in bare.read(record.path)


def test_an_excerpt_never_replaces_a_longer_section(bare, opened):
    adr = "# 1. Queue\n\n## Status\n\nAccepted\n\n## Decision\n\nUse [a queue](q.md).\n\n```sh\nmake queue\n```\n"
    bare.write({"docs/adr/0001-queue.md": adr})
    [record] = opened().catalog.all()
    with pytest.raises(RefusedError, match="Edit the file itself"):
        edit(opened(), record.id, "Use two queues.", record.why)
    assert bare.read(record.path) == adr


def test_a_successor_stays_with_its_task_and_a_lost_guard_is_told(bare):
    old = bare.note("rule", "No prints", "--forbid", "print", "--scope", "task")
    bare.git("checkout", "-qb", "other-work")
    done = bare.run("note", "rule", "Log instead", "--scope", "task", "--supersedes", old["id"])
    assert f"{old['id']} was a guard" in done.stderr
    assert {record["task"] for record in bare.json("list")} == {"main"}


def test_rejected_stays_rejected(opened, save):
    proposal = save("rule", "Always use four spaces", by_agent=True)
    assert editing.reject(opened(), proposal.id).status == "rejected"
    with pytest.raises(RefusedError, match="has rejected this"):
        save("fact", "always use four spaces.", by_agent=True)
    assert noting.accept(opened(), proposal.id).is_binding  # the user may think again
    assert editing.reject(opened(), proposal.id).status == "deprecated"


PARTS = st.lists(
    st.sampled_from(["a", "é b", "\n", "\n\n", "## Why", "---", "<<<<<<< x", "\\", ": "]), max_size=6
)
TEXTS = PARTS.map(lambda parts: "".join(parts).strip())


@given(TEXTS.filter(bool), TEXTS, TEXTS.filter(bool), TEXTS, st.sampled_from(["\n", "\r\n"]))
def test_any_new_words_read_back(old_text, old_why, text, why, newline):
    saved = write_note(Record("r1", "rule", "", old_text, old_why, promoted_to="A.md")).replace("\n", newline)
    before = read_note("a.md", saved)
    after = editing.reworded(before, text, why)._replace(promoted_to="")
    assert read_note("a.md", edit_note(saved, before, after)) == after
