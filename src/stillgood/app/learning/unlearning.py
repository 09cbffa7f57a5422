"""Taking back what was learned from events that are being forgotten."""

from collections.abc import Sequence

from stillgood.app.learning.digesting import usual_habits
from stillgood.app.learning.drafting import habit_record
from stillgood.app.learning.proposing import bury_meaning
from stillgood.app.records.filing import amend
from stillgood.app.records.lookup import file_of
from stillgood.app.workspace import Workspace
from stillgood.journal import learning
from stillgood.journal.journal import Journal
from stillgood.learn.episodes import episode_of, events_lost, without
from stillgood.learn.habits import THEN
from stillgood.model.events import Event
from stillgood.model.provenance import RAN, SAID, cited_in, said_in
from stillgood.model.records import Record
from stillgood.system import files


def unlearn(workspace: Workspace, events: Sequence[Event]) -> None:
    """Accepted records stay: they are the user's own by now."""
    _cleanse_episodes(workspace.journal, events)
    _cleanse_proposals(workspace, events)


def _cleanse_episodes(journal: Journal, events: Sequence[Event]) -> None:
    lost_episode = {event.session for event in events if event.kind == "episode"}
    lost_work = {event.session for event in events if event.kind != "episode"}
    stored = {name: each for name in lost_episode | lost_work for each in learning.episodes_of(journal, name)}
    # An episode that was forgotten along with the words in it is made anew from what is left.
    remade = {name: episode_of(learning.work_in(journal, name)) for name in lost_episode & lost_work}
    cleansed = {name: _cleansed(journal, episode, events) for name, episode in stored.items()}
    learning.replace_episodes(journal, remade | cleansed)


def _cleanse_proposals(workspace: Workspace, events: Sequence[Event]) -> None:
    gone = {event.id for event in events}
    habits = {habit_record(habit).id for habit in usual_habits(workspace.journal)}
    has_removed = False
    for record in [record for record in workspace.catalog.all() if record.unreviewed]:
        cited = cited_in(record)
        left = [name for name in cited if name not in gone]
        if left != cited and record.provenance.startswith(SAID) and cited[0] in left:
            amend(workspace, record, record._replace(provenance=said_in(left)))
        elif left != cited or (record.id not in habits and _was_run_in(record, events)):
            _withdraw(workspace, record, left)
            has_removed = True
    if has_removed:
        workspace.catalog.rebuild()
    else:
        workspace.catalog.refresh()


def _cleansed(journal: Journal, episode: Event, events: Sequence[Event]) -> Event | None:
    gone = [event for event in events if event.session == episode.session]
    left = learning.work_in(journal, episode.session)
    was_thinned = events_lost(episode, [*left, *(e for e in gone if e.kind in learning.TELLING)]) > 0
    return without(episode, gone) if was_thinned else episode_of(left)


def _was_run_in(record: Record, events: Sequence[Event]) -> bool:
    steps = record.text.removeprefix("Run ").strip("`").split(THEN)
    texts = [text for event in events for text in (event.text, *event.data.get("ran", ()))]
    return record.provenance.startswith(RAN) and any(step in text for step in steps for text in texts)


def _withdraw(workspace: Workspace, record: Record, others: list[str]) -> None:
    """If the other events still bear it out, it is proposed anew in their words."""
    journal = workspace.journal
    if record.status == "rejected":
        bury_meaning(workspace, record)
    said = [each for name in others for each in learning.statements_of(journal, int(name[1:]))]
    learning.reschedule(journal, ((each, 0) for each in said))
    files.remove(file_of(workspace, record))
