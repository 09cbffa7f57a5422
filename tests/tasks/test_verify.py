"""The six angles, and what a finding holds up."""

import pytest
from support.tasks import AGENT, PLAN, PROVENANCE, STATE, STEPS, WHOLE_PLAN, change, refusal, start_task
from support.terminal import at_a_terminal

from stillgood.repo.inventory import Inventory
from stillgood.repo.layout import require_repository
from stillgood.tasks.clearance import ANGLES
from stillgood.tasks.verification.routes import Routes

SERVER = {
    "api/app.py": 'router = APIRouter(prefix="/api")\n\n@router.get("/carts/{cart_id}")\ndef cart(cart_id): ...\n',
    "web/client.js": 'fetch("/api/exports")\n',
    "tests/test_api.py": 'PATH = "/api/invoices"\n',
}


def findings(project, severity=None, **options):
    found = project.json("task", "verify", code=None, **options)["findings"]
    return [
        f"{f['severity']} {f['angle']}: {f['message']}" for f in found if severity in (None, f["severity"])
    ]


def with_notes(project, notes, plan=WHOLE_PLAN):
    return start_task(project, STEPS.replace("Stream the rows.", notes), plan, verified=False)


def test_a_sound_plan_has_nothing_but_notes(task):
    assert [each for each in findings(task) if not each.startswith("INFO")] == []


def test_a_new_task_has_five_files_and_cannot_run(project):
    assert len(project.json("task", "new", "CSV export")["files"]) == 5
    assert "not verified" in refusal(project, "next")
    assert "There are no steps" in refusal(project, "verify")
    assert "already" in refusal(project, "new", "csv-EXPORT")


def test_what_the_plan_relies_on_must_exist(bare):
    bare.commit(SERVER)
    missing = [
        "Call `GET /api/exports` for the rows.",
        "Then POST /api/carts/:id.",
        "It reads from the /api/invoices endpoint.",
        "Reuse `src/billing.py`.",
        "Extend the existing `CartExporter`.",
        "Call `round_cents()`.",
    ]
    fine = [
        "Call `GET /api/carts/<id>`.",
        "Add `GET /api/reports` and `build_rows()`. The page calls `GET /api/reports` and `build_rows()`.",
        "Use `csv.DictWriter`, `count()` and `cart.py`.",
        "Create `src/csv/rows.py`. Then import `src/csv/rows.py`.",
        "See https://example.com/docs/a.html and `/etc/hosts`.",
    ]
    critical = "\n".join(findings(with_notes(bare, "\n\n".join(missing + fine)), "CRITICAL"))
    for named in (
        "GET /api/exports`, which the code does not",
        "only for GET",
        "/api/invoices",
        "billing.py",
        "CartExporter",
        "round_cents",
    ):
        assert named in critical
    assert critical.count("CRITICAL") == len(missing)


@pytest.mark.parametrize(
    ("path", "code", "route"),
    [
        ("a.js", "app.use('/v1', r)\nr.post('/users/:id', h)", "/v1/users/42"),
        ("urls.py", 'path("users/<int:pk>/", view)', "/users/{id}"),
        ("main.go", 'mux.HandleFunc("POST /users/{id}", h)', "/users/:id"),
        ("C.java", '@RequestMapping("/users")\n@PostMapping("/{id}")', "/users/{id}"),
        ("config/routes.rb", "namespace :api do\n  resources :users", "/api/users/:id"),
        ("src/app/(shop)/api/users/[id]/route.ts", "export function POST() {}", "/api/users/[id]"),
        ("app.py", '@app.route("/users", methods=["GET", "POST"])', "/users?page=2"),
    ],
)
def test_routes_are_found_in_each_framework(bare, path, code, route):
    bare.write({path: code})
    routes = Routes(Inventory(require_repository(str(bare.root))))
    assert ("POST" in routes.methods_of(route), routes.methods_of("/users/all/export")) == (True, set())


def test_each_of_the_other_angles_finds_its_own(bare):
    bare.commit(
        {"src/checkout.py": "from src.cart import total\n", "package.json": '{"scripts": {"test": "x"}}'}
    )
    bare.write({f"big/{n}.py": "" for n in range(20)})
    steps = STEPS + (
        "### Step 2.2: Add a migration to drop table carts\n- Files: `big/`, `src/gone.py`\n- Acceptance:\n"
        "  - the export works correctly\n  - `pytest || true` passes\n  - `npm run e2e` passes\n\n"
        "Do the permissions as discussed. Presumably the queue is empty.\n"
    )
    plan = WHOLE_PLAN.replace("## Effort\nTwo days.\n", "") + "password = 'hunter2-Xk29sLq0'\n"
    found = "\n".join(findings(start_task(bare, steps, plan, verified=False)))
    for expected in (
        "CRITICAL references: Step 2.2 lists `src/gone.py`",
        "WARNING assumptions: Unproven",
        "WARNING impact: Step 1.1 changes src/cart.py, which is used by 1 file that no step lists: src/checkout.py",
        'Vague criterion: "the export works correctly"',
        "`pytest || true` cannot fail",
        "`npm run e2e` cannot run yet",
        "Step 2.2 is too big for one context window: it touches 21 files",
        '"as discussed" tells a fresh agent nothing',
        "lacks 1 of its eleven parts: effort",
        "CRITICAL risks: Risk in migrations",
        "WARNING risks: Risk in authorization",
        "CRITICAL risks: plan.md holds what looks like a secret",
    ):
        assert expected in found
    assert "hunter2" not in found + bare.read(PROVENANCE)


def test_an_assumption_is_settled_by_its_command(project, agent):
    with_notes(project, "", WHOLE_PLAN.replace("## Effort", "- The suite is green: `pytest`\n## Effort"))
    assert "Run `pytest`" in findings(project, "WARNING")[0]
    agent.failing()
    assert "Disproved" in findings(project, "CRITICAL")[0]
    agent.passing()
    assert findings(project, "WARNING") + findings(project, "CRITICAL") == []


def test_a_critical_blocks_until_the_user_waives_it(project):
    with_notes(project, "Reuse `src/billing.py`.")
    finding = project.json("task", "verify", code=1)["findings"][0]["id"]
    for command in ("next", "claim", "done"):
        assert finding in refusal(project, command, *["1.1"] * (command == "done"))
    assert "person at a terminal" in refusal(project, "waive", finding, "--reason", "x", stdin="y\n")
    at_a_terminal(project, "task", "waive", finding, "--reason", "It lands tomorrow")
    assert project.json("task", "verify")["findings"][0]["waived_by"]
    assert project.json("task", "next")["step"]["id"] == "1.1"


def test_changing_the_plan_voids_the_verification_but_progress_does_not(task):
    change(task, STATE, "- Status: PENDING", "* **status:** done\n- Result: went well")
    task.write({PLAN: "\ufeff" + WHOLE_PLAN.replace("\n", "\r\n")})
    assert task.json("task", "next")["step"]["id"] == "1.2"
    for path, old, new in ((PLAN, "Two days", "A week"), (STATE, "cart.csv", "cart.tsv")):
        change(task, path, old, new)
        assert "has changed since it was verified" in refusal(task, "next")
        task.run("task", "verify")


def test_a_reviewers_critical_stands_until_the_plan_is_changed_for_it(task):
    filed = task.json("task", "finding", "impact", "critical", "The cron job reads carts too", env=AGENT)[
        "id"
    ]
    assert filed in refusal(task, "next")
    assert "has not changed" in refusal(task, "resolve", filed, "Not so", env=AGENT)
    change(task, PLAN, "Large carts.", "The cron job is paused meanwhile.")
    assert "The cron job reads carts too" in refusal(task, "verify", env=AGENT)
    task.run("task", "resolve", filed, "The job is paused", env=AGENT)
    task.run("task", "next")


def test_a_complex_plan_needs_every_angle_reviewed_and_a_sign_off(project):
    with_notes(project, "", WHOLE_PLAN.replace("Two days.", "**Complexity:** 80%"))
    assert project.json("task", "verify", code=1)["complexity"]["score"] == 80
    at_a_terminal(project, "task", "approve", "plan")
    for angle in ANGLES:
        assert angle in refusal(project, "next")
        project.run("task", "finding", angle, "info", "Looked; nothing found", env=AGENT)
    project.run("task", "next")
    change(project, PLAN, "Large", "Huge")
    assert "the plan has changed since" in refusal(project, "verify")


def test_a_sprawling_plan_scores_high_by_itself(bare):
    step = "### Step 1.{0}: Redesign the schema, deploy a migration of secrets and login\n- Depends on: 1.{1}\n- Files: `p{0}/a.py` (new)\n"
    steps = "### Step 1.0: Begin\n" + "".join(step.format(n, n - 1) for n in range(1, 31))
    assert start_task(bare, steps, verified=False).json("task", "verify", code=1)["complexity"]["score"] >= 80


def test_an_agent_cannot_verify_a_gate_away(task):
    change(task, STATE, "- Gate: HARD\n- Holds: `./deploy.sh prod`", "- Gate: SOFT")
    for _ in range(2):
        assert "no longer has the HARD gate of milestone 2" in refusal(task, "verify", env=AGENT)
    assert "CRITICAL" in refusal(task, "next", env=AGENT)
    task.run("task", "verify")
    task.run("task", "verify", env=AGENT)


def test_a_step_without_a_criterion_is_told_how_to_write_one(project):
    project.run("task", "new", "export")
    steps = "## Milestone 1: Export\n\n### Step 1.1: Write it\n\n- [ ] `pytest` passes\n"
    project.write({"docs/tasks/export/tasks.md": steps})
    assert "has no acceptance criterion. Add `- Acceptance: …`." in project.run("task", "verify").stdout
