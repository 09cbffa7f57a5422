"""A project whose commands can meet a fault, and the sweep that puts one at each of their steps."""

import json
import re
import shutil
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing, contextmanager
from pathlib import Path

from support.project import Project

from stillgood.journal.store import Store
from stillgood.tasks.leases import leases_of

NO_SPACE = "is full|No space left|Out of diskspace"  # the last is git's
# Ids, hashes and times differ from run to run.
_VARYING = re.compile(
    r"\d{4}-\d\d-\d\d[T ][\d:]+Z?|\[[a-z2-7]{8}\]|\b[0-9a-f]{12,}\b|\b(?:fact|rule|decision)-[a-z2-7]{8}\b"
)
_OUR_NOTES = re.compile(r"/installed\.json|/stillgood/trouble/")
_ON_THE_HUB = """SELECT 'format', version::text FROM stillgood.format
    UNION ALL SELECT member, repository FROM stillgood.members
    UNION ALL SELECT author, concat(kind, ' ', text) FROM stillgood.events
    UNION ALL SELECT author, concat(step, ' ', holder) FROM stillgood.claims"""


@contextmanager
def launcher():
    script = Path(__file__).with_name("launcher.py")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-P", script], env={"LANG": "C.UTF-8"}, **pipes) as process:
        yield process


class Faulty(Project):
    """Its root and its home are in one folder."""

    launcher = None
    fault = ("", 0)  # for the next call only
    clock = 0  # seconds that the commands' clock is ahead
    steps = ()  # of the last call
    server = None  # of PostgreSQL, for the scenarios that make a hub
    hub = ""  # its database there, once one has

    def call(self, program, *arguments, stdin="", cwd=".", env=None, at_a_terminal=False):
        if not Path(program).name.startswith("stillgood"):
            return super().call(program, *arguments, stdin=stdin, cwd=cwd, env=env)
        request = {
            "argv": list(map(str, [program, *arguments])),
            "stdin": stdin,
            "at_a_terminal": at_a_terminal,
            "cwd": str(self.root / cwd),
            "env": self.env | (env or {}),
            "watched": str(self.root.parent),
            "fault": self.fault,
            "clock": self.clock,
        }
        self.fault = Faulty.fault
        print(json.dumps(request), file=self.launcher.stdin, flush=True)
        code, stdout, stderr, steps = json.loads(self.launcher.stdout.readline())
        self.steps = steps.replace(f"{self.root.parent}/", "").splitlines()
        return subprocess.CompletedProcess(request["argv"], code, stdout, stderr)

    def users_files(self):
        """Those in the working tree, in the home and among git's hooks."""
        folder = self.root.parent
        named = ((path.relative_to(folder).as_posix(), path) for path in folder.rglob("*") if path.is_file())
        return {
            name: _VARYING.sub("*", path.read_text("utf-8", "replace"))
            for name, path in named
            if ("/.git/" not in name or "/.git/hooks/" in name) and not _OUR_NOTES.search(name)
        }

    def events(self):
        if any(self.store.glob("spool/*.json")):
            self.run("sessions")
        if not (self.store / "journal.db").exists():
            return set()
        with closing(sqlite3.connect(self.store / "journal.db")) as journal:
            assert journal.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            rows = journal.execute("SELECT kind, text FROM events WHERE kind NOT IN ('delivery', 'use')")
            return {(kind, _VARYING.sub("*", text)) for kind, text in rows}

    def state(self):
        """All that the user could miss."""
        files = ((_VARYING.sub("*", name), text) for name, text in self.users_files().items())
        records = ((each["title"], each["status"]) for each in self.json("list", code=None))
        return Counter([*files, *records, *self.events(), *self.claims(), *self.on_the_hub()])

    def claims(self):
        git = str(self.root / ".git")
        return [(each.step, each.holder) for each in leases_of(Store(git, git)) if not each.is_finished]

    def on_the_hub(self):
        if not self.hub or self.server.sql(self.hub, "SELECT to_regclass('stillgood.format')") == [(None,)]:
            return []
        return self.server.sql(self.hub, _ON_THE_HUB)

    def exposed(self):
        """Which of our folders other users could enter. What lies in them is private as they are."""
        folders = (self.store, self.home / "data/stillgood/hubs")
        return [
            f"{path} is open to others" for path in folders if path.exists() and path.stat().st_mode & 0o077
        ]

    @contextmanager
    def saved(self):
        """Gives a function that puts everything back as it is now."""
        folder = self.root.parent
        copy = shutil.copytree(folder, folder.with_name(f"saved-{folder.name}"))
        self._copy_database(self.hub, f"saved_{self.hub}")

        def restore():
            shutil.rmtree(folder)
            shutil.copytree(copy, folder)
            self._copy_database(f"saved_{self.hub}", self.hub)

        yield restore
        shutil.rmtree(copy)

    def _copy_database(self, source, name):
        if self.hub:
            self.server.sql("postgres", f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")
            self.server.sql("postgres", f"CREATE DATABASE {name} TEMPLATE {source} OWNER ann")


def faulty_project(folder, launched, files, server=None):
    project = Faulty(folder / "shop", folder / "home")
    project.launcher, project.server = launched, server
    project.root.mkdir()
    project.git("init", "-q", "-b", "main", "--template=")
    project.commit(files)
    return project


def sweep(project, act, kind="kill", only=""):
    """Put the fault at each step of `act` that matches `only`, then `act` again.

    Returns how many steps were tried, and what was wrong after which.
    """
    problems = []
    with project.saved() as restore:
        restore()  # a copy's files are new to the caches, which adds steps
        before = project.users_files()
        done, steps = act(), project.steps
        assert done.returncode == 0, done.stdout + done.stderr
        after, expected = project.users_files(), project.state()
        project.clock += 2  # within one second, two equal entries of a log are one
        act()
        repeated = project.state()  # a second `note` is a second record, also after a kill
        chosen = [(number, step) for number, step in enumerate(steps, 1) if re.search(only, step)]
        for number, step in chosen:
            restore()
            project.fault = (kind, number)
            met = act()
            wrong = _half_written(before, project.users_files(), after) + project.exposed()
            if not is_acknowledged(met, NO_SPACE):
                if kind == "full" and met.returncode and not re.search(NO_SPACE, met.stdout + met.stderr):
                    wrong.append(f"said {met.stderr!r}")
                act()
            wrong += differences(project.state(), expected, repeated)
            problems += [f"step {number}, {step}: {each}" for each in wrong]
    return len(chosen), problems


def is_acknowledged(done, cause):
    """Then it must hold without a second run. A hook always exits 0, and `run` as its command did."""
    if done.args[1] == "run" and re.search(cause, done.stderr):
        return False
    return done.returncode == 0 and not done.args[0].endswith("-hook")


def differences(found, once, twice):
    return [] if found in (once, twice) else [f"lacks {list(once - found)}, and has {list(found - once)}"]


def _half_written(before, now, after):
    """A file is as it was or as it will be, or on its way there by whole lines, as a log is."""
    return [
        f"{name} was left as {text!r}"
        for name, text in now.items()
        if text != before.get(name)
        and name in after
        and not (text == after[name] or (text.endswith("\n") and after[name].startswith(text)))
    ]
