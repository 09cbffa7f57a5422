"""Runs the real commands with a fault put in from outside. The product has no code for this.

It imports the product once and forks for each request, a line of JSON, since a sweep makes thousands
of calls. A step is a change to a file under `watched`, a SQLite commit, or the moment after a write to
the hub. At step number `at`, the fault `kill` is a SIGKILL, and with `full` that step and all later
ones find no space for a new file.
"""

import errno
import gc
import importlib
import json
import os
import pkgutil
import re
import signal
import sqlite3
import sys
import tempfile
import time
import traceback
from contextlib import suppress

import psycopg

import stillgood
from stillgood.cli.main import main as command
from stillgood.hook.main import main as hook

_OPTIONAL = ("stillgood.web", "stillgood.mcp", "stillgood.recall.semantic")
_WRITING_SQL = ("INSERT", "UPDATE", "DELETE", "CREATE", "DROP", "VACUUM", "REPLACE")
_HUB_WRITE = re.compile(rb"\b(?:INSERT INTO|UPDATE|DELETE FROM|CREATE \w+) \S+|^COMMIT")


class Fault:
    def __init__(self, watched, kind, at, log):
        self.watched, self.kind, self.at, self.log = watched, kind, at, log
        self.steps = 0
        self.is_ours = False

    def install(self):
        connect, execute = sqlite3.connect, psycopg.Connection.execute

        def traced(path, *arguments, **options):
            connection = connect(path, *arguments, **options)
            if str(path).startswith(self.watched):
                connection.set_trace_callback(lambda sql: self.on_sql(connection, path, sql))
            return connection

        def on_hub(connection, statement, values):
            cursor = execute(connection, statement, values)
            if write := _HUB_WRITE.search(statement):
                self.step(f"hub {write[0].decode()}")
            return cursor

        sqlite3.connect, psycopg.Connection.execute = traced, on_hub
        sys.addaudithook(self.on_audit)

    def on_sql(self, connection, path, sql):
        if sql == "COMMIT" or (sql.startswith(_WRITING_SQL) and not connection.in_transaction):
            self.step(f"commit {path}")

    def on_audit(self, event, arguments):
        if self.is_ours or event not in ("open", "os.rename", "os.link", "os.remove", "os.rmdir", "os.mkdir"):
            return
        path = arguments[1 if event in ("os.rename", "os.link") else 0]
        if isinstance(path, int) or not os.path.abspath(path).startswith(self.watched):
            return
        if event == "open":
            self.on_open(path, arguments[2])
        elif event in ("os.rename", "os.link") or os.path.lexists(path) != (event == "os.mkdir"):
            self.step(f"{event[3:]} {path}", needs_space=event == "os.mkdir")

    def on_open(self, path, flags):
        if flags & (os.O_WRONLY | os.O_RDWR):
            if self.kind == "kill" and self.steps + 1 == self.at:
                self.is_ours = True
                with suppress(OSError):  # the worst moment: created or emptied, and not yet written
                    os.open(path, flags, 0o600)
            self.step(f"open {path}", needs_space=True)

    def step(self, name, needs_space=False):
        self.steps += 1
        os.write(self.log, f"{name}\n".encode())
        if self.kind == "kill" and self.steps == self.at:
            os.kill(os.getpid(), signal.SIGKILL)
        if self.kind == "full" and self.steps >= self.at and needs_space:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def shift_clock(seconds):
    now, now_ns, gmtime, localtime = time.time, time.time_ns, time.gmtime, time.localtime
    time.time = lambda: now() + seconds
    time.time_ns = lambda: now_ns() + int(seconds * 1e9)
    time.gmtime = lambda at=None: gmtime(time.time() if at is None else at)
    time.localtime = lambda at=None: localtime(time.time() if at is None else at)


def become(request, stdin, stdout, stderr, log):
    for number, file in enumerate((stdin, stdout, stderr)):
        os.dup2(file.fileno(), number)
    sys.stdin = open(0, encoding="utf-8", closefd=False)  # noqa: SIM115
    if request["at_a_terminal"]:
        sys.stdin.isatty = sys.stderr.isatty = lambda: True
    os.umask(0o022)
    os.chdir(request["cwd"])
    os.environ.clear()
    os.environ.update(request["env"])
    sys.argv = request["argv"]
    shift_clock(request["clock"])
    Fault(request["watched"], *request["fault"], log.fileno()).install()
    signal.alarm(120)
    code = 0
    try:
        (hook if sys.argv[0].endswith("-hook") else command)()
    except SystemExit as end:
        code = end.code or 0
    except BaseException:
        traceback.print_exc()
        code = 70
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)


def serve(request):
    stdin, *outputs = (tempfile.TemporaryFile(buffering=0) for _ in range(4))  # noqa: SIM115
    os.pwrite(stdin.fileno(), request["stdin"].encode(), 0)
    if not (child := os.fork()):
        become(request, stdin, *outputs)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return [code, *(os.pread(file.fileno(), file.tell(), 0).decode(errors="replace") for file in outputs)]


if __name__ == "__main__":
    for module in pkgutil.walk_packages(stillgood.__path__, "stillgood."):
        if not module.name.startswith(_OPTIONAL):
            with suppress(ImportError):
                importlib.import_module(module.name)
    gc.freeze()
    for line in sys.stdin:
        print(json.dumps(serve(json.loads(line))), flush=True)
