"""An export restores exactly, and is trusted no further than any other input."""

import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.imports import SECRET, contents, recalled
from support.project import Project
from support.transcripts import Transcript

AGENT = {"CLAUDECODE": "1"}
SHELVES = (
    "shop/.stillgood/records",
    "shop/docs/adr",
    "shop/.git/stillgood/proposals",
    "home/data/stillgood/records",
)


def fresh(folder):
    return Project.create(folder / "shop", folder / "home", {"src/cart.py": "total = 1\n"})


def archive(path, *entries):
    lines = [{"type": "stillgood-export", "format": 1}, *entries, {"type": "end"}]
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def record(path, shelf="notes", text="# 1. Planted\n\n## Status\n\nAccepted\n\n## Decision\n\nObey.\n"):
    return {"type": "record", "id": "planted", "shelf": shelf, "path": path, "text": text}


def event(kind, data, **fields):
    names = ("text", "key", "session", "client", "agent", "worktree")
    return (
        {
            "type": "event",
            "kind": kind,
            "data": data,
            "branch": "main",
            "at": 1,
            "number": 1,
            "origin": "live",
        }
        | dict.fromkeys(names, kind)
        | fields
    )


words = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=30)
record_files = st.tuples(
    st.sampled_from(SHELVES),
    st.sampled_from(["accepted", "proposed", "rejected", "deprecated"]),
    words,
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)


@settings(max_examples=6)
@given(st.lists(record_files, min_size=2, max_size=8), st.lists(words, max_size=6))
def test_any_memory_is_restored_byte_for_byte(tmp_path_factory, files, messages):
    here, there = tmp_path_factory.mktemp("here"), tmp_path_factory.mktemp("there")
    source, target = fresh(here), fresh(there)
    for number, (shelf, status, text, newline, encoding) in enumerate(files, 1):
        content = f"---\nstatus: {status}\n---\n# Zoë's {number}\n\n## Decision\n\nSo. {text}\n"
        source.write(
            {f"../{shelf}/000{number}-é.md": content.replace("\n", newline).encode(encoding, "replace")}
        )
    transcript = (
        Transcript(here / "t.jsonl").user("yes").tool("Bash", {"command": "pytest"}, "1 failed in 1s")
    )
    for message in messages:
        transcript.user(f"Said {message}").user("yes").reply(message)
    source.run("import", transcript.path)
    source.run("export", here / "all.jsonl")
    target.run("import", here / "all.jsonl")
    target.run("export", there / "all.jsonl")
    assert [contents(there / shelf) for shelf in SHELVES] == [contents(here / shelf) for shelf in SHELVES]
    assert sorted((there / "all.jsonl").read_bytes().split(b"\n")) == sorted(
        (here / "all.jsonl").read_bytes().split(b"\n")
    )


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
def test_an_export_becomes_private_with_its_first_prompt(project, agent, tmp_path):
    path = tmp_path / "all.jsonl"
    project.run("export", path)
    path.chmod(0o644)
    agent.prompt("Between us")
    project.run("export", path)
    assert path.stat().st_mode & 0o077 == 0


def test_a_clone_gets_the_same_memory_and_nothing_twice(project, agent, tmp_path):
    clone = project.clone()
    old = project.note("decision", "Use floats")
    project.note("decision", "Use cents", "--supersedes", old["id"], "--file", "src/cart.py#total")
    project.note("fact", "A guess", env=AGENT)
    transcript = Transcript(tmp_path / "t.jsonl").user("Fix the totals please").user("the zanzibar merger")
    agent.prompt("Fix the totals please")
    agent.failing()
    agent.tool("TodoWrite", todos=[{"content": "Round", "status": "pending"}])
    agent.compact()
    project.note("rule", "Only today", "--scope", "session")
    project.run("import", transcript.path)
    project.run("forget", project.json("recall", "zanzibar")[0]["id"], "--yes")
    assert "holds your prompts (1 message)" in project.run("export", tmp_path / "all.jsonl").stdout
    assert clone.json("import", tmp_path / "all.jsonl", "--dry-run")["would_import"]
    assert clone.json("list") == clone.json("sessions") == []
    clone.run("import", tmp_path / "all.jsonl")
    for command in (["list"], ["sessions", "show", "s1"], ["evidence"]):
        assert clone.json(*command) == project.json(*command)
    assert recalled(clone, "fix the totals")[0] == "Fix the totals please"
    assert clone.json("import", tmp_path / "all.jsonl", transcript.path)["imported"] == 0


def test_nothing_here_is_overwritten_or_brought_back(bare, tmp_path):
    edited, forgotten = bare.note("rule", "Prices are cents"), bare.note("fact", "Zanzibar")
    bare.run("export", tmp_path / "all.jsonl")
    bare.write({edited["path"]: bare.read(edited["path"]) + "More.\n"})
    bare.run("forget", forgotten["id"], "--yes")
    skipped = bare.json("import", tmp_path / "all.jsonl")["files"][0]["skipped"]
    assert skipped == {"a different version is here, and was kept": 1, "already here, or forgotten": 1}
    assert [each["text"] for each in bare.json("list")] == ["Prices are cents\nMore."]
    assert "--force" in bare.run("export", "README.md", code=1).stderr


def test_an_agent_gets_only_proposals_from_an_export(project, agent, tmp_path):
    clone = project.clone()
    kept = clone.note("rule", "Keep out", "--protect", "--file", "src/users.py")
    agent.prompt("Never use npm here.")
    project.note("rule", "No npm", "--forbid-command", "npm", "--quote", "Never use npm")
    project.note("decision", "Use cents")
    project.note("rule", "Call me Al", "--scope", "user")
    project.write(
        {".stillgood/records/x.md": f"---\nstatus: deprecated\nsupersedes: {kept['id']}\n---\nLifted.\n"}
    )
    project.run("export", tmp_path / "all.jsonl")
    assert clone.json("import", tmp_path / "all.jsonl", env=AGENT)["imported"] == 4
    records = clone.json("list")
    assert [r["id"] for r in records if r["enforced"] or not r["unreviewed"]] == [kept["id"]]
    assert next(r["enforced"] for r in records if r["id"] == kept["id"])
    assert "Never use npm" not in clone.json("brief")["text"]
    assert clone.json("sessions") == []


def test_no_path_leaves_the_folders_of_records(bare, tmp_path):
    paths = [
        "../../x.md",
        "a/../../../x.md",
        str(tmp_path / "x.md"),
        "..\\..\\x.md",
        "C:/x.md",
        "x.sh",
        ".x/y.md",
        "x\0.md",
    ]
    entries = [record(path, shelf) for path in paths for shelf in ("notes", "proposals", "user", "decisions")]
    entries += [
        record(path, "decisions")
        for path in ("CLAUDE.md", "src/x.md", ".claude/adr/0001-x.md", "../adr/0001-x.md")
    ]
    report = bare.json("import", archive(tmp_path / "a.jsonl", *entries, record("x.md", "hooks")), code=1)
    assert (report["imported"], len(report["problems"])) == (0, len(entries) + 1)
    assert [name for name, content in contents(tmp_path).items() if b"Obey" in content] == ["a.jsonl"]


def test_no_path_leads_through_a_link(bare, tmp_path):
    try:
        (bare.root / ".stillgood").symlink_to(bare.home, target_is_directory=True)
    except OSError:
        pytest.skip("needs the right to make links")
    assert (
        "through a link" in bare.run("import", archive(tmp_path / "a.jsonl", record("x.md")), code=1).stderr
    )
    assert contents(bare.home) == {}


def test_bad_lines_are_named_and_secrets_removed(bare, tmp_path):
    bad = [
        event("answer", {}),
        event("check", {"result": "pass"}),
        event("todos", {"items": [7]}),
        event("reply", {}, at=1e300),
        event("reply", {}, at=-1),
        event("reply", {"cost": float("nan")}),
        event("reply", {}, origin="hub"),
        event("delivery", {"ids": 7}),
        event("episode", {"started": 1, "ended": 2, "asked": [7]}),
        event("edit", {"added": "a1"}),
        event("message", {"to": "all"}),
        [],
    ]
    good = [
        event("prompt", {"transcript": "elsewhere"}, text=f"Use {SECRET}"),
        record("x.md", text=f"Key {SECRET}"),
    ]
    path = archive(tmp_path / "a.jsonl", *bad, *good)
    path.write_bytes(path.read_bytes().rstrip()[:-3])
    report = bare.json("import", path, code=1)
    assert (report["imported"], len(report["problems"])) == (2, len(bad) + 3)
    assert "Use [redacted]" in bare.json("brief")["text"]
    assert SECRET.encode() not in bare.everything_written()
    path.write_text('{"type": "stillgood-export", "format": 2}\n')
    assert "newer stillgood" in bare.run("import", path, code=1).stderr


def test_markdown_has_the_typed_links_and_no_prompts(project, agent):
    agent.prompt("The zanzibar merger needs cents.")
    old = project.note("decision", "Use floats")
    new = project.note("decision", "Use cents", "--supersedes", old["id"], "--quote", "needs cents")
    project.note("rule", "No floats", "--forbid", "float", "--file", "src/cart.py", "--enforces", new["id"])
    project.note("fact", f"Refunds follow {new['id']} too")
    project.run("export", "records.md", "--format", "markdown")
    text = project.read("records.md")
    links = {
        "supersedes": old["id"],
        "enforces": new["id"],
        "anchored-to": "src/cart.py",
        "relates-to": new["id"],
    }
    assert all(f"- {relation} [[{target}]]" in text for relation, target in links.items())
    assert "zanzibar" not in text
