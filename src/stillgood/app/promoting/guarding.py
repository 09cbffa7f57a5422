"""To a guard: as the options say, or else as the words do."""

import time
from collections.abc import Sequence
from itertools import accumulate

from stillgood.app.promoting.plans import Outcome, Site
from stillgood.app.records.guarding import armed
from stillgood.app.records.noting import anchor_for, new_id
from stillgood.app.review.proposals import source_words
from stillgood.capture.redact import redact
from stillgood.checks.guards.deriving.walls import Wall, walls_in
from stillgood.model import paths
from stillgood.model.errors import RefusedError
from stillgood.model.records import Anchor, Record
from stillgood.model.text import some_of
from stillgood.records.guard_table import guards_in


def to_guard(site: Site, record: Record) -> Outcome:
    """The record takes one wall if that changes nothing else about it. Any other gets a record of its own."""
    request = site.request
    anchors = tuple(anchor_for(site.workspace, each, site.cwd) for each in request.files)
    is_exact = bool(request.protect or request.forbid or request.forbid_command)
    if record.kind == "deliberate" and anchors and not is_exact:
        record = record._replace(anchors=anchors, commit=site.workspace.git.commit()[:12])
        return Outcome(record, notes=[_effect(record)])
    present = [each for each in (record, *enforcers(site, record)) if each.has_a_wall]
    if is_exact:
        files = _paths(anchors or (record.anchors if request.protect or request.forbid else ()))
        if request.protect and not files:
            files = tuple(path for wall in _derived(site, record, ()) if wall.protect for path in wall.files)
        walls = [Wall(files, request.forbid, request.protect, forbid_command=redact(request.forbid_command))]
    else:
        walls = _derived(site, record, _paths(anchors)) if anchors or not present else []
    guards = []
    for wall in (wall for wall in walls if wall not in map(wall_of, present)):
        if _can_take(record, wall):
            record = _with_wall(site, record, wall)
        else:
            guards.append(_with_wall(site, _enforcer_of(record), wall))
    enforced = [each for each in (record, *enforcers(site, record), *guards) if each.has_a_wall]
    unhooked = [] if site.workspace.store.enabled else ["No agent is denied here until `stillgood init`."]
    notes = [*map(_effect, enforced), *broken_now(site, enforced), *unhooked]
    return Outcome(record, notes=notes, guards=guards)


def enforcers(site: Site, record: Record) -> list[Record]:
    return [each for each in site.workspace.catalog.guard_records() if each.enforces == record.id]


def wall_of(record: Record) -> Wall:
    files = _paths(record.anchors) if record.forbid or record.protect else ()
    return Wall(files, record.forbid, record.protect, record.generated, record.forbid_command)


def broken_now(site: Site, records: Sequence[Record]) -> list[str]:
    guards = [guard for guard in guards_in(records) if guard.forbid]
    hits = site.workspace.scan.hits(guards).values() if guards else ()
    places = [f"{path}:{line}" for found in hits for path, lines in found.items() for line in lines if path]
    return [f"The code breaks it already, at {some_of(places)}."] if places else []


def _derived(site: Site, record: Record, files: tuple[str, ...]) -> list[Wall]:
    about = files or _paths(record.anchors)
    wordings = [record.text, *(words.text for words in source_words(site.workspace, site.original))]
    readings = [walls_in(text, site.places, about) for text in wordings]
    walls = next(filter(None, readings), [])
    if not walls:
        raise RefusedError(
            f"The words of {record.id} ban no files, command or code that could be found here. Say it "
            "exactly: --protect --file PATH, --forbid REGEX [--file PATH], or --forbid-command WORDS."
        )
    protecting = [wall for wall in walls if wall.protect]
    if protecting:
        # Said on another day, the rule may have named other generated files.
        generated = [wall for reading in readings for wall in reading if wall.generated]
        is_generated = any(wall.generated for wall in protecting)
        named = [path for wall in (*protecting, *(generated if is_generated else ())) for path in wall.files]
        whole = Wall(_outermost(named), protect=True, generated=is_generated)
        walls = [whole, *(wall for wall in walls if not wall.protect)]
    return [wall._replace(files=files) if files and not wall.forbid_command else wall for wall in walls]


def _outermost(named: list[str]) -> tuple[str, ...]:
    distinct = dict.fromkeys(named)
    globs = list(filter(paths.is_glob, distinct))

    def is_covered(path: str) -> bool:
        folders = accumulate(path.split("/")[:-1], "{}/{}".format)
        return any(f in distinct for f in folders) or any(g != path and paths.covers(g, path) for g in globs)

    return tuple(path for path in distinct if not is_covered(path))


def _can_take(record: Record, wall: Wall) -> bool:
    keeps_its_anchors = all(
        not (anchor.symbol or anchor.lines) and any(paths.covers(each, anchor.path) for each in wall.files)
        for anchor in record.anchors
    )
    is_a_command = not (wall.forbid or wall.protect)
    return not record.has_a_wall and record.kind != "decision" and (is_a_command or keeps_its_anchors)


def _enforcer_of(record: Record) -> Record:
    """It has the record's words, for a denial to give, and leaves delivering them to the record."""
    rule = Record(
        new_id("rule"), "rule", record.title, record.text, record.why, scope=record.scope, task=record.task
    )
    return rule._replace(date=time.strftime("%Y-%m-%d"), enforces=record.id)


def _with_wall(site: Site, record: Record, wall: Wall) -> Record:
    fields = wall._asdict()
    anchors = tuple(map(Anchor, fields.pop("files"))) or record.anchors
    return armed(site.workspace, record._replace(anchors=anchors, **fields))


def _paths(anchors: Sequence[Anchor]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(anchor.path for anchor in anchors))


def _effect(record: Record) -> str:
    files = some_of([str(anchor) for anchor in record.anchors], 8)
    effects = {
        f"edits by hand to {files}; a generator may still write them": record.generated,
        f"every change to {files}": record.protect and not record.generated,
        f"edits that add /{record.forbid}/ to {files or 'any code'}": record.forbid,
        f"the command `{record.forbid_command}`": record.forbid_command,
    }
    denied = " and ".join(effect for effect, is_set in effects.items() if is_set)
    return f"The guard denies {denied or f'changes to {files}'}."
