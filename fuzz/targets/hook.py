"""What the hook reads in place of the standard library."""

import json

from fuzz import target
from stillgood.system import quick_json


@target('{"cwd": "/a", "tool_input": {"lines": [1, 2.5e3, null, true], "text": "\\u90e8\\n\\ud83d"}}')
def json_agrees_with_the_standard_library(data: bytes) -> None:
    text = data.decode("utf-8", "replace")
    try:
        expected = json.loads(text)
    except (ValueError, RecursionError):
        return
    assert json.dumps(json.loads(quick_json.dumps(quick_json.loads(text)))) == json.dumps(expected)
