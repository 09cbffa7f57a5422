"""One episode for each session, whatever happens to the session."""

import sqlite3
from contextlib import closing

import pytest
from learning.support import FAILING, PASSING, shell, todos

from stillgood.app.learning.consolidating import consolidate, unconsolidated
from stillgood.model.events import Event


def work(diary, session="s1"):
    diary.add(
        session,
        "Add a discount to the cart total",
        todos(Model="completed", Endpoint="in_progress"),
        Event("reply", "I'll add `tenacity` because the gateway drops calls. Rounding down didn't work."),
        shell("uv add 'tenacity>=9'"),
        Event("edit", "src/cart.py"),
        shell("pytest -q | tail", FAILING),
    )


def thin(diary, *kinds):
    with diary.opened() as workspace:
        workspace.journal.remove([event for kind in kinds for event in workspace.journal.latest(kind)])


def test_a_session_that_was_killed_leaves_enough_to_go_on(diary):
    work(diary)
    data = diary.episode().data
    failure = "`pytest -q | tail`: FAILED tests/test_a.py::test_total - assert 41 == 42"
    assert data["asked"] == ["Add a discount to the cart total"]
    assert data["files"] == ["src/cart.py"]
    assert data["done"][0] == "Model"
    assert data["failed"] == ["Rounding down didn't work.", failure]
    assert data["dependencies"] == ["Added tenacity>=9: I'll add `tenacity` because the gateway drops calls."]
    assert data["open"] == [
        "Endpoint",
        "Unfinished: Add a discount to the cart total",
        f"Last test run: fail: {failure}",
    ]
    assert data["started"] < data["ended"]


def test_a_session_that_grows_gets_a_new_episode_in_place_of_the_old(diary):
    work(diary)
    first = diary.episode()
    assert diary.episode().id == first.id
    diary.add(
        "s1",
        shell("pytest", PASSING),
        shell("git commit -am 'Add discounts'"),
        todos(Model="completed", Endpoint="completed"),
        Event("reply", "Discounts are in."),
    )
    second = diary.episode()
    assert second.key != first.key
    assert second.data["open"] == []
    assert "Committed: Add discounts" in second.data["done"]
    assert second.data["done"][-1].startswith("Last test run: pass: `pytest`")


def test_a_commit_whose_message_is_a_heredoc_is_named_by_gits_reply(diary):
    command = "git add -A && git commit -m \"$(cat <<'EOF'\nAdd discounts\n\nSales asked.\nEOF\n)\""
    diary.add("s1", shell(command, "[main (root-commit) 1a2b3c4] Add discounts\n 1 file changed"))
    assert diary.episode().data["done"] == ["Committed: Add discounts"]


def test_declined_edits_do_not_crowd_out_a_failure(diary):
    refusals = [Event("rejection", f"Not like that, try {n}", {"tool": "Edit"}) for n in range(5)]
    diary.add("s1", shell("pytest", FAILING, 1), *refusals)
    failure, *declined = diary.episode().data["failed"]
    assert "test_total" in failure
    assert [line[-1] for line in declined] == ["3", "4"]


def test_a_pass_before_the_last_edit_is_left_open(diary):
    diary.add("s1", shell("pytest", PASSING), Event("edit", "src/cart.py"))
    assert diary.episode().data["open"][0].startswith("Last test run: pass, edited since")


@pytest.mark.parametrize(
    ("command", "change"),
    [
        ("cd web && pnpm add -D --filter app zod @types/node", "Added zod, @types/node"),
        ("go get github.com/stretchr/testify@v1.9", "Added github.com/stretchr/testify@v1.9"),
        ("python -m pip uninstall -y six", "Removed six"),
        ("cargo update serde 2>&1 | tail", "Updated serde"),
        ("npm install", ""),
        ("pip install -r requirements.txt", ""),
        ("npm install -g typescript", ""),
        ("go install golang.org/x/tools/cmd/stringer@latest", ""),
        ("git commit -m 'npm install left-pad'", ""),
    ],
)
def test_changes_to_dependencies(diary, command, change):
    diary.add("s1", "Validate the order form", shell(command))
    expected = [f"{change}, when asked: Validate the order form"] if change else []
    assert diary.episode().data["dependencies"] == expected


def test_an_edited_manifest_counts_and_a_makefile_does_not(diary):
    edits = [Event("edit", path) for path in ("Makefile", "web/package.json")]
    diary.add("s1", "Bump React for the new hooks", *edits)
    assert diary.episode().data["dependencies"] == ["Edited web/package.json: Bump React for the new hooks"]


def test_an_episode_outlives_its_events_and_is_still_found(diary):
    work(diary)
    before = diary.episode()
    thin(diary, "reply", "edit", "check", "command", "todos", "prompt")
    assert vars(diary.episode()) == vars(before)
    assert diary.project.json("recall", "tenacity gateway")[0]["id"] == before.id
    assert "Tried and failed:" in diary.project.run("sessions", "show", "s1").stdout
    shown = diary.project.json("sessions", "show", "s1")
    assert (shown["episode"]["id"], shown["events"]) == (before.id, [])


def test_a_thinned_session_that_resumes_keeps_what_was_known(diary):
    work(diary)
    before = diary.episode().data
    thin(diary, "reply", "edit", "check", "command")
    for path in ("src/users.py", "README.md"):
        diary.add("s1", Event("edit", path), shell("pytest", PASSING), Event("reply", "Fixed."))
        after = diary.episode().data
    assert after["files"] == ["README.md", "src/users.py", "src/cart.py"]
    assert (after["failed"], after["dependencies"]) == (before["failed"], before["dependencies"])
    assert after["open"] == ["Endpoint"]
    assert sum(line.startswith("Last test run") for line in after["done"]) == 1


@pytest.mark.parametrize("thinned", [(), ("check", "edit")])
def test_a_forgotten_message_leaves_the_episode_and_the_rest_stays(diary, thinned):
    work(diary)
    diary.add("s1", "Our zanzibar launch is in March")
    assert "zanzibar" in diary.episode().text
    thin(diary, *thinned)
    diary.project.run("forget", diary.events("prompt")[-1].id, "--yes")
    episode = diary.episode()
    assert b"zanzibar" not in diary.project.everything_written()
    assert episode.data["files"] == ["src/cart.py"]
    assert episode.data["asked"] == ["Add a discount to the cart total"]


def test_forgetting_by_text_rebuilds_the_episode_that_held_it(diary):
    work(diary)
    diary.add("s1", "Our zanzibar launch is in March")
    diary.learn()
    diary.project.run("forget", "--text", "zanzibar launch", "--yes")
    assert diary.episode().data["files"] == ["src/cart.py"]
    assert b"zanzibar" not in diary.project.everything_written()


def test_the_hooks_learn_at_a_pause_and_cover_a_session_that_crashed(diary):
    project = diary.project.init()
    ended, crashed = project.session("ended"), project.session("crashed")
    ended.prompt("Never use floats for money.")
    ended.stop("Understood.")
    assert ([each.session for each in diary.events("episode")], diary.proposals()) == (["ended"], [])
    ended.send("SessionEnd", reason="exit")
    assert [record.text for record in diary.proposals()] == ["Never use floats for money."]
    crashed.prompt("Add a discount to the cart total")
    project.session("next").stop("Hello.")
    [episode] = [each for each in diary.events("episode") if each.session == "crashed"]
    assert episode.data["open"] == ["Unfinished: Add a discount to the cart total"]


def test_restoring_an_older_export_leaves_one_episode(diary, tmp_path):
    work(diary)
    diary.learn()
    diary.project.run("export", tmp_path / "memory.jsonl")
    diary.add("s1", "Now add coupons as well")
    diary.learn()
    diary.project.run("import", tmp_path / "memory.jsonl")
    assert diary.episode().data["asked"][-1] == "Now add coupons as well"


def test_work_that_does_not_fit_the_time_is_finished_by_later_calls(diary):
    for number in range(40):
        work(diary, f"s{number}")
    diary.learn(0)
    assert diary.events("episode") == []
    with diary.opened(in_hook=True) as workspace:
        assert len(unconsolidated(workspace)) == 40
        calls = 0
        while unconsolidated(workspace):
            consolidate(workspace, 0.002)
            calls += 1
    assert calls > 1
    assert len(diary.events("episode")) == 40


def test_with_nothing_new_nothing_is_written_or_imported(diary):
    work(diary)
    diary.learn()
    script = (
        "import sys; from stillgood.app.workspace import Workspace;"
        "from stillgood.app.learning.consolidating import consolidate;"
        "w = Workspace.at('.'); consolidate(w, 1);"
        "print(w.journal.connection.total_changes, [m for m in sys.modules if 'stillgood.learn' in m])"
    )
    assert diary.project.call("python", "-c", script).stdout == "0 []\n"


def test_a_hook_leaves_a_locked_journal_for_later(diary):
    work(diary)
    with closing(sqlite3.connect(diary.project.store / "journal.db", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        diary.learn(1, in_hook=True)
    assert diary.episode().session == "s1"
