"""LoCoMo turn recall@10, through `stillgood import` and `stillgood recall`, with one store per conversation.

LoCoMo: Maharana et al., "Evaluating Very Long-Term Conversational Memory of LLM Agents" (2024), CC BY-NC 4.0.
"""

import argparse
import json
import re
import statistics
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from sandbox import SHARED, Sandbox

CATEGORIES = {1: "multi-hop", 2: "temporal", 3: "open", 4: "single-hop"}


def text_of(turn: dict[str, str], options: argparse.Namespace) -> str:
    if options.bare:
        return turn["text"].strip()
    picture = f" [shares {turn['blip_caption']}]" if turn.get("blip_caption") else ""
    return f"{turn['speaker']}: {turn['text']}{picture}".strip()


def sessions_of(conversation: dict[str, Any]) -> dict[str, list[dict[str, str]]]:
    return {name: turns for name, turns in conversation.items() if isinstance(turns, list)}


def transcript(
    conversation: dict[str, Any], name: str, options: argparse.Namespace
) -> Iterator[dict[str, Any]]:
    began = datetime.strptime(conversation[f"{name}_date_time"], "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
    for place, turn in enumerate(conversation[name]):
        role = "user" if options.all_prompts or turn["speaker"] == conversation["speaker_a"] else "assistant"
        yield {
            "type": role,
            "sessionId": name,
            "uuid": turn["dia_id"],
            "timestamp": (began + timedelta(seconds=place)).isoformat(),
            "message": {"role": role, "content": [{"type": "text", "text": text_of(turn, options)}]},
        }


def recalls(box: Sandbox, sample: dict[str, Any], options: argparse.Namespace) -> Iterator[tuple[int, float]]:
    """Each question's category, and the share of its evidence among the first ten results."""
    sessions = sessions_of(sample["conversation"])
    texts = {turn["dia_id"]: text_of(turn, options) for turns in sessions.values() for turn in turns}
    for name in sessions:
        records = transcript(sample["conversation"], name, options)
        box.write(f"../past/{name}.jsonl", "".join(json.dumps(record) + "\n" for record in records))
    imported = json.loads(box.run("import", "../past", "--json").stdout)["imported"]
    assert imported == len(texts), f"{imported} of {len(texts)} turns were imported"
    if options.semantic:
        box.run("semantic", "on", *(["--reranker", "none"] if options.no_reranker else []))
    for question in sample["qa"]:
        evidence = set(re.findall(r"D\d+:\d+", " ".join(question["evidence"]))) & texts.keys()
        if evidence and question["category"] in CATEGORIES:
            result = box.run("recall", question["question"], "--limit", "10", "--json")
            assert not (options.semantic and result.stderr), result.stderr
            found = {hit["text"].strip() for hit in json.loads(result.stdout)}
            yield question["category"], statistics.mean(texts[turn] in found for turn in evidence)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=SHARED / "locomo/five-conversations.json")
    parser.add_argument("--semantic", action="store_true", help="download the default models and use them")
    parser.add_argument("--no-reranker", action="store_true", help="with --semantic, embeddings alone")
    parser.add_argument(
        "--bare", action="store_true", help="leave out speakers' names and pictures' captions"
    )
    parser.add_argument("--all-prompts", action="store_true", help="both speakers are the user")
    options = parser.parse_args()
    groups: dict[str, list[float]] = defaultdict(list)
    samples = json.loads(options.data.read_text("utf-8"))
    for sample in samples:
        with tempfile.TemporaryDirectory() as scratch, Sandbox(Path(scratch)) as box:
            for category, share in recalls(box, sample, options):
                for group in (sample["sample_id"], CATEGORIES[category], "all"):
                    groups[group].append(share)
    for group in (*(sample["sample_id"] for sample in samples), *CATEGORIES.values(), "all"):
        print(f"{group:<12}{100 * statistics.mean(groups[group]):>6.1f}  of {len(groups[group])} questions")


if __name__ == "__main__":
    main()
