"""A throwaway PostgreSQL of our own, on a free loopback port. The benchmarks use it too."""

import glob
import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time

import psycopg

PASSWORD = "correct-horse-7f3a"
_names = itertools.count(1)


def programs():
    """The folder of PostgreSQL's server programs; Debian keeps them off PATH."""
    found = shutil.which("initdb") or max(glob.glob("/usr/lib/postgresql/*/bin/initdb"), default=None)
    return found and os.path.dirname(os.path.realpath(found))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """A running cluster, as its clients see it."""

    def __init__(self, port):
        self.port = port

    def url(self, database, role="root", password=PASSWORD):
        return f"postgresql://{role}:{password}@127.0.0.1:{self.port}/{database}"

    def connect(self, database, role="root"):
        return psycopg.connect(self.url(database, role), autocommit=True)

    def sql(self, database, statement, *values, role="root"):
        with self.connect(database, role) as connection:
            cursor = connection.execute(statement, values or None)
            return cursor.fetchall() if cursor.description else cursor.rowcount

    def add_roles(self, *names, options=""):
        self.sql(
            "postgres",
            ";".join(f"CREATE ROLE {name} LOGIN {options} PASSWORD '{PASSWORD}'" for name in names),
        )

    def add_database(self, owner, options=""):
        name = f"hub{next(_names)}"
        self.sql("postgres", f"CREATE DATABASE {name} OWNER {owner} {options}")
        return name


class Cluster(Server):
    def __init__(self, *settings):
        super().__init__(free_port())
        self.folder = tempfile.mkdtemp(prefix="stillgood-hub-")
        self._settings = [
            f"port={self.port}",
            "listen_addresses=127.0.0.1",
            "unix_socket_directories=",
            *settings,
        ]
        self._server = None
        # PostgreSQL refuses to run as root.
        self._user = {"user": "nobody", "extra_groups": [], "group": 65534} if os.geteuid() == 0 else {}

    def __enter__(self):
        with open(f"{self.folder}/password", "w") as file:
            file.write(PASSWORD)
        for path in (self.folder, f"{self.folder}/password") if self._user else ():
            shutil.chown(path, "nobody")
        options = [
            "-U",
            "root",
            "--pwfile=password",
            "-A",
            "scram-sha-256",
            "-E",
            "UTF8",
            "--no-locale",
            "--no-sync",
        ]
        assert self._spawn("initdb", "-D", "data", *options).wait() == 0, self.log()
        self.start()
        return self

    def __exit__(self, *_):
        self.stop(crash=True)
        shutil.rmtree(self.folder)

    def _spawn(self, program, *arguments):
        with open(f"{self.folder}/log", "a") as log:
            command = [os.path.join(programs(), program), *arguments]
            return subprocess.Popen(command, cwd=self.folder, env={}, stdout=log, stderr=log, **self._user)

    def log(self):
        with open(f"{self.folder}/log") as log:
            return log.read()

    def start(self):
        self._server = self._spawn("postgres", "-D", "data", *(f"--{setting}" for setting in self._settings))
        while True:
            assert self._server.poll() is None, self.log()
            try:
                return self.connect("postgres").close()
            except psycopg.OperationalError:
                time.sleep(0.05)

    def stop(self, *, crash=False):
        """A crash writes nothing more, so the next start recovers from the log."""
        self._server.send_signal(signal.SIGQUIT if crash else signal.SIGINT)
        self._server.wait()

    def cpu_seconds(self):
        """Used by the server and by the processes of its past connections, on Linux."""
        with open(f"/proc/{self._server.pid}/stat") as stat:
            return sum(map(int, stat.read().split()[13:17])) / os.sysconf("SC_CLK_TCK")
