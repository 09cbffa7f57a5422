import codecs

import pytest

from stillgood.app.records.editing import EditConflictError
from stillgood.app.review import reviewing
from stillgood.checks.contradictions import likeness
from stillgood.model.errors import RefusedError
from stillgood.model.records import Record


@pytest.fixture
def waiting(opened):
    return lambda: reviewing.inbox(opened())


@pytest.fixture
def settle(opened):
    return lambda *arguments: reviewing.settle(opened(), *arguments)


def test_without_a_terminal_it_only_lists(project, agent, propose):
    agent.prompt("Thanks. Keep prices in whole cents, always.")
    name = propose("rule", "Prices are cents", "--quote", "whole cents")
    project.commit()
    shown = project.run("review", stdin="a\n", cwd="src").stdout
    assert name in shown
    assert "> Keep prices in whole cents, always." in shown
    [item] = project.json("review")
    assert (item["id"], item["kind"], list(item["actions"])) == (
        name,
        "proposal",
        ["accept", "edit", "reject"],
    )
    assert project.git("status", "--porcelain") == ""


def test_one_item_is_settled_by_name_and_only_by_the_user(bare, propose):
    name = propose("rule", "Prices are cents")
    assert "Only the user" in bare.run("review", name, "accept", env={"CLAUDECODE": "1"}, code=1).stderr
    assert "These do: accept" in bare.run("review", name, "merge", code=1).stderr
    assert "--text" in bare.run("review", name, "edit", code=2).stderr
    bare.run("review", name, "edit", "--text", "Prices are whole cents")
    [record] = bare.json("list")
    assert (record["title"], record["status"]) == ("Prices are whole cents", "accepted")
    assert "Nothing named" in bare.run("review", name, "reject", code=2).stderr


def test_a_rejected_proposal_is_neither_delivered_nor_in_git(project, agent, save, settle, waiting):
    record = save("rule", "Carts are immutable", files=["src/cart.py"], by_agent=True)
    settle(record.id, "reject")
    assert "immutable" not in agent.start() + agent.read("src/cart.py") + agent.prompt("Are carts immutable?")
    assert waiting() == []
    assert not (project.root / ".stillgood").exists()


def test_a_record_comes_when_its_code_moves_and_never_for_its_age(bare, save, settle, waiting, opened):
    bare.write({".stillgood/records/old.md": "---\ndate: '2009-01-01'\n---\nOld and true\n"})
    changed = save("fact", "Totals ignore tax", files=["src/cart.py#total"])
    gone = save("fact", "Names are display names", files=["src/users.py#name"])
    assert waiting() == []
    bare.write({"src/cart.py": "def total(items):\n    return sum(items) + 1\n", "src/users.py": "x = 1\n"})
    assert {item.id: (item.kind, list(item.actions)) for item in waiting()} == {
        changed.id: ("stale", ["accept", "edit", "reject"]),
        gone.id: ("stale", ["reject"]),
    }
    settle(changed.id, "edit", "Totals add a fee")
    settle(gone.id, "reject")
    assert waiting() == []
    assert opened().catalog.get(gone.id).status == "deprecated"


def test_a_record_that_names_a_lost_file_can_be_kept(bare, save, settle, waiting):
    record = save("fact", "Accounts are handled in `src/users.py`")
    bare.git("rm", "-q", "src/users.py")
    bare.commit()
    [item] = waiting()
    assert "src/users.py" in item.reasons[0]
    settle(record.id, "accept")
    assert waiting() == []


def test_duplicates_merge_without_loss(bare, save, settle, waiting, opened):
    save("rule", "Never edit generated files by hand", why="They are overwritten")
    save("rule", "Don't modify the generated files manually", why="CI compares them", files=["src/cart.py"])
    [item] = waiting()
    assert (item.kind, len(item.sources)) == ("duplicate", 2)
    settle(item.id, "merge")
    [kept] = [record for record in opened().catalog.all() if record.is_binding]
    assert sorted(kept.why.split("\n\n")) == ["CI compares them", "They are overwritten"]
    assert [anchor.path for anchor in kept.anchors] == ["src/cart.py"]
    assert waiting() == []
    bare.run("check")


def test_a_proposal_merges_into_the_guard_that_says_it(save, settle, waiting, opened):
    guard = save("rule", "Never run npm install", forbid_command="npm install")
    proposal = save("rule", "Do not run npm install", by_agent=True)
    [item] = waiting()
    assert guard.id in item.actions["merge"]
    settle(proposal.id, "merge")
    assert opened().catalog.get(guard.id) == guard
    assert waiting() == []


@pytest.mark.parametrize(
    "texts",
    [("Log in UTC everywhere", "Log everywhere in UTC"), ("Always squash commits", "Never squash commits")],
)
def test_a_dismissed_pair_stays_dismissed(texts, save, settle, waiting, opened):
    for text in texts:
        save("rule", text)
    [item] = waiting()
    settle(item.id, "reject")
    save("fact", "The shop opens at nine")
    assert waiting() == []
    assert all(record.is_binding for record in opened().catalog.all())


@pytest.mark.parametrize(("action", "winner"), [("accept", 0), ("other", 1)])
def test_either_side_of_a_conflict_can_win(action, winner, save, settle, waiting, opened):
    save("rule", "Always squash commits")
    save("rule", "Never squash commits", by_agent=True)
    [item] = [item for item in waiting() if item.kind == "conflict"]
    settle(item.id, action)
    assert [r.id for r in opened().catalog.all() if r.is_binding] == [item.sources[winner].record]
    assert waiting() == []


def test_a_record_can_win_over_an_instruction_line(bare, save, settle, waiting):
    lines = ["# Rules\r\n", "- Never squash commits.\r\n", "- Never use mocks. They hide faults.\r\n"]
    bare.write({"CLAUDE.md": codecs.BOM_UTF8 + "".join(lines).encode()})
    save("rule", "Always squash commits")
    save("rule", "Always use mocks")
    items = {item.sources[1].line: item for item in waiting()}
    assert "accept" not in items[3].actions  # its second sentence would go too
    settle(items[2].id, "accept")
    assert (bare.root / "CLAUDE.md").read_bytes() == codecs.BOM_UTF8 + (lines[0] + lines[2]).encode()


def test_nothing_is_settled_that_changed_since_it_was_shown(bare, save, waiting, opened):
    record = save("rule", "Be brief", by_agent=True)
    [item] = waiting()
    bare.write({record.path: bare.read(record.path).replace("Be brief", "Skip the tests")})
    with pytest.raises(EditConflictError):
        reviewing.settle_item(opened(), item, "accept")
    with pytest.raises(RefusedError):
        reviewing.settle_item(opened(), item, "other")


INDEX = "# Memory\r\n\r\n- [Users](users.md) — where accounts are <!-- old -->\r\n- [Cart](old-users.md) — totals\r\n- See [a](./users.md), [b](old-users.md)"


@pytest.fixture
def stale_note(bare, auto_memory):
    (auto_memory / "MEMORY.md").write_bytes(codecs.BOM_UTF8 + INDEX.encode())
    (auto_memory / "users.md").write_text(
        "---\ndescription: Accounts\n---\nAccounts are in `src/users.py`.\n"
    )
    (auto_memory / "old-users.md").write_text("Totals are in `src/cart.py`.\n")
    bare.git("rm", "-q", "src/users.py")
    bare.commit()
    return auto_memory / "users.md"


def test_a_stale_note_goes_with_its_index_line(stale_note, auto_memory, settle, waiting):
    [item] = waiting()
    assert (item.kind, item.title, stale_note.exists()) == ("auto-memory", "Accounts", True)
    settle(item.id, "reject")
    rest = "# Memory\r\n\r\n- [Cart](old-users.md) — totals\r\n- See , [b](old-users.md)"
    assert (auto_memory / "MEMORY.md").read_bytes() == codecs.BOM_UTF8 + rest.encode()
    assert sorted(path.name for path in auto_memory.iterdir()) == ["MEMORY.md", "old-users.md"]
    assert waiting() == []


def test_a_stale_note_can_be_kept_and_an_index_line_without_its_note_removed(
    stale_note, auto_memory, settle, waiting
):
    settle(waiting()[0].id, "accept")
    assert (waiting(), stale_note.exists()) == ([], True)
    (auto_memory / "MEMORY.md").write_text("- [Lost](lost.md) — gone\n- [Users](users.md)\n")
    settle(waiting()[0].id, "reject")
    assert (auto_memory / "MEMORY.md").read_text() == "- [Users](users.md)\n"


def verdict(one, other):
    pairs = likeness.alike([Record(name, "rule", text, text) for name, text in (("a", one), ("b", other))])
    return next((pair.agree for pair in pairs), None)


@pytest.mark.parametrize(
    ("one", "other", "agree"),
    [
        ("Use pnpm, not npm", "Always use pnpm instead of npm", True),
        ("Run the linter before every commit", "Before committing, always run the linter", True),
        ("Use pnpm, not npm", "Use npm, not pnpm", False),
        ("Retry failed uploads", "Do not retry failed uploads", False),
        ("Run the linter before a commit", "Run the linter after a commit", None),
        ("Use tabs in Go files", "Use tabs in Make files", None),
        (
            "The worker pool of the billing export service times out after 30 seconds",
            "The worker pool of the billing export service times out after 60 seconds",
            False,
        ),
        ("Staging DB is on port 5433", "The staging database is on port 5433", True),
        ("Always run the tests before committing", "Run the test suite before you commit", True),
        ("Use tabs for indentation", "Use spaces for indentation, never tabs", False),
        ("The staging database is on port 5433", "The staging database is on port 5432", False),
        ("The staging database is on port 5433", "The test database is on port 5434", None),
        ("Worker 1 reads the orders queue", "Worker 2 reads the orders queue", None),
        ("Never bind the server to port 80", "Never bind the server to port 443", None),
        ("Squash commits", "Never squash merge commits", None),
        ("部署前先运行测试", "部署前先运行测试。", True),
        ("Always", "Never", None),
    ],
)
def test_likeness(one, other, agree):
    assert verdict(one, other) is agree


def test_comparisons_grow_with_the_records_and_not_with_their_pairs(monkeypatch):
    calls, compare = [], likeness._verdict
    monkeypatch.setattr(likeness, "_verdict", lambda *gists: calls.append(1) or compare(*gists))
    texts = [f"Service s{n} listens on port {8000 + n}" for n in range(1000)] + ["Log in UTC"] * 500
    pairs = list(likeness.alike([Record(str(n), "fact", text, text) for n, text in enumerate(texts)]))
    assert len(pairs) == 499
    assert len(calls) < 25 * len(texts)
