"""To the instruction file, a skill or a context file: the Markdown that clients read by themselves."""

import posixpath
import re

from stillgood.app.learning.knowledge import Knowledge
from stillgood.app.learning.proposing import gist
from stillgood.app.promoting.plans import Change, Outcome, Site
from stillgood.app.records.lookup import says
from stillgood.model.errors import BadFileError, RefusedError
from stillgood.model.records import Record
from stillgood.model.terms import STOP_WORDS, words
from stillgood.model.text import one_line, size, slug
from stillgood.records.frontmatter import scalar
from stillgood.records.instructions.adding import files_for, with_item
from stillgood.records.instructions.conventions import SKILL

_MAX_INSTRUCTION_BYTES = 2000
_CONTEXT_FOLDER = "docs/context"
_SKILL_NAME = r"(?!.{65})[a-z0-9]+(?:-[a-z0-9]+)*"
_RUN_ON_LOADING = r"(?<!\S)!`|```!"
_CONDITIONS = ("when", "whenever", "before", "after", "if", "for", "to")
_OPENINGS = {"deliberate": "Deliberate, do not fix: ", "dead-end": "Dead end: "}


def to_instructions(site: Site, record: Record) -> Outcome:
    why = f" Why: {one_line(record.why, 600)}" if record.why else ""
    about = f" (See {_places(record)}.)" if record.anchors else ""
    text = _OPENINGS.get(record.kind, "") + _statement(record)
    item = f"{text}\n\n{(why + about).strip()}".strip() if "\n" in text else _ended(text, why + about)
    if size(item) > _MAX_INSTRUCTION_BYTES:
        raise RefusedError(f"{record.id} is too long to be read in every session. Promote it --to context.")
    paths = [site.into] if site.into else _instruction_files(site)
    changes = [_with_line(site, path, item) for path in paths if not says(site.text_of(path) or "", record)]
    alike = Knowledge(site.workspace).instruction_file_of(gist(record)) if changes else ""
    notes = [f"{alike} seems to say this already, in other words."] if alike else []
    return Outcome(record._replace(promoted_to=paths[0]), changes, notes)


def to_skill(site: Site, record: Record) -> Outcome:
    """One copy for each folder of skills that a client here reads."""
    when = _when(site, record) or "when the task calls for it"
    description = one_line(f"{_heading(record)}. Use {when}.", 1000).replace("<", "").replace(">", "")
    if re.search(_RUN_ON_LOADING, f"{_statement(record)}\n{record.why}"):
        raise RefusedError(
            f"{record.id} has a `!` beside a backtick, which Claude Code runs as a command when it loads a "
            "skill. Put a space between them."
        )
    name, folders = _name(record, is_a_skill=True), _skill_folders(site)
    paths = dict.fromkeys(site.new_file(f"{folder}/{{}}/SKILL.md", name, _mark(record)) for folder in folders)
    changes = [_page(site, path, _front_matter(path, description), record) for path in paths]
    return Outcome(record._replace(promoted_to=changes[0].path), changes)


def to_context(site: Site, record: Record) -> Outcome:
    """The line is no `@` import, which would load the file in every session."""
    path = site.new_file(f"{_CONTEXT_FOLDER}/{{}}.md", _name(record), _mark(record))
    when = _when(site, record) or f"when a task is about this: {_heading(record)}"
    line = f"Read `{path}` {when}."
    unaware = (each for each in _instruction_files(site) if f"`{path}`" not in (site.text_of(each) or ""))
    changes = [_page(site, path, "", record), *(_with_line(site, each, line) for each in unaware)]
    return Outcome(record._replace(promoted_to=path), changes)


def _instruction_files(site: Site) -> list[str]:
    return files_for(site.instructions, site.clients)


def _skill_folders(site: Site) -> list[str]:
    """Those that the repository has, and the usual one of a client at work here that reads none of them."""
    skills = [each for each in site.instructions if each.kind == SKILL and not each.folder]
    folders = {each.client: each.page.path.rpartition("/skills/")[0] for each in skills}
    for client in sorted(site.clients or (() if skills else ["claude"])):
        folders.setdefault(client, ".claude" if client == "claude" else ".agents")
    # By where they lead, as one is often a link to the other.
    real = (site.real(f"{folder}/skills".lstrip("/")) for _, folder in sorted(folders.items()))
    return list(dict.fromkeys(real))


def _front_matter(path: str, description: str) -> str:
    """The Agent Skills format has a skill named as its folder is."""
    folder, file = posixpath.split(path)
    name = posixpath.basename(folder)
    if file != "SKILL.md" or not re.fullmatch(_SKILL_NAME, name):
        raise RefusedError(
            f"{path}: a skill is NAME/SKILL.md, with NAME in a-z, 0-9 and dashes. Change --into."
        )
    return f"---\nname: {scalar(name)}\ndescription: {scalar(description)}\n---\n\n"


def _with_line(site: Site, path: str, item: str) -> Change:
    before = site.text_of(path)
    try:
        return Change(path, before, with_item(before or "", item))
    except ValueError as cause:
        raise BadFileError(path, str(cause), "Close that, or name another file with --into.") from None


def _page(site: Site, path: str, front: str, record: Record) -> Change:
    """A page that still has the record's words is left as it is, with whatever people added."""
    before = site.text_of(path)
    if before is not None and says(before, record):
        return Change(path, before, before)
    why = f"Why: {record.why}" if record.why else ""
    places = f"See {_places(record)}." if record.anchors else ""
    paragraphs = filter(None, (_statement(record), why, places, _mark(record)))
    return site.rewritten(path, front + "\n\n".join(paragraphs) + "\n")


def _statement(record: Record) -> str:
    """An ADR's text is only an excerpt, and may leave its subject to the title."""
    if not record.label:
        return record.text
    title = "" if record.text.startswith(record.title) else f"{record.title}: "
    return f"{title}{record.text} (from `{record.path}`)"


def _when(site: Site, record: Record) -> str:
    when = one_line(site.request.when).rstrip(".")
    if when:
        return when if when.split()[0].lower() in _CONDITIONS else f"when {when}"
    return f"before changing {_places(record)}" if record.anchors else ""


def _ended(text: str, rest: str) -> str:
    return text + ("." if rest and text[-1] not in ".!?。" else "") + rest


def _places(record: Record) -> str:
    """Without line numbers, which nothing would keep up to date there."""
    return ", ".join(dict.fromkeys(f"`{anchor._replace(lines='')}`" for anchor in record.anchors[:5]))


def _heading(record: Record) -> str:
    return record.title.rstrip(".:")


def _name(record: Record, *, is_a_skill: bool = False) -> str:
    """From the title's first phrase. A skill's name may have only a-z, digits and dashes."""
    telling = [word for word in words(record.title.partition(": ")[0]) if word not in STOP_WORDS]
    if is_a_skill:
        telling = [word for word in telling if word.isascii() and word not in ("claude", "anthropic")]
    return slug(" ".join(telling[:5])) or slug(record.id if record.id.isascii() else record.kind)


def _mark(record: Record) -> str:
    return f"<!-- From the stillgood record {record.id} -->"
