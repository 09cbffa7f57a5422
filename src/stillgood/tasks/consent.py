"""Whether the user has approved something, exactly as it now stands."""

import os
from functools import cached_property
from typing import NamedTuple

from stillgood.model.errors import RefusedError
from stillgood.model.paths import TASKS_FOLDER
from stillgood.model.tasks import Milestone
from stillgood.records.tasks.folder import Task, content_digest
from stillgood.records.tasks.logs import CONSENTS, Entry
from stillgood.records.tasks.places import CONTEXT_LOG
from stillgood.repo.git import Git
from stillgood.repo.layout import Repository
from stillgood.system.marks import Marks
from stillgood.tasks.signatures import signer_of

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


class Consents:
    def __init__(self, task: Task, policy: Policy) -> None:
        self._task = task
        self._policy = policy
        self._git = Git(policy.repository.root)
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
        if entry.field("task") != self._task.name or not self._is_ours(entry.field("repository")):
            raise RefusedError("it was copied from another task or repository")
        if entry.field("content") != subject.content:
            raise RefusedError(f"the {subject.name.split()[0]} has changed since")
        if self._policy.problem:
            raise RefusedError(f"the config may ask for signatures. {self._policy.problem.rstrip('.')}")
        if self._policy.allowed_signers:
            if not entry.field("signature"):
                raise RefusedError("it is not signed")
            return signer_of(entry.signed_part, entry.field("signature"), signers_file(self._policy))
        if entry.id not in self._policy.own and f"{entry.id}]" not in self._committed:
            raise RefusedError("it was neither given at this machine's terminal nor committed")
        return entry.field("by") or "someone"

    def _is_ours(self, first_commit: str) -> bool:
        is_shallow = os.path.exists(os.path.join(self._policy.repository.common_dir, "shallow"))
        return not first_commit or is_shallow or bool(self._git.commit(first_commit))

    @cached_property
    def _committed(self) -> str:
        # Just after it was archived, git still has the log in its old place.
        places = {self._task.path(CONTEXT_LOG), f"{TASKS_FOLDER}/{self._task.name}/{CONTEXT_LOG}"}
        return "".join(self._git.line("cat-file", "blob", f"HEAD:{path}") for path in places).replace(
            "\\", ""
        )


def signers_file(policy: Policy) -> str:
    path = policy.repository.absolute(policy.allowed_signers)
    if not os.path.isfile(path):
        raise RefusedError(f"the file of allowed signers, {policy.allowed_signers}, is missing")
    return path
