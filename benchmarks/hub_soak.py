"""Clients sync and claim steps while the server crashes and they are killed. Nothing may be lost or doubled.

Each client has its own clone, home and role. In each round it records checks, claims steps and runs
`stillgood sync`; a round that was cut short is run again.
"""

import argparse
import json
import os
import random
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from hub.cluster import Cluster
from hub.team import Team, add, check, opened
from support.project import Project

from stillgood.app.sharing.claims import claim_on_hub
from stillgood.cli.main import main as stillgood
from stillgood.tasks.leases import Lease, leases_of, locked_leases

ROUNDS = 4
CLAIMS_IN_A_ROUND = 3
LEASE_SECONDS = 3600
SECONDS_FOR_A_ROUND, SECONDS_FOR_A_ROW = 0.15, 1e-4  # roughly; they only spread the kills over a round


def one_round(root: Path, number: int, events: int, clients: int) -> None:
    """The last round only syncs, once everyone has sent everything."""
    if random.random() < 0.5:
        # Unhandled, this signal ends the process as SIGKILL does. It counts CPU time, whatever the load.
        seconds = SECONDS_FOR_A_ROUND + events * clients / ROUNDS * SECONDS_FOR_A_ROW
        signal.setitimer(signal.ITIMER_PROF, random.random() * seconds)
    project = Project(root, Path(os.environ["HOME"]))
    if number < ROUNDS:
        add(project, *(check(name_of(root.name, n)) for n in range(number, events, ROUNDS)))
        for _ in range(CLAIMS_IN_A_ROUND):
            claim(project, str(random.randrange(clients * ROUNDS)))
    stillgood(["sync", "--yes", "--json"])


def name_of(client: str, number: int) -> str:
    return f"pytest tests/{client}/test_{number}.py"


def claim(project: Project, step: str) -> None:
    with opened(project) as workspace:
        with locked_leases(workspace.store) as leases:
            answer = claim_on_hub(workspace, "soak", step, "agent", LEASE_SECONDS)
            if answer.granted:
                leases.put(Lease("soak", step, "agent", "", "", "", "main", time.time(), LEASE_SECONDS))
        outcome = "local only" if answer.local_only_because else "granted" if answer.granted else "refused"
        with open(project.home / "claims", "a") as log:
            log.write(json.dumps([step, outcome]) + "\n")


class Soak:
    def __init__(self, cluster: Cluster, folder: Path, clients: int, events: int) -> None:
        names = [f"client{n}" for n in range(clients)]
        cluster.add_roles("ann", *names)
        origin = Project.create(folder / "shop", folder / "home", {"README.md": "# Shop\n"})
        self.team = Team(cluster, cluster.add_database("ann"), origin)
        self.clients = [self.team.member(name) for name in names]
        self.each = events // clients
        self.faults: Counter[str] = Counter()
        self.running: dict[Project, subprocess.Popen[bytes]] = {}

    def run(self, first_round: int, last_round: int) -> None:
        """Each client at its own pace. The server crashes at each quarter of the way."""
        rounds = dict.fromkeys(self.clients, first_round)
        total, crashes = len(rounds) * (last_round + 1 - first_round), 0
        while (done := sum(rounds.values()) - len(rounds) * first_round) < total:
            for client in self.clients:
                if client not in self.running and rounds[client] <= last_round:
                    self.running[client] = self._start(client, rounds[client])
            time.sleep(0.1)
            if crashes < done * 4 // total:
                crashes += 1
                self.team.cluster.stop(crash=True)
                self.team.cluster.start()
                self.faults["server crashes"] += 1
            for client in self._finished():
                rounds[client] += 1

    def _start(self, client: Project, number: int) -> subprocess.Popen[bytes]:
        arguments = map(str, (number, self.each, len(self.clients)))
        command = [sys.executable, __file__, "--round", *arguments]
        return subprocess.Popen(
            command, cwd=client.root, env=client.env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )

    def _finished(self) -> list[Project]:
        finished = []
        for client, process in list(self.running.items()):
            if process.poll() is not None:
                error = self.running.pop(client).communicate()[1].decode()
                if process.returncode < 0:
                    self.faults["clients killed"] += 1
                elif error:
                    assert "stopped answering" in error or "Cannot reach" in error, error
                    self.faults["syncs cut off"] += 1
                else:
                    finished.append(client)
        return finished

    def tally(self) -> dict[str, int]:
        expected = {name_of(client.root.name, n) for client in self.clients for n in range(self.each)}
        found = Counter(events=len(expected))
        confirmed: Counter[str] = Counter()
        held: Counter[str] = Counter()

        def compare(rows: list[tuple[str]]) -> None:
            texts = {text for (text,) in rows}
            found.update(copies=len(rows), lost=len(expected - texts), doubled=len(rows) - len(texts))

        compare(self.team.sql("SELECT text FROM stillgood.events"))
        for client in self.clients:
            with closing(sqlite3.connect(client.store / "journal.db")) as journal:
                compare(journal.execute("SELECT text FROM events WHERE kind = 'check'").fetchall())
            claims = list(map(json.loads, (client.home / "claims").read_text().splitlines()))
            found.update(f"claims {outcome}" for _, outcome in claims)
            confirmed.update({step for step, outcome in claims if outcome == "granted"})
            with opened(client) as workspace:
                held.update(lease.step for lease in leases_of(workspace.store))
        found["steps with two holders"] = sum(count > 1 for count in (confirmed | held).values())
        return {**found, **self.faults}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=20)
    parser.add_argument("--events", type=int, default=100_000)
    parser.add_argument("--round", type=int, nargs=3, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.round:
        return one_round(Path.cwd(), *options.round)
    began = time.monotonic()
    with Cluster() as cluster, tempfile.TemporaryDirectory() as folder:
        soak = Soak(cluster, Path(folder), options.clients, options.events)
        try:
            soak.run(0, ROUNDS - 1)
            soak.run(ROUNDS, ROUNDS)
        finally:
            for process in soak.running.values():
                process.kill()
                process.wait()
        tally = soak.tally()
    print(json.dumps(tally | {"seconds": round(time.monotonic() - began)}, indent=2))
    sys.exit(any(tally[fault] for fault in ("lost", "doubled", "steps with two holders")))


if __name__ == "__main__":
    main()
