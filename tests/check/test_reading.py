import re

import pytest

STALE = "Start at `src/gone.py`.\n"


@pytest.fixture
def memory(bare):
    """Writes Claude's auto memory for the repository, and gives its folder."""

    def write(files):
        slug = re.sub(r"[^A-Za-z0-9]", "-", str(bare.root.resolve()))
        folder = bare.home.resolve() / ".claude" / "projects" / slug / "memory"
        bare.write({folder / name: text for name, text in files.items()})
        return folder.as_posix()

    return write


def loads(bare, client):
    found = next(each for each in bare.json("check", code=None)["loads"] if each["client"] == client)
    return [[portion["path"] for portion in found[when]] for when in ("at_start", "on_demand")]


def test_a_repository_without_memory_is_fine_and_left_alone(bare):
    assert bare.run("check").stdout == "Checked 0 files: no problems.\n"
    assert bare.git("status", "--porcelain", "--ignored") == ""


def test_every_kind_of_file_is_read_from_any_folder(bare, findings):
    names = [
        *("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "GEMINI.md", "src/AGENTS.md"),
        *(
            ".claude/rules/api/style.md",
            ".claude/skills/ship/SKILL.md",
            ".cursor/rules/a.mdc",
            ".cursorrules",
        ),
        *(".github/copilot-instructions.md", ".github/instructions/a.instructions.md", ".clinerules/a.md"),
        *("memory-bank/techContext.md", "docs/tasks/export/handoff.md", ".stillgood/records/start.md"),
    ]
    unread = ["docs/guide.md", "tests/fixtures/CLAUDE.md", "node_modules/a/AGENTS.md"]
    bare.write({".gitignore": "*.local.md\n.claude/\n"} | dict.fromkeys(names + unread, STALE))
    assert findings(cwd="src") == [f"stale-path {name}:1" for name in sorted(names)]


def test_paths_limit_the_report_and_add_files_of_no_known_kind(bare, findings):
    bare.write(dict.fromkeys(("CLAUDE.md", "src/AGENTS.md", "docs/guide.md"), STALE))
    assert findings(".", cwd="src") == ["stale-path src/AGENTS.md:1"]
    assert findings("docs/guide.md", "CLAUDE.md") == ["stale-path CLAUDE.md:1", "stale-path docs/guide.md:1"]
    assert "does not exist" in bare.run("check", "nothing.md", code=2).stderr
    assert "outside the repository" in bare.run("check", "..", code=2).stderr


def test_imports_start_from_their_own_file_and_may_form_a_cycle(bare, findings):
    bare.write(
        {
            ".gitignore": "mine.md\n",
            "CLAUDE.md": "See @docs/a.md, @mine.md and @~/notes.md.\nAsk @ann about @types/node.\n"
            "Write `@x.md` to import.\n```\n@y.md\n```\n",
            "docs/a.md": "@b.md\n@README.md\n",
            "docs/b.md": f"@../CLAUDE.md\n{STALE}",
        }
    )
    assert findings() == ["broken-import docs/a.md:2", "stale-path docs/b.md:2"]


def test_punctuation_after_an_import(bare, findings):
    bare.commit({"docs/a.md": "Hello.\n", "docs/b.md": "Goodbye.\n"})
    bare.git("rm", "-q", "docs/b.md")
    bare.write({"CLAUDE.md": "See @docs/a.md.\n\nSee @docs/b.md.\n"})
    assert findings() == ["broken-import CLAUDE.md:3"]
    assert findings("--all") == ["broken-import CLAUDE.md:1", "broken-import CLAUDE.md:3"]


def test_an_import_past_the_depth_limit_is_reported(bare, findings):
    bare.write({"CLAUDE.md": "@1.md"} | {f"{n}.md": f"@{n + 1}.md" for n in range(1, 6)})
    assert findings() == ["broken-import 4.md:1"]


def test_a_symlinked_copy_counts_once(bare, findings, link):
    bare.write({"AGENTS.md": STALE})
    link("CLAUDE.md", "AGENTS.md")
    assert findings() == findings("CLAUDE.md") == ["stale-path AGENTS.md:1"]


def test_what_cannot_be_read_is_named(bare, link):
    bare.write(
        {
            "CLAUDE.md": STALE * 2_200_000,
            "AGENTS.md": b"\x89PNG\0\0\0",
            "../outside/a.md": STALE,
            ".stillgood/records/a.md": "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n",
        }
    )
    link("GEMINI.md", "../outside/a.md")
    link(".claude/rules", "../../outside")
    link(".cursorrules", "nowhere")
    found = bare.json("check", code=1)["findings"]
    causes = {
        ".claude/rules": "leaves the repository",
        ".cursorrules": "does not exist",
        ".stillgood/records/a.md": "conflict",
        "AGENTS.md": "binary",
        "CLAUDE.md": "larger than",
        "GEMINI.md": "leaves the repository",
    }
    assert [(each["code"], each["path"]) for each in found] == [("unreadable-file", path) for path in causes]
    assert all(causes[each["path"]] in each["message"] for each in found)


def test_only_what_a_live_decision_decides_is_a_claim(bare, findings):
    body = f"## Context\n\n{STALE}\n### More\n\n{STALE}\n## Decision\n\n{STALE}\n## Alternatives\n\n{STALE}"
    statuses = ("Accepted", "Rejected", "Deprecated", "Superseded by ADR-001")
    for number, status in enumerate(statuses, 1):
        bare.write({f"docs/adr/00{number}-a.md": f"# Start\n\nStatus: {status}\n\n{body}"})
    assert findings() == ["stale-path docs/adr/001-a.md:15"]


def test_records_whose_code_changed_or_went_are_findings(bare):
    bare.note("fact", "Totals are plain sums", "--file", "src/cart.py#total")
    bare.note("fact", "Names are not escaped", "--file", "src/users.py#name")
    bare.write({"src/cart.py": "def total(items):  # stillgood-ignore\n    return 2 * sum(items)\n"})
    bare.write({"src/users.py": ""})
    found = bare.json("check", code=1)["findings"]
    assert sorted((each["code"], each["mention"]) for each in found) == [
        ("anchor-changed", "src/cart.py#total"),
        ("anchor-gone", "src/users.py#name"),
    ]


def test_auto_memory_may_describe_another_worktree(bare, findings, memory):
    index = "- [Layout](layout.md)\n- [Lost](lost.md)\n"
    folder = memory({"MEMORY.md": index, "layout.md": f"{STALE}See `src/export.py`.\n"})
    bare.git("worktree", "add", "-q", "../other")
    bare.write({"../other/src/export.py": ""})
    expected = [f"stale-path {folder}/MEMORY.md:2", f"stale-path {folder}/layout.md:1"]
    assert findings() == findings(cwd="../other") == expected


@pytest.mark.parametrize(
    ("text", "line"), [("a\n" * 230, 201), (f"{'a' * 999}\n" * 30, 26)], ids=["lines", "bytes"]
)
def test_auto_memory_is_cut(findings, memory, text, line):
    folder = memory({"MEMORY.md": text, "topic.md": text})
    assert findings() == [f"cut-at-start {folder}/MEMORY.md:{line}"]


def test_each_client_loads_its_own_files(bare):
    bare.write(
        {
            "CLAUDE.md": "@package.json\n",
            "package.json": "{}\n",
            "AGENTS.md": "Be brief.\n",
            "src/CLAUDE.md": "Be exact.\n",
            ".claude/rules/all.md": "Be kind.\n",
            ".claude/rules/api.md": '---\npaths:\n  - "src/**"\n---\nBe quick.\n',
            ".cursor/rules/all.mdc": "---\nglobs:\nalwaysApply: true\n---\nBe calm.\n",
            ".cursor/rules/ts.mdc": "---\nglobs: *.ts\nalwaysApply: false\n---\nBe strict.\n",
        }
    )
    assert loads(bare, "claude") == [
        ["CLAUDE.md", ".claude/rules/all.md", "package.json"],
        ["src/CLAUDE.md", ".claude/rules/api.md"],
    ]
    assert loads(bare, "cursor") == [["AGENTS.md", ".cursor/rules/all.mdc"], [".cursor/rules/ts.mdc"]]
    output = bare.run("check", "--loads").stdout
    assert "Tokens loaded at start, estimated: claude 8, " in output
    assert re.search(r"claude +on demand +1 +3 +src/CLAUDE.md", output)


def test_length_and_repetition_are_shown_and_never_fail(bare, findings):
    line = "- Run the whole suite before each commit.\n"
    bare.write({"CLAUDE.md": line + "\n" * 200 + line, "GEMINI.md": line})
    assert findings() == ["long-file CLAUDE.md:201", "repeated-line CLAUDE.md:202"]
    output = bare.run("check").stdout
    assert "CLAUDE.md:201: info: " in output
    assert "doubtful" not in output
    assert bare.run("check", "--format", "github").stdout == ""


def test_a_plan_may_name_what_is_yet_to_be_written(bare, findings):
    proposal = f"# Export\n\nStatus: Proposed\n\n## Decision\n\n{STALE}"
    bare.write({"docs/tasks/export/plan.md": f"{STALE}See `src/cart.py`.\n", "docs/adr/001-a.md": proposal})
    bare.git("rm", "-q", "src/cart.py")
    assert findings() == ["stale-path docs/tasks/export/plan.md:2"]


def test_a_series_that_is_said_to_be_removed_is_history(bare, findings):
    bare.write({"CLAUDE.md": "The `src/cart.py` module and the `total` helper are removed.\n"})
    bare.git("rm", "-q", "src/cart.py")
    assert findings() == []
