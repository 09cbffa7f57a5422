"""A forget reaches the hub and every clone. Retention does not."""

import pytest
from hub.team import add, check, opened, received, sync

from stillgood.app.retention.forgetting import forget, forgettable
from stillgood.model.events import Event

WORD = "zanzibar"


def said(text, session="session-1", at=1_700_000_000.0):
    return Event("prompt", text, key=text, session=session, branch="main", at=at)


def forget_in(project, kind, word=WORD):
    with opened(project) as workspace:
        event = next(event for event in workspace.journal.latest(kind) if word in event.text)
        forget(workspace, forgettable(workspace, event.id))


def assert_gone(team, *clones):
    assert WORD not in team.everything()
    for clone in clones:
        assert WORD.encode() not in clone.everything_written()


def test_a_forgotten_session_is_erased_everywhere(team, ann, bob):
    agent = ann.session("session-1")
    agent.prompt(f"Prepare the launch of project {WORD}")
    agent.passing(f"pytest -k {WORD}")
    sync(ann, bob)
    assert WORD.encode() in bob.everything_written()
    assert "stillgood sync" in ann.run("forget", "session-1", "--yes").stdout
    assert ann.json("hub", "status")["to_erase"] == 2
    assert ann.json("sync", "--yes")["erased_on_hub"] == 2
    assert bob.json("sync")["erased_here"] == 2
    sync(ann, bob, start_over=True)
    assert_gone(team, ann, bob)


@pytest.mark.parametrize("has_more", [True, False])
def test_a_forgotten_prompt_leaves_the_episode_that_quoted_it(team, ann, bob, has_more):
    add(ann, said(f"Prepare the launch of project {WORD}"))
    add(ann, *[said("Then tidy the release notes", at=1_700_000_009.0)] * has_more)
    sync(ann, bob)
    forget_in(ann, "prompt")
    sync(ann, bob)
    assert_gone(team, ann, bob)
    assert [episode.data["asked"] for episode in received(bob, "episode")] == [[]] * has_more
    assert "tidy" not in team.everything()  # it was never the request


def test_forgetting_a_copy_of_your_own_row_reaches_the_original(team, ann, bob):
    laptop = team.member("ann", "laptop")
    add(ann, check(f"pytest -k {WORD}"), check("pytest"))
    sync(ann, laptop, bob)
    forget_in(laptop, "check")
    sync(laptop, ann, bob)
    assert_gone(team, ann, laptop, bob)
    assert [event.text for event in received(bob)] == ["pytest"]


@pytest.mark.parametrize("where", ["there", "in another clone"])
def test_a_forgotten_episode_does_not_return_as_its_session_grows(team, ann, bob, where):
    laptop = team.member("ann", "laptop")
    add(ann, said(f"Prepare the launch of project {WORD}"))
    sync(ann, laptop, bob)
    forget_in(ann if where == "there" else laptop, "episode")
    sync(laptop, ann)
    add(ann, said("Then tidy the release notes", at=1_700_000_009.0))
    sync(ann, laptop, bob)
    assert_gone(team, laptop, bob)


def test_a_forgotten_check_leaves_the_episode_too(team, ann, bob):
    add(ann, said("Prepare the launch of the shop"), check(f"pytest -k {WORD}", "session-1"))
    sync(ann, bob)
    assert WORD in received(bob, "episode")[0].text
    forget_in(ann, "check")
    sync(ann, bob)
    assert_gone(team, ann, bob)
    assert [e.data["asked"] for e in received(bob, "episode")] == [["Prepare the launch of the shop"]]


def test_forgetting_a_teammates_row_is_local_and_lasts(team, ann, bob):
    add(ann, check(f"pytest -k {WORD}"))
    sync(ann, bob)
    forget_in(bob, "check")
    assert sync(bob, start_over=True).erased_on_hub == 0
    assert WORD.encode() not in bob.everything_written()
    assert WORD in team.everything()
    again = check(f"pytest -k {WORD}")
    again.key = "another run"
    add(ann, again)
    assert sync(ann, bob).received == 1


def test_the_owner_erases_anyones_row_and_a_member_only_their_own(team, ann, bob):
    add(ann, check("pytest -k owner"))
    add(bob, check(f"pytest -k {WORD}"))
    sync(bob, ann, bob)
    ids = {hit["source"]: hit["id"] for hit in ann.json("recall", "pytest", "--team")}
    assert "owner" in bob.run("hub", "forget", ids["teammate ann"], "--yes", code=1).stderr
    ann.run("hub", "forget", ids["teammate bob"], "--yes")
    sync(ann, bob)
    assert_gone(team, ann, bob)


def test_retention_neither_deletes_on_the_hub_nor_brings_rows_back(team, ann, bob):
    add(ann, said("Prepare the launch of the shop"), check("pytest", "session-1"), check("ruff check"))
    sync(ann, bob)
    before = team.everything()
    for clone in (ann, bob):
        clone.run("gc")
        with opened(clone) as workspace:
            workspace.journal.remove(workspace.journal.latest("check"))
        assert sync(clone)[:4] == (0, 0, 0, 0)
    assert team.everything() == before

    with opened(ann) as workspace:
        forget(workspace, forgettable(workspace, "session-1"))
    sync(ann)
    assert team.sql("SELECT text FROM stillgood.events WHERE kind != 'forgotten'") == [("ruff check",)]


def test_pruning_keeps_new_rows_and_erasures(team, ann, bob):
    add(ann, check("old"), check(WORD))
    ann.session().passing()
    sync(ann, bob)
    forget_in(ann, "check")
    sync(ann)
    bob.run("hub", "prune", "--keep-days", "30", "--yes", code=1)
    assert "Deleted 1 row" in ann.run("hub", "prune", "--keep-days", "30", "--yes").stdout
    assert sync(ann).sent == 0
    sync(bob)
    assert [event.text for event in received(bob)] == ["old", "pytest"]
