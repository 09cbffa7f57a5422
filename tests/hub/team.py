"""A hub with one repository. Setting it up skips the command line, which costs a second each time."""

import os
from contextlib import contextmanager
from unittest import mock

from hub.cluster import Cluster

from stillgood.app.sharing import administering, joining, syncing
from stillgood.app.workspace import Workspace
from stillgood.model.events import Event

CHECK = {
    "result": "pass",
    "summary": "3 passed",
    "failures": [],
    "parts": [
        {
            "kind": "test",
            "runner": "pytest",
            "command": "pytest",
            "directory": "",
            "filtered": False,
            "result": "pass",
        }
    ],
}


@contextmanager
def cluster_with_roles():
    with Cluster("fsync=off") as running:
        running.add_roles("ann", options="CREATEROLE")
        running.add_roles("bob", "eve", "ci")
        yield running


class Team:
    def __init__(self, cluster, database, project):
        self.cluster, self.database, self.owner = cluster, database, project
        self.sql("DROP SCHEMA IF EXISTS stillgood CASCADE")
        joining.set_up(self.url())
        self.join(project, "ann")

    def url(self, role="ann", **options):
        return self.cluster.url(self.database, role, **options)

    def sql(self, statement, *values, role="root"):
        return self.cluster.sql(self.database, statement, *values, role=role)

    def connect(self, role):
        return self.cluster.connect(self.database, role)

    def join(self, project, role, repository=""):
        with opened(project) as workspace:
            workspace.store.enable()
            joining.join(workspace, self.url(role), repository)
        return project

    def member(self, role, name=""):
        with opened(self.owner) as workspace:
            administering.add_member(workspace, role)
        return self.join(self.owner.clone(name or role), role)

    def everything(self):
        """Every column of every shared row, in lower case."""
        return " ".join(text for (text,) in self.sql("SELECT lower(events::text) FROM stillgood.events"))


@contextmanager
def opened(project):
    """A clone's workspace in this process, with that clone's home."""
    with mock.patch.dict(os.environ, project.env, clear=True), Workspace.at(str(project.root)) as workspace:
        yield workspace


def sync(*projects, **options):
    """Sync each in turn, and return the last one's outcome."""
    for project in projects:
        with opened(project) as workspace:
            outcome = syncing.sync(workspace, lambda rows: None, **options)
    return outcome


def add(project, *events):
    with opened(project) as workspace:
        workspace.journal.add(events)


def check(text, session="", at=1_700_000_000.0, **data):
    return Event("check", text, CHECK | data, key=text, session=session, branch="main", at=at)


def received(project, kind="check"):
    with opened(project) as workspace:
        return [event for event in workspace.journal.latest(kind)[::-1] if event.origin == "hub"]
