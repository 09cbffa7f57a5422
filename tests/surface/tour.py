"""A run of every command that takes --json, on enough memory to fill their lists."""

import json

from distilling.servers import Server, says
from hub.team import add
from support.surface import shape
from support.tasks import AGENT, PLAN, STEPS, WHOLE_PLAN, start_task
from support.terminal import at_a_terminal
from support.transcripts import Transcript

from stillgood.model.events import Event

RULE = "Never edit the generated client by hand, please."


class Tour:
    def __init__(self, project):
        self.project = project
        self.printed = []  # each command's name, and its JSON

    def __call__(self, name, *arguments, **options):
        done = self.project.run(*name.split(), "--json", *arguments, **options)
        self.printed.append((name, json.loads(done.stdout)))
        return self.printed[-1][1]

    @property
    def promises(self):
        return [line for name, value in self.printed for line in shape(value, f"{name} .")]

    def at_a_terminal(self, name, *arguments):
        screen = at_a_terminal(self.project, *name.split(), "--json", *arguments)
        self.printed.append((name, json.loads(screen[screen.rindex("{\n") :])))


def records(run):
    project = run.project
    run("init", "--client", "claude", "--dry-run")
    run("init", "--client", "claude", "--yes")
    old = run("note", "decision", "Store carts in MySQL")
    run("note", "decision", "Store carts in PostgreSQL", "--supersedes", old["id"])
    run("note", "deliberate", "The sum looks naive", "--why", "Cents", "--file", "src/cart.py#total")
    run("note", "fact", "Names are raw", "--file", "src/users.py:1-2")
    guard = run("note", "rule", "No printing", "--forbid", r"print\(", "--file", "src/*.py")
    run("note", "rule", "Use pnpm", "--forbid-command", "npm install", "--enforces", old["id"])
    run("accept", run("note", "rule", "Prices are whole cents", env=AGENT)["id"])
    run("lift", guard["id"])
    run("show", guard["id"])
    run("list")
    run("agents")
    run("promote", guard["id"], "--to", "instructions", "--yes")
    project.commit()
    run("forget", guard["id"], "--yes")
    run("agents", "--check", code=1)
    proposal = run("note", "fact", "Carts expire after a week", env=AGENT)
    run("review")
    run("review", proposal["id"], "reject")
    project.write(
        {
            "CLAUDE.md": "Totals are in `src/cart.py`.\n\nRun `./gone.sh` and `src/users.py`.\n\nAlways use tabs.\n\nNever use tabs.\n"
        }
    )
    project.commit()
    project.git("mv", "src/users.py", "src/people.py")
    project.commit()
    run("check", "--all", code=1)
    run("check", "--fix", code=None)
    run("semantic")
    run("semantic off")
    (project.store / "journal.db").write_bytes(b"not a database" * 100)
    run("doctor", "--repair")
    run("uninstall", "--yes")


def journal(run):
    project = run.project.init()
    run("note", "rule", "Totals are whole cents", "--file", "src/cart.py#total")
    for name in ("s1", "s2", "s3"):
        agent = project.session(name)
        agent.start()
        agent.prompt(RULE)
        agent.failing()
    agent.prompt("Round the total of the cart to whole cents for the invoice")
    agent.edit("src/cart.py", "def total(items):\n    return round(sum(items))\n")
    agent.compact(f"<summary>{RULE}</summary>")
    agent.stop("Rounded the total.")
    project.commit()
    run("run", "--", "python", "-c", "pass")
    run("evidence")
    run("brief")
    run("sessions")
    run("sessions show", "s3")
    run("show", next(hit["id"] for hit in run("recall", "cents") if hit["kind"] == "prompt"))
    run("repeats")
    run("review")
    run("stats")
    run("why", "src/cart.py:2")
    handoff = run("handoff")["path"]
    project.write({handoff: project.read(handoff).replace("| Fail |", "| Pass |")})
    run("recover", code=1)
    asked = run("recall", "invoice", "--kind", "prompt")[0]["id"]
    memory = {
        "event": asked,
        "quote": "whole cents for the invoice",
        "kind": "fact",
        "text": "An invoice has no fractions of cents",
    }
    with Server(says(json.dumps({"memories": [memory, memory | {"quote": "never said"}]}))) as model:
        endpoint = ("--url", model.url, "--model", "tiny", "--price-in", "1", "--price-out", "2")
        run("distill", *endpoint, "--dry-run")
        run("distill", *endpoint, "--yes")
    past = Transcript(project.home / "past.jsonl", "past", project.root)
    past.user("Tidy the cart", timestamp="2020-01-01T10:00:00Z")
    past.add(
        "assistant",
        message={"content": [{"type": "text", "text": "Tidied."}]},
        timestamp="2020-01-01T10:01:00Z",
    )
    run("import", past.path, "--dry-run")
    run("import", past.path)
    project.write(
        {
            "memory-bank/projectbrief.md": "# Shop\n",
            "memory-bank/techContext.md": "# Tech\n\n- Carts are kept in Redis.\n",
        }
    )
    (project.home / "cut.jsonl").write_text(past.path.read_text() + "{cut\n{}\n")
    run("import", "memory-bank", project.home / "cut.jsonl", code=None)
    run("export", project.home / "all.jsonl")
    run("gc")


def tasks(run):
    project = run.project.init()
    run("task new", "scratch")
    run("task verify", "scratch", code=1)
    run("task archive", "scratch", "--force")
    start_task(project, STEPS.replace("`pytest`", "`python -V`"))
    run("task use", "export", "--role", "builder", env=AGENT)
    run("task message", "The header is fixed", "--to", "builder")
    run("task log", "decision", "Stream the rows", "--file", "src/cart.py")
    finding = run("task finding", "risks", "critical", "Nothing bounds the size")
    project.write({PLAN: WHOLE_PLAN.replace("Large carts.", "Large carts, so rows are streamed.")})
    run("task resolve", finding["id"], "Rows are streamed")
    run("task verify")
    run("task next")
    run("task claim", "1.1")
    run("task show", "--plan")
    run("task release")
    project.write({"src/export.py": "HEADER = 'name'\n"})
    project.commit(message="Export\n\nTask: export\nTask-Step: 1.1")
    project.run("run", "--", "python", "-V")
    run("task done", "1.1", "--observed", "It ran")
    run("task gate", "2", code=1)
    run.at_a_terminal("task approve", "2")
    run("task gate", "2")
    flaw = run("task finding", "risks", "critical", "The export leaks addresses")
    run.at_a_terminal("task waive", flaw["id"], "--reason", "It has none")
    run("task verify")
    run("task show")
    run("task list", "--all")
    run("why", "src/export.py:1")
    run("task archive", "--force")


def hub(run, team):
    run("hub init", team.url())
    run("hub join", team.url())
    run("hub set", "--no-auto-sync")
    run("hub add", "eve")
    run("hub remove", "eve")
    start_task(run.project)
    add(
        run.project, Event("message", "The export is slow", {"to": "all", "from": "the user"}, "m1", at=1.8e9)
    )
    run("sync", "--dry-run")
    run("sync", "--yes")
    run("task claim", "1.1")
    run("hub status")
    run("hub forget", run("recall", "--team", "export")[0]["id"], "--yes")
    run("hub prune", "--keep-days", "30", "--yes")
    run("hub leave", "--yes")
