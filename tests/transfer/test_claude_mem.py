"""claude-mem, on the schema that its own package creates."""

import json
import re
import shutil
import sqlite3
import subprocess
import tarfile
from contextlib import closing

import pytest
from support.imports import SECRET, contents, imported, recalled
from support.needs import need
from support.transcripts import Transcript

PACKAGE = "claude-mem@13.25.3"
TABLES = ("sdk_sessions", "observations", "session_summaries", "user_prompts", "tool_uses")
WHEN = {"created_at": "2025-03-01T10:00:00.000Z", "created_at_epoch": 1740823200000}


@pytest.fixture(scope="session")
def schema(tmp_path_factory):
    """Each table as the package last defines it, and the columns that its migrations add."""
    folder, npm = tmp_path_factory.mktemp("claude-mem"), shutil.which("npm")
    need(npm, "npm")
    fetched = subprocess.run([npm, "pack", "--ignore-scripts", PACKAGE], cwd=folder, capture_output=True)
    need(fetched.returncode == 0, f"{PACKAGE} from npm")
    with tarfile.open(next(folder.glob("*.tgz"))) as package:
        code = package.extractfile("package/plugin/sqlite/SessionStore.js").read().decode()
    code, names = re.sub(r"\$\{\w+\}", "claude", code), "|".join(TABLES)
    created = dict(
        re.findall(rf"(?s)CREATE TABLE (?:IF NOT EXISTS )?({names})(?:_new)? (\(.*?\))\s*[;`]", code)
    )
    with closing(sqlite3.connect(":memory:")) as database:
        for table in TABLES:
            database.execute(f"CREATE TABLE {table} {created[table]}")
        for statement, table, column in re.findall(rf'(ALTER TABLE ({names}) ADD COLUMN (\w+)[^;"`]*)', code):
            if column not in [row[1] for row in database.execute(f"PRAGMA table_info({table})")]:
                database.execute(statement)
        return "\n".join(database.iterdump())


class Store:
    def __init__(self, path, schema):
        path.parent.mkdir()
        self.path, self.connection = path, sqlite3.connect(path, isolation_level=None)
        self.connection.executescript(f"PRAGMA synchronous = OFF; {schema}; PRAGMA journal_mode = WAL")

    def add(self, table, **row):
        marks = ", ".join("?" * len(row))
        self.connection.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks})", [*row.values()])

    def session(self, name, project, prompt):
        ids = {"content_session_id": name, "memory_session_id": f"m-{name}"}
        self.add("sdk_sessions", **ids, project=project, started_at="2025", started_at_epoch=1)
        self.add("user_prompts", content_session_id=name, prompt_number=1, prompt_text=prompt, **WHEN)

    def observe(self, title, type="discovery", project="shop", **more):
        row = {"memory_session_id": "m-s1", "project": project, "type": type, "title": title}
        self.add("observations", **row, **WHEN, **more)

    def export(self, path):
        self.connection.row_factory = sqlite3.Row
        names = zip(("sessions", "observations", "summaries", "prompts"), TABLES, strict=False)
        rows = {
            name: [*map(dict, self.connection.execute(f"SELECT * FROM {table}"))] for name, table in names
        }
        path.write_text(json.dumps({"exportedAt": "2025-03-02T00:00:00Z", "query": "", **rows}))
        return path


@pytest.fixture
def store(bare, schema):
    store = Store(bare.home / ".claude-mem" / "claude-mem.db", schema)
    store.session("s1", "shop", "Please keep the totals in cents")
    store.session("s2", "blog", "Publish the walrus article")
    store.observe(
        "Totals are integers", "decision", files_modified='["src/cart.py"]', narrative=f"Key {SECRET}"
    )
    store.observe(
        "Rounding drifted", "bugfix", facts='["Always run the pelican script"]', files_read='["src/users.py"]'
    )
    store.observe("The walrus theme", "decision", project="blog")
    store.observe("The vault combination", "sensitive")
    store.observe("From a worktree", project="shop/feature")
    store.observe("From a merged branch", project="old-name", merged_into_project="shop")
    store.add("session_summaries", memory_session_id="m-s1", project="shop", learned="Heron caching", **WHEN)
    yield store
    store.connection.close()


def test_rows_still_in_the_wal_are_read_and_the_source_is_untouched(bare, store):
    assert b"Totals are integers" not in store.path.read_bytes()
    before = contents(store.path.parent)
    report = bare.json("import", store.path)
    assert contents(store.path.parent) == before
    (file,) = report["files"]
    assert (file["format"], file["imported"]) == ("claude-mem", {"proposal": 1, "event": 5})
    assert file["skipped"] == {"another project's": 2, "marked sensitive": 1}
    assert file["other_projects"] == {"blog": 2}
    (record,) = imported(bare).values()
    assert (record["kind"], record["status"], record["source"]) == ("decision", "proposed", "import")
    assert (record["date"], record["anchors"][0]["path"]) == ("2025-03-01", "src/cart.py")
    assert record["provenance"] == "claude-mem: ~/.claude-mem/claude-mem.db#observations 1"
    assert recalled(bare, "heron") == ["Learned: Heron caching"]
    assert len(recalled(bare, "rounding", "--file", "src/users.py")) == 1
    written = b"".join(contents(bare.root).values())
    assert not any(word.encode() in written for word in (SECRET, "walrus", "vault"))


def test_a_closed_database_gets_no_files_beside_it(bare, store):
    store.connection.close()
    assert bare.json("import", store.path)["imported"] == 6
    assert list(contents(store.path.parent)) == ["claude-mem.db"]


def test_a_database_is_found_where_its_settings_moved_it(bare, store):
    store.connection.close()
    store.path.parent.rename(bare.home / "moved")
    bare.write({"../home/.claude-mem/settings.json": '{"env": {"CLAUDE_MEM_DATA_DIR": "~/moved"}}'})
    assert bare.json("import", "--yes")["imported"] == 6


def test_only_prompts_are_the_users_words_and_none_of_it_is_the_work_in_hand(bare, store):
    bare.run("import", store.path)
    assert [hit["source"] for hit in bare.json("recall", "cents pelican")] == ["user", "import"]
    brief = bare.json("brief")["text"]
    assert "pelican" not in brief
    assert "Last session" not in brief


def test_a_prompt_that_a_transcript_has_is_not_doubled(bare, store, tmp_path):
    transcript = Transcript(tmp_path / "s1.jsonl").user("Please keep the totals in cents")
    bare.run("import", store.path, transcript.path)
    assert [(s["client"], s["prompts"]) for s in bare.json("sessions")] == [("claude", 1)]


def test_a_second_import_adds_nothing_whatever_became_of_the_first(bare, store, tmp_path):
    store.observe("Users have one name", "decision")
    bare.run("import", store.path)
    records = imported(bare)
    bare.run("accept", records["Totals are integers"]["id"])
    bare.run("forget", records["Users have one name"]["id"], "--yes")
    bare.run("forget", bare.json("recall", "pelican")[0]["id"], "--yes")
    assert bare.json("import", store.path, store.export(tmp_path / "export.json"))["imported"] == 0
    (accepted,) = bare.json("list")
    assert accepted["path"].startswith("docs/decisions/")
    assert accepted["provenance"].startswith("claude-mem")


def test_the_json_export_gives_the_same_and_a_project_can_be_chosen(bare, store, tmp_path):
    export = store.export(tmp_path / "export.json")
    assert "blog (2)" in bare.run("import", export, "--dry-run").stdout
    assert bare.json("import", export, "--project", "blog")["imported"] == 2
    assert list(imported(bare)) == ["The walrus theme"]
    assert bare.json("import", export)["imported"] == 6


def test_a_bare_import_previews_until_it_is_told_to_go_on(bare, store):
    preview = bare.json("import")
    assert (preview["imported"], preview["would_import"]) == (0, 6)
    assert "--yes" in bare.run("import").stdout
    assert bare.json("list") == bare.json("sessions") == []
    assert bare.json("import", "--yes")["imported"] == 6


def test_a_locked_database_gives_what_was_committed(bare, store):
    store.connection.executescript("PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE; DELETE FROM observations")
    assert bare.json("import", store.path)["imported"] == 6


def test_a_damaged_database_is_named_and_what_can_be_read_is_kept(bare, store, tmp_path):
    for number in range(100):
        store.observe(f"Observation {number}", narrative="words " * 300)
    store.connection.close()
    whole = store.path.read_bytes()
    store.path.write_bytes(whole[: len(whole) // 2])
    report = bare.json("import", store.path, code=1)
    assert "observations is damaged" in report["problems"][0]["message"]
    assert 6 < report["imported"] < 106
    store.path.write_bytes(whole[:100] + b"x" * 5000)
    assert "claude-mem.db: the database is damaged" in bare.run("import", store.path, code=1).stderr
    store.path.write_bytes(whole)
    assert bare.json("import", store.path)["imported"] == 106 - report["imported"]
