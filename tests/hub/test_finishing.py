"""`task done` across machines."""

import pytest
from support.tasks import STATE, change, independent_steps, refusal, start_task

DONE = ("done", "1.1", "--observed", "It exists")


@pytest.fixture
def bare(bare):
    start_task(bare, independent_steps(2)).commit()
    return bare


def test_a_step_that_another_clone_holds_cannot_be_finished_without_a_claim(ann, bob):
    ann.run("task", "claim", "1.1", "--as", "worker")
    assert "held by ann (worker) in another clone" in refusal(bob, *DONE)
    bob.run("task", "done", "1.2", "--observed", "It exists")
    assert "held by bob" in refusal(ann, "claim", "1.2")
    change(bob, STATE, "PENDING", "DONE")  # as if ann's work were merged
    bob.run("task", *DONE)
