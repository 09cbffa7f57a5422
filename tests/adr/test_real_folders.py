"""Real decision folders, with model-labelled answers."""

import json
from collections import defaultdict

import pytest
from support.needs import shared

from stillgood.records.adr.edit import with_extra, with_status
from stillgood.records.adr.folders import decision_folder_of
from stillgood.records.adr.links import successors
from stillgood.records.adr.read import read_adr
from stillgood.records.adr.write import Draft, new_adr


@pytest.fixture(scope="module")
def repositories():
    """For each repository, its labelled files as (label, text)."""
    root = shared("data/adr")
    found = defaultdict(list)
    for line in (root / "labels.jsonl").read_text(encoding="utf-8").splitlines():
        label = json.loads(line)
        file = root / label["repo"].replace("/", "+") / label["path"]
        found[label["repo"]].append((label, file.read_bytes().decode("utf-8-sig")))
    return list(found.values())


def records(files):
    return [(adr, text) for label, text in files if (adr := read_adr(label["path"], text))]


def is_right(label, adr, successor):
    if adr is None or not label["is_record"]:
        return adr is None and not label["is_record"]
    return (
        adr.title == label["title"]
        and adr.status in (label["status"], *label.get("status_also_ok", ()))
        and successor == label["superseded_by"]
    )


def test_record_title_status_and_successor_are_right(repositories):
    total, wrong = 0, []
    for files in repositories:
        adrs = {adr.path: adr for adr, _ in records(files) if decision_folder_of(adr.path)}
        replaced = successors(list(adrs.values()))
        for label, _ in files:
            total += 1
            if not is_right(label, adrs.get(label["path"]), replaced.get(label["path"])):
                wrong.append((label["path"], adrs.get(label["path"])))
    print(f"{total - len(wrong)} of {total} files right")
    assert len(wrong) <= 0.03 * total, wrong


def test_every_record_has_a_decision(repositories):
    assert [adr.path for files in repositories for adr, _ in records(files) if not adr.decision] == []


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("status", ["proposed", "accepted", "rejected", "deprecated", "superseded"])
def test_a_new_status_changes_nothing_else(repositories, status, newline):
    for files in repositories:
        adrs = records(files)
        for position, (adr, original) in enumerate(adrs):
            text = original.replace("\r\n", "\n").replace("\n", newline)
            successor, _ = adrs[position - 1]
            edited = with_status(adr.path, text, status, successor)
            after = read_adr(adr.path, edited)
            assert after == adr._replace(status=status, superseded_by=after.superseded_by)
            assert edited.count("\r\n") == (edited.count("\n") if newline == "\r\n" else 0)
            assert len(set(text.split("\n")) - set(edited.split("\n"))) <= 2
            expected = successor.path if status == "superseded" else None
            assert successors([after, successor._replace(supersedes=[])]).get(adr.path) == expected


def test_metadata_changes_nothing_else(repositories):
    for files in repositories:
        for adr, text in records(files):
            edited = with_extra(adr.path, with_extra(adr.path, text, {"a": 1}), {"b": "`a/b.py` -->"})
            assert edited.startswith(text)
            assert read_adr(adr.path, edited) == adr._replace(extra={"b": "`a/b.py` -->"})


def test_a_new_record_reads_back_in_every_folder(repositories):
    for files in repositories:
        old, _ = records(files)[0]
        draft = Draft(
            "Use queues", "Jobs go through a queue.", "Retries.", ["src/**"], "accepted", "2026-03-04", old
        )
        examples = [(label["path"], text) for label, text in files]
        adr = read_adr(*new_adr(decision_folder_of(old.path), examples, [], draft))
        assert (adr.title, adr.decision, adr.why, adr.scope, adr.status) == draft[:5]
        assert successors([old, adr])[old.path] == adr.path
