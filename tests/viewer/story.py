"""A small service with a believable memory, made through the real commands and hooks."""

from support.project import Project

RETRY = '''\
import time

from billing.gateway import GatewayError


def with_retry(call, attempts=3):
    """The gateway drops about one call in fifty."""
    for attempt in range(attempts):
        try:
            return call()
        except GatewayError:
            if attempt == attempts - 1:
                raise
            time.sleep(2**attempt)
'''
FILES = {
    "billing/retry.py": RETRY,
    "billing/gateway.py": "class GatewayError(Exception):\n    pass\n\n\ndef charge(card, cents):\n    return card.pay(cents)\n",
    "billing/money.py": "def total(lines):\n    return sum(line.cents for line in lines)\n",
    "api/export.py": "def rows(report):\n    yield from report.lines\n",
    "api/reports.py": "def monthly(account):\n    return account.reports[-1]\n",
    "jobs/queue.py": "def enqueue(job):\n    return database.insert(job)\n",
    "jobs/cron.py": "def nightly():\n    return 0\n",
    "README.md": "# Invoicing\n",
}
CONSTRAINT = "Keep the semicolon as delimiter, because the finance team opens these files in German Excel."
REQUEST = "Add CSV export to the monthly report"
SESSION = "7f3a9c21-csv-export"
RULE = "Money is whole cents, never a `float`"
FIX = "Retry gateway calls three times, with backoff"
PROPOSAL = "CSV files use a semicolon as delimiter"
PLAN = """\
# Plan

## Summary
Finance gets its reports as CSV, from code that can be kept up.
## Artifacts
The files that the steps name.
## Tests
Each step adds a test of its own.
## Rollback
Revert the commits of each milestone.
## Dependencies and assumptions
`api/reports.py` has the rows.
## Effort
Two days.
## Risks
A large report may time out, so rows are streamed.
## Next action
Take the first open step.
"""
# Each task's title and milestones; each milestone's title, gate and steps; each step's status and title.
TASKS = {
    "csv-export": (
        "CSV export",
        [
            ("Write the file", "SOFT", ["DONE Write the serializer", "DONE Quote the fields"]),
            ("Serve it", "HARD", ["PENDING Add the download route", "PENDING Stream large reports"]),
            ("Announce it", "none", ["PENDING Document the columns"]),
        ],
    ),
    "new-gateway": (
        "Move to the new gateway",
        [
            ("Charge in the sandbox", "HARD", ["DONE Wrap the client", "DONE Replay last month"]),
            ("Switch over", "none", ["PENDING Route live charges"]),
        ],
    ),
}


def record_titled(project, title):
    return next(record for record in project.json("list") if record["title"] == title)


def tell_story(folder):
    project = Project.create(folder / "invoicing", folder / "home", FILES).init()
    _records(project)
    _sessions(project)
    project.write(
        {
            "billing/retry.py": RETRY.replace("attempts=3", "attempts=5").replace(
                "2**attempt", "min(2**attempt, 8)"
            )
        }
    )
    (project.root / "jobs/cron.py").unlink()
    project.commit(message="Cap the wait between retries, and drop the nightly job")
    _tasks(project)
    return project


def _records(project):
    note = project.note
    redis = note("decision", "Queue jobs in Redis", "--why", "We run it already.", "--file", "jobs/queue.py")
    note(
        "decision",
        "Queue jobs in PostgreSQL",
        "--why",
        "A job must commit with the invoice that it sends.",
        "--file",
        "jobs/queue.py",
        "--supersedes",
        redis["id"],
    )
    note(
        "decision",
        "Stream exports row by row",
        "--why",
        "A yearly report reaches 2 GB.",
        "--file",
        "api/export.py#rows",
        "--file",
        "api/reports.py",
    )
    note("rule", RULE, "--file", "billing/", "--forbid", r"float\(")
    note("rule", "Run migrations with `make migrate`, never by hand")
    note(
        "fix",
        FIX,
        "--why",
        "The gateway drops about one call in fifty, and a fourth try has never helped.",
        "--file",
        "billing/retry.py#with_retry",
    )
    note("dead-end", "Sending invoices from the nightly job times out", "--file", "jobs/cron.py")
    note("fact", "The gateway rejects charges under 50 cents", "--file", "billing/gateway.py#charge")
    project.commit(message="Write down what we know")


def _sessions(project):
    agent = project.session(SESSION)
    agent.start()
    agent.prompt(REQUEST)
    agent.read("api/export.py")
    agent.read("api/reports.py")
    agent.prompt(CONSTRAINT)
    agent.edit("api/csv.py", "DELIMITER = ';'\n")
    agent.failing("pytest -q | tail -5")
    agent.compact(f"<summary>The user asked: {REQUEST}. The writer is in api/csv.py.</summary>")
    agent.edit("api/csv.py", "DELIMITER = ';'\nQUOTE = '\"'\n")
    agent.passing("pytest -q")
    agent.stop("The export streams rows, with `;` between fields.")
    project.note(
        "rule",
        PROPOSAL,
        "--why",
        "Finance opens them in German Excel.",
        "--quote",
        "semicolon as delimiter",
        "--file",
        "api/csv.py",
        env={"AI_AGENT": "1"},
    )


def _tasks(project):
    for name, (title, milestones) in TASKS.items():
        blocks = [f"# Tasks: {title}"]
        for number, (heading, gate, steps) in enumerate(milestones, 1):
            blocks += [f"## Milestone {number}: {heading}", f"- Gate: {gate}"]
            for position, (status, step) in enumerate((step.split(" ", 1) for step in steps), 1):
                fields = f"- Status: {status}\n- Files: `api/export.py`\n- Acceptance: `pytest` passes"
                blocks += [f"### Step {number}.{position}: {step}", fields]
        folder = f"docs/tasks/{name}"
        project.write({f"{folder}/tasks.md": "\n\n".join(blocks) + "\n", f"{folder}/plan.md": PLAN})
        project.run("task", "verify", name)
    project.run("task", "claim", "2.1", "--task", "csv-export", "--as", "claude")
