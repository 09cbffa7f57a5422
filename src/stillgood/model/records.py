"""A record is one thing worth remembering, kept as one Markdown file."""

from stillgood.model.tuples import NamedTuple

KINDS = ("decision", "rule", "fact", "deliberate", "dead-end", "fix", "procedure")
SCOPES = ("user", "repo", "task", "session")
STATUSES = ("proposed", "accepted", "superseded", "deprecated", "rejected", "unknown")
SOURCES = ("user", "agent", "import")

# An ADR that states no status is taken as accepted.
BINDING = ("accepted", "unknown")
LIVE = (*BINDING, "proposed")


class Anchor(NamedTuple):
    """The code a record is about: a file, folder or glob, a symbol in a file, or a span of lines."""

    path: str
    symbol: str = ""
    lines: str = ""
    fingerprint: str = ""

    def __str__(self) -> str:
        if self.symbol:
            return f"{self.path}#{self.symbol}"
        return f"{self.path}:{self.lines}" if self.lines else self.path


class Record(NamedTuple):
    id: str
    kind: str
    title: str
    text: str
    why: str = ""
    status: str = "accepted"
    scope: str = "repo"
    source: str = "user"
    date: str = ""
    commit: str = ""
    task: str = ""
    quote: str = ""
    provenance: str = ""  # the tool, file and entry that it was imported from
    anchors: tuple[Anchor, ...] = ()
    supersedes: tuple[str, ...] = ()
    superseded_by: str = ""
    forbid: str = ""  # a pattern, in the anchored files
    protect: bool = False  # the anchored files
    generated: bool = False  # they are protected only from edits by hand, so their generator may run
    seal: str = ""  # a hash of the protected files, as the user last accepted them
    forbid_command: str = ""
    enforces: str = ""  # the id of the decision that this guards
    lifted: bool = False  # still delivered, no longer enforced
    promoted_to: str = ""  # a file that tells agents the same
    # The rest follows from where and how the record was found.
    path: str = ""
    label: str = ""  # how people cite an ADR, such as ADR-002
    mentions: tuple[str, ...] = ()  # files an ADR names without claiming to govern them
    unreviewed: bool = False  # a proposal that has not entered the working tree

    @property
    def is_binding(self) -> bool:
        return self.status in BINDING and not self.unreviewed

    @property
    def is_standing_order(self) -> bool:
        return self.kind == "rule" or (self.scope == "user" and not self.anchors)

    @property
    def is_about_the_work(self) -> bool:
        """It bears on the work in hand, and no file will call it up."""
        return self.scope in ("task", "session") or (self.kind == "dead-end" and not self.anchors)

    @property
    def is_briefed(self) -> bool:
        """Other records wait until a file or a prompt calls for them."""
        is_of_a_kind = self.is_standing_order or self.is_about_the_work or self.kind == "decision"
        return is_of_a_kind and self.status in LIVE

    @property
    def is_waiting(self) -> bool:
        """For the user's review."""
        return self.unreviewed and self.status == "proposed" and self.scope != "session"

    @property
    def has_a_wall(self) -> bool:
        guards_code = self.kind == "deliberate" and bool(self.anchors)
        return bool(self.forbid or self.protect or self.forbid_command) or guards_code

    @property
    def is_guard(self) -> bool:
        return self.has_a_wall and self.is_binding and not self.lifted and self.scope != "session"


class Standing(NamedTuple):
    """How a record, or one anchor of it, compares with the working tree right now."""

    state: str  # holds, changed, gone, contradicted, violated or unchecked
    detail: str = ""


class Problem(NamedTuple):
    """A file that was passed over, and why."""

    path: str
    message: str
