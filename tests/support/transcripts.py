"""Small transcripts in Claude Code's shape."""

import json
from datetime import UTC, datetime, timedelta


class Transcript:
    def __init__(self, path, session="s1", cwd="/work/shop", branch="main"):
        self.path, self.count = path, 0
        self.common = {"sessionId": session, "cwd": str(cwd), "gitBranch": branch}
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("")

    def add(self, kind, **fields):
        self.count += 1
        at = (datetime.now(UTC) + timedelta(microseconds=self.count)).isoformat()
        record = {"type": kind, "uuid": f"u{self.count}", "timestamp": at, **self.common, **fields}
        with self.path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(record) + "\n")
        return self

    def user(self, content, **fields):
        return self.add("user", message={"role": "user", "content": content}, **fields)

    def reply(self, text):
        return self.add("assistant", message={"content": [{"type": "text", "text": text}]})

    def queue(self, operation, content=None):
        return self.add("queue-operation", operation=operation, **({"content": content} if content else {}))

    def tool(self, name, arguments, result="", is_error=False, key=None):
        key = key or f"toolu_t{self.count}"
        use = {"type": "tool_use", "id": key, "name": name, "input": arguments}
        self.add("assistant", message={"content": [use]})
        return self.user(
            [{"type": "tool_result", "tool_use_id": key, "content": result, "is_error": is_error}]
        )
