"""A task's commits are found from their trailers, whatever git has done to them since."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.project import Project

from stillgood.app.tasks.commits import commits_of
from stillgood.app.workspace import Workspace
from stillgood.repo.trailers import tasks_in, trailers_for


def found(project, task="csv"):
    return [(commit.subject, commit.steps) for commit in commits_of(Workspace.at(str(project.root)), task)]


@pytest.fixture
def branched(bare):
    bare.git("switch", "-qc", "work")
    bare.commit({"a.py": "a = 1\n"}, "Add a\n\nTask: csv\nTask-Step: 1.1")
    bare.commit({"b.py": "b = 1\n"}, "Add b\n\nTask: csv-two\nTask-Step: 9.9")
    bare.commit({"c.py": "c = 1\n"}, "Add c\n\nTask: csv\nTask-Step: 1.2")
    bare.git("switch", "-q", "main")
    bare.commit({"d.py": "d = 1\n"}, "Mention csv")
    return bare


def test_a_rebase_gives_the_new_ids(branched):
    branched.git("rebase", "-q", "main", "work")
    assert found(branched) == [("Add a", ("1.1",)), ("Add c", ("1.2",))]
    assert commits_of(Workspace.at(str(branched.root)), "csv")[-1].id == branched.git("rev-parse", "HEAD")


def test_a_squashed_merge_keeps_each_step_with_its_task(branched):
    branched.git("merge", "--squash", "work")
    branched.git("commit", "--no-edit")
    assert found(branched) == [("Squashed commit of the following:", ("1.2", "1.1"))]
    assert found(branched, "csv-two") == [("Squashed commit of the following:", ("9.9",))]


def test_an_interactive_squash(branched):
    editors = {"GIT_SEQUENCE_EDITOR": "sed -i.bak '2,$s/^pick/squash/'", "GIT_EDITOR": "true"}
    assert branched.call("git", "rebase", "-i", "main", "work", env=editors).returncode == 0
    assert found(branched) == [("Add a", ("1.1", "1.2"))]


def test_a_repository_with_no_commit_has_none(tmp_path):
    assert found(Project.create(tmp_path / "new", tmp_path / "home")) == []


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Export (#7)\r\n\r\n* One\r\n\r\nTask: csv\r\nTask-Step: 1.1\r\n\r\n* Two", {"csv": ("1.1",)}),
        ("Export\n\ntask: csv\ntask-step: 1.1, 1.2", {"csv": ("1.1", "1.2")}),
        ("Export\n\nTask: csv", {"csv": ()}),
        ("Export\n\nTask: make the export work\nTask-Step: 1.1", {}),
        ("Task: csv", {}),
    ],
)
def test_trailers_as_people_and_forges_write_them(message, expected):
    assert tasks_in(message) == expected


names = st.from_regex(r"[a-zé部0-9][a-z0-9_.-]{0,8}", fullmatch=True)


@given(names, st.lists(names, unique=True, max_size=3), st.sampled_from(["", "    ", "> "]))
def test_what_is_written_is_read_back(task, steps, indent):
    lines = [indent + trailer for trailer in trailers_for(task, steps)]
    assert tasks_in("\n".join(["Subject", "", *lines])) == {task: tuple(steps)}
