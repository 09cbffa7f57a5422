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
from stillgood.records.instructions.trimming import IsHeld, trimmed

# Words that a sentence may have beyond the record's, and still say no more.
_EMPTY = gist_of(
    "important note rule file files code folder under inside within anything everything here repo repository "
    "project hand run allowed forbidden banned command steps follow first next last finally"
).words


def trims_for_guards(site: Site, guards: Sequence[Record]) -> list[Change]:
    said = gist_of("\n".join(f"{guard.text}\n{guard.why}" for guard in guards))
    return _trims(site, partial(_guard_holds, site.places, said, list(map(wall_of, guards))), with_code=False)


def trims_for_skill(site: Site, record: Record) -> list[Change]:
    steps = [gist_of(line) for line in f"{record.text}\n{record.why}".splitlines()]
    whole = Gist(frozenset().union(*(s.words for s in steps)), frozenset().union(*(s.denied for s in steps)))
    return _trims(site, partial(_skill_holds, whole, gist_of(record.title.partition(":")[0])), with_code=True)


def _trims(site: Site, is_held: IsHeld, *, with_code: bool) -> list[Change]:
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
            changes.append(Change(path, before, trimmed(before, is_held, with_code=with_code)))
    return [change for change in changes if change.after != change.before]


def _guard_holds(places: Places, said: Gist, walls: list[Wall], sentence: str, _leading: str) -> bool:
    """It bans only what the guard does and says nothing else, or it is the guard's own sentence."""
    gist = gist_of(sentence)
    telling = gist.words - _EMPTY
    if telling and telling == said.words - _EMPTY and not gist.opposes(said):
        return True
    asked = walls_in(sentence, places)
    named = gist_of(" ".join(part for wall in asked for part in (*wall.files, wall.forbid_command))).words
    is_included = all(any(_includes(wall, each) for wall in walls) for each in asked)
    return bool(asked) and is_included and telling <= said.words | named | gist_of("edit generated").words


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
