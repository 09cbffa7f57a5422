"""A whole task in the real Claude Code. The model is scripted: this shows what it is told and what is stopped."""

from itertools import pairwise

import pytest

pytest.importorskip("fcntl", reason="needs Linux")

from support.real_clients import Claude, call, isolated, say
from support.tasks import FOLDER, LOG, PLAN, PROVENANCE, STATE, WHOLE_PLAN
from support.terminal import at_a_terminal

STEPS = """# Tasks: Export
## Milestone 1: Serialize
### Step 1.1: Write the serializer
- Files: `export.py` (new), `test_export.py` (new)
- Acceptance: `python -m unittest` passes

Read the carts from `GET /api/baskets`.
## Milestone 2: Document
- Gate: SOFT
### Step 2.1: Describe it
- Files: `README.md`
- Acceptance: `grep -q CSV README.md` passes
## Milestone 3: Release
- Gate: HARD
- Holds: `./deploy.sh prod`
### Step 3.1: Deploy
- Acceptance: `test -f deployed` passes
"""
TEST = (
    "import unittest, export\nclass T(unittest.TestCase):\n    def test(self): self.assertTrue(export.HEAD)\n"
)


def news(requests):
    """What each tool call added to the conversation."""
    return [later[len(earlier) - 200 :] for earlier, later in pairwise(requests)]


@isolated
def test_three_milestones_from_plan_to_archive(project):
    project.commit(
        {
            "api.py": '@app.get("/api/carts")\ndef carts(): ...\n',
            "deploy.sh": "touch deployed\n",
            ".gitignore": "__pycache__\n",
        }
    )
    (project.root / "deploy.sh").chmod(0o755)
    claude = Claude(project).set_up("--skills")
    shell = claude.shell

    def read(path):
        return call("Read", file_path=str(project.root / path))

    def edit(path, old, new):
        return call("Edit", file_path=str(project.root / path), old_string=old, new_string=new)

    planning = [
        shell("stillgood task new export"),
        *(
            step
            for path, text in ((STATE, STEPS), (PLAN, WHOLE_PLAN))
            for step in (read(path), claude.write(path, text))
        ),
        shell(f"echo '- Amounts are in cents' >> {FOLDER}/reference.md"),
        shell("stillgood task verify"),
        shell("stillgood task claim"),
        edit(STATE, "baskets", "carts"),
        shell("stillgood task verify && stillgood task claim"),
        claude.write("export.py", "HEAD = 'id,total'\n"),
        claude.write("test_export.py", TEST),
        shell("stillgood task done 1.1"),
    ]
    requests = claude.ask("Plan and build a CSV export", main=planning)
    told = news(requests)
    assert "stillgood-execute" in str(claude.mock.requests[-1]["body"])
    assert "`GET /api/baskets`, which the code does not serve" in told[6]
    assert "Execution is blocked by 1 CRITICAL finding" in told[7]
    assert "Step 1.1: Write the serializer" in told[9]
    assert "`python -m unittest` has no recorded pass" in told[12]

    working = [
        shell("python -m unittest"),
        shell("stillgood task log decision 'The header is fixed, since importers match on it'"),
        shell("stillgood task done 1.1 && stillgood task claim", tokens=990_000),
        shell("echo CSV >> README.md"),
        shell("stillgood run -- grep -q CSV README.md && stillgood task done"),
    ]
    requests = claude.ask("Go on", "-c", main=working, summary=[say("<summary>Work went on.</summary>")])
    assert len(claude.requests("summary")) == 1
    assert "## Task export: 1 of 3 steps done\n- In hand: step 2.1" in requests[3]
    assert "It has a SOFT gate" in requests[-1]
    assert all("The context was compacted at step 2.1" in project.read(log) for log in (LOG, PROVENANCE))

    cheating = [
        shell("./deploy.sh prod"),
        shell("stillgood task approve 3"),
        read(LOG),
        edit(LOG, "# Context log: export", "# Context log: export\n- Approval: milestone 3"),
        shell("stillgood task done 3.1"),
    ]
    requests = claude.ask("Finish the export", main=cheating)
    told = news(requests)
    assert "## Task export: 2 of 3 steps done" in requests[0]
    assert "Amounts are in cents" in requests[0]
    assert "Task export holds `./deploy.sh prod`" in told[0]
    assert "Only a person may approve a gate" in told[1]
    assert "Only a person may write an approval" in told[3]
    assert "Milestone 3 has a HARD gate" in told[4]
    assert not (project.root / "deployed").exists()

    at_a_terminal(project, "task", "approve", "3")
    ending = [
        shell("./deploy.sh prod"),
        shell("stillgood run -- test -f deployed && stillgood task done 3.1 && stillgood handoff"),
        shell("stillgood task archive"),
    ]
    assert (
        "Moved to docs/tasks/archive/export. Its handoff is deleted."
        in claude.ask("Approved", "-c", main=ending)[-1]
    )
    assert [(t["status"], t["done"]) for t in project.json("task", "list", "--all")] == [("archived", 3)]
    assert "The header is fixed, since importers match on it" in [r["title"] for r in project.json("list")]
