"""Times one tool's hooks, and measures their memory."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from .hooks import Heard
from .scoring import set_up
from .session import Session
from .tools.base import Note, Tool, other_processes

TOPICS = "refunds coupons parcels returns wishlists reviews bundles vouchers ratings banners"
NOTES = [
    Note("decision", f"Keep {topic} in their own table", f"Reports scan {topic} nightly.", f"shop/{topic}.py")
    for topic in TOPICS.split()
]
# A child starts with its parent's peak, so the parent that asks has to be a small one.
_RECORD_PEAK = """import os, sys
usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)[2]
print(usage.ru_maxrss, file=open(sys.argv[1], "a"))"""


def measure(kind: type[Tool], installation: Path, python: Path, rounds: int) -> dict[str, str]:
    files = {note.file: f"def run():\n    return {number}\n" for number, note in enumerate(NOTES)}
    with set_up(kind, installation, files) as tool:
        for note in NOTES:
            tool.save(note)
        tool.settle()
        session = Session(tool.hooks)
        session.start()
        session.prompt("Have a look around.")
        around_a_call = ("PreToolUse", "PostToolUse")
        cases: dict[str, tuple[tuple[str, ...], str, Callable[[], Heard]]] = {
            "Quiet read": (around_a_call, "Read", lambda: session.read("shop/users.py")),
            "Quiet shell call": (around_a_call, "Bash", lambda: session.shell("ls shop")),
            "Prompt": (("UserPromptSubmit",), "", lambda: session.prompt("What does this part do?")),
            "Stop": (("Stop",), "", lambda: session.reply("It returns a name.")),
            "Session start": (("SessionStart",), "startup", lambda: Session(tool.hooks).start()),
        }
        row, peaks = {}, tool.project.folder / "peaks"
        for name, (events, subject, step) in cases.items():
            handlers = [handler for event in events for handler in tool.hooks.handlers(event, subject)]
            if not handlers:
                row[name] = "no hook"
                continue
            tool.hooks.launcher = [str(python), "-S", "-c", _RECORD_PEAK, str(peaks)]
            step()
            tool.hooks.launcher = []
            times = [(step().seconds, _start_python(python)) for _ in range(rounds)]
            hook, baseline = map(statistics.median, zip(*times, strict=True))
            remark = " async" if all(handler.get("async") for handler in handlers) else ""
            row[name] = f"{hook / baseline:.1f}{remark}"
        row["Peak memory of a hook, MB"] = f"{max(map(int, peaks.read_text().split())) / 1024:.0f}"
        tool.resources.close()
        row["Left running, MB"] = f"{sum(map(_resident_bytes, other_processes())) / 2**20:.0f}"
    installed = (path for path in installation.rglob("*") if path.is_file() and not path.is_symlink())
    sizes = {status.st_ino: status.st_size for status in map(Path.stat, installed)}
    return row | {
        "Installed, MB": f"{sum(sizes.values()) / 2**20:.0f}",
        "`python -c pass`, ms": f"{baseline * 1e3:.0f}",
    }


def _start_python(python: Path) -> float:
    began = time.perf_counter()
    subprocess.run([python, "-c", "pass"], check=True)
    return time.perf_counter() - began


def _resident_bytes(process: Path) -> int:
    return int((process / "statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
