"""Plans as agents write them: what blocks execution, and what must not."""

import re

import pytest
from support.project import Project

from stillgood.records.tasks.criteria import commands_in
from stillgood.records.tasks.reading import read_state
from stillgood.records.tasks.values import targets_in

CODE = {
    "app/main.py": 'app.include_router(orders, prefix="/api")\n@orders.get("/orders/{id}")\ndef order(id): ...\n',
    "app/billing.py": "class Billing:\n    def charge(self): ...\n",
    "web/app/api/users/[id]/route.ts": "export async function GET() {}\n",
}
STEPS = """## Phase 1: Refunds
### Task 1.1: Add the refund endpoint
**Files:**
- Create: `app/refunds.py`
- Create: `web/app/api/avatars/route.ts`
- Modify: `app/billing.py:1-2` (give `charge()` a flag)
- Test: `tests/test_refunds.py`

**Acceptance:** `POST /api/orders/{id}/refund` returns 201
"""
# Each name with "lost" in it must be a CRITICAL, and no other may.
PLAN = """# Refunds
## Design
- Auth lives in app/lost1.py, and `Billing.lost2()` already talks to the bank.
- Rounding is defined in `app/lost3.py`. See [the notes](docs/lost4.md).
- Write tests, following `tests/lost5.py`. Call `Billing.lost6()` first.
- The page runs `fetch('/api/lost7')`, or `curl localhost:8000/v1/lost8`.
- Do not change `GET /api/lost9`. The worker polls `GET /api/lost9`.
- Add paging to `GET /api/lost10`. Metrics are exposed at `/lost11`.
- We call `DELETE /api/users/:lost12`.
- It uses `useMutation()` from `@tanstack/react-query`, `sorted()`, `json.dumps()` and `setTimeout()`.
- Call Stripe's `POST /v1/refunds`, and `GET /v2/rates` (external).
- The form calls `PUT /api/notes`, which we will build, and `PUT /api/avatars`.
- If `app/cache.py` exists, edit it. Unlike `app/old.py`, it reads the API dump from `/tmp/dump`.
- Then call `build_rows()`, and import `app/mail.py` and `app/jobs.py`. The page calls `GET /api/reasons`.
- Log in with `{"password": "secret123"}` at postgresql://postgres:postgres@localhost/test.

| File | Action |
|---|---|
| `app/lost13.py` | Modify |
| `app/jobs.py` | NEW |

| Method | Path | Note |
|---|---|---|
| GET | `/api/reasons` | New endpoint |
| GET | `/api/lost14` | Existing |

**Files to create:**
- `app/mail.py`

**Files to modify:**
- `app/lost15.py` - add settings

```python
def build_rows(): ...
```

## What we're NOT doing
- A `GET /api/refunds/export` endpoint
"""


def test_only_what_is_relied_on_and_missing_is_critical(tmp_path):
    task = {"docs/tasks/refunds/plan.md": PLAN, "docs/tasks/refunds/tasks.md": STEPS}
    project = Project.create(tmp_path / "shop", tmp_path / "home", CODE | task)
    findings = project.json("task", "verify", code=1)["findings"]
    critical = [each["message"] for each in findings if each["severity"] == "CRITICAL"]
    assert [each for each in critical if "lost" not in each] == []
    assert set(re.findall(r"lost\d+", " ".join(critical))) == set(re.findall(r"lost\d+", PLAN))


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("`tsc --noEmit` shows no errors", "tsc --noEmit"),
        ("`pytest` reports 0 failures", "pytest"),
        ("`pytest` no longer fails", "pytest"),
        ("`scripts/check.sh` passes", "scripts/check.sh"),
        ("`alembic upgrade head` runs without errors", "alembic upgrade head"),
        ("`grep -r old src` finds nothing", None),
        ("`npm run dev` starts the server", None),
        ("No `git push` happens", None),
        ("`black` is in pyproject.toml", None),
    ],
)
def test_a_criterion_has_a_command_if_its_success_settles_it(text, command):
    assert commands_in(text) == ([command] if command else [])


@pytest.mark.parametrize(
    ("value", "files"),
    [
        ("**Create:** `a.py`, `b.py`", ["a.py (new)", "b.py (new)"]),
        ("`a.py` — new, holds `total()` and `MAX`", ["a.py (new)"]),
        ("Modify: src/a.py - add the flag", ["src/a.py"]),
        ("Makefile, Dockerfile and a.py (new)", ["Makefile", "Dockerfile", "a.py (new)"]),
    ],
)
def test_a_remark_on_a_file_is_no_file(value, files):
    assert list(map(str, targets_in(value))) == files


def test_no_step_or_gate_is_lost_under_a_heading():
    def read(text):
        return [(m.gate, [(s.title, s.status) for s in m.steps]) for m in read_state(text).milestones]

    steps = [("a", "done"), ("b", "pending")]
    assert read("## Setup\n- [x] a\n## Build\n- [ ] b\n") == [("", steps)]
    assert read("## Phase 1: X\n### API\n- [x] a\n### UI\n- [ ] b\n## Ideas\n- [ ] c\n") == [("", steps)]
    assert read("## M1: X\n### Step 1: a [DONE]\n### Step 2: b\n### Gate: HARD\n") == [("HARD", steps)]
    assert "its own line" in read_state("### Step 1: a\n- Status: PENDING | Mode: HITL\n").faults[0].message
