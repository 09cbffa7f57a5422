"""Retention as the hooks run it, for those who never run `gc`."""

import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from forgetting.ageing import (
    AGENT,
    EVERYTHING,
    add,
    found,
    imported,
    kinds,
    later,
    opened,
    prose,
    rows,
    size,
    visit,
)
from support.needs import ROOT, shared


def test_old_transcripts_count_as_new_on_the_day_that_they_are_imported(project):
    visit(project, *range(-36, 0, 3))
    imported(project, "old", 1100)
    visit(project, *range(1, 29, 3))
    assert set(kinds(project)) == EVERYTHING
    assert "banker" in found(project, "banker's rounding")
    visit(project, 31, 34)
    assert set(kinds(project)) == EVERYTHING - {"read"}


def test_a_clock_set_years_ahead_and_back_removes_nothing(project):
    imported(project, "recent", 1)
    project.note("fact", "Refunds take a week", env=AGENT)
    visit(project, 0, 3650, 3651, 1, 7000, 2)
    assert set(kinds(project)) == EVERYTHING
    assert len(project.json("list")) == 1
    visit(project, *range(5, 36, 3))
    assert set(kinds(project)) == EVERYTHING - {"read"}
    assert project.json("list") == []


@pytest.mark.parametrize("content", ["[]", '{"due": 1e999, "size": 1e999, "visits": [[1]]}'])
def test_a_damaged_calendar_only_keeps_things_longer(project, content):
    imported(project, "old", 300)
    (project.store / "calendar.json").write_text(content)
    visit(project, 0)
    assert set(kinds(project)) == EVERYTHING


def test_with_hardly_any_time_it_still_reaches_the_cap_and_takes_no_more_than_it_must(project, monkeypatch):
    project.commit({".stillgood/config.toml": "journal_mb = 1\n"})
    add(project, "prompt", prose(60), days_ago=9)
    add(project, "reply", prose(2000, words=100), days_ago=2)
    project.run("repeats")
    monkeypatch.setattr("stillgood.journal.thinning._STEP_PAGES", 64)  # as if the index were large
    for minutes in range(0, 120, 2):
        visit(project, minutes / 1440, seconds=0)
        add(project, "observation", [f"Work goes on, {minutes}"], days_ago=minutes / 1e6)
    assert 600_000 < size(project) <= 1_000_000
    assert (kinds(project)["prompt"], kinds(project)["reply"] > 50) == (60, True)


def test_the_hook_at_the_end_of_a_turn_keeps_the_cap(project):
    project.commit({".stillgood/config.toml": "journal_mb = 1\n"})
    add(project, "delivery", prose(500), days_ago=2, session="")
    for minutes in range(0, 20, 2):  # more than one only on a slow machine
        if size(project) > 1_000_000:
            project.session(env=later(project, minutes / 1440)).stop("Done.")
    assert size(project) <= 1_000_000
    assert 0 < kinds(project)["delivery"] < 500


def test_a_locked_journal_is_left_for_later(project):
    imported(project, "old", 1)
    with closing(sqlite3.connect(project.store / "journal.db", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        visit(project, 0)
    visit(project, 0.01)
    assert set(kinds(project)) == EVERYTHING


def test_a_small_year_stays_under_its_cap_with_every_record_and_typed_word(project, monkeypatch):
    monkeypatch.setattr(sys, "path", [str(ROOT / "benchmarks"), *sys.path])
    from year import Year, real_sessions, records_in

    samples = real_sessions(shared("data/transcripts"))
    project.note("decision", "Use SQLite")
    project.note("fact", "The cart rounds once", "--file", "src/cart.py#total")
    project.commit({".stillgood/config.toml": "journal_mb = 2\n"})
    accepted = records_in(project.root)
    with opened(project):
        year = Year(project.root, samples)
        year.live(sessions=24)
    assert size(project) <= 2_000_000
    assert records_in(project.root) == accepted
    assert project.git("status", "--porcelain") == ""
    assert kinds(project)["prompt"] == 2 * sum(e.kind == "prompt" for events in samples for e in events)
    assert kinds(project)["episode"] == 24
    assert len(list(Path(year.store.trees).glob("*/*"))) < 400
    assert rows(project, "PRAGMA integrity_check") == [("ok",)]
