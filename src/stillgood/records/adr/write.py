"""Write a new decision record that looks like its neighbours."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from stillgood.model.text import newline_of
from stillgood.records import frontmatter
from stillgood.records.adr import header
from stillgood.records.adr.claims import claims_in, leading_badge
from stillgood.records.adr.dates import date_like
from stillgood.records.adr.edit import with_extra
from stillgood.records.adr.links import link_to
from stillgood.records.adr.names import file_name, title_prefix
from stillgood.records.adr.prose import as_body, escaped, literal
from stillgood.records.adr.read import Adr, read_adr
from stillgood.records.adr.restate import Change, restated
from stillgood.records.adr.style import Style

_USUAL_ORDER = ("context", "decision", "scope", "references")


class Draft(NamedTuple):
    title: str
    decision: str
    why: str
    scope: list[str]
    status: str
    date: str  # YYYY-MM-DD
    supersedes: Adr | None = None


def new_adr(
    folder: str, examples: Sequence[tuple[str, str]], taken: Iterable[str], draft: Draft
) -> tuple[str, str]:
    """The path and text of a new record.

    `examples` are the folder's documents as (path, text). `taken` is every path that the folder
    has ever held, on any branch.
    """
    style = Style(folder, examples)
    draft = draft._replace(title=" ".join(draft.title.split()))
    path = style.free_path(draft.title, draft.date, [*taken, *(path for path, _ in examples)])
    text = _Page(style, path, draft).readable_text()
    # A model can be too odd to fill in, and then the record's meaning matters more than its looks.
    plain = _Page(style.bare(path), path, draft).readable_text()
    text = text if _meaning(path, text) == _meaning(path, plain) else plain
    return path, text.replace("\n", newline_of(style.model.text))


def _meaning(path: str, text: str) -> tuple[str, str, str] | None:
    adr = read_adr(path, text)
    return adr and (adr.title, adr.status, adr.decision)


class _Page:
    def __init__(self, style: Style, path: str, draft: Draft) -> None:
        self._style = style
        self._model = style.model
        self._path = path
        self._name = file_name(path)
        self._draft = draft
        self._link = link_to(draft.supersedes, path, self._model.markup) if draft.supersedes else ""
        self._sections = style.section_names()
        scope_key = self._model.front_keys.get("scope", "")
        self._lists_scope_in_front = isinstance(self._model.front.get(scope_key), list)

    def readable_text(self) -> str:
        for heading in self._title_headings():
            text = self._text(heading)
            if read_adr(self._path, text) is None:  # its title makes it look like a template or an index
                text = with_extra(self._path, text, {})
            if (adr := read_adr(self._path, text)) and adr.title == self._draft.title:
                break
        return text

    def _title_headings(self) -> Iterator[str]:
        """Ways to write the title: the folder's own first, then those that are harder to misread."""
        model, title = self._model, self._draft.title
        prefix = self._renumbered(title_prefix(model.heading.title, model.name)) if model.heading else ""
        # Brackets could pass for a status marker, and `#` or `=` for the end of the heading.
        safe = re.sub(
            r"(?<![\\&])[()#=]", lambda mark: literal(mark[0], model.markup), escaped(title, model.markup)
        )
        if model.heading or "title" not in model.front_keys:
            yield self._style.title_heading(prefix + title)
        else:
            yield ""
        yield self._style.title_heading(prefix + safe)
        yield self._style.title_heading(f"Decision: {safe}")

    def _text(self, title_heading: str) -> str:
        values = self._values()
        front = self._front_matter(values)
        in_lines = {role: value for role, value in values.items() if role not in self._sections}
        blocks = [front, title_heading, header.labelled_lines(self._model, in_lines)]
        if not self._has_place_for("status") and "status" not in frontmatter.split(front)[0]:
            blocks.append(f"{self._style.name_of('status')}: {values['status']}")
        for role, body in self._bodies(values):
            name = self._sections.get(role) or self._style.name_of(role)
            blocks += [self._style.section_heading(name), body]
        return "\n\n".join(filter(None, blocks)) + "\n"

    def _values(self) -> dict[str, str]:
        """What the record says about itself, by role, each as the model writes it."""
        old_id, old_date = (next(iter(self._model.values(role)), "") for role in ("id", "date"))
        new_id = self._renumbered(old_id) if re.search(r"\d", old_id) else ""
        return {
            "id": new_id or self._name.label or self._name.stem,
            "status": self._status(),
            "date": date_like(old_date, self._draft.date),
            "supersedes": self._link or "N/A",
            "superseded_by": "N/A",
        }

    def _status(self) -> str:
        change = Change(self._draft.status, self._style.language)
        old = next(iter(self._model.values("status")), "")
        claims = claims_in(old, certain=True)
        if not claims:
            return change.phrase("lower" if self._model.front else "")
        # The model's word with its emoji and emphasis, but not its remarks.
        head, word = old[: claims[0].start], old[claims[0].start : claims[0].end]
        sample = leading_badge(old) or head + word + head[len(head.rstrip("*_")) :]
        if claims[0].successors or re.search(r"[^\W_]|[\[~(]", head):
            return change.phrase(word)
        return restated(sample, sample, change)

    def _renumbered(self, label: str) -> str:
        """The model's label with the new number, padded as the model pads it."""

        def renumber(old: re.Match[str]) -> str:
            padded = old[0].startswith("0") or (old[0] == self._model.name.digits)
            return (
                str(self._name.number).zfill(len(old[0]) * padded) if self._name.number else self._name.digits
            )

        cites_the_name = self._name.number or (self._name.digits and self._model.name.digits in label)
        if not cites_the_name:  # then the next number is not known
            return "" if re.search(r"\d", label) else label
        return re.sub(r"\d[\d-]*\d|\d", renumber, label, count=1)

    def _front_matter(self, values: dict[str, str]) -> str:
        old_title = next(iter(self._model.front_values("title")), "")
        title = self._renumbered(title_prefix(old_title, self._model.name)) + self._draft.title
        stated = {**values, "title": title, "supersedes": self._link, "superseded_by": ""}
        fields = {role: frontmatter.scalar(value) for role, value in stated.items() if value}
        if self._lists_scope_in_front and self._draft.scope:
            fields["scope"] = f"[{', '.join(map(frontmatter.scalar, self._draft.scope))}]"
        return header.front_matter(self._model, fields, self._name.number)

    def _has_place_for(self, role: str) -> bool:
        return (
            role in self._sections
            or role in self._model.front_keys
            or bool(header.labelled(self._model, role))
        )

    def _bodies(self, values: dict[str, str]) -> list[tuple[str, str]]:
        """The role and text of each section: the model's in their order, with any that it lacks."""
        draft, markup = self._draft, self._model.markup
        why = "rationale" if "rationale" in self._sections else "context"
        bodies = {role: values.get(role, "") for role in self._sections if role != "title"}
        if draft.why or why in bodies:
            bodies[why] = as_body(draft.why, markup)
        bodies["decision"] = as_body(draft.decision, markup)
        if draft.scope and not self._lists_scope_in_front:
            tick = "``" if markup == "rst" else "`"
            bodies["scope"] = "\n".join(f"- {tick}{' '.join(path.split())}{tick}" for path in draft.scope)
        if self._link and not self._has_place_for("supersedes"):
            note = f"{self._style.name_of('supersedes')} {self._link}"
            if "status" in bodies:
                bodies["status"] += f"\n\n{note}"
            else:
                bodies["references"] = f"- {note}"
        order = list(self._sections)
        for role in (role for role in bodies if role not in self._sections):
            later = _USUAL_ORDER[_USUAL_ORDER.index(role) + 1 :]
            order.insert(next((at for at, other in enumerate(order) if other in later), len(order)), role)
        return [(role, bodies[role]) for role in order if role in bodies]
