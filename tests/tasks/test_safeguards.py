"""What must hold when files are damaged, titles repeat, or no lock can be written."""

from concurrent.futures import ThreadPoolExecutor

from support.dialects import Cursor
from support.tasks import FOLDER, STATE, STEPS, start_task

from stillgood.records.tasks.folder import Task
from stillgood.records.tasks.logs import new_entry
from stillgood.records.tasks.places import CONTEXT_LOG

TWINS = """## Milestone 1: A
- Acceptance: `pytest` passes
### Step 1.1: Review
- Status: DONE
- Mode: HITL
## Milestone 2: B
### Step 2.1: Review
- Status: PENDING
- Mode: hitl
"""


def test_writers_without_the_lock_of_the_claims_lose_nothing(tmp_path):
    def write(number):
        Task(FOLDER, lambda path: str(tmp_path / path)).log(
            CONTEXT_LOG, [new_entry("lesson", f"Number {number}", by="agent")]
        )

    (tmp_path / FOLDER).mkdir(parents=True)
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(write, range(24)))
    assert (tmp_path / FOLDER / CONTEXT_LOG).read_text().count("Number") == 24


def test_a_merge_conflict_does_not_release_a_held_command(task):
    task.write({STATE: STEPS + "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n"})
    verdict, reason = Cursor(task).before_shell("./deploy.sh prod")
    assert (verdict, "merge conflict" in reason) == ("deny", True)


def test_steps_of_one_title_are_told_apart_and_a_milestone_answers_for_its_criteria(project):
    cursor = Cursor(start_task(project, TWINS))
    assert "Step 2.1 ends on evidence" in cursor.before_edit(STATE, "PENDING", "DONE")[1]
    assert "HITL on step 2.1" in cursor.before_edit(STATE, "hitl", "AFK")[1]
    assert cursor.before_edit(STATE, "Step 1.1", "Step 1.5")[0] is None
    project.session().failing()
    contradictions = project.json("recover", code=1)["contradictions"]
    assert "Milestone 1 has no step left, but `pytest` failed" in contradictions[0]["text"]
