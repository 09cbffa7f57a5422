"""Scores `stillgood check`, and ctxlint beside it, on labelled mentions in public repositories.

    python benchmarks/stale.py CLONES [--data FOLDER] [--ctxlint PROGRAM] [--verbose]

CLONES holds a full clone of each repository in `repos.jsonl`, named `owner+name` and checked out at the
commit given there. docs/mentions.md has the method and the current figures.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

DEFAULT_DATA = Path(__file__).resolve().parents[2] / "shared" / "data" / "stale"
PATHS, NAMES = "paths and commands", "symbols and dependencies"
GROUPS = {"path": PATHS, "command": PATHS, "symbol": NAMES, "dependency": NAMES, "version": NAMES}
CTXLINT_KINDS = {"paths": "path", "commands": "command"}

Row = dict[str, Any]


class Alarm(NamedTuple):
    """An error or a warning."""

    kind: str
    file: str
    line: int
    mention: str

    def is_about(self, label: Row) -> bool:
        ours, theirs = (text.replace("\\", "/") for text in (self.mention, label["mention"]))
        return (self.file, self.line) == (label["file"], label["line"]) and (ours in theirs or theirs in ours)


def stillgood_alarms(clone: Path) -> Iterator[Alarm]:
    program = shutil.which("stillgood", path=Path(sys.executable).parent) or "stillgood"
    for finding in run_isolated([program, "check", "--json", "--all"], clone)["findings"]:
        if finding["code"].startswith("stale-") and finding["severity"] != "info":
            kind = finding["code"].removeprefix("stale-")
            yield Alarm(kind, finding["path"], finding["line"], finding["mention"])


def ctxlint_alarms(program: str, clone: Path) -> Iterator[Alarm]:
    command = [program, "--format", "json", "--depth", "5", "--checks", ",".join(CTXLINT_KINDS)]
    for file in run_isolated(command, clone)["files"]:
        for issue in file["issues"]:
            if issue["severity"] != "info":
                # It has no field for the mention, so its message stands in.
                yield Alarm(CTXLINT_KINDS[issue["check"]], file["path"], issue["line"], issue["message"])


def run_isolated(command: list[str], clone: Path) -> Any:
    """With a throwaway home and, where the system offers it, no network."""
    offline = ["unshare", "-rn"] if shutil.which("unshare") else []
    with tempfile.TemporaryDirectory() as home:
        environment = {"PATH": os.environ["PATH"], "HOME": home}
        done = subprocess.run(
            [*offline, *command], cwd=clone, env=environment, capture_output=True, text=True
        )
    if not done.stdout:
        sys.exit(f"{command[0]} gave no report in {clone}: {done.stderr}")
    return json.loads(done.stdout)


def outcomes(alarms: list[Alarm], labels: list[Row]) -> Iterator[tuple[str, str, object]]:
    """Group, outcome and subject. An alarm with no label is false, and arguable labels count neither way."""
    stale = [label for label in labels if label["verdict"] == "stale" and not label["arguable"]]
    for label in stale:
        found = any(alarm.is_about(label) for alarm in alarms)
        yield (
            GROUPS[label["kind"]],
            "found" if found else "missed",
            (label["file"], label["line"], label["mention"]),
        )
    excused = [*stale, *(label for label in labels if label["arguable"])]
    for alarm in alarms:
        if not any(map(alarm.is_about, excused)):
            yield GROUPS[alarm.kind], "false", alarm


def score(tool: str, alarms_in: Callable[[Path], Iterator[Alarm]], options: argparse.Namespace) -> None:
    labels = read_rows(options.data / "labels.jsonl")
    counts: Counter[tuple[str, str]] = Counter()
    alarms_by_clean_repository = []
    for repository in read_rows(options.data / "repos.jsonl"):
        clone = clone_of(repository, options.clones)
        own = [label for label in labels if label["repo"] == repository["repo"]]
        alarms = [alarm for alarm in dict.fromkeys(alarms_in(clone)) if alarm.file in repository["files"]]
        if not any(label["verdict"] == "stale" for label in own):
            alarms_by_clean_repository.append(len(alarms))
        for group, outcome, subject in outcomes(alarms, own):
            counts[group, outcome] += 1
            if options.verbose and outcome != "found":
                print(f"  {outcome} in {repository['repo']}: {subject}")
    for group in (PATHS, NAMES):
        found, missed, false = (counts[group, outcome] for outcome in ("found", "missed", "false"))
        print(f"{tool}, {group}: precision {found}/{found + false}, recall {found}/{found + missed}")
    print(f"{tool}, alarms in each clean repository: {alarms_by_clean_repository}")


def clone_of(repository: Row, clones: Path) -> Path:
    clone = clones / repository["repo"].replace("/", "+")
    head = subprocess.run(["git", "-C", clone, "rev-parse", "HEAD"], capture_output=True, text=True).stdout
    if head.strip() != repository["commit"]:
        sys.exit(f"Clone {repository['repo']} to {clone} and check out {repository['commit']}.")
    return clone


def read_rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--data", type=Path, default=DEFAULT_DATA, help="holds labels.jsonl and repos.jsonl")
    parser.add_argument("--ctxlint", type=os.path.abspath, help="the path of the ctxlint program")
    parser.add_argument("--verbose", action="store_true", help="list every miss and false alarm")
    options = parser.parse_args()
    score("stillgood", stillgood_alarms, options)
    if options.ctxlint:
        score("ctxlint", partial(ctxlint_alarms, options.ctxlint), options)


if __name__ == "__main__":
    main()
