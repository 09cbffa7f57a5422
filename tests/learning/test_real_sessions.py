import json
import sys

from support.needs import ROOT, shared


def test_the_targets_on_the_public_transcripts(bare):
    done = bare.call(
        sys.executable, ROOT / "benchmarks/learning.py", "--json", "--data", shared("data/transcripts")
    )
    score = json.loads(done.stdout)
    assert score["episodes"] == score["sessions"] == 12
    assert score["found"] >= score["lasting"] / 2
    assert score["from_lasting"] >= 0.8 * len(score["proposals"])
    assert score["episode_bytes"] < 0.02 * score["raw_bytes"]
