"""Stores with only a part of what their tools can write, and stores with holes in them."""

import json
import sqlite3
from contextlib import closing

import pytest
from support.imports import imported, recalled, write_all

from stillgood.importers.sources.database import snapshot

SESSIONS = """CREATE TABLE sdk_sessions (content_session_id, project, user_prompt, started_at);
    INSERT INTO sdk_sessions VALUES ('s1', 'shop', 'Feed the heron', '2025-02-01T00:00:00Z');"""
PROMPTS = """CREATE TABLE user_prompts (content_session_id, prompt_number, prompt_text);
    INSERT INTO user_prompts VALUES ('s1', 1, 'Feed the heron'), ('s1', 2, 'Stop'), ('s1', 3, 'Feed the heron');"""


def database(folder, script):
    with closing(sqlite3.connect(folder / "store.db")) as connection:
        connection.executescript(script)
    return folder / "store.db"


@pytest.mark.parametrize(("column", "code"), [("memory_session_id", 0), ("telescope", 1)])
def test_a_lone_table_of_observations_is_told_by_its_columns(bare, tmp_path, column, code):
    script = f"""CREATE TABLE observations ({column}, project, type, title);
        INSERT INTO observations VALUES ('m', 'shop', 'decision', 'Use cents')"""
    assert bare.json("import", database(tmp_path, script), code=code)["imported"] == 1 - code


def test_a_room_needs_no_table_of_fields(bare, tmp_path):
    rooms = {
        f"{wing}/auth.md": f"# {wing} / auth\n\n## Tokens\n\nJWT for {wing}.\n" for wing in ("shop", "blog")
    }
    bare.run("import", write_all(tmp_path / "palace", rooms))
    assert recalled(bare, "JWT") == ["Tokens\n\nJWT for shop."]


def test_basic_memory_with_no_config_is_named_but_not_taken_for_ours(bare):
    note = "---\ntitle: Floats\ntype: note\npermalink: floats\n---\nUse them.\n"
    notes = write_all(bare.home / "basic-memory", {"d/a.md": note, "HANDOFF.md": "# Handoff\nTired.\n"})
    report = bare.json("import", "--yes")
    assert (report["imported"], [file["other_projects"] for file in report["files"]]) == (
        0,
        [{"unassigned": 1}],
    )
    assert bare.json("import", notes / "d")["imported"] == 1


def test_agentmemory_goes_by_its_sessions_and_an_entrys_files(bare, tmp_path):
    def export(**files):
        memories = [{"id": name, "content": name, "files": listed} for name, listed in files.items()]
        sessions = [{"id": "b", "project": "blog", "cwd": "/gone/blog"}]
        text = json.dumps({"exportedAt": "2025", "sessions": sessions, "memories": memories})
        return write_all(tmp_path, {"memory.json": text}) / "memory.json"

    assert bare.json("import", export(unknown=["README.md"]))["imported"] == 0
    placed = export(theirs=["/gone/blog/a/b.toml"], here=[str(bare.root / "a.py")], moved=["/gone/shop/a.py"])
    assert bare.json("import", placed)["files"][0]["other_projects"] == {"blog": 1}
    assert sorted(imported(bare)) == ["here", "moved"]


@pytest.mark.parametrize(("script", "prompts"), [(SESSIONS, 1), (SESSIONS + PROMPTS, 3)])
def test_each_prompt_is_imported_once(bare, tmp_path, script, prompts):
    store = database(tmp_path, script)
    assert [bare.json("import", store)["imported"] for _ in range(2)] == [prompts, 0]


def test_a_session_that_hooks_saw_in_part_gains_its_other_prompts(bare, tmp_path):
    bare.init()
    bare.session("s1").prompt("Stop")
    store = database(tmp_path, SESSIONS + PROMPTS)
    assert [bare.json("import", store)["imported"] for _ in range(2)] == [2, 0]
    assert [session["prompts"] for session in bare.json("sessions")] == [3]


@pytest.mark.parametrize("spacing", [1, 10**12])
@pytest.mark.parametrize("pages", [[2], [5], [4, 6, 7], [-1], [1]])
def test_every_row_outside_a_zeroed_page_is_read(tmp_path, pages, spacing):
    script = f"""PRAGMA page_size = 4096; PRAGMA secure_delete = ON; CREATE TABLE t (id INTEGER PRIMARY KEY, text);
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 300)
        INSERT INTO t SELECT i * {spacing}, printf('<%d>%.200c', i, 'x') FROM n"""
    path = database(tmp_path, script)
    whole = path.read_bytes()
    parts = [whole[start : start + 4096] for start in range(0, len(whole), 4096)]
    for page in pages:
        parts[page] = bytes(4096)
    path.write_bytes(b"".join(parts))
    leaves = b"" if pages == [1] else b"".join(parts[2:])  # without the root, no row can be reached
    with snapshot(str(path)) as damaged:
        read = [row["id"] // spacing for row in damaged.rows("t")]
    assert read == [number for number in range(1, 301) if b"<%d>x" % number in leaves]
    assert ["unreadable" in each.message for each in damaged.damage] == [True]


def test_a_table_without_rowids_is_read(tmp_path):
    script = "CREATE TABLE t (id PRIMARY KEY) WITHOUT ROWID; INSERT INTO t VALUES ('a'), ('b')"
    with snapshot(str(database(tmp_path, script))) as store:
        assert (list(store.rows("t")), store.damage) == ([{"id": "a"}, {"id": "b"}], [])


def test_a_row_of_absurd_length_is_damage_and_not_a_lack_of_memory(tmp_path):
    with closing(sqlite3.connect(tmp_path / "store.db")) as connection:
        connection.executescript("PRAGMA page_size = 512; CREATE TABLE triples (subject, object, valid_to)")
    content = bytearray((tmp_path / "store.db").read_bytes())
    cell = int.from_bytes(content[108:110])
    content[cell : cell + 9] = b"\xff" * 9
    (tmp_path / "store.db").write_bytes(content)
    with (
        pytest.raises(sqlite3.DatabaseError, match=r"garbled|malformed"),
        snapshot(str(tmp_path / "store.db")),
    ):
        pass
