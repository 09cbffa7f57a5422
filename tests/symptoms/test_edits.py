"""An edit undoes a fix, or returns to a dead end."""

import json

import pytest
from support.project import tool_call
from support.transcripts import Transcript

from stillgood.hook.main import respond

CART, ERROR = "src/cart.py", "TypeError: unsupported operand: Decimal and float"
BROKEN, TRIED, FIXED = "return sum(items)", "return sum(map(float, items))", "return sum(map(Decimal, items))"
GUARD = "    if not items:\n        raise EmptyCart()\n"


@pytest.fixture
def later(session):
    """A session after one that tried a thing in vain, and then fixed the error."""
    agent = session("first")
    agent.fails(ERROR)
    agent.replace(CART, BROKEN, TRIED)
    agent.fails(ERROR)
    agent.replace(CART, TRIED, FIXED)
    agent.passing()
    agent.send("SessionEnd")
    return session("second")


def test_undoing_a_learned_fix_is_said_once_and_no_code_is_stored(project, later):
    assert b"map(" not in project.everything_written().replace(project.read(CART).encode(), b"")
    told = later.replace(CART, "map(Decimal, items)", "items")
    assert f"This edit to {CART} undoes a fix" in told
    assert ERROR in told
    later.replace(CART, BROKEN, FIXED)
    assert later.replace(CART, FIXED, BROKEN) == ""
    assert project.json("stats")["latest"][0]["reason"] == "undone-fix"


def test_by_a_rewrite_of_the_whole_file(later):
    rewrite = f"def total(items):\r\n\t{BROKEN}\r\n" + "".join(f"x{n} = {n}\r\n" for n in range(200))
    assert "undoes a fix" in later.write(CART, rewrite)


def test_by_a_shell_command(project, later):
    reverted = {CART: project.read(CART).replace(FIXED, BROKEN)}
    assert "undoes a fix" in later.shell(f"sed -i 's/map(Decimal, items)/items/' {CART}", meanwhile=reverted)


@pytest.mark.parametrize(
    "command", [f"git checkout -- {CART}", f"git restore {CART}", "cd src && git checkout HEAD cart.py"]
)
def test_by_git_putting_the_file_back(later, command):
    assert "undoes a fix" in later.really_run(command)


def test_by_a_codex_patch(project, later):
    patch = f"*** Begin Patch\n*** Update File: {CART}\n@@\n-    {FIXED}\n+    {BROKEN}\n*** End Patch"
    call = {"session_id": "codex", "cwd": str(project.root), **tool_call("apply_patch", command=patch)}
    assert respond("codex", json.dumps({"hook_event_name": "PreToolUse", **call}).encode()) == ""
    project.write({CART: project.read(CART).replace(FIXED, BROKEN)})
    assert "undoes a fix" in respond("codex", json.dumps({"hook_event_name": "PostToolUse", **call}).encode())


def test_other_edits_are_silent(project, later):
    assert later.replace(CART, "len(items)", "len(list(items))") == ""
    assert later.replace(CART, FIXED, "return sum( map(Decimal, items) )") == ""
    assert later.replace(CART, "sum( map(Decimal, items) )", "sum(map(Decimal, items), ZERO)") == ""
    assert later.write("src/other.py", f"def f(items):\n    {TRIED}\n") == ""


def test_a_fix_that_only_added_lines_is_undone_by_deleting_them_not_by_rewording(session):
    agent = session("first")
    agent.fails(ERROR)
    agent.replace(CART, f"    {BROKEN}", f"{GUARD}    {BROKEN}")
    agent.passing()
    reworded = "    if len(items) == 0:\n        raise EmptyCartError()\n"
    assert agent.replace(CART, GUARD, reworded) == ""
    agent.replace(CART, reworded, GUARD)
    assert "undoes a fix" in agent.replace(CART, GUARD, "")


def test_returning_to_an_attempt_that_failed(later):
    told = later.replace(CART, "return len(items)", TRIED)
    assert "returns to a dead end" in told
    assert ERROR in told


def test_going_in_circles_within_one_turn(session):
    agent = session("first")
    agent.fails(ERROR)
    assert agent.replace(CART, BROKEN, TRIED) == ""
    agent.fails(ERROR)
    assert agent.replace(CART, TRIED, BROKEN) == ""
    assert "returns to a dead end" in agent.replace(CART, BROKEN, TRIED)


def test_an_attempt_that_stayed_is_no_dead_end(session):
    agent = session("first")
    agent.fails(ERROR)
    agent.replace(CART, BROKEN, TRIED)
    agent.fails(ERROR)
    agent.replace("src/users.py", "user.name", "str(user.name)")
    agent.passing()
    assert agent.replace(CART, "return len(items)", TRIED) == ""


def test_a_fix_from_an_imported_session(project, session, tmp_path):
    old = Transcript(tmp_path / "old.jsonl", "old", cwd=project.root)
    old.tool("Bash", {"command": "python app.py"}, f"Exit code 1\n{ERROR}", is_error=True)
    old.tool("Edit", {"file_path": str(project.root / CART), "old_string": BROKEN, "new_string": FIXED})
    old.tool("Bash", {"command": "python app.py"})
    project.write({CART: project.read(CART).replace(BROKEN, FIXED)})
    project.run("import", old.path)
    assert "undoes a fix" in session("new").replace(CART, FIXED, BROKEN)


@pytest.mark.parametrize("anchor", [f"{CART}#total", f"{CART}:L2-L3", CART])
@pytest.mark.parametrize("is_committed", [False, True])
def test_a_fix_record(project, session, anchor, is_committed):
    fixed = {CART: project.read(CART).replace(f"    {BROKEN}", f"{GUARD}    {BROKEN}")}
    project.commit(fixed) if is_committed else project.write(fixed)
    record = project.note("fix", "An empty cart crashed checkout", "--file", anchor)
    agent = session("first")
    agent.read(CART)
    assert agent.replace(CART, "len(items)", "len(list(items))") == ""
    told = agent.replace(CART, GUARD, "")
    assert "may undo a recorded fix" in told
    assert f"[{record['id']} | user" in told


def test_reformatting_a_recorded_fix_is_silent(project, session):
    agent = session("first")
    project.note("fix", "Sums were lazy", "--file", f"{CART}#total")
    agent.read(CART)
    assert agent.replace(CART, "sum(items)", "sum(\n        items\n    )") == ""
    assert "may undo" in agent.replace(CART, "def total(items):", "def total(items, lazy):")


@pytest.mark.parametrize(
    ("text", "added", "speaks"),
    [
        ("Caching totals with `lru_cache` served stale prices", "@functools.lru_cache(8)\n", True),
        ("Tried threading.Lock here; use asyncio.Lock instead", "lock = threading.Lock()\n", True),
        ("Tried threading.Lock here; use asyncio.Lock instead", "lock = asyncio.Lock()\n", False),
        ("Keeping carts in Redis was too slow", "from redis import Redis\n", True),
        ("Keeping carts in Redis was too slow", "carts = []\nfrom shop import carts\n", False),
        ("Caching totals with `lru_cache` served stale prices", "# no lru_cache here\nx = 1\n", False),
    ],
)
def test_a_dead_end_record(project, session, text, added, speaks):
    project.note("dead-end", text)
    told = session("first").replace(CART, "def total", f"{added}def total")
    assert "returns to a recorded dead end" in told if speaks else told == ""
