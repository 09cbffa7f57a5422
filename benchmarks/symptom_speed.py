"""What the symptoms cost a hook call, in CPU time, as a multiple of `python -c pass` in the same run.

The journal has 100,000 events. In each of its sessions two errors are solved and a question is answered.
"""

import argparse
import json
import resource
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from senders import Claude, Payloads
from speed import Bench, numbers, sentence, source_path

SOLVED = "RuntimeError: the ledger is sealed"


class SymptomBench(Bench):
    def run(self, *command: str | Path, stdin: str = "") -> tuple[float, str]:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        output = super().run(*command, stdin=stdin)[1]
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, output

    def transcript(self) -> Iterator[dict[str, Any]]:
        session = ""
        for record in super().transcript():
            if record["sessionId"] != session:
                session = record["sessionId"]
                messages = [*self.story(SOLVED), *self.story(f"KeyError: {sentence(4)}")]
                messages += [("assistant", [{"type": "text", "text": f"Which {sentence(3)} do you want?"}])]
                for role, content in messages:
                    uuid = f"{next(numbers):036}"
                    yield record | {"type": role, "uuid": uuid, "message": {"role": role, "content": content}}
            yield record

    def story(self, error: str) -> Iterator[tuple[str, Any]]:
        run = ("Bash", {"command": "python app.py"})
        edit = {
            "file_path": str(self.root / source_path(0)),
            "old_string": sentence(3),
            "new_string": sentence(3),
        }
        for (name, arguments), output in ((run, f"Exit code 1\n{error}"), (("Edit", edit), ""), (run, "")):
            key = f"toolu_{next(numbers):024}"
            yield "assistant", [{"type": "tool_use", "id": key, "name": name, "input": arguments}]
            result = {"type": "tool_result", "tool_use_id": key, "content": output, "is_error": bool(output)}
            yield "user", [result]

    def cases(self, client: str) -> dict[str, tuple[int, bool, Callable[[], Payloads]]]:
        live, plain = Claude(self.root, "live"), self.root / source_path(self.files - 1)
        self.send(client, live.start())

        def failure(agent: Claude, error: str) -> Payloads:
            return agent.tool(
                "PostToolUseFailure", "Bash", {"command": "git show"}, error=f"Exit code 1\n{error}"
            )

        def edit() -> Payloads:
            self.send(client, live.before_edit(str(plain)))
            plain.write_text("".join(f"x{n} = '{sentence(1) if n == 9 else n}'\n" for n in range(300)))
            return live.tool("PostToolUse", "Write", {"file_path": str(plain)}, tool_response={})

        def recurrence() -> Payloads:
            agent = Claude(self.root, f"new{next(numbers)}")
            return agent.start() + failure(agent, SOLVED)

        def stop(reply: str) -> Payloads:
            return live.event("Stop", last_assistant_message=reply)

        return {
            "after a shell call": (3, False, lambda: live.after_shell("ls", "")),
            "after an edit of 300 lines": (3, False, edit),
            "before it": (3, False, lambda: live.before_edit(str(plain))),
            "a new error": (3, False, lambda: failure(live, f"ValueError: {sentence(4)}")),
            "the pass after an error": (
                8,
                False,
                lambda: failure(live, "KeyError: a key") + live.after_shell("git show", ""),
            ),
            "a solved error, delivered": (12, True, recurrence),
            "a read, late in the window": (3, False, lambda: live.read(str(plain))),
            "stop": (12, False, lambda: stop("Done.")),
            "stop with a new question": (12, False, lambda: stop(f"Which {sentence(3)} do you want?")),
        }

    def send(self, client: str, payloads: Payloads) -> tuple[float, str]:
        seconds, output = super().send(client, payloads)
        return seconds, "" if "A reminder of the rules" in output else output  # once, after 50 calls


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--keep", type=Path, help="work in this new folder, and leave it there")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = SymptomBench((options.keep or Path(scratch)).resolve(), 1100, 1000, 100_000)
        bench.build()
        path = bench.folder / "transcript.jsonl"
        path.write_text("".join(json.dumps(record) + "\n" for record in bench.transcript()))
        bench.run(bench.scripts / "stillgood", "import", path)
        (bench.root / "docs/tasks").mkdir(parents=True)  # `measure_hooks` clears it away
        bench.measure_hooks("claude", options.rounds)


if __name__ == "__main__":
    main()
