"""Whether the user has approved something, exactly as it now stands."""

import os
from functools import cached_property

from stillgood.model.errors import BadFileError, RefusedError
from stillgood.model.paths import TASKS_FOLDER
from stillgood.model.tasks import Milestone
from stillgood.model.tuples import NamedTuple
from stillgood.records.tasks.digests import content_digest
from stillgood.records.tasks.folder import Task
from stillgood.records.tasks.logs import CONSENTS, Entry
from stillgood.records.tasks.places import CONTEXT_LOG
from stillgood.repo.layout import Repository
from stillgood.system.files import Document
from stillgood.system.marks import Marks

PLAN = "plan"


class Subject(NamedTuple):
    name: str  # "plan", "milestone 2" or "finding ID"
    content: str

    @classmethod
    def of_milestone(cls, milestone: Milestone) -> "Subject":
        return cls(f"milestone {milestone.id}", content_digest(milestone))

    @classmethod
    def of_finding(cls, finding_id: str) -> "Subject":
        return cls(f"finding {finding_id}", finding_id)


class Consent(NamedTuple):
    by: str = ""  # empty if there is none that counts
    date: str = ""
    flaw: str = ""  # why the latest one does not count


class Policy(NamedTuple):
    """What a repository asks of an approval."""

    repository: Repository
    own: Marks  # those given on this machine
    allowed_signers: str
    problem: str  # with the config, which then may or may not ask for signatures

    def signer_of(self, entry: Entry) -> str:
        from stillgood.tasks.signatures import signer_of

        if not entry.field("signature"):
            raise RefusedError("it is not signed")
        path = self.repository.absolute(self.allowed_signers)
        if not os.path.isfile(path):
            raise RefusedError(f"the file of allowed signers, {self.allowed_signers}, is missing")
        try:
            signers = Document(path, self.allowed_signers).text
        except BadFileError as error:
            raise RefusedError(str(error).rstrip(".")) from None
        return signer_of(entry.signed_part, entry.field("signature"), signers)


class Consents:
    """git and ssh-keygen are loaded on demand: a session's start seldom needs them."""

    def __init__(self, task: Task, policy: Policy) -> None:
        self._task = task
        self._policy = policy
        self._known: dict[Subject, Consent] = {}

    def to(self, subject: Subject) -> Consent:
        if subject not in self._known:
            self._known[subject] = self._find(subject)
        return self._known[subject]

    def approves(self, milestone: Milestone) -> bool:
        return bool(self.to(Subject.of_milestone(milestone)).by)

    def _find(self, subject: Subject) -> Consent:
        flaws = []
        for entry in reversed(self._task.context_log):
            if entry.kind in CONSENTS and entry.field("subject") == subject.name:
                try:
                    return Consent(self._giver(entry, subject), entry.date)
                except RefusedError as flaw:
                    flaws.append(f"The {entry.kind} of {entry.date[:10]} does not count: {flaw}.")
        return Consent(flaw=next(iter(flaws), ""))

    def _giver(self, entry: Entry, subject: Subject) -> str:
        if entry.is_altered:
            raise RefusedError("it was altered, or written by hand")
        is_own = entry.id in self._policy.own and not self._policy.allowed_signers
        if entry.field("task") != self._task.name or not (is_own or self._is_for_this_repository(entry)):
            raise RefusedError("it was copied from another task or repository")
        if entry.field("content") != subject.content:
            raise RefusedError(f"the {subject.name.split()[0]} has changed since")
        if self._policy.problem:
            raise RefusedError(f"the config may ask for signatures. {self._policy.problem.rstrip('.')}")
        if self._policy.allowed_signers:
            return self._policy.signer_of(entry)
        if not is_own and f"{entry.id}]" not in self._committed_log:
            raise RefusedError("it was neither given at this machine's terminal nor committed")
        return entry.field("by") or "someone"

    def _is_for_this_repository(self, entry: Entry) -> bool:
        from stillgood.repo.commits import shallow_boundary
        from stillgood.repo.git import Git

        root = entry.field("repository")
        if not root or shallow_boundary(self._policy.repository):
            return True
        return root.isalnum() and bool(Git(self._task.root).commit(root))

    @cached_property
    def _committed_log(self) -> str:
        """Without a formatter's backslashes, and the NULs of UTF-16."""
        from stillgood.repo.git import Git

        # Just after it was archived, git still has the log in its old place.
        places = {self._task.path(CONTEXT_LOG), f"{TASKS_FOLDER}/{self._task.name}/{CONTEXT_LOG}"}
        logs = (Git(self._task.root).line("cat-file", "blob", f"HEAD:{path}") for path in places)
        return "".join(logs).replace("\\", "").replace("\0", "")
