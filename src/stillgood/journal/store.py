"""The folder under git's common directory where everything local to this machine is kept."""

from __future__ import annotations

import os
import time

from stillgood.system import files
from stillgood.system.marks import Marks, file_name

_KEEP_SESSION_MARKS_SECONDS = 30 * 24 * 3600
_NO_ROOM = "The disk was full, so what happened meanwhile was not saved."


class Store:
    def __init__(self, common_dir: str, git_dir: str) -> None:
        self.folder = os.path.join(common_dir, "stillgood")
        self.journal = os.path.join(self.folder, "journal.db")
        self.spool = os.path.join(self.folder, "spool")
        self.proposals = os.path.join(self.folder, "proposals")
        self.trees = os.path.join(self.folder, "trees")
        # Disposable and per worktree: git deletes it with the worktree.
        self.cache = _cache_in(git_dir)
        self.approved_commands = Marks(os.path.join(self.folder, "approved"))
        self.own_records = Marks(os.path.join(self.folder, "own"))
        self.agent_calls = Marks(os.path.join(self.folder, "agent-calls"))
        self.plugins = Marks(os.path.join(self.folder, "plugins"))  # clients whose plugin calls us
        self.lifts = Marks(os.path.join(self.folder, "lifts"))
        self.unfamiliar = Marks(os.path.join(self.folder, "unfamiliar"))
        self.leases = os.path.join(self.folder, "leases.db")
        self.mail = os.path.join(self.folder, "mail")
        self.live_sessions = Marks(os.path.join(self.folder, "live"))
        self.bindings = Marks(os.path.join(self.folder, "bindings"))  # of sessions and branches to tasks
        self.own_consents = Marks(os.path.join(self.folder, "consents"))  # given at this machine's terminal
        self.sessions = os.path.join(self.folder, "sessions")  # the marks of each
        self.daily_standing = os.path.join(self.folder, "standing")
        self._common_dir = common_dir
        self._switch = os.path.join(self.folder, "enabled")
        self._declined = os.path.join(self.folder, "declined")

    def prepare(self) -> None:
        """Create the folders, private to the user."""
        for folder in (self.folder, os.path.dirname(self.cache)):
            os.makedirs(folder, 0o700, exist_ok=True)

    @property
    def enabled(self) -> bool:
        """Hooks are installed for the user, and act only where `init` was run."""
        return os.path.exists(self._switch)

    @property
    def was_declined(self) -> bool:
        """`uninstall` was run, so a team's committed hooks may not switch it on again."""
        return os.path.exists(self._declined)

    @property
    def is_writable(self) -> bool:
        return os.access(self.folder, os.W_OK) and os.access(os.path.dirname(self.cache), os.W_OK)

    def enable(self) -> None:
        self.prepare()
        files.write(self._switch, "")

    def disable(self) -> None:
        files.write(self._declined, "")
        files.remove(self._switch)

    def probe(self) -> None:
        """Raise OSError if events cannot be written."""
        path = os.path.join(self.spool, f"probe-{os.getpid()}")
        files.write(path, "probe", durable=False)
        files.remove(path)

    def all_caches(self) -> list[str]:
        """Of every worktree."""
        linked = os.path.join(self._common_dir, "worktrees")
        git_dirs = [self._common_dir, *(os.path.join(linked, name) for name in files.names_in(linked))]
        return list(map(_cache_in, git_dirs))

    def window(self, session: str, agent: str = "") -> Marks:
        """What one context window has been told."""
        return Marks(os.path.join(self.sessions, file_name(session), "told-" + file_name(agent)))

    def running(self, session: str) -> Marks:
        """Checks that have begun and not yet ended."""
        return Marks(os.path.join(self.sessions, file_name(session), "running"))

    def permits(self, session: str) -> Marks:
        """Those of our commands that the client is asking the user about."""
        return Marks(os.path.join(self.sessions, file_name(session), "permits"))

    def echoes(self, session: str) -> Marks:
        """What was said since the session last did anything: a second copy of a hook must not repeat it."""
        return Marks(os.path.join(self.sessions, file_name(session), "echoes"))

    def sweep(self) -> None:
        """Drop the marks of sessions long past."""
        for name in files.names_in(self.sessions):
            folder = os.path.join(self.sessions, name)
            if time.time() - os.stat(folder).st_mtime > _KEEP_SESSION_MARKS_SECONDS:
                import shutil

                shutil.rmtree(folder, ignore_errors=True)

    def report_trouble(self, message: str) -> None:
        """Keep a hook's failure for the next brief or `doctor`, since a hook must not fail aloud."""
        for path in self._trouble_files():
            try:
                os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
                os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))  # a full disk takes an empty file
                files.write(path, message, durable=False)
                return
            except OSError:
                continue

    def trouble(self) -> str:
        found = [text or _NO_ROOM for text in map(files.read, self._trouble_files()) if text is not None]
        return found[-1] if found else ""

    def clear_trouble(self) -> None:
        for path in filter(os.path.exists, self._trouble_files()):
            files.remove(path)

    def _trouble_files(self) -> tuple[str, str]:
        """The second serves while the store is read-only."""
        from stillgood.system.folders import user_data

        elsewhere = os.path.join(user_data(), "trouble", file_name(self.folder))
        return os.path.join(self.folder, "trouble"), elsewhere


def _cache_in(git_dir: str) -> str:
    return os.path.join(git_dir, "stillgood", "cache")
