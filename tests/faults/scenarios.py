"""Every writing command. Each function prepares a project, and returns the call that is to meet the fault."""

import json
import threading
from functools import partial

from distilling.servers import Server, says
from hub.team import Team, add, check, sync
from support.project import SCRIPTS, tool_call
from support.tasks import AGENT, PLAN, SHOP, STEPS, change, independent_steps, start_task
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


def a_minute_later(project, send):
    """Sooner, the second call would be taken for a hook that is registered twice."""

    def wait_and_send():
        project.clock += 60
        return send()

    return wait_and_send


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
def review_merge(project):
    project.init().note("rule", "Never edit generated files by hand", "--why", "They are overwritten")
    project.note("rule", "Don't modify the generated files manually", "--why", "CI compares them")
    listed = project.json("review")
    return command(project, "review", listed[0]["id"], "merge")


@scenario
def lift_for_now(project):
    guard = project.init().note("rule", "Leave the cart alone", "--file", "src/cart.py", "--protect")
    return typed(project, "lift", guard["id"])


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
def forget_text(project):
    in_use(project).prompt("The door code is walrus")
    project.note("fact", "The door code is walrus", env=AGENT)
    project.run("repeats")
    return command(project, "forget", "--text", "walrus", "--yes")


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
def promote_skill(project):
    steps = project.init().note("procedure", "Release the shop\n\n1. Run `make test`\n2. Run `make publish`")
    return command(project, "promote", steps["id"], "--to", "skill", "--when", "asked to ship", "--yes")


@scenario
def promote_comment(project):
    odd = project.init().note("deliberate", "It does not round", "--file", "src/cart.py#total")
    return command(project, "promote", odd["id"], "--to", "comment", "--yes")


@scenario
def promote_test(project):
    project.init().commit({"tests/test_cart.py": ""})
    rule = project.note("rule", "No floats", "--forbid", r"float\(", "--file", "src/*.py")
    return command(project, "promote", rule["id"], "--to", "test", "--yes")


@scenario
def agents(project):
    project.init().note("rule", "Round totals half up")
    return command(project, "agents")


def renamed_cart(project):
    project.commit({"CLAUDE.md": "Totals are in `src/cart.py`.\n"})
    project.init().note("fact", "Totals are in cents", "--file", "src/cart.py")
    project.git("mv", "src/cart.py", "src/basket.py")
    project.commit()
    return project


@scenario
def check_fix(project):
    return command(renamed_cart(project), "check", "--fix")


@scenario
def check_baseline(project):
    return command(renamed_cart(project), "check", "--write-baseline")


@scenario
def run(project):
    return command(project.init(), "run", "--", "git", "grep", "-q", "total")


@scenario
def handoff(project):
    in_use(project)
    return command(project, "handoff")


@scenario
def recover_run(project):
    run(project)()
    project.commit({"docs/tasks/main/handoff.md": "## Verification\n\n- `git grep -q total`: pass\n"})
    project.commit({"README.md": "# Changed\n"})
    return command(project, "recover", "--run")


@scenario
def distill(project):
    in_use(project)
    project.run("repeats")
    [said] = project.json("recall", "whatever the currency", "--kind", "prompt")
    fact = {"event": said["id"], "quote": "round totals half up", "kind": "rule", "text": "Round totals up"}
    model = Server(says(json.dumps({"memories": [fact]})))
    threading.Thread(target=model.serve_forever, daemon=True).start()
    return command(project, "distill", "--url", model.url, "--model", "tiny", "--yes")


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
def import_notes(project):
    bank = {"techContext.md": "## Ports\nIt listens on 80.\n", "progress.md": "# Progress\nHalf done.\n"}
    project.init().commit({f"memory-bank/{name}": text for name, text in bank.items()})
    project.run("import", "memory-bank/techContext.md")
    project.commit({"memory-bank/techContext.md": "## Ports\nIt listens on 81.\n"})
    return command(project, "import", "memory-bank", "--yes")


@scenario
def export_bank(project):
    project.init().note("rule", "Round totals half up")
    return command(project, "export", "bank", "--format", "cline")


@scenario
def export_everything(project):
    in_use(project)
    project.run("repeats")
    return command(project, "export", project.home / "all.jsonl")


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
def task_use(project):
    return command(start_task(project.init()), "task", "use", "export", env=AGENT)


@scenario
def task_finding(project):
    return command(start_task(project.init()), "task", "finding", "impact", "critical", "Cron reads carts")


@scenario
def task_resolve(project):
    filed = start_task(project.init()).json("task", "finding", "impact", "critical", "Cron reads carts")
    change(project, PLAN, "Large carts.", "Cron is paused meanwhile.")
    return command(project, "task", "resolve", filed["id"], "It is paused")


@scenario
def task_waive(project):
    start_task(project.init(), STEPS.replace("Stream the rows.", "Reuse `src/billing.py`."), verified=False)
    finding = project.json("task", "verify", code=1)["findings"][0]
    return typed(project, "task", "waive", finding["id"], "--reason", "It lands tomorrow")


@scenario
def task_log(project):
    return command(start_task(project.init()), "task", "log", "decision", "Stream the rows")


@scenario
def task_claim(project):
    return command(start_task(project.init()), "task", "claim", "1.1", "--as", "me")


@scenario
def task_release(project):
    task_claim(project)()
    return command(project, "task", "release", "1.1", "--as", "me")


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
    said = {"prompt": "remember: totals are in cents", "prompt_id": "last"}
    return a_minute_later(project, hook(project, "UserPromptSubmit", **said))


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
def hook_compaction(project):
    start_task(project.init()).run("task", "use", "export", env=AGENT)
    project.session().edit("src/export.py", "rows = []\n")
    return a_minute_later(project, hook(project, "PreCompact", trigger="auto"))


@scenario
def hook_end(project):
    in_use(project)
    project.note("fact", "Only for now", "--scope", "session", env=AGENT)
    start_task(project).run("task", "claim", "1.1", env=AGENT)
    return hook(project, "SessionEnd", reason="logout")


@scenario
def hook_commit(project):
    start_task(project.init()).run("task", "use", "export")
    project.write({"message": "Write the serializer\n"})
    return partial(project.call, SCRIPTS / "stillgood-hook", "git", "message")


@scenario
def doctor(project):
    in_use(project)
    return command(project, "doctor")


@scenario
def doctor_repair(project):
    in_use(project).prompt("Still in the spool")
    journal = project.store / "journal.db"
    journal.write_bytes(journal.read_bytes()[:100] + bytes(3996) + journal.read_bytes()[4096:])
    return command(project, "doctor", "--repair")


def with_hub(project):
    """The project is the hub's owner."""
    project.hub = project.server.add_database("ann")
    return Team(project.server, project.hub, project.init())


def with_teammate(project):
    """Each has shared one check, and has the other's."""
    bob = with_hub(project).member("bob")
    add(project, check("pytest heron"))
    add(bob, check("pytest walrus"))
    sync(project, bob, project)
    return bob


@scenario
def hub_init(project):
    project.hub = project.server.add_database("ann")
    return command(project, "hub", "init", project.server.url(project.hub, "ann"))


@scenario
def hub_join(project):
    hub_init(project.init())()
    return command(project, "hub", "join", project.server.url(project.hub, "ann"))


@scenario
def hub_set(project):
    with_hub(project)
    return command(project, "hub", "set", "--share-prompts")


@scenario
def hub_add(project):
    with_hub(project)
    return command(project, "hub", "add", "bob")


@scenario
def hub_remove(project):
    bob = with_hub(project).member("bob")
    start_task(bob).run("task", "claim", "1.1", "--as", "bob")
    return command(project, "hub", "remove", "bob")


@scenario
def hub_forget(project):
    with_teammate(project)
    [hit] = project.json("recall", "--team", "walrus")
    return command(project, "hub", "forget", hit["id"], "--yes")


@scenario
def hub_prune(project):
    with_teammate(project)
    return command(project, "hub", "prune", "--keep-days", "1", "--yes")


@scenario
def hub_leave(project):
    with_teammate(project)
    return command(project, "hub", "leave", "--yes")


@scenario
def hub_claim(project):
    with_hub(project)
    return task_claim(project)


@scenario
def hub_release(project):
    with_hub(project)
    return task_release(project)


@scenario
def sync_first(project):
    bob = with_hub(project).member("bob")
    bob.run("task", "message", "The schema has changed")
    add(bob, check("pytest walrus"))
    sync(bob)
    in_use(project)
    return command(project, "sync", "--yes")


@scenario
def sync_forgetting(project):
    """It erases one check on the hub, the copy of a teammate's, and one of its own that the owner erased."""
    bob = with_teammate(project)
    add(project, check("pytest regretted"))
    sync(project)
    bob.run("forget", "--text", "walrus", "--yes")
    sync(bob)
    project.run("hub", "forget", project.json("recall", "--team", "regretted")[0]["id"], "--yes")
    project.run("forget", "--text", "pytest heron", "--yes")
    return command(project, "sync", "--yes")
