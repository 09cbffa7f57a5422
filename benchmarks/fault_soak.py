"""Sixteen writers put 100,000 events into one journal, while they are killed at random.

python benchmarks/fault_soak.py [EVENTS]

Each spools its events and now and then moves the spool into SQLite, with the calls that a hook makes.
"""

import multiprocessing
import os
import random
import sys
import tempfile
import time
from contextlib import closing
from typing import Any

from stillgood.journal import spool
from stillgood.journal.opening import open_journal
from stillgood.journal.salvaging import check_journal
from stillgood.journal.store import Store
from stillgood.model.events import Event

WRITERS = 16
_EVENTS_A_CALL, _CALLS_BETWEEN_OPENINGS = 5, 40
_HOOK_PATIENCE, _SECONDS_BETWEEN_KILLS = 0.5, 0.5


def write(folder: str, writer: int, begun: Any, acknowledged: Any, share: int) -> None:
    """A call that was killed is not repeated, so a repeat cannot hide a loss."""
    store = Store(folder, folder)
    while (call := begun[writer]) < share:
        begun[writer] = call + 1
        keys = (f"{writer * share + call}.{part}" for part in range(_EVENTS_A_CALL))
        place = {"session": f"s{writer}", "at": time.time(), "origin": "live"}
        spool.put(store.spool, [Event("command", f"make target-{key}", key=key, **place) for key in keys])
        acknowledged[writer * share + call] = 1
        if call % _CALLS_BETWEEN_OPENINGS == 0:
            open_journal(store, _HOOK_PATIENCE).close()


def main(events: int = 100_000) -> int:
    share = events // WRITERS // _EVENTS_A_CALL
    begun, acknowledged = (
        multiprocessing.RawArray("i", WRITERS),
        multiprocessing.RawArray("b", WRITERS * share),
    )
    with tempfile.TemporaryDirectory() as folder:
        store = Store(folder, folder)
        store.prepare()

        def start(writer: int) -> multiprocessing.Process:
            process = multiprocessing.Process(target=write, args=(folder, writer, begun, acknowledged, share))
            process.start()
            return process

        began, chance, kills = time.monotonic(), random.Random(1), 0
        writers = [start(writer) for writer in range(WRITERS)]
        while alive := [number for number, process in enumerate(writers) if process.is_alive()]:
            victim = chance.choice(alive)
            writers[victim].kill()
            writers[victim].join()
            writers[victim], kills = start(victim), kills + 1
            time.sleep(_SECONDS_BETWEEN_KILLS)
        with closing(open_journal(store, 60)) as journal:
            check_journal(journal.connection)
            stored = [each.event.key for each in journal.stored()]
        is_private = not any(os.stat(path).st_mode & 0o077 for path in (store.folder, store.journal))
    promised = {
        f"{n}.{part}" for n, is_done in enumerate(acknowledged) if is_done for part in range(_EVENTS_A_CALL)
    }
    lost, doubled = len(promised.difference(stored)), len(stored) - len(set(stored))
    failed = sum(process.exitcode != 0 for process in writers)
    print(f"{WRITERS} writers, {kills} kills, {time.monotonic() - began:.0f} s; {failed} writers failed")
    print(f"{len(promised)} events acknowledged, {len(stored)} stored, {lost} lost, {doubled} doubled")
    print(f"The journal is sound and {'private' if is_private else 'NOT PRIVATE'}.")
    return 1 if lost or doubled or failed or not is_private else 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
