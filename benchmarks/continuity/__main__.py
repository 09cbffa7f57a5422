"""Compares memory tools for coding agents. docs/comparison.md has the method and the results."""

import argparse
import json
import os
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from .scenarios import SCENARIOS
from .scoring import score
from .speed import measure
from .tools import TOOLS
from .tools.base import ROOT

# No network but its own loopback, and every process in it ends with the first.
_ISOLATED = ["unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
_ISOLATED += ["sh", "-c", 'ip link set lo up && "$@"; exit', "sh"]


def in_isolation(options: argparse.Namespace, tool: str, *arguments: str) -> Any:
    command = [sys.executable, "-m", __package__, options.action, "--inside", "--tool", tool, *arguments]
    command += ["--cache", str(options.cache), "--rounds", str(options.rounds)]
    environment = {"PATH": f"{os.defpath}:/usr/sbin:/sbin", "LANG": "C.UTF-8"}
    done = subprocess.run(_ISOLATED + command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, timeout=600)
    if done.returncode:
        print(f"Could not run {tool}; the cause is above. Leave it out with --tool.", file=sys.stderr)
        sys.exit(2)
    return json.loads(done.stdout)


def run_inside(options: argparse.Namespace) -> Any:
    [name] = options.tool
    kind, installation = TOOLS[name], options.cache / name
    if options.action == "speed":
        return measure(kind, installation, options.cache / "stillgood/bin/python", options.rounds)
    return asdict(score(kind, installation, options.scenario[0]))


def scores(options: argparse.Namespace, tool: str) -> dict[str, str]:
    column = {}
    for name in options.scenario or SCENARIOS:
        result = in_isolation(options, tool, "--scenario", name)
        column[name] = result["verdict"]
        print(f"{tool}, {name}: {result['verdict']}", file=sys.stderr)
        for finding in result["findings"]:
            if options.explain or not finding["met"]:
                print(f"  {'yes' if finding['met'] else 'no'}: {finding['claim']}", file=sys.stderr)
            if options.explain:
                print("".join(f"    | {line}\n" for line in finding["heard"].splitlines()), file=sys.stderr)
    return column


def print_table(columns: dict[str, dict[str, str]]) -> None:
    print(f"| | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    for row in next(iter(columns.values())):
        print(f"| {row} | {' | '.join(column[row] for column in columns.values())} |")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.continuity", description=__doc__)
    parser.add_argument("action", choices=("install", "score", "speed"), help="only install uses the network")
    parser.add_argument("--cache", type=Path, required=True, help="the folder that tools are installed in")
    parser.add_argument("--tool", action="append", choices=TOOLS, help="may be repeated; default: all")
    parser.add_argument(
        "--scenario", action="append", choices=SCENARIOS, help="may be repeated; default: all"
    )
    parser.add_argument("--explain", action="store_true", help="print what the model would have heard")
    parser.add_argument("--rounds", type=int, default=5, help="timed runs of each hook")
    parser.add_argument("--python", default="3.12", help="the version or path of the tools' interpreter")
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    options.cache = options.cache.resolve()
    needed = [*(options.tool or TOOLS), *(["stillgood"] if options.action == "speed" else [])]
    missing = [name for name in needed if not (options.cache / name).exists()]
    if missing and options.action != "install":
        parser.error(f"{options.cache} lacks {', '.join(missing)}; run the install action first")
    return options


def main() -> None:
    options = parse_options()
    names = options.tool or list(TOOLS)
    if options.inside:
        print(json.dumps(run_inside(options)))
    elif options.action == "install":
        for name in names:
            TOOLS[name].install(options.cache / name, options.python)
    else:
        column = scores if options.action == "score" else in_isolation
        print_table({f"{name} {TOOLS[name].version}".strip(): column(options, name) for name in names})


if __name__ == "__main__":
    main()
