"""A small, sound task, and ways to move it on."""

FOLDER = "docs/tasks/export"
STATE, PLAN, LOG, PROVENANCE = (
    f"{FOLDER}/{name}" for name in ("tasks.md", "plan.md", "context-log.md", "provenance.log")
)
AGENT = {"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": "s1"}
SHOP = {
    "src/users.py": "def name(user):\n    return user.name\n",
    "src/cart.py": "def total(items):\n    return sum(items)\n",
    "README.md": "# Shop\n",
}

WHOLE_PLAN = """# Plan: Export
## Summary
Carts can be exported as CSV.
## Artifacts
- `src/export.py`
## Tests
A test of the header line.
## Rollback
Revert the commits.
## Dependencies and assumptions
- `total()` is in `src/cart.py`.
## Effort
Two days.
## Risks
Large carts.
## Next action
Step 1.1.
"""

STEPS = """# Tasks: Export

## Milestone 1: Serialize

- Gate: SOFT

### Step 1.1: Write the serializer

- Status: PENDING
- Files: `src/export.py` (new), `src/cart.py`
- Acceptance: `pytest` passes

Stream the rows.

### Step 1.2: Name the file

- Status: PENDING
- Depends on: 1.1
- Files: `src/export.py`
- Acceptance: the download has the name "cart.csv"

## Milestone 2: Release

- Gate: HARD
- Holds: `./deploy.sh prod`

### Step 2.1: Write the notes

- Status: PENDING
- Files: `README.md`
- Acceptance: `pytest` passes
"""


def as_session(name):
    return AGENT | {"CLAUDE_CODE_SESSION_ID": name}


def start_task(project, steps=STEPS, plan=WHOLE_PLAN, *, name="export", verified=True):
    project.run("task", "new", name)
    project.write({f"docs/tasks/{name}/tasks.md": steps, f"docs/tasks/{name}/plan.md": plan})
    if verified:
        project.run("task", "verify")
    return project


def independent_steps(count):
    step = "### Step 1.{0}: Part {0}\n- Status: PENDING\n- Acceptance: part {0} exists\n"
    return "## Milestone 1: Parts\n" + "".join(map(step.format, range(1, count + 1)))


def change(project, path, old, new):
    text = project.read(path)
    assert old in text
    project.write({path: text.replace(old, new, 1)})


def refusal(project, *arguments, code=1, **options):
    done = project.run("task", *arguments, code=code, **options)
    return done.stdout + done.stderr


def steps_of(project):
    return {
        s["id"]: s for milestone in project.json("task", "show")["milestones"] for s in milestone["steps"]
    }
