"""When a context window is new: at the start, after a compaction, on resuming, and in a subagent."""

from contextlib import suppress

from stillgood.app.hooks.following import expect_moves
from stillgood.app.hooks.telling import claim
from stillgood.app.sessions import briefing
from stillgood.app.sessions.catching_up import catch_up, catch_up_on_branch
from stillgood.app.sessions.deliveries import log_delivery
from stillgood.app.symptoms.failing import prepare_tables
from stillgood.app.workspace import Workspace
from stillgood.journal import spool
from stillgood.model.events import Answer, HookCall
from stillgood.model.text import counted
from stillgood.recall.brief import Memory, compaction_brief, resume_brief, session_brief, subagent_brief
from stillgood.recall.page import Delivery
from stillgood.recall.work import lineage

_ECHO_SECONDS = 10


def on_start(workspace: Workspace, call: HookCall) -> Answer:
    try:
        workspace.store.probe()
    except OSError as obstacle:
        workspace.journal.obstacle = workspace.journal.obstacle or obstacle
    memory, delivery = _brief(workspace, call)
    echoes, said = workspace.store.echoes(call.session), f"{call.agent} {call.moment} {delivery.text}"
    if not claim(echoes, said) and echoes.age(said) < _ECHO_SECONDS:
        return Answer()
    with suppress(OSError):
        window = workspace.store.window(call.session, call.agent)
        if call.moment != "resume":
            window.clear()
        for mark in delivery.marks:
            window.claim(mark)
        if call.moment == "start":
            _tidy(workspace)
            expect_moves(workspace)
    prepare_tables(workspace, call)
    reason = "compaction" if call.moment == "compacted" else call.moment
    log_delivery(workspace, call, reason, delivery.text, delivery.ids)
    return Answer(context=delivery.text, notice=_notice(memory) if call.moment == "start" else "")


def _brief(workspace: Workspace, call: HookCall) -> tuple[Memory, Delivery]:
    budget = workspace.config.budget
    if call.moment != "start":
        catch_up(workspace, call.client, call.transcript)
    if call.moment == "subagent":
        memory = briefing.of_sessions(workspace, lineage(workspace.journal, call.session))
        return memory, subagent_brief(memory, budget)
    if call.moment == "compacted":
        memory = briefing.within(workspace, call.session)
        return memory, compaction_brief(memory, budget)
    if call.moment == "resume" and workspace.journal.recent(call.session, ("prompt",), 1):
        memory = briefing.within(workspace, call.session)
        return memory, resume_brief(memory, budget, workspace.store.window(call.session))
    catch_up_on_branch(workspace, apart_from=call.session)
    memory = briefing.at_start(workspace, call.session)
    return memory, session_brief(memory, budget)


def _notice(memory: Memory) -> str:
    lines = [*memory.warnings[:1]]
    if memory.proposals:
        lines.append(f"{counted(memory.proposals, 'proposal')} waiting; see `stillgood review`.")
    return f"stillgood: {' '.join(lines)}" if lines else ""


def _tidy(workspace: Workspace) -> None:
    workspace.store.clear_trouble()
    workspace.store.sweep()
    spool.remove_abandoned(workspace.store.spool)
