import pytest

from stillgood.checks.contradictions.repository import names_a_technology, refutation
from stillgood.checks.contradictions.succession import identifiers_in
from stillgood.repo.inventory import Inventory
from stillgood.repo.layout import require_repository

STACK = {
    "package.json": '{\n"scripts": {"test": "vitest"},\n"dependencies": {"pg": "8", "vitest": "3"}}',
    "pnpm-lock.yaml": "",
}


def adr(status, decision="Keep it simple.", scope=""):
    return f"# A choice\n\nStatus: {status}\n\n## Decision\n\n{decision}\n" + (
        scope and f"\n## Scope\n\n`{scope}`\n"
    )


def rules(texts):
    return {f".claude/rules/{number:02}.md": text for number, text in enumerate(texts)}


def test_instructions_that_the_repository_contradicts(bare, findings):
    false = [
        "We use MySQL.",
        "We use\N{NO-BREAK SPACE}MySQL.",
        "- **Database**: MySQL 8",
        "Orders are stored in MongoDB.",
        "MySQL is our primary database.",
        "We will use MySQL.",
        "The app's backend uses MySQL.",
        "The backend service uses MySQL.",
        "Since the rewrite the service uses MySQL.",
        "The orders service uses MySQL.",
        "The billing service is remote, and we use MySQL.",
        "For the billing team's export we use MySQL.",
        "We migrated from PostgreSQL to MySQL.",
        "Always use npm, never pnpm.",
        "Run `npm install` first.",
        "Run `yarn test`.",
        "Tests are written with Jest.",
    ]
    bare.write(STACK | rules(false) | {"services/orders/main.py": ""})
    assert findings() == [f"contradicts-repository {path}:1" for path in rules(false)]
    first = bare.json("check", code=1)["findings"][0]
    assert first["message"] == "says MySQL, but package.json:3 declares pg"
    assert first["related"] == [{"path": "package.json", "line": 3}]


def test_naming_a_rival_is_not_choosing_it(bare, findings):
    harmless = [
        "We use PostgreSQL, not MySQL.",
        "Never use npm.",
        "We migrated from MySQL to PostgreSQL.",
        "Previously we used MySQL.",
        "If you use MySQL, mind the collation.",
        "Use MySQL or PostgreSQL.",
        "Run `npm install -g pnpm`, and `npm install shop` to try a release.",
        "Use `npm publish` for releases.",
        "The cache uses SQLite.",
        "The billing team's service uses MySQL; we read its CSV export.",
        "The billing service uses MySQL.",
        "The legacy payments-gateway microservice still stores its rows in MongoDB.",
        "An external system stores its orders in MongoDB.",
    ]
    bare.write(
        STACK
        | rules(harmless)
        | {"src/cache.py": "import sqlite3\n", ".claude/skills/a/SKILL.md": "Use Yarn."}
    )
    assert findings() == []


def test_a_records_text_can_be_refuted(bare):
    bare.write(STACK)
    inventory = Inventory(require_repository(str(bare.root)))
    assert names_a_technology("We use **MySQL**.")
    assert not names_a_technology("A bundle of reactions")
    assert refutation(inventory, "We use MySQL") == "says MySQL, but package.json:3 declares pg"
    assert refutation(inventory, "We use Postgres") == ""


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("We use class components.", "We migrated to hooks in March."),
        ("- Use React class components for all UI", "- We migrated from class components to hooks."),
        ("Always use semicolons.", "- **Never** use semicolons, they are noise"),
        ("Always squash commits before merging.", "Don't squash commits before merging."),
        ("Indent with tabs.", "Use 4 spaces for indentation."),
        ("Use npm.", "Package manager: pnpm"),
    ],
)
def test_two_instructions_that_conflict_are_both_cited(bare, one, other):
    bare.write({"AGENTS.md": one, "CLAUDE.md": f"# Style\n\n{other}"})
    [finding] = bare.json("check", code=1)["findings"]
    assert (finding["code"], finding["path"], finding["line"]) == ("conflicting-instructions", "CLAUDE.md", 3)
    assert "AGENTS.md:1" in finding["message"]
    assert finding["related"] == [{"path": "AGENTS.md", "line": 1}]
    assert finding["suggestion"] is None


def test_instructions_for_different_cases_do_not_conflict(bare, findings):
    agreeing = [
        "Use hooks.\n\nUse class components for error boundaries.",
        "## Go\n\nUse tabs.\n\n## Python\n\nUse spaces.\n\nMakefiles use tabs.",
        "Always rebase before merging.\n\nNever rebase after merging.",
        "Always use mocks.\n\nNever use mocks, except for the network.",
        "Never push to main.\n\n## Don'ts\n\n- Always push to main",
        "Use double quotes.",
        "---\npaths: web/**\n---\nUse single quotes.",
    ]
    bare.write(rules(agreeing) | {"src/CLAUDE.md": "Use class components."})
    assert findings() == []


def test_a_superseded_decision_cited_as_current(bare, findings):
    bare.write(
        {
            "docs/adr/001-roles.md": adr("Superseded by ADR-002"),
            "docs/adr/002-members.md": adr("Accepted", "Go further than ADR-001."),
            "CLAUDE.md": "- Authorize as in ADR-001.\n- ADR-001 is superseded.\n- Read ADR-001, then ADR-002.\n",
        }
    )
    assert findings() == ["superseded-citation CLAUDE.md:1"]


def test_a_history_cue_must_be_about_the_cited_record(bare, findings):
    current = [
        "Per ADR-001, use roles instead of groups.",
        "Follow ADR-0001 for auth.\nWe replaced Redux last year.",
        "Per ADR-001, the old API is deprecated.",
        "Replace groups as ADR-001 says.",
        "Redux was replaced. ADR-001 applies.",
        "ADR-001 has not been superseded.",
        "ADR-001 replaced groups with roles.",
    ]
    history = [
        "ADR-001 (roles) has been replaced.",
        "[ADR-001](../../docs/adr/001-roles.md) is obsolete.",
        "ADR-001 and ADR-007 are deprecated.",
        "ADR-001 no longer applies.",
        "We no longer follow ADR-001.",
        "We retired ADR-007 and ADR-001.",
        "Previously, per ADR-001, we had roles.",
        "See ADR-001. It was superseded in May.",
        "See the old [decision](../../docs/adr/001-roles.md).",
        "| ADR-001 | Roles | Superseded |",
        "- ADR-001: Roles (superseded)",
        "## Superseded decisions\n\n- Roles, in ADR-001",
    ]
    bare.write({"docs/adr/001-roles.md": adr("Deprecated")} | rules(current + history))
    assert findings() == [f"superseded-citation {path}:1" for path in rules(current)]


@pytest.mark.parametrize(
    ("decision", "old_scope", "new_scope", "folders"),
    [
        ("Go by `user.memberships`.", "web/", "api/", ["api"]),
        ("Stop using `user.role`.", "web/", "", ["web"]),
        ("Go by memberships, never by user.role.", "", "", ["api", "web"]),
        ("Keep `user.role` for staff, and add memberships.", "", "", []),
    ],
)
def test_a_superseded_decisions_names_in_the_code(bare, findings, decision, old_scope, new_scope, folders):
    code = "# Not user.role any more.\nroles = user.roles\nrole = request.user.role\n"
    bare.write(
        {
            "docs/adr/001-roles.md": adr("Superseded by ADR-002", "Authorize by user.role.", old_scope),
            "docs/adr/002-members.md": adr("Accepted", decision, new_scope),
            **dict.fromkeys(("api/auth.py", "web/auth.py", "api/README.md"), code),
        }
    )
    assert findings() == [f"superseded-code {folder}/auth.py:3" for folder in folders]


def test_only_what_looks_like_code_is_an_identifier():
    text = "Use `Cache.get(key)`, `role`, getUser, MAX_AGE and load() on GitHub, iOS and Node.js, e.g. in `a.py` or x.com/a_b."
    assert identifiers_in(text) == ["Cache.get", "getUser", "MAX_AGE", "load"]


def test_broken_and_circular_supersession(bare, findings):
    statuses = [
        "Superseded by ADR-099",
        "Accepted\nSupersedes: ADR-098",
        "Superseded by ADR-004",
        "Superseded by ADR-003",
        "Accepted\nSupersedes: ADR-006",
        "Accepted\nSupersedes: ADR-005",
        "Superseded by [a page](https://example.com/adr/12)",
    ]
    bare.write({f"docs/adr/00{number}-a.md": adr(status) for number, status in enumerate(statuses, 1)})
    bare.write({"docs/adr/2024-01-02_010-a.md": adr("Superseded by [ADR 11](/adr/11)")})
    bare.write({"docs/adr/2024-01-03_011-b.md": adr("Accepted")})
    assert findings() == [
        "broken-supersession docs/adr/001-a.md:3",
        "broken-supersession docs/adr/002-a.md:4",
        "circular-supersession docs/adr/003-a.md:3",
        "circular-supersession docs/adr/006-a.md:4",
    ]


def test_duplicate_ids_but_not_translations(bare, findings):
    names = ("001-cache", "001-queue", "002-logs", "002-logs.fr", "002-logs-ja", "de/002-protokolle")
    bare.write({f"docs/adr/{name}.md": adr("Accepted") for name in names})
    bare.write(
        {f".stillgood/records/{name}.md": f"---\nid: rule-1\n---\nBe {name}.\n" for name in ("a", "b")}
    )
    assert findings() == ["duplicate-id .stillgood/records/b.md:2", "duplicate-id docs/adr/001-queue.md:1"]
