"""How long a cold `recall` with no model and the prompt hook take, as multiples of `python -c pass`.

The journal is the real transcripts many times over, and the queries are their own words.
"""

import argparse
import json
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path

from senders import Claude
from speed import ROOT, Bench, chance, repeat_real_sessions

EVENTS_IN_A_COPY = 2350


def real_prompts(bench: Bench) -> list[str]:
    listing = bench.run(bench.scripts / "stillgood", "recall", "--kind", "prompt", "--limit", "300", "--json")
    return [hit["text"] for hit in json.loads(listing[1])]


def cases(bench: Bench) -> dict[str, tuple[float, Callable[[], float]]]:
    """Each case's target, and one timed run of it."""
    prompts = real_prompts(bench)
    agent = Claude(bench.root, "live")

    def text(length: int) -> str:
        words = " ".join(chance.sample(prompts, 60)).split()
        return " ".join(words[:length])

    def recall(query: str, *options: str) -> float:
        return bench.run(bench.scripts / "stillgood", "recall", "--json", *options, "--", query)[0]

    return {
        "recall, 3 words": (15, lambda: recall(text(3))),
        "recall, 12 words": (15, lambda: recall(text(12))),
        "recall, 150 words": (15, lambda: recall(text(150))),
        "recall, the commonest words": (15, lambda: recall("git test cli go checkpoint")),
        "recall --since --kind": (15, lambda: recall(text(12), "--since", "Feb 2026", "--kind", "reply")),
        "recall --file": (15, lambda: recall(text(12), "--file", "cmd/entire/cli/explain.go")),
        "prompt hook": (3.5, lambda: bench.send("claude", agent.prompt(chance.choice(prompts)))[0]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--transcripts", type=Path, default=ROOT.parent / "shared/data/transcripts")
    parser.add_argument("--files", type=int, default=10_000)
    parser.add_argument("--records", type=int, default=1000)
    parser.add_argument("--events", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--keep", type=Path, help="work in this new folder, and leave it there")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench((options.keep or Path(scratch)).resolve(), options.files, options.records, 0)
        bench.build()
        path = bench.folder / "transcript.jsonl"
        copies = range(-(-options.events // EVENTS_IN_A_COPY))
        repeat_real_sessions(options.transcripts.resolve(), path, copies, b"[removed]")
        bench.measure_import("real sessions", path)
        print(f"journal: {(bench.root / '.git/stillgood/journal.db').stat().st_size / 1e6:.0f} MB")
        print(f"{'':<34}{'ms':>6}{'ratio':>7}{'target':>8}")
        for name, (target, case) in cases(bench).items():
            case()
            runs = [
                (case(), bench.run(bench.scripts / "python", "-c", "pass")[0]) for _ in range(options.rounds)
            ]
            median, baseline = map(statistics.median, zip(*runs, strict=True))
            print(f"{name:<34}{median * 1000:>6.0f}{median / baseline:>7.1f}{target:>8}", flush=True)


if __name__ == "__main__":
    main()
