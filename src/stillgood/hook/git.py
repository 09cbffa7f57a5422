"""`stillgood-hook git FILE`: git's commit-msg hook."""

import os
import threading

_SECONDS = 3


def name_the_task(message_file: str) -> None:
    # The message is replaced in one step, so giving up at any moment leaves a whole one.
    watchdog = threading.Timer(_SECONDS, os._exit, [0])
    watchdog.daemon = True
    watchdog.start()

    from stillgood.app.tasks.trailing import add_trailers

    add_trailers(os.getcwd(), os.path.abspath(message_file))
