import json
from datetime import datetime, timedelta

import pytest


@pytest.fixture
def past(bare, tmp_path):
    """Import a session whose turns alternate between user and agent. A tuple is a tool call."""

    def records(name, day, turns):
        speakers = iter(["user", "assistant"] * len(turns))
        for place, turn in enumerate(turns):
            at = (datetime.fromisoformat(f"{day}T12:00Z") + timedelta(seconds=place)).isoformat()
            common = {"sessionId": name, "cwd": str(bare.root), "timestamp": at, "uuid": f"{name}-{place}"}
            if isinstance(turn, str):
                yield {**common, "type": next(speakers), "message": {"content": turn}}
                continue
            tool, arguments, error = turn
            use = {"type": "tool_use", "id": common["uuid"], "name": tool, "input": arguments}
            result = {
                "type": "tool_result",
                "tool_use_id": use["id"],
                "content": error,
                "is_error": bool(error),
            }
            yield {**common, "type": "assistant", "message": {"content": [use]}}
            yield {**common, "type": "user", "message": {"content": [result]}}

    def imported(**sessions):
        for name, (day, *turns) in sessions.items():
            bare.write(
                {f"../past/{name}.jsonl": "".join(json.dumps(r) + "\n" for r in records(name, day, turns))}
            )
        bare.run("import", tmp_path / "past")

    return imported


@pytest.fixture
def recall(bare):
    return lambda *query, **options: [hit["text"] for hit in bare.json("recall", *query, **options)]
