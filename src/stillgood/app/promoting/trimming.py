"""The instruction lines that a guard or a skill makes needless."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from stillgood.app.promoting.guarding import wall_of
from stillgood.app.promoting.plans import Change, Site
from stillgood.checks.contradictions.likeness import Gist, gist_of
from stillgood.checks.guards.deriving.places import Places
from stillgood.checks.guards.deriving.walls import Wall, walls_in
from stillgood.model import paths
from stillgood.model.records import Record
from stillgood.records.instructions.conventions import RULES
from stillgood.records.instructions.trimming import Holder, trimmed

# Words that a sentence may have beyond the record's, and still say no more.
_EMPTY = gist_of(
    "important note rule file files code folder under inside within anything everything here repo repository "
    "project hand run allowed forbidden banned command steps follow first next last finally"
).words


def trims_for_guards(site: Site, guards: Sequence[Record]) -> list[Change]:
    return _trims(site, Holder(_Guards(site.places, guards).hold))


def trims_for_skill(site: Site, record: Record) -> list[Change]:
    steps = [gist_of(line) for line in f"{record.text}\n{record.why}".splitlines()]
    whole = Gist(frozenset().union(*(s.words for s in steps)), frozenset().union(*(s.denied for s in steps)))
    subject = gist_of(record.title.partition(":")[0])
    return _trims(site, Holder(partial(_skill_holds, whole, subject), has_steps=True))


def _trims(site: Site, holder: Holder) -> list[Change]:
    """Only in the repository's own Markdown instructions, and not in a record that one of them imports."""
    found = dict.fromkeys(each.page.path for each in site.instructions if each.kind == RULES)
    own = (
        path
        for path in found
        if path.endswith((".md", ".mdc", "rules")) and not site.workspace.is_memory(path)
    )
    changes = []
    for path in own:
        before = site.text_of(path) or ""
        with suppress(ValueError):  # a block of ours that was never ended, which `check` names
            changes.append(Change(path, before, trimmed(before, holder)))
    return [change for change in changes if change.after != change.before]


class _Guards:
    def __init__(self, places: Places, guards: Sequence[Record]) -> None:
        self._places = places
        self._walls = list(map(wall_of, guards))
        self._texts = [gist_of(guard.text).words - _EMPTY for guard in guards]
        self._said = gist_of("\n".join(f"{guard.text}\n{guard.why}" for guard in guards))

    def hold(self, sentence: str, leading: str) -> bool:
        """It bans only what they do; or it has only their words, and is their rule or stands beside it."""
        gist = gist_of(sentence)
        telling = gist.words - _EMPTY
        if asked := walls_in(sentence, self._places):
            named = " ".join(part for wall in asked for part in (*wall.files, wall.forbid_command))
            known = self._said.words | gist_of(f"edit generated {named}").words
            return all(map(self._include, asked)) and telling <= known
        if not telling or not telling <= self._said.words or gist.opposes(self._said):
            return False
        return telling in self._texts or any(map(self._include, walls_in(leading, self._places)))

    def _include(self, other: Wall) -> bool:
        return any(_includes(wall, other) for wall in self._walls)


def _includes(wall: Wall, other: Wall) -> bool:
    if other.forbid_command:
        return bool(wall.forbid_command) and f"{other.forbid_command} ".startswith(f"{wall.forbid_command} ")
    is_within = all(any(paths.covers(pattern, path) for pattern in wall.files) for path in other.files)
    reaches = (is_within and bool(other.files)) or not wall.files
    return (wall.protect, wall.forbid) == (other.protect, other.forbid) and reaches


def _skill_holds(skill: Gist, subject: Gist, sentence: str, leading: str) -> bool:
    """A step such as "run the tests" is the skill's only where the text around it is on its subject."""
    gist = gist_of(sentence)
    telling, topic = gist.words - _EMPTY, subject.words - _EMPTY
    is_on_subject = 2 * len(topic & gist_of(f"{leading}\n{sentence}").words) >= len(topic) > 0
    return bool(telling) and telling <= skill.words and is_on_subject and not gist.opposes(skill)
