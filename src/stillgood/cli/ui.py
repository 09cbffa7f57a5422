"""ui."""

import os
import sys
import threading
import webbrowser

import click

from stillgood.cli.context import caller_in, open_workspace
from stillgood.cli.terminal import say


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="Default: a free one.")
@click.option("--no-open", is_flag=True, help="Do not open a browser.")
def ui(port: int, no_open: bool) -> None:
    """See and correct the memory in a browser.

    Prints the address, which holds a token for this launch, and serves it on this machine only
    until you press Ctrl+C. Started by an agent, it is read-only.
    """
    from stillgood.web.server import Server

    workspace = open_workspace()
    is_read_only = caller_in(workspace).is_agent
    with Server(workspace.repository, port, is_read_only=is_read_only) as server:
        say(server.address)
        if is_read_only:
            say(
                "Read-only, because an agent started it. Run it in your own terminal to edit.", to_stderr=True
            )
        say("Press Ctrl+C to stop.", to_stderr=True)
        if not no_open and _has_a_browser():
            threading.Thread(target=webbrowser.open, args=[server.address_for_once], daemon=True).start()
        server.run()


def _has_a_browser() -> bool:
    """With no screen, Python would start a text browser in our terminal."""
    is_named = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    return is_named or sys.platform in ("darwin", "win32")
