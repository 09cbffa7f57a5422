"""How one record or one check is put to an agent."""

from collections.abc import Callable

from stillgood.checks.evidence import Evidence
from stillgood.model.records import LIVE, Record, Standing
from stillgood.model.text import one_line, some_of
from stillgood.model.tuples import NamedTuple
from stillgood.recall.page import Line
from stillgood.records.touch_table import mark_of
from stillgood.system import quick_json

LEGEND = (
    "Project memory, checked against the code just now. Labels are [id | source | standing]; "
    '"holds" means that the code it is about is unchanged, not that it is true.'
)
_TEXT_BYTES = 700
_KIND_OPENINGS = {"deliberate": "Deliberate, do not fix: ", "dead-end": "Dead end: "}


def quoted(text: str, limit: int = 300) -> str:
    """Other people's and programs' words, marked as data."""
    return quick_json.dumps(one_line(text, limit), ensure_ascii=False)


def teammate(author: str) -> str:
    """The source of whatever came through a hub."""
    return f"teammate {one_line(author, 63)}"


class Wording(NamedTuple):
    standing: Callable[[Record], Standing]
    is_own: Callable[[Record], bool]  # written or accepted on this machine
    find: Callable[[str], Record | None]

    def line(self, record: Record) -> Line:
        return Line(lambda: self._say(record, in_full=True), (mark_of(record),))

    def headline(self, record: Record) -> Line:
        """Only the title. The rest is still to come when the agent gets near the code."""
        says_it_all = not (record.anchors or record.mentions or record.why or record.text != record.title)
        marks = (headline_mark(record), mark_of(record)) if says_it_all else (headline_mark(record),)
        return Line(lambda: self._say(record, in_full=False), marks)

    def _say(self, record: Record, *, in_full: bool) -> str:
        label = f"[{record.id} | {self.source(record)} | {self.state(record)}]"
        return f"- {label} {self.statement(record, in_full=in_full)}"

    def state(self, record: Record) -> str:
        return self.standing(record).state if record.status in LIVE else record.status

    def statement(self, record: Record, *, in_full: bool = True) -> str:
        if record.status == "superseded":
            successor = self.find(record.superseded_by)
            name = f"{successor.id} ({one_line(successor.title)})" if successor else "a later decision"
            return f"Replaced by {name}; do not follow."
        if record.status not in LIVE:
            return f"{record.status.capitalize()}, do not follow: {quoted(record.title)}"
        standing = self.standing(record)
        if standing.state in ("gone", "contradicted"):
            return f"Out of date, do not follow: {one_line(standing.detail)}."
        return " ".join(filter(None, (*self._body(record, in_full), _caveat(record, standing))))

    def source(self, record: Record) -> str:
        # A cloned record speaks for the repository, whoever it says wrote it.
        source = "repo" if record.source == "user" and not self.is_own(record) else record.source
        if record.unreviewed:
            return f"{source}, unreviewed"
        return f"{source}, only proposed" if record.status == "proposed" else source

    def _body(self, record: Record, in_full: bool) -> list[str]:
        # An imported title is often only a heading, such as "Key decisions".
        short = one_line(record.text, 240) if record.source == "import" else record.title
        text = record.text if in_full else short
        if not " ".join(text.split()).lstrip("# ").startswith(record.title.rstrip("…")):
            text = f"{record.title}. {text}"
        say = quoted if record.source == "import" else one_line
        cited_as = f"{record.label}: " if record.label not in ("", record.id) else ""
        parts = [cited_as + _KIND_OPENINGS.get(record.kind, "") + say(text, _TEXT_BYTES)]
        if in_full and record.why:
            parts = [with_full_stop(parts[0]), f"Why: {say(record.why, 400)}"]
        if in_full and record.quote and self.is_own(record):
            is_verbatim = record.quote.lower().rstrip(".!").split() == text.lower().rstrip(".!").split()
            parts.append(
                "(The user's words.)" if is_verbatim else f"The user said: {quoted(record.quote, 400)}"
            )
        return parts


def headline_mark(record: Record) -> str:
    return f"headline {mark_of(record)}"


def with_full_stop(text: str) -> str:
    return f"{text}." if text[-1:].isalnum() or text.endswith("`") else text


def _caveat(record: Record, standing: Standing) -> str:
    if standing.state == "violated":
        return f"(Still binding, and {one_line(standing.detail)})"
    if standing.state == "changed":
        return f"(Verify first: {one_line(standing.detail)})"
    return (
        f"({one_line(standing.detail or some_of([str(a) for a in record.anchors], 3))})"
        if record.anchors
        else ""
    )


def evidence_line(run: Evidence) -> str:
    result = {"pass": "PASS", "fail": "FAIL", "unknown": "NOT VERIFIED"}[run.result]
    scope = ", only for what it selects" if run.filtered and run.result == "pass" else ""
    output = [*filter(None, [run.summary]), *run.failures[:3]]
    shown = f" Output: {quoted(' | '.join(dict.fromkeys(output)), 400)}" if output else ""
    label = f"{run.id} | {teammate(run.author)}" if run.author else run.id
    script = quoted(run.script, 200) if run.author else f"`{one_line(run.script, 200)}`"
    return f"- [{label}] {result}{scope} ({one_line(run.freshness)}): {script}{shown}"
