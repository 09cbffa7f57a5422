"""States that a command may meet. Each holds while its `with` block lasts."""

import re
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from functools import partial

from faults.harness import NO_SPACE, differences, is_acknowledged

_YEAR = 365 * 24 * 3600


@contextmanager
def clock_jump(seconds, project):
    project.clock += seconds
    yield
    project.clock -= seconds


@contextmanager
def detached_head(project):
    project.git("checkout", "-q", "--detach")
    yield
    project.git("checkout", "-q", "main")


@contextmanager
def mid_rebase(project):
    project.git("commit", "-q", "--allow-empty", "--only", "-m", "To be rebased")
    project.call("git", "rebase", "--exec", "false", "HEAD~1")
    assert (project.root / ".git/rebase-merge").is_dir()
    yield


@contextmanager
def newer_format(name, project):
    project.store.mkdir(0o700, exist_ok=True)
    path = project.store / name
    if not path.exists():
        with closing(sqlite3.connect(path)) as database:
            database.execute("VACUUM")
    before = path.read_bytes()
    newer = b"SQLite format 3\0" + before[16:60] + (99).to_bytes(4) + before[64:]
    path.write_bytes(newer)
    yield
    assert path.read_bytes() == newer, f"{name} was changed"
    path.write_bytes(before)


@contextmanager
def read_only(project):
    """This and `full_disk` need a private mount namespace."""
    git = project.root / ".git"
    subprocess.run(["mount", "--bind", "-o", "ro", git, git], check=True)
    try:
        yield
    finally:
        subprocess.run(["umount", git], check=True)


@contextmanager
def full_disk(spare, project):
    """The project must be on a small file system of its own."""
    filler = project.root.parent.with_name("filler")
    subprocess.run(["dd", "if=/dev/zero", f"of={filler}", "bs=4096", "count=4096"], capture_output=True)
    subprocess.run(["truncate", f"--size=-{spare}", filler], check=True)
    yield
    filler.unlink()


# With each, what a command that cannot run must say. Empty if it must run.
CONDITIONS = {
    "clock back": (partial(clock_jump, -_YEAR), ""),
    "clock ahead": (partial(clock_jump, _YEAR), ""),
    "detached HEAD": (detached_head, ""),
    "mid-rebase": (mid_rebase, ""),
    "newer journal": (partial(newer_format, "journal.db"), "Upgrade stillgood"),
    "newer claims": (partial(newer_format, "leases.db"), "Upgrade stillgood"),
    "read-only": (read_only, "read-only"),
    "full disk": (partial(full_disk, 0), NO_SPACE),
    "8 KB free": (partial(full_disk, 8192), NO_SPACE),
}


def problems_under(project, act, names):
    """A command works, or names the cause and then works once that is gone."""
    with project.saved() as restore:
        act()
        once = project.state()
        act()
        twice = project.state()
        for name in names:
            restore()
            condition, cause = CONDITIONS[name]
            try:
                with condition(project):
                    met = act()
            except AssertionError as error:
                yield f"{name}: {error}"
                continue
            if met.returncode and not (cause and re.search(cause, met.stdout + met.stderr)):
                yield f"{name}: said {met.stdout + met.stderr!r}"
            elif cause:
                if not is_acknowledged(met, cause):
                    act()
                yield from (f"{name}: {each}" for each in differences(project.state(), once, twice))
