"""python -m fuzz [PATTERN...] [--seconds N]    needs `pip install atheris`"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from fnmatch import fnmatch
from pathlib import Path

import atheris

from fuzz import all_targets

SECONDS_FOR_ONE_INPUT = 5
MAX_INPUT_BYTES = 8192


def fuzz_here(name: str, seconds: int, folder: Path) -> None:
    with atheris.instrument_imports(include=["stillgood"]):
        target = all_targets()[name]
        for number, seed in enumerate(target.seeds):
            target.feed(seed)  # so that modules imported on first use are instrumented too
            (folder / f"seed-{number}").write_bytes(seed)
    limits = [
        f"-max_total_time={seconds}",
        f"-timeout={SECONDS_FOR_ONE_INPUT}",
        f"-max_len={MAX_INPUT_BYTES}",
    ]
    atheris.Setup([name, str(folder), f"-artifact_prefix={folder}-", *limits], lambda data: target.feed(data))
    atheris.Fuzz()


def survives(name: str, seconds: int, corpus: Path) -> bool:
    """In a process of its own, because libFuzzer ends the one that it runs in."""
    (corpus / name).mkdir(parents=True, exist_ok=True)
    command = [sys.executable, "-m", "fuzz", name, "--here", f"--seconds={seconds}", f"--corpus={corpus}"]
    with tempfile.TemporaryDirectory() as home:
        environment = {"PATH": os.environ["PATH"], "HOME": home, "TMPDIR": home}
        done = subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace")
    runs = re.search(r"Done (\d+) runs", done.stderr)
    print(f"{name}: {runs[1]} inputs, no finding" if runs else f"{name}:\n{done.stdout}{done.stderr[-3000:]}")
    return done.returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"], help="such as 'records.*'")
    parser.add_argument("--seconds", type=int, default=60, help="for each target")
    parser.add_argument("--corpus", type=Path, default=Path(".corpus"), help="kept inputs, and findings")
    parser.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    corpus = options.corpus.resolve()
    if options.here:
        fuzz_here(options.patterns[0], options.seconds, corpus / options.patterns[0])
    names = [name for name in all_targets() if any(fnmatch(name, each) for each in options.patterns)]
    if not names:
        parser.error(f"no such target. There are: {', '.join(all_targets())}")
    failed = [name for name in names if not survives(name, options.seconds, corpus)]
    sys.exit(f"Findings in {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
