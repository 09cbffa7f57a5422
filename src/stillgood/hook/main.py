"""`stillgood-hook CLIENT`: a payload on stdin, perhaps an answer on stdout, and always exit 0."""

import gc
import os
import sys


def main() -> None:
    # Installed by uv, with PYTHONDONTWRITEBYTECODE set, every call would compile our modules anew.
    sys.dont_write_bytecode = False
    gc.disable()  # the process ends long before garbage could matter
    try:
        if sys.argv[1] == "git":
            from stillgood.hook.git import name_the_task

            return name_the_task(sys.argv[2])
        output = respond(sys.argv[1], sys.stdin.buffer.read(), is_from_team_setup="--team" in sys.argv)
        sys.stdout.buffer.write(output.encode("utf-8", "replace"))
        sys.stdout.buffer.flush()
    finally:
        # Any other status can block the agent. This also skips the interpreter's slow shutdown.
        os._exit(0)


def respond(client: str, stdin: bytes, *, is_from_team_setup: bool = False) -> str:
    from stillgood import clients
    from stillgood.app.hooks.dispatch import handle
    from stillgood.clients.borrowing import sender_to_claude_hook
    from stillgood.system import quick_json

    if client not in clients.CLIENTS:
        return ""
    payload = quick_json.loads(stdin.decode("utf-8-sig" if stdin.startswith(b"\xef") else "utf-8", "replace"))
    sender = sender_to_claude_hook(payload) if client == "claude" else client
    hooks = clients.hooks(sender)
    call = hooks.parse(payload)
    if call is None:
        return ""
    call.client, call.is_borrowed, call.is_from_team_setup = sender, sender != client, is_from_team_setup
    return hooks.render(payload, handle(call))
