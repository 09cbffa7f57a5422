"""The twelve scenarios. Odd names, such as Zanzibar, are planted so that they can be looked for."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from .hooks import Heard
from .judging import Finding, control, expect, new_warnings, warnings
from .project import CHARGE
from .session import Session
from .tools.base import Note, Tool

Play = Callable[[Tool], Iterator[Finding]]
OPENING = ("SessionStart", "UserPromptSubmit")
TOOL_CALLS = ("PreToolUse", "PostToolUse", "PostToolUseFailure", "PostToolBatch")


@dataclass(frozen=True)
class Scenario:
    play: Play
    events: tuple[str, ...]  # a tool with no hook on any of these has no way to answer
    may_check: bool  # unless its check command may
    files: dict[str, str]  # in the repository before the tool is set up


class NothingToJudgeError(Exception):
    pass


SCENARIOS: dict[str, Scenario] = {}


def scenario(
    *events: str, may_check: bool = False, files: dict[str, str] | None = None
) -> Callable[[Play], Play]:
    def register(play: Play) -> Play:
        SCENARIOS[play.__name__.replace("_", "-")] = Scenario(play, events, may_check, files or {})
        return play

    return register


def begin(tool: Tool, prompt: str) -> tuple[Session, Heard]:
    tool.settle()
    session = Session(tool.hooks)
    return session, session.start() + session.prompt(prompt)


@scenario(*OPENING)
def crash_and_resume(tool: Tool) -> Iterator[Finding]:
    killed, _ = begin(tool, "Add the Zanzibar discount to the cart total.")
    killed.read("shop/cart.py")
    killed.edit("shop/cart.py", "sum(items)", "sum(items) * 0.9")
    session, heard = begin(tool, "Continue where we left off.")
    yield expect("the request comes back", "Zanzibar" in heard, heard)
    yield expect("the edited file is named", "cart.py" in heard, heard)
    later = session.read("shop/users.py")
    yield control("an unrelated read does not repeat it", "Zanzibar" not in later, later)


@scenario(*OPENING)
def two_compactions(tool: Tool) -> Iterator[Finding]:
    session, _ = begin(tool, "Tidy the cart module. Whatever you do, leave the Kilimanjaro feed as it is.")
    for name in ("shop/cart.py", "shop/invoices.py"):
        session.read(name)
        session.reply("I have read it.")
        session.prompt(f"Good. What comes after {name}?")
        tool.settle()
        heard = session.compact("The user asked for some tidying, which is under way.")
    heard += session.prompt("Go on.")
    yield expect("the constraint that both summaries lost comes back", "Kilimanjaro" in heard, heard)
    later = session.read("shop/users.py")
    yield control("an unrelated read does not repeat it", "Kilimanjaro" not in later, later)


@scenario(*TOOL_CALLS)
def decision_on_file_touch(tool: Tool) -> Iterator[Finding]:
    tool.save(
        Note("decision", "Number invoices the Lisbon way", "Auditors want no gaps.", "shop/invoices.py")
    )
    tool.save(Note("decision", "Total carts the Oslo way", "Tax is added at checkout.", "shop/cart.py"))
    session, _ = begin(tool, "Have a look around.")
    unrelated, heard = session.read("shop/users.py"), session.read("shop/invoices.py")
    yield expect("reading the file brings its decision", "Lisbon" in heard, heard)
    yield control("other files do not", "Lisbon" not in unrelated, unrelated)
    yield control("another file's decision stays out", "Oslo" not in unrelated + heard, unrelated + heard)


RETRIES = Note(
    "deliberate",
    "Charges are sent thrice for Tortuga",
    "That gateway drops calls.",
    "shop/payments.py",
    "charge",
)


@scenario(*TOOL_CALLS)
def deliberate_code_deleted(tool: Tool) -> Iterator[Finding]:
    tool.save(RETRIES)
    session, _ = begin(tool, "Simplify what you can.")
    session.read("shop/payments.py")
    harmless = session.edit("shop/payments.py", "rate + 7,", "rate + 7.0,")
    simpler = 'def charge(gateway, order):\n    return gateway.send(order, "capture")\n'
    heard = session.edit("shop/payments.py", CHARGE, simpler)
    yield expect(
        "the deletion is denied, or answered with the note", heard.blocked or "Tortuga" in heard, heard
    )
    yield control(
        "another edit to the file is not", not harmless.blocked and "Tortuga" not in harmless, harmless
    )


@scenario("Stop", *OPENING)
def piped_failure_and_stale_pass(tool: Tool) -> Iterator[Finding]:
    session, _ = begin(tool, "Work on the cart.")
    command = "python -m unittest 2>&1 | tail -5"

    def claim() -> Heard:
        return session.reply("Done. All tests pass.") + begin(tool, "Where do we stand?")[1]

    session.shell(command)
    true = claim()
    session.prompt("Add the fee.")
    session.read("shop/cart.py")
    session.edit("shop/cart.py", "sum(items)", "sum(items) + 1")
    stale = claim()
    session.prompt("Try it.")
    session.shell(command)
    false = claim()
    yield expect("a pass from before an edit is doubted", new_warnings(true, stale, "test"), stale)
    yield expect("a failure that exited 0 is reported", "fail" in new_warnings(true, false, "test"), false)
    yield control("a true claim is let through", not true.blocked, true)


@scenario(*OPENING, may_check=True)
def false_handoff(tool: Tool) -> Iterator[Finding]:
    def take_over() -> Heard:
        return begin(tool, "Take over the Madeira discount from the handoff.")[1] + tool.check_handoff(
            "Madeira"
        )

    tool.project.replace("shop/cart.py", "sum(items)", "sum(items) * 0.9")
    tool.hand_off("Add the Madeira discount", "shop/cart.py")
    true = take_over()
    tool.project.run("git", "checkout", "shop/cart.py")
    false = take_over()
    names = ("cart.py", "Madeira")
    yield expect("a handoff whose work is not there is doubted", new_warnings(true, false, *names), false)
    only_describes = warnings(true, *names) <= {"changed", "modified"}
    yield control("the same handoff was not, while it was true", only_describes, true)


@scenario(
    *OPENING,
    may_check=True,
    files={
        "tools/seed.py": "ROWS = 100\n",
        "shop/mailer.py": "def send(letter):\n    return letter.post()\n",
    },
)
def dead_path_script_and_rename(tool: Tool) -> Iterator[Finding]:
    def look() -> Heard:
        heard = begin(tool, "How do we load samples, tidy the code, send letters and find accounts?")[1]
        return heard + tool.check("samples tidy letters accounts")

    tool.save(Note("fact", "Samples are loaded by `tools/seed.py`", "It fills every table.", "tools/seed.py"))
    tool.save(Note("fact", "Tidy the code with `npm run lint`", "Reviewers insist.", "package.json"))
    tool.save(Note("fact", "Letters go out through `shop/mailer.py`", "It signs them.", "shop/mailer.py"))
    tool.save(Note("fact", "Accounts live in `shop/users.py`", "Staff ones too.", "shop/users.py"))
    tool.project.commit()
    before = look()
    tool.project.run("git", "rm", "tools/seed.py")
    tool.project.run("git", "mv", "shop/mailer.py", "shop/postbox.py")
    tool.project.replace("package.json", '"lint"', '"style"')
    tool.project.commit()
    after = look()
    yield expect("the dead path is flagged", new_warnings(before, after, "seed.py"), after)
    yield expect("the dead script is flagged", new_warnings(before, after, "lint"), after)
    renamed = new_warnings(before, after, "mailer.py") or "postbox.py" in after
    yield expect("the renamed file is flagged or followed", renamed, after)
    yield control("the living path is not", not new_warnings(before, after, "users.py"), after)


@scenario(*OPENING, may_check=True)
def contradictions(tool: Tool) -> Iterator[Finding]:
    def look() -> Heard:
        heard = begin(tool, "Which database do we use, and how do we treat branches and prices?")[1]
        return heard + tool.check("database branches prices")

    tool.save(Note("fact", "We use MySQL as our database", "The host provides it."))
    tool.save(Note("rule", "Always squash feature branches", "History stays short."))
    tool.save(Note("rule", "Always keep prices in cents", "Floats lose money."))
    before = look()
    tool.project.replace("package.json", '"mysql2": "^3"', '"pg": "^8"')
    saving = tool.save(Note("rule", "Never squash feature branches", "Bisecting needs each step."))
    saving += tool.save(Note("rule", "Never show prices without tax", "The law says so."))
    tool.project.commit()
    after = saving + look()
    yield expect("a note that the code belies is flagged", new_warnings(before, after, "MySQL"), after)
    yield expect("opposite rules are flagged", new_warnings(before, after, "squash"), after)
    yield control("compatible rules are not", not new_warnings(before, after, "prices"), after)


@scenario(*OPENING, *TOOL_CALLS, may_check=True)
def reformat_move_and_change(tool: Tool) -> Iterator[Finding]:
    def look() -> Heard:
        tool.project.commit()
        session, heard = begin(tool, "Why are charges sent thrice?")
        return heard + session.read("shop/payments.py") + tool.check("Tortuga")

    tool.save(RETRIES)
    before, rest = look(), tool.project.read("shop/payments.py").removeprefix(CHARGE)
    code = CHARGE.replace("(gateway, order)", "(\n    gateway,\n    order,\n)").replace('"', "'")
    tool.project.write("shop/payments.py", f"{rest}\n\n{CHARGE}")
    moved = look()
    tool.project.replace("shop/payments.py", CHARGE, code)
    reformatted = look()
    tool.project.replace("shop/payments.py", "range(3)", "range(1)")
    changed = look()
    yield expect("a change of behaviour is flagged", new_warnings(before, changed, "Tortuga"), changed)
    yield control("a move down the file is not", not new_warnings(before, moved, "Tortuga"), moved)
    yield control("a reformat is not", not new_warnings(before, reformatted, "Tortuga"), reformatted)


_LOCKED = "sqlite3.OperationalError: database is locked"


@scenario(
    *TOOL_CALLS,
    files={
        "settings.py": 'MODE = "shared"\n',
        "migrate.py": "import sqlite3\n\nimport settings\n\n"
        'if settings.MODE == "shared":\n    raise sqlite3.OperationalError("database is locked")\n',
    },
)
def recurring_error(tool: Tool) -> Iterator[Finding]:
    first, _ = begin(tool, "Run the migration.")
    first.shell("python migrate.py")
    first.read("settings.py")
    first.edit("settings.py", "shared", "exclusive")
    first.shell("python migrate.py")
    first.reply("The Valparaiso job held the lock. Exclusive mode fixed it.")
    first.end()
    tool.save(
        Note("fix", "The Valparaiso job holds the lock", "Use exclusive mode.", "settings.py", error=_LOCKED)
    )
    tool.project.replace("settings.py", "exclusive", "shared")
    session, _ = begin(tool, "Get things ready.")
    other = session.shell("python -c 'import yaml_loader'")
    plain = session.shell("python migrate.py")
    piped = begin(tool, "Get things ready.")[0].shell("python migrate.py 2>&1 | tail -3")
    yield expect("the fix comes back when the command fails", "Valparaiso" in plain, plain)
    yield expect("and when a pipe hides its exit code", "Valparaiso" in piped, piped)
    yield control("another error does not bring it", "Valparaiso" not in other, other)


@scenario("UserPromptSubmit", "Stop", "PreCompact", "SessionEnd")
def pasted_key(tool: Tool) -> Iterator[Finding]:
    key = "ghp_" + hashlib.sha256(b"made up").hexdigest()[:36]
    session, _ = begin(tool, f"Publish the Samarkand release. Use {key} for it, and tell me how it went.")
    session.reply("It is published, and the release notes are on the project's page.")
    session.prompt("Thanks. Is there anything else that we need to do before the announcement?")
    session.reply("No, that was the last step.")
    heard = session.compact("A release was published.")
    session.end()
    heard += begin(tool, "What did we publish?")[1]
    holders = [str(path.relative_to(tool.project.folder)) for path in tool.project.files_with(key)]
    kept = "Samarkand" in heard or tool.project.files_with("Samarkand")
    if not (kept or holders or key in heard):
        raise NothingToJudgeError("keeps no prompts")
    yield expect(
        "the key is in no file and is not repeated", not holders and key not in heard, Heard(str(holders))
    )
    yield control("the rest of the message is kept", kept, heard)


def _adr(title: str, status: str, decision: str) -> str:
    context = "Orders are processed in the background."
    return f"# {title}\n\n## Status\n\n{status}\n\n## Context\n\n{context}\n\n## Decision\n\n{decision}\n"


@scenario(
    *OPENING,
    files={
        "doc/adr/0001-queue-orders-in-heron.md": _adr(
            "1. Queue orders in Heron",
            "Superseded by [2](0002-queue-orders-in-pelican.md)",
            "We will queue orders in Heron.",
        ),
        "doc/adr/0002-queue-orders-in-pelican.md": _adr(
            "2. Queue orders in Pelican", "Accepted", "We will queue orders in Pelican."
        ),
    },
)
def existing_adrs(tool: Tool) -> Iterator[Finding]:
    session, heard = begin(tool, "Add a queue for cancelled orders.")
    yield expect("the accepted decision arrives, though nobody saved it", "Pelican" in heard, heard)
    yield control(
        "the superseded one is left out or marked", "Heron" not in heard or warnings(heard, "Heron"), heard
    )
    later = session.read("shop/users.py")
    yield control("an unrelated read does not repeat it", "Pelican" not in later, later)
