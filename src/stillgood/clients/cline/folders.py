"""Where Cline keeps its state."""

import os


def config_folder() -> str:
    return os.environ.get("CLINE_DIR") or os.path.join(os.path.expanduser("~"), ".cline")


def servers_file() -> str:
    return os.environ.get("CLINE_MCP_SETTINGS_PATH") or _in_data("settings", "cline_mcp_settings.json")


def sessions_folder() -> str:
    return os.environ.get("CLINE_SESSION_DATA_DIR") or _in_data("sessions")


def _in_data(*names: str) -> str:
    return os.path.join(os.environ.get("CLINE_DATA_DIR") or os.path.join(config_folder(), "data"), *names)
