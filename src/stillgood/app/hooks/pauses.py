"""When the agent pauses: around a compaction, at the end of a turn, and at the end of the session."""

from stillgood.app.sessions.catching_up import catch_up
from stillgood.app.sessions.deliveries import log_delivery
from stillgood.app.symptoms.failing import prepare_tables
from stillgood.app.workspace import Workspace
from stillgood.model.events import Answer, Event, HookCall
from stillgood.model.text import one_line, wrapped


def on_pause(workspace: Workspace, call: HookCall, events: list[Event]) -> Answer:
    """A pause is a checkpoint: opening the journal takes in the spool, and the transcript fills the gaps."""
    if not workspace.journal.obstacle:
        catch_up(workspace, call.client, call.transcript)
        prepare_tables(workspace, call)
    if call.moment == "before-compaction":
        from stillgood.capture.summaries import STEERING

        log_delivery(workspace, call, "summary", wrapped(STEERING), ())
        return Answer(context=wrapped(STEERING))
    if call.moment == "stop" and call.may_block:
        reply = _reply(workspace, call, events)
        return Answer(block=_objection(workspace, call, reply) or _known_answer(workspace, call, reply))
    return Answer()


def _reply(workspace: Workspace, call: HookCall, events: list[Event]) -> str:
    """Cursor reports the reply in one event, and takes an objection in the next."""
    latest = events if call.events else workspace.journal.recent(call.session, ("prompt", "reply"), 1)[-1:]
    return next((event.text for event in latest if event.kind == "reply"), "")


def _known_answer(workspace: Workspace, call: HookCall, reply: str) -> str:
    if "?" not in reply:
        return ""
    from stillgood.app.symptoms.asking import about_reply

    return about_reply(workspace, call, reply)


def _objection(workspace: Workspace, call: HookCall, reply: str) -> str:
    from stillgood.checks.honesty import claims_that_tests_pass, doubt_about_tests

    if not claims_that_tests_pass(reply):
        return ""
    from stillgood.app.evidence.freshness import recent_evidence
    from stillgood.recall.wording import evidence_line

    doubt = doubt_about_tests(recent_evidence(workspace))
    if doubt is None or not workspace.store.running(call.session).claim(f"objection {doubt.id}"):
        return ""
    finding = "failed" if doubt.result == "fail" else "is stale"
    # A teammate's command is data, so it is not put in an order.
    script = "the tests" if doubt.author else f"`{one_line(doubt.script, 200)}`"
    text = wrapped(
        f"You said that the tests pass, but the last recorded run {finding}:\n{evidence_line(doubt)}\n"
        f"Run {script} again, or tell the user what is not verified."
    )
    log_delivery(workspace, call, "objection", text, [doubt.id])
    return text
