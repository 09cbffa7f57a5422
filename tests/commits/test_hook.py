"""The git hook, through real commits."""

import os
import shutil

import pytest
from support.needs import need
from support.project import SCRIPTS
from support.real_clients import CLIENTS, PROGRAMS

TASKS = "docs/tasks/csv/tasks.md"
STEPS = "## Milestone 1: Export\n\n- [ ] 1.1 Serializer\n- [ ] 1.2 Route\n- [ ] 1.3 Paging\n"
TRAILER = "\n\nTask: csv"


def install(project, **options):
    return project.run("init", "--yes", "--no-import", "--plugin", "--git-hook", **options)


def committed(project, *options, **arguments):
    done = project.call("git", "commit", "-q", "--allow-empty", *(options or ("-m", "Work")), **arguments)
    assert done.returncode == 0, done.stdout + done.stderr
    return project.call("git", "log", "-1", "--format=%B", cwd=arguments.get("cwd", ".")).stdout.strip()


def script(project, name, text):
    project.write({name: text})
    (project.root / name).chmod(0o755)


def hooks_of(project):
    paths = [*project.root.glob(".git/hooks/*"), *project.root.glob(".husky/*")]
    return {path: (path.read_bytes(), path.stat().st_mode) for path in paths if path.is_file()}


@pytest.fixture
def repo(bare):
    """On a branch that is named after its task."""
    bare.commit({TASKS: STEPS})
    bare.git("switch", "-qc", "csv")
    return bare


@pytest.fixture
def hooked(repo):
    install(repo)
    return repo


def test_the_step_in_hand_is_named_once_and_uninstall_leaves_nothing(repo):
    before = hooks_of(repo)
    assert "names the task in commit messages" in install(repo).stdout
    assert "nothing to change" in install(repo).stdout
    repo.run("task", "verify")
    repo.run("task", "claim", "1.2", env={"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": "s1"})
    assert committed(repo) == f"Work{TRAILER}\nTask-Step: 1.2"
    assert committed(repo, "--amend", "--no-edit") == f"Work{TRAILER}\nTask-Step: 1.2"
    repo.run("uninstall", "--yes")
    assert hooks_of(repo) == before


def test_the_steps_that_a_commit_finishes_are_named(hooked):
    hooked.write({TASKS: STEPS.replace("[ ]", "[x]", 2)})
    assert committed(hooked, "-am", "Work") == f"Work{TRAILER}\nTask-Step: 1.1\nTask-Step: 1.2"


def test_messages_keep_their_shape(hooked):
    assert committed(hooked, "-m", "#12 Fix the café") == f"#12 Fix the café{TRAILER}"
    signed = committed(hooked, "-s", "-m", "Work", "-m", "One\n---\nTwo")
    assert signed == "Work\n\nOne\n---\nTwo\n\nSigned-off-by: Test <test@example.com>\nTask: csv"
    assert committed(hooked, "-m", "Work\n\nTask: other") == "Work\n\nTask: other"
    hooked.write({"README.md": "Task: in the diff\n"})
    assert committed(hooked, "-av", env={"GIT_EDITOR": "sed -i.bak 1s/^/Edited/"}) == f"Edited{TRAILER}"
    assert committed(hooked, "--edit", env={"GIT_EDITOR": "printf Bare >"}) == f"Bare{TRAILER}"


@pytest.mark.parametrize(
    "command",
    [
        ("commit", "-m", ""),
        ("-c", "commit.cleanup=strip", "commit", "-m", "# A comment"),
        ("commit", "--verbose", "--signoff"),
        ("-c", "core.commentChar=;", "commit"),
        ("-c", "commit.template=README.md", "-c", "core.commentChar=auto", "commit"),
    ],
)
def test_a_commit_that_git_would_abort_is_still_aborted(hooked, command):
    hooked.write({"src/cart.py": "changed\n"})
    done = hooked.call("git", *command, "-a", env={"GIT_EDITOR": ":"})
    assert (done.returncode, "Aborting" in done.stderr) == (1, True)


def test_a_trailer_has_its_colon_whatever_separators_are_configured(hooked):
    hooked.git("config", "trailer.separators", "#")
    assert committed(hooked) == f"Work{TRAILER}"


def test_work_done_elsewhere_is_not_claimed(hooked):
    hooked.git("switch", "-qc", "other")
    hooked.commit({"a": "a"}, "Unrelated")
    hooked.git("switch", "-q", "csv")
    hooked.git("merge", "--no-ff", "-m", "Merge", "other")
    editors = {"GIT_SEQUENCE_EDITOR": "sed -i.bak s/^pick/reword/", "GIT_EDITOR": "sed -i.bak s/^Un/Not-/"}
    assert hooked.git("show", "-s", "--format=%B", "HEAD", "HEAD^2").split() == ["Merge", "Unrelated"]
    assert hooked.call("git", "rebase", "-i", "main", env=editors).returncode == 0
    assert hooked.git("log", "-1", "--format=%B") == "Not-related"


def test_each_worktree_names_its_own_task(hooked):
    hooked.commit({"docs/tasks/pdf/tasks.md": STEPS})
    hooked.git("worktree", "add", "-q", "-b", "pdf", "../pdf")
    assert committed(hooked, cwd="../pdf/src") == "Work\n\nTask: pdf"


def test_a_broken_task_does_not_fail_a_commit_and_a_stuck_read_does_not_stall_it(hooked):
    hooked.write({TASKS: "<<<<<<< HEAD\n"})
    assert committed(hooked, "-am", "Work") == f"Work{TRAILER}"
    need(hasattr(os, "mkfifo"), "named pipes")
    os.mkfifo(hooked.root / ".git/stuck")
    assert hooked.call(SCRIPTS / "stillgood-hook", "git", ".git/stuck").returncode == 0


@pytest.mark.parametrize(
    "hook", ['#!/bin/bash -eu\nexec grep -q Work "$1"', 'grep -q Work "$1"\n', "#!/bin/sh\n", ""]
)
def test_a_foreign_script_still_runs_and_gets_its_bytes_back(repo, hook):
    script(repo, ".git/hooks/commit-msg", hook)
    before = hooks_of(repo)
    install(repo)
    assert committed(repo) == f"Work{TRAILER}"
    assert repo.call("git", "commit", "--allow-empty", "-m", "Other").returncode == ("grep" in hook)
    repo.run("uninstall", "--yes")
    assert hooks_of(repo) == before


def test_a_hook_in_another_language_is_not_touched(repo):
    python = "#!/usr/bin/env python3\nimport sys\n"
    script(repo, ".git/hooks/commit-msg", python)
    install(repo)
    assert (committed(repo), repo.read(".git/hooks/commit-msg")) == (f"Work{TRAILER}", python)
    repo.git("switch", "-qc", "other", "main")
    repo.commit({"a": "a"}, "Unrelated")
    repo.git("switch", "-q", "csv")
    repo.git("cherry-pick", "other")
    assert repo.git("log", "-1", "--format=%B") == "Unrelated"
    script(repo, ".git/hooks/prepare-commit-msg", python)
    assert "stillgood-hook git MESSAGE-FILE" in install(repo, code=2).stderr


def test_husky_and_a_teammate_without_the_tool(repo):
    need((PROGRAMS / "husky").exists(), "husky in CLIENTS_DIR, as .ci/run installs it")

    def set_up_husky(project):
        assert project.call(CLIENTS / "node/bin/node", PROGRAMS / "husky").returncode == 0

    set_up_husky(repo)
    repo.commit({".husky/commit-msg": 'grep -q Work "$1"\n'}, "Work")
    before = hooks_of(repo)
    install(repo)
    set_up_husky(repo)
    assert committed(repo, "-am", "Work") == f"Work{TRAILER}"
    assert repo.call("git", "commit", "--allow-empty", "-m", "Other").returncode == 1
    clone = repo.clone()
    set_up_husky(clone)
    done = clone.call("git", "commit", "-q", "--allow-empty", "-m", "Work", env={"PATH": os.defpath})
    assert (done.returncode, done.stdout + done.stderr) == (0, "")
    clone.init().run("uninstall", "--yes")
    assert (committed(clone), clone.git("status", "--porcelain")) == ("Work", "")
    repo.run("uninstall", "--yes")
    assert hooks_of(repo) == before


@pytest.mark.parametrize("comes_first", [True, False])
def test_pre_commit(repo, comes_first):
    need(shutil.which("pre-commit", path=SCRIPTS), "pre-commit")
    hook = "{id: work, name: work, language: system, entry: grep -q Work, stages: [commit-msg]}"
    repo.commit({".pre-commit-config.yaml": f"repos: [{{repo: local, hooks: [{hook}]}}]\n"})
    set_up = (SCRIPTS / "pre-commit", "install", "--hook-type", "commit-msg")
    if comes_first:
        repo.call(*set_up)
    install(repo)
    assert repo.call(*set_up).returncode == 0
    assert committed(repo) == f"Work{TRAILER}"
    assert repo.call("git", "commit", "--allow-empty", "-m", "Other").returncode == 1
    repo.run("uninstall", "--yes")
    assert [path.name for path in hooks_of(repo) if path.suffix != ".sample"] == ["commit-msg"]
    assert "stillgood names" not in repo.read(".git/hooks/commit-msg")


def test_doctor_notices_when_the_hooks_have_moved(hooked):
    assert "--git-hook" not in hooked.run("doctor").stdout
    hooked.git("config", "core.hooksPath", "tools/hooks")
    assert "--git-hook" in hooked.run("doctor", code=1).stdout
    install(hooked)
    assert committed(hooked) == f"Work{TRAILER}"
    hooked.run("uninstall", "--yes")
    assert [*hooked.root.glob("tools/hooks/*"), *hooked.root.glob(".git/hooks/commit-msg")] == []
