"""Every writing command. Each function prepares a project, and returns the call that is to meet the fault."""

import json
from functools import partial

from support.project import SCRIPTS, tool_call
from support.tasks import AGENT, SHOP, independent_steps, start_task
from support.transcripts import Transcript

FILES = SHOP | {"AGENTS.md": "# Agents\n\n- Never edit README.md.\n- Keep it short.\n"}
SCENARIOS = {}
_DAY = 24 * 3600


def scenario(prepare):
    SCENARIOS[prepare.__name__.strip("_").replace("_", " ")] = prepare
    return prepare


def command(project, *arguments, **options):
    return partial(project.run, *arguments, code=None, **options)


def typed(project, *arguments):
    return command(project, *arguments, stdin="y\n" * 4, at_a_terminal=True)


def hook(project, event, **fields):
    payload = json.dumps({"hook_event_name": event, **project.session().fields, **fields})
    return partial(project.call, SCRIPTS / "stillgood-hook", "claude", stdin=payload)


def in_use(project):
    agent = project.init().session()
    agent.prompt("Always round totals half up, whatever the currency")
    agent.passing()
    agent.stop("Rounded.")
    return agent


@scenario
def init(project):
    (project.home / ".claude").mkdir()
    (project.home / ".claude/settings.json").write_text('{\n  "model": "mine"\n}\n')
    return command(project, "init", "--yes", "--client", "claude", "--client", "codex", "--git-hook")


@scenario
def init_team(project):
    return command(project, "init", "--yes", "--client", "claude", "--team", "--skills")


@scenario
def uninstall(project):
    init(project)()
    return command(project, "uninstall", "--yes")


@scenario
def uninstall_team(project):
    init_team(project)()
    return command(project, "uninstall", "--yes")


@scenario
def note(project):
    return command(project.init(), "note", "fact", "Totals are in cents", "--file", "src/cart.py")


@scenario
def note_decision(project):
    return command(project.init(), "note", "decision", "Use SQLite", "--why", "It needs no server")


@scenario
def note_superseding(project):
    old = project.init().note("decision", "Use SQLite", "--why", "It needs no server")["id"]
    return command(
        project, "note", "decision", "Use PostgreSQL", "--why", "Many writers", "--supersedes", old
    )


def proposal(project, kind="rule"):
    return project.init().note(kind, "Round totals half up", env=AGENT)["id"]


@scenario
def accept(project):
    return command(project, "accept", proposal(project))


@scenario
def accept_decision(project):
    return command(project, "accept", proposal(project, "decision"))


@scenario
def review_edit(project):
    return command(project, "review", proposal(project), "edit", "--text", "Round totals half to even")


@scenario
def review_reject(project):
    return command(project, "review", proposal(project), "reject")


@scenario
def lift(project):
    guard = project.init().note("rule", "Leave the cart alone", "--file", "src/cart.py", "--protect")
    return typed(project, "lift", guard["id"], "--for-good")


@scenario
def forget_record(project):
    in_use(project).prompt("remember: totals are kept in whole cents")
    project.run("repeats")  # or the forgetting would also catch up on learning
    [record] = [each for each in project.json("list") if "cents" in each["title"]]
    return command(project, "forget", record["id"], "--yes")


@scenario
def forget_session(project):
    in_use(project)
    project.session("s2").prompt("Words that are to stay")
    project.run("repeats")
    return command(project, "forget", "s1", "--yes")


@scenario
def promote_instructions(project):
    return command(project, "promote", proposal(project), "--to", "instructions", "--yes")


@scenario
def promote_context(project):
    return command(project, "promote", proposal(project), "--to", "context", "--when", "rounding", "--yes")


@scenario
def promote_guard(project):
    rule = project.init().note("rule", "Never edit README.md")["id"]
    return command(project, "promote", rule, "--to", "guard", "--trim", "--yes")


@scenario
def handoff(project):
    in_use(project)
    return command(project, "handoff")


@scenario
def gc(project):
    in_use(project).read("src/cart.py")
    project.clock += 400 * _DAY
    return command(project, "gc")


@scenario
def import_transcript(project):
    path = project.home / "past.jsonl"
    Transcript(path, "past", project.init().root).user("Round the totals").reply("Done.").user("Thanks")
    return command(project, "import", path, "--yes")


@scenario
def import_export(project):
    in_use(project)
    record = project.note("fact", "Totals are in cents")
    project.run("export", project.home / "all.jsonl")
    for path in (project.store / "journal.db", project.root / record["path"]):
        path.unlink()
    return command(project, "import", project.home / "all.jsonl", "--yes")


@scenario
def import_tasks(project):
    folder = "dev/active/export/export"
    project.init().commit(
        {
            f"{folder}-plan.md": "# Export\n\nCarts as CSV.\n",
            f"{folder}-context.md": "# Context\n\nRows are streamed.\n",
            f"{folder}-tasks.md": "# Tasks\n\n## Phase 1: Write\n\n- [x] Serializer\n- [ ] Button\n",
        }
    )
    return command(project, "import", "dev/active", "--yes")


@scenario
def export(project):
    in_use(project)
    return command(project, "export", project.home / "all.md", "--format", "markdown")


@scenario
def task_new(project):
    return command(project.init(), "task", "new", "export")


@scenario
def task_verify(project):
    return command(start_task(project.init(), verified=False), "task", "verify")


@scenario
def task_log(project):
    return command(start_task(project.init()), "task", "log", "decision", "Stream the rows")


@scenario
def task_claim(project):
    return command(start_task(project.init()), "task", "claim", "1.1", "--as", "me")


@scenario
def task_done(project):
    start_task(project.init(), independent_steps(2))
    return command(project, "task", "done", "1.1", "--observed", "It exists")


@scenario
def task_approve(project):
    return typed(start_task(project.init()), "task", "approve", "2")


@scenario
def task_message(project):
    return command(project.init(), "task", "message", "The schema has changed")


@scenario
def task_archive(project):
    start_task(project.init(), independent_steps(1))
    project.run("task", "log", "lesson", "Large carts need streaming")
    project.run("task", "done", "1.1", "--observed", "It exists")
    project.run("handoff")
    return command(project, "task", "archive", "export", "--yes")


@scenario
def hook_prompt(project):
    in_use(project)
    project.run("repeats")  # or learning would catch up as the clock moves
    send = hook(project, "UserPromptSubmit", prompt="remember: totals are in cents", prompt_id="last")

    def type_it():
        project.clock += 60  # sooner, it would be taken for a hook that is registered twice
        return send()

    return type_it


@scenario
def hook_check(project):
    call = tool_call("Bash", command="pytest -q")
    in_use(project).send("PreToolUse", **call)
    return hook(project, "PostToolUse", **call, tool_response={"stdout": "=== 4 passed in 0.1s ==="})


@scenario
def hook_stop(project):
    in_use(project).prompt("Never use floats for money")
    return hook(project, "Stop", last_assistant_message="Understood.")


@scenario
def hook_start(project):
    in_use(project).prompt("Never use floats for money")
    return hook(project, "SessionStart", source="startup", session_id="s2")


@scenario
def doctor_repair(project):
    in_use(project).prompt("Still in the spool")
    journal = project.store / "journal.db"
    journal.write_bytes(journal.read_bytes()[:100] + bytes(3996) + journal.read_bytes()[4096:])
    return command(project, "doctor", "--repair")
