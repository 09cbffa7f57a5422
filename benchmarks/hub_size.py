"""What 1,000 developers cost a hub: disk for each day of work, and the server's time for each request.

Linux only, where a process's CPU time can be read.
"""

import argparse
import os
import random
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from hub.cluster import Cluster
from hub.team import CHECK
from speed import sentence, source_path

from stillgood.app.sharing import joining
from stillgood.app.sharing.reaching import reach
from stillgood.hub import claims, exchange
from stillgood.hub.connection import Hub, place_of
from stillgood.hub.links import Link
from stillgood.hub.shapes import Row
from stillgood.recall.search.found import Scope

TEAM = 20  # developers in a repository
EPISODES, CHECKS = 5, 40  # for one developer, in a day
SAMPLES = 100


def episode() -> Row:
    lists = {"asked": [sentence(40)], "done": [sentence(20) for _ in range(4)], "open": [sentence(20)]}
    lists["files"] = [source_path(random.randrange(2000)) for _ in range(8)]
    text = "\n".join(line for lines in lists.values() for line in lines)
    return Row("", os.urandom(12).hex(), "episode", os.urandom(18).hex(), "claude", "main", 1, text, lists)


def check() -> Row:
    content = os.urandom(20).hex()
    failures = [sentence(15) for _ in range(3)] if random.random() < 0.3 else []
    data = CHECK | {"content": content, "content_after": content, "failures": failures}
    text = f"pytest {source_path(random.randrange(2000))} -q"
    return Row("", os.urandom(12).hex(), "check", os.urandom(18).hex(), "claude", "main", 1, text, data)


class Bench:
    def __init__(self, cluster: Cluster, developers: int) -> None:
        self.cluster = cluster
        roles = [f"dev{n}" for n in range(developers)]
        cluster.add_roles("ann", *roles)
        self.database = cluster.add_database("ann")
        joining.set_up(cluster.url(self.database, "ann"))
        urls = {role: cluster.url(self.database, role) for role in roles}
        self.links = [Link(urls[r], place_of(urls[r]), r, f"repo{n // TEAM}") for n, r in enumerate(roles)]
        names = [link.repository for link in self.links]
        cluster.sql(
            self.database, "INSERT INTO stillgood.repositories SELECT DISTINCT unnest(%s::text[])", names
        )
        members = "INSERT INTO stillgood.members SELECT * FROM unnest(%s::text[], %s::text[])"
        cluster.sql(self.database, members, roles, names)
        self.cursors: dict[str, exchange.Cursor] = {}

    def fill(self, days: int) -> None:
        for link in self.links:
            with reach(link) as hub:
                rows = [make() for make in [episode] * EPISODES + [check] * CHECKS for _ in range(days)]
                exchange.send(hub, link.repository, rows)
        self.cluster.sql(self.database, "VACUUM ANALYZE")
        self.cluster.sql(self.database, "CHECKPOINT")

    def fetch(self, hub: Hub, link: Link) -> None:
        for _, cursor in exchange.changes(
            hub, link.repository, self.cursors.get(link.role, exchange.Cursor())
        ):
            self.cursors[link.role] = cursor

    def sync(self, hub: Hub, link: Link) -> None:
        exchange.lineage(hub)
        exchange.is_ahead(hub, self.cursors[link.role])
        claims.in_force(hub, link.repository)
        self.fetch(hub, link)
        exchange.send(hub, link.repository, [episode(), check()])
        claims.in_force(hub, link.repository)

    def measure(self, name: str, request: Callable[[Hub, Link], object]) -> None:
        """Each on a new connection, as a command makes it."""
        times, before = [], self.cluster.cpu_seconds()
        for link in self.links[:SAMPLES]:
            began = time.perf_counter()
            with reach(link) as hub:
                request(hub, link)
            times.append(time.perf_counter() - began)
        cpu = (self.cluster.cpu_seconds() - before) / len(times)
        print(
            f"{name:<12} {statistics.median(times) * 1000:5.0f} ms, {cpu * 1000:5.0f} ms of the server's CPU"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--developers", type=int, default=1000)
    parser.add_argument("--days", type=int, default=5)
    options = parser.parse_args()
    with Cluster() as cluster:
        bench = Bench(cluster, options.developers)
        bench.fill(options.days)
        extent = "SELECT count(*), pg_total_relation_size('stillgood.events') FROM stillgood.events"
        ((rows, size),) = cluster.sql(bench.database, extent)
        print(f"{rows} rows of {size // rows} bytes with indexes: {size / options.days / 1e6:.0f} MB a day")
        bench.measure("first sync", bench.fetch)
        bench.measure("sync", bench.sync)
        lease = claims.Lease("task", "1.1", "", "clone", "agent", 60)
        bench.measure("claim", lambda hub, link: claims.take(hub, link.repository, lease))
        bench.measure(
            "search", lambda hub, link: exchange.search(hub, link.repository, sentence(3), Scope(), 60)
        )


if __name__ == "__main__":
    main()
