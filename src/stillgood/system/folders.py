"""Where the user's own data lives. Spelled out here because every prompt's hook needs it."""

import os
import sys


def user_data() -> str:
    if chosen := os.environ.get("XDG_DATA_HOME"):
        base = chosen
    elif sys.platform == "win32":
        base = os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/AppData/Local")
    elif sys.platform == "darwin":
        base = os.path.expanduser("~/Library/Application Support")
    else:
        base = os.path.expanduser("~/.local/share")
    return os.path.join(base, "stillgood")
