"""What an import of tasks may and may not do to the working tree."""

import json

import pytest
from task_import.imported import files_of, steps_of, task_in

from stillgood.records.tasks.logs import entry_line, new_entry

SOURCE = "dev/active/export/export"
LIST = "## Phase 1: Export\n- Gate: HARD\n\n- [x] Serializer\n- [ ] Route\n"
AGENT = {"CLAUDECODE": "1"}


@pytest.fixture
def repo(bare):
    bare.commit(
        {
            f"{SOURCE}-tasks.md": LIST,
            f"{SOURCE}-context.md": "# Context\n\n## [2026-01-02] Decision: Stream\n",
        }
    )
    return bare


@pytest.mark.parametrize(("arguments", "env"), [((), {}), (("dev", "--dry-run"), {}), (("--yes",), AGENT)])
def test_nothing_is_written_unasked(repo, arguments, env):
    said = repo.run("import", *arguments, env=env).stdout
    assert ("an agent must name their folder" if env else "docs/tasks/export: 1 of 2 steps finished") in said
    assert repo.git("status", "--porcelain") == ""


def test_a_change_in_the_source_is_followed_and_the_log_only_grows(repo):
    repo.run("import", "dev")
    log = repo.read("docs/tasks/export/context-log.md")
    repo.write(
        {
            f"{SOURCE}-tasks.md": LIST + "- [ ] Paging\n",
            f"{SOURCE}-context.md": "# Context\n\n## [2026-01-03] Decision: Page\n",
        }
    )
    assert "only the user may update" in repo.run("import", "dev", env=AGENT).stdout
    assert "1 task update" in repo.run("import", "dev").stdout
    assert list(steps_of(repo, "export")) == ["1.1", "1.2", "1.3"]
    assert repo.read("docs/tasks/export/context-log.md").startswith(log)
    assert [entry.text for entry in task_in(repo, "export").context_log] == ["Stream", "Page"]


def test_a_task_that_its_tool_has_finished_moves_to_the_archive(repo):
    repo.run("import", "dev")
    repo.write({f"{SOURCE}-tasks.md": LIST.replace("[ ]", "[x]")})
    (repo.root / "dev/active").rename(repo.root / "dev/completed")
    repo.run("import", "dev")
    assert steps_of(repo, "archive/export") == {"1.1": ("done",), "1.2": ("done",)}
    assert not (repo.root / "docs/tasks/export").exists()


def test_hand_edits_survive_in_every_clone_and_under_another_name(repo):
    repo.run("import", "dev")
    (repo.root / "docs/tasks/export").rename(repo.root / "docs/tasks/csv")
    repo.commit({"docs/tasks/csv/tasks.md": repo.read("docs/tasks/csv/tasks.md") + "\nAsk Finance first.\n"})
    clone = repo.clone()
    assert clone.json("import", "dev")["imported"] == 0
    clone.write({f"{SOURCE}-tasks.md": LIST + "- [ ] Paging\n"})
    before = files_of(clone)
    assert "docs/tasks/csv/tasks.md was edited here" in clone.run("import", "dev").stdout
    assert files_of(clone) == before


def test_a_task_of_the_same_name_is_left_alone(repo):
    repo.write({"docs/tasks/export/tasks.md": "- [ ] Mine\n"})
    assert [task["path"] for task in repo.json("import", "dev")["tasks"]] == ["docs/tasks/export-2"]
    assert repo.read("docs/tasks/export/tasks.md") == "- [ ] Mine\n"


def test_an_entry_in_our_own_form_is_only_history(repo):
    approval = new_entry("approval", "Approved", by="user", subject="1")
    passed = new_entry("verification", "Verified", by="user", critical="0")
    repo.write({
        f"{SOURCE}-context.md": f"{entry_line(approval, is_markdown=True)}\u00a0\n",
        f"{SOURCE}-provenance.log": entry_line(passed, is_markdown=False),
    })  # fmt: skip
    repo.run("import", "dev")
    task = task_in(repo, "export")
    assert "Approved" in task.text("context-log.md")
    assert [entry.kind for entry in (*task.context_log, *task.provenance) if entry.fields] == ["imported"]


def test_secrets_and_private_text_reach_no_file(bare, tmp_path):
    key, password = "ghp_" + "a1B2" * 9, "Zq8vN3xL7pW2mK9rT4yB"
    issue = {
        "id": "shop-1",
        "title": f"Rotate {key}",
        "issue_type": "task",
        "description": "<private>salary",
        "metadata": {"password": password},
    }
    outside = {
        "dev/active/x/x-tasks.md": f"- [ ] Use {key}\n<private>\n- [ ] salary\n</private>\n- [ ] Last\n",
        "dev/active/x/x-plan.md": key,
        "dev/active/x/x-verification.md": key,
        ".beads/issues.jsonl": f"{json.dumps(issue)}\n{json.dumps(issue | {'id': 'shop-2'})}\n",
    }
    bare.write({f"../other/{name}": text for name, text in outside.items()})
    report = bare.json("import", tmp_path / "other")
    assert [task["steps"] for task in report["tasks"]] == [2, 2]
    assert not [
        secret for secret in (key, password, "salary") if secret.encode() in bare.everything_written()
    ]


def test_links_lead_nowhere(repo, tmp_path):
    (tmp_path / "diary.md").write_text("Dear diary")
    (repo.root / f"{SOURCE}-plan.md").symlink_to(tmp_path / "diary.md")
    repo.run("import", "--yes")
    assert "diary" not in repo.read("docs/tasks/export/plan.md")
    clone = repo.clone()
    (tmp_path / "elsewhere").mkdir()
    (clone.root / "docs").symlink_to(tmp_path / "elsewhere")
    assert "outside the repository" in clone.run("import", "dev", code=1).stderr
    assert list((tmp_path / "elsewhere").iterdir()) == []


def test_one_unreadable_task_is_named_and_the_others_are_imported(repo):
    repo.write({"dev/active/broken/broken-tasks.md": b"\0\1\2"})
    done = repo.run("import", "dev", code=1)
    assert "broken-tasks.md: binary, not text" in done.stderr
    assert steps_of(repo, "export")
