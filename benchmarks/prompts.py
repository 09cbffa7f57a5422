"""How often the prompt hook delivers the relevant record, and how often it speaks when none is.

coding/records.jsonl holds records about the project of the real transcripts. coding/prompts.jsonl names each
distinct prompt of those by its hash, with the records relevant to it, or null where that is arguable.
Both are model-labelled. The halves are reported apart, to show how far the rates vary.
"""

import argparse
import hashlib
import json
import re
import tempfile
from pathlib import Path
from typing import Any

from sandbox import SHARED, Sandbox

from stillgood.app.hooks.dispatch import handle
from stillgood.app.workspace import Workspace
from stillgood.model.events import Event, HookCall
from stillgood.model.records import Anchor, Record
from stillgood.records.notes import write_note

LABELS = Path(__file__).with_name("coding")


def rows(name: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (LABELS / name).read_text("utf-8").splitlines()]


def real_prompts(folder: Path, transcripts: Path) -> dict[str, str]:
    with Sandbox(folder) as box:
        box.run("import", transcripts)
        with Workspace.at(str(box.root)) as workspace:
            texts = [event.text for event in workspace.journal.latest("prompt")]
    return {hashlib.sha256(text.encode()).hexdigest()[:12]: text for text in texts}


def write_records(box: Sandbox) -> None:
    for number, row in enumerate(rows("records.jsonl")):
        path, _, symbol = row["file"].partition("#")
        anchors = (Anchor(path, symbol),) if path else ()
        # A neutral id, as the label's own would add words to match.
        record = Record(f"r{number}", row["kind"], row["text"], row["text"], row["why"], anchors=anchors)
        box.write(f".stillgood/records/{record.id}.md", write_note(record))


def delivered(box: Sandbox, session: str, prompt: str) -> list[str]:
    call = HookCall("prompt", session, str(box.root))
    call.client, call.events = "claude", [Event("prompt", prompt)]
    names = [row["id"] for row in rows("records.jsonl")]
    return [names[int(number)] for number in re.findall(r"\[r(\d+) \|", handle(call).context)]


def report(name: str, labels: list[dict[str, Any]]) -> None:
    hits = [bool({*row["relevant"]} & {*row["told"]}) for row in labels if row["relevant"]]
    noise = [bool(row["told"]) for row in labels if row["relevant"] == []]
    arguable = [bool(row["told"]) for row in labels if row["relevant"] is None]
    cells = (f"{sum(each)}/{len(each)} {sum(each) / len(each):.1%}" for each in (hits, noise, arguable))
    print(f"{name:<10}" + "".join(f"{cell:>22}" for cell in cells))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--transcripts", type=Path, default=SHARED / "transcripts")
    options = parser.parse_args()
    labels = rows("prompts.jsonl")
    with tempfile.TemporaryDirectory() as scratch:
        prompts = real_prompts(Path(scratch, "past"), options.transcripts.resolve())
        with Sandbox(Path(scratch, "now")) as box:
            box.run("init", "--yes", "--client", "claude")
            write_records(box)
            for row in labels:
                row["told"] = delivered(box, row["sha256"], prompts[row["sha256"]])
    print(f"{'':<10}{'relevant delivered':>22}{'spoke with none':>22}{'spoke, arguable':>22}")
    report("odd", [row for row in labels if int(row["transcript"][:2]) % 2])
    report("even", [row for row in labels if not int(row["transcript"][:2]) % 2])
    report("all", labels)


if __name__ == "__main__":
    main()
