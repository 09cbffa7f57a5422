"""When the user has typed a message."""

from stillgood.app.hooks.following import follow_moves
from stillgood.app.hooks.postponing import postponed_brief
from stillgood.app.workspace import Workspace
from stillgood.model.events import Answer, Event, HookCall
from stillgood.model.records import LIVE
from stillgood.model.text import wrapped
from stillgood.recall.matching import Prompt
from stillgood.records import touch_table

_REMEMBER = "remember:"
_CANDIDATES = 12
_MAX_RECORDS = 3


def on_prompt(workspace: Workspace, call: HookCall, events: list[Event]) -> Answer:
    typed = next((event.text.strip() for event in events if event.kind == "prompt"), "")
    if not typed:
        return Answer()
    if typed.lower().startswith(_REMEMBER):
        return _remember(workspace, call, typed[len(_REMEMBER) :].strip())
    catalog = workspace.catalog
    follow_moves(workspace, may_have_moved=True)
    if brief := postponed_brief(workspace, call):
        return Answer(context=brief)
    prompt = Prompt(typed, catalog.count)
    named_files = [name for name in prompt.names if "/" in name or "." in name][:20]
    about_files = touch_table.marks_for(workspace.store.cache, named_files, exact=True) if named_files else {}
    matches = [
        *map(catalog.get, list(about_files)[:_MAX_RECORDS]),
        *prompt.subjects(catalog.search(" ".join(prompt.keywords), _CANDIDATES)),
    ]
    worth_saying = {r.id: r for r in matches if r and r.status in (*LIVE, "superseded")}
    if not worth_saying:
        return Answer()
    from stillgood.app.hooks.telling import tell

    records = list(worth_saying.values())[:_MAX_RECORDS]
    return Answer(context=tell(workspace, call, "Records that match this request:", records))


def _remember(workspace: Workspace, call: HookCall, rule: str) -> Answer:
    from stillgood.app.callers import Caller
    from stillgood.app.health import explain
    from stillgood.app.records.noting import Note, note
    from stillgood.app.sessions.deliveries import log_delivery

    is_known = any(
        r.text == rule and r.status == "accepted" and r.kind == "rule" for r in workspace.catalog.all()
    )
    running = workspace.store.running(call.session)
    try:
        if not rule or is_known or (not running.claim(rule) and running.age(rule) < 10):
            return Answer()
        record = note(workspace, Note("rule", rule), Caller(is_agent=False))
        workspace.store.window(call.session).claim(touch_table.mark_of(record))
    except OSError as error:
        return Answer(notice=f"stillgood did not save the rule: {explain(workspace, error)}")
    saved = wrapped(f"Saved as the accepted rule {record.id}. There is no need to note it again.")
    log_delivery(workspace, call, "remember", saved, [record.id])
    return Answer(context=saved, notice=f"stillgood saved the rule in {record.path}")
