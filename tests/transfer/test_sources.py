"""The other tools' stores, as their own code or documentation lays them out."""

import json
import os
import re
import sqlite3
import subprocess
from contextlib import closing

import pytest
from support.imports import SECRET, commit_on, contents, imported, recalled, write_all
from support.needs import shared
from support.project import SCRIPTS, Project


def test_agentmemory_keeps_supersession_and_leaves_other_projects(bare, tmp_path):
    def memory(name, content, **more):
        return {
            "id": name,
            "type": "fact",
            "title": content[:9],
            "content": content,
            "sessionIds": ["a"],
            **more,
        }

    export = {
        "version": "0.9.29",
        "exportedAt": "2025-05-01T00:00:00Z",
        "sessions": [{"id": "a", "project": "shop", "cwd": "/gone/shop"}, {"id": "b", "project": "blog"}],
        "observations": {
            "a": [{"id": "o1", "title": "Edit", "narrative": "Tuned the heron cache"}],
            "b": [{"id": "o2", "title": "Edit", "narrative": "The walrus theme"}],
        },
        "memories": [
            memory("m1", "Prices are floats", isLatest=False),
            memory("m2", "Prices are cents", supersedes=["m1"], files=["/gone/shop/src/cart.py"]),
            memory("m3", "Always squash commits", type="preference"),
            memory("m4", "The demo is on Monday", forgetAfter="2025-01-01T00:00:00Z"),
            memory("m5", "Nobody knows whose this is", sessionIds=[]),
        ],
        "summaries": [
            {"sessionId": "a", "project": "shop", "title": "Cache", "keyDecisions": ["No pelicans"]}
        ],
        "lessons": [{"id": "l1", "content": "Flush before reading", "project": "shop"}],
        "actions": [{"id": "x"}],
    }
    write_all(tmp_path, {"memory.json": json.dumps(export)})
    report = bare.json("import", tmp_path / "memory.json")
    assert (report["imported"], report["skipped"]) == (6, 4)
    assert report["files"][0]["other_projects"] == {"blog": 1, "unassigned": 1}
    records = imported(bare)
    old, new = records["Prices are floats"], records["Prices are cents"]
    assert (old["status"], old["superseded_by"], new["supersedes"]) == ("superseded", new["id"], [old["id"]])
    assert new["anchors"][0]["path"] == "src/cart.py"
    assert records["Always squash commits"]["kind"] == "fact"
    assert len(recalled(bare, "heron pelicans walrus")) == 2
    bare.run("accept", new["id"])
    assert bare.json("import", tmp_path / "memory.json")["imported"] == 0


def test_mempalace_rooms_and_graph(bare, tmp_path):
    def room(wing, text):
        table = "| Field | Value |\n|-------|-------|\n| Source | chat.txt |\n| Filed | 2025-04-02T10:00:00 |"
        return f"# {wing} / general\n\n## drawer_1\n\n> {text}\n> ## Not a drawer\n\n{table}\n\n---\n\n"

    rooms = {"shop/general.md": room("shop", "Heron talk"), "blog/general.md": room("blog", "Walrus talk")}
    palace = write_all(tmp_path / "palace", rooms | {"index.md": "# Palace Export — 2025-04-03\n"})
    with closing(sqlite3.connect(palace / "knowledge_graph.sqlite3")) as graph:
        graph.executescript("""
            CREATE TABLE entities (id, name);
            CREATE TABLE triples (id, subject, predicate, object, valid_from, valid_to, source_file);
            INSERT INTO entities VALUES ('shop', 'Shop'), ('pg', 'Postgres'), ('my', 'MySQL'), ('al', 'Alice');
            INSERT INTO triples VALUES ('1', 'shop', 'runs_on', 'pg', '2025-02-01', NULL, NULL),
                ('2', 'shop', 'runs_on', 'my', '2024-01-01', '2025-02-01', NULL),
                ('3', 'al', 'likes', 'pg', NULL, NULL, '/elsewhere/blog/notes.md');""")
    assert bare.json("import", palace)["skipped"] == 3
    assert recalled(bare, "talk") == ["Heron talk\n## Not a drawer"]
    statuses = {title: record["status"] for title, record in imported(bare).items()}
    assert statuses == {"Shop runs on Postgres": "proposed", "Shop runs on MySQL": "deprecated"}


def test_basic_memory_is_found_by_its_config_and_linked_across_files(bare):
    def note(title, body):
        return (
            f"---\ntitle: {title}\ntype: decision\npermalink: {title.lower()}\n---\n\n# {title}\n\n{body}\n"
        )

    notes = {
        "a.md": note("Floats", "- [decision] Use floats"),
        "b.md": note("Cents", "- supersedes [[Floats]]"),
    }
    projects = {
        "shop": {"path": str(write_all(bare.home / "notes", notes))},
        "main": str(write_all(bare.home / "basic-memory", {"c.md": note("Diary", "Private")})),
    }
    write_all(bare.home, {".basic-memory/config.json": "\ufeff" + json.dumps({"projects": projects})})
    assert bare.json("import", "--yes")["imported"] == 2
    records = imported(bare)
    assert records["Floats"]["superseded_by"] == records["Cents"]["id"]


@pytest.mark.parametrize(
    ("variable", "config"),
    [("BASIC_MEMORY_CONFIG_DIR", "config.json"), ("XDG_CONFIG_HOME", "basic-memory/config.json")],
)
def test_basic_memory_is_found_where_the_environment_puts_its_config(bare, tmp_path, variable, config):
    notes = write_all(tmp_path / "notes", {"a.md": "---\ntitle: Cents\ntype: note\npermalink: a\n---\nSo.\n"})
    write_all(tmp_path / "moved", {config: json.dumps({"projects": {"shop": str(notes)}})})
    assert bare.json("import", "--yes", env={variable: str(tmp_path / "moved")})["imported"] == 1


def test_claude_auto_memory_of_this_repository_only(bare):
    def folder(root):
        return bare.home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(root)) / "memory"

    memory = {
        "MEMORY.md": "# Memory\n- [Tests](tests.md) — how to test\n",
        "tests.md": "---\nname: tests\ndescription: Tests: no mocks\nmetadata:\n  type: feedback\n---\nAlways run X.\n",
        "me.md": "---\nname: me\ndescription: New to React\ntype: user\n---\nKnows Go.\n",
    }
    write_all(folder(bare.root), memory)
    write_all(folder(bare.root.with_name("shop-admin")), {"MEMORY.md": "# Walrus\nAnother project.\n"})
    assert bare.json("import", "--yes")["imported"] == 2
    assert bare.json("import", bare.home / ".claude")["imported"] == 0
    found = {title: (record["kind"], record["scope"]) for title, record in imported(bare).items()}
    assert found == {"Tests: no mocks": ("fact", "repo"), "New to React": ("fact", "user")}
    assert "## Rules" not in bare.json("brief")["text"]


def test_vs_code_memory_of_this_workspace_only(bare, tmp_path):
    namesake = write_all(tmp_path / "other" / "shop", {"a": ""})
    for name, root in (("ours", bare.root), ("theirs", namesake)):
        memories = "GitHub.copilot-chat/memory-tool/memories"
        files = {
            "workspace.json": json.dumps({"folder": root.as_uri()}),
            f"{memories}/repo/build.md": f"- The build of {name} needs Node",
            f"{memories}/c2Vzc2lvbg==/plan.md": f"# Plan of {name}\nHerons first.",
        }
        write_all(bare.home / ".config/Code/User/workspaceStorage" / name, files)
    assert bare.json("import", "--yes")["imported"] == 2
    assert list(imported(bare)) == ["- The build of ours needs Node"]
    assert recalled(bare, "herons") == ["Plan of ours\n\nHerons first."]


def test_a_cursor_bank_a_handoff_and_beads_are_found_in_the_repository(bare):
    bare.commit(
        {
            "memory-bank/tasks.md": "# Tasks\n- [ ] One\n",
            "memory-bank/creative/creative-cart.md": f"# Cart design\nA list. <private>pelican</private> {SECRET}\n",
            "memory-bank/progress.md": "# Progress\nHalf done.\n",
            "docs/HANDOFF.md": "# Handoff\n## Status\nTired.\n## What didn't work\nThreads.\n",
            ".beads/issues.jsonl": '{"_type":"issue","id":"a"}\n{"_type":"memory","key":"k","value":"Ports are fixed"}\n',
        }
    )
    report = bare.json("import", "--yes")
    assert (report["imported"], report["skipped"]) == (5, 2)
    kinds = {title: record["kind"] for title, record in imported(bare).items()}
    assert kinds == {"Cart design": "decision", "What didn't work": "dead-end", "Ports are fixed": "fact"}
    written = b"".join(contents(bare.store).values())
    assert SECRET.encode() not in written
    assert b"pelican" not in written
    assert bare.git("status", "--porcelain") == ""


def test_an_edited_passage_replaces_its_earlier_import(bare):
    for port in (80, 81):
        bare.write({"memory-bank/techContext.md": f"## Ports\nIt listens on {port}.\n## Hosts\nOne.\n"})
        bare.run("import", "memory-bank")
    live = [record["text"] for record in bare.json("list") if record["status"] == "proposed"]
    assert sorted(live) == ["Hosts\n\nOne.", "Ports\n\nIt listens on 81."]


def test_the_same_words_saved_another_way_are_not_new(bare):
    text = "## Café\nIt opens\nat nine.\n"
    copies = [
        text,
        text.replace("\n", "\r\n").encode("utf-16"),
        text.encode("cp1252"),
        text.replace("é", "e\u0301"),
    ]
    bare.write({f"in/{number}/techContext.md": copy for number, copy in enumerate(copies)})
    assert bare.json("import", "in")["imported"] == 1


def test_pasted_spaces_and_colours_change_nothing(bare):
    bare.write({"in/me.md": "---\ndescription:\xa0Knows Go\ntype:\xa0user\n---\n\x1b[32mWell\x1b[0m\n"})
    bare.run("import", "in")
    assert [(each["text"], each["scope"]) for each in bare.json("list")] == [("Knows Go\n\nWell", "user")]


def test_two_banks_from_outside_do_not_replace_each_other(bare, tmp_path):
    for name in ("one", "two"):
        bare.run("import", write_all(tmp_path / name, {"memory-bank/techContext.md": f"## Ports\n{name}\n"}))
    assert [record["status"] for record in bare.json("list")] == ["proposed", "proposed"]


@pytest.mark.parametrize(("answer", "proposals"), [(b"y\n", 1), (b"n\n", 0)])
def test_a_bare_import_asks_at_a_terminal(bare, answer, proposals):
    keyboard, terminal = pytest.importorskip("pty").openpty()
    bare.write({"memory-bank/techContext.md": "## Ports\nFixed.\n"})
    os.write(keyboard, answer)
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    subprocess.run(
        [SCRIPTS / "stillgood", "import"], cwd=bare.root, env=bare.env, timeout=60, check=True, **streams
    )
    os.close(terminal)
    os.close(keyboard)
    assert len(bare.json("list")) == proposals


@pytest.fixture
def aged(tmp_path):
    """Notes written in February, about code that went on changing."""
    project = Project.create(tmp_path / "shop", tmp_path / "home")
    code = {f"src/{name}.py": f"{name} = 1\n" for name in ("same", "edited", "deleted", "early", "removed")}
    commit_on(project, "2025-01-01", code | {"package.json": '{"dependencies": {"pg": "^8.0.0"}}'})
    (project.root / "src/removed.py").unlink()
    commit_on(project, "2025-01-15", {"src/early.py": "early = 2\n"})
    names = ("same", "edited", "deleted", "early", "removed")
    notes = "".join(f"## {name}\nSee `{name}.py`, not Node.js.\n" for name in names)
    commit_on(project, "2025-02-01", {"memory-bank/systemPatterns.md": notes})
    (project.root / "src/deleted.py").unlink()
    commit_on(project, "2025-03-01", {"src/edited.py": "edited = 2\n", "src/same.py": "same  =  1\n"})
    return project


def test_the_audit_compares_with_the_code_as_it_was_when_the_note_was_written(aged):
    audit = {"holds": 2, "changed": 1, "gone": 1, "contradicted": 0, "unchecked": 1}
    assert aged.json("import", "--dry-run")["audit"] == audit
    assert "2 holds, 1 changed, 1 gone" in aged.run("import", "--yes").stdout
    records = imported(aged)
    standings = {title: record["standing"] for title, record in records.items()}
    assert standings == {
        "same": "holds",
        "early": "holds",
        "edited": "changed",
        "deleted": "gone",
        "removed": "unchecked",
    }
    assert records["same"]["date"] == "2025-02-01"


def test_a_stated_date_counts_and_a_shallow_clone_vouches_for_nothing(aged, tmp_path):
    note = (
        write_all(tmp_path, {"n.md": "---\nproblem_type: bug\ndate: 2025-01-10\n---\n# Old\nsrc/early.py\n"})
        / "n.md"
    )
    assert aged.json("import", note)["audit"]["changed"] == 1
    aged.git("clone", "-q", "--depth=1", aged.root.as_uri(), "../shallow")
    assert Project(tmp_path / "shallow", aged.home).json("import", note)["audit"]["unchecked"] == 1


def test_the_audit_counts_a_fact_that_the_repository_contradicts(aged):
    aged.write({"memory-bank/techContext.md": "## Stack\nWe use MySQL.\n"})
    assert aged.json("import", "memory-bank/techContext.md")["audit"]["contradicted"] == 1


def test_a_file_that_cannot_be_read_is_named_and_the_others_are_imported(bare):
    bare.write(
        {
            "in/export.json": '{"exportedAt": "2025", "memor',
            "in/HANDOFF.md": b"\0\1",
            "in/techContext.md": "Go.",
        }
    )
    report = bare.json("import", "in", code=1)
    assert [problem["path"] for problem in report["problems"]] == ["in/HANDOFF.md", "in/export.json"]
    assert report["imported"] == 1


def test_every_real_store_is_imported_or_accounted_for(bare):
    banks = shared("data/banks")
    before = contents(banks)
    report = bare.json("import", banks)
    assert (report["problems"], contents(banks)) == ([], before)
    assert len(report["files"]) == len(before)
    assert all(file["imported"] or file["skipped"] for file in report["files"])
    accounts = {file["path"].rpartition("/banks/")[2]: file for file in report["files"]}
    for store in map(json.loads, (banks / "SOURCES.jsonl").read_text("utf-8").splitlines()):
        for name in store["files"]:
            account = accounts[f"{store['repo'].replace('/', '+')}/{name}"]
            assert account["format"], name
            is_knowledge = re.search(r"(Context|brief|Patterns|progress|HANDOFF)\.md|solutions/|ADR0", name)
            assert account["imported"] or not is_knowledge, name
    assert bare.json("import", banks)["imported"] == 0
    assert {(r["status"] == "accepted", r["kind"] == "rule") for r in bare.json("list")} == {(False, False)}
