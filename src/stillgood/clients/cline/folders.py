"""Where Cline keeps its state."""

import os


def config_folder() -> str:
    return os.environ.get("CLINE_DIR") or os.path.join(os.path.expanduser("~"), ".cline")


def data_folder() -> str:
    return os.environ.get("CLINE_DATA_DIR") or os.path.join(config_folder(), "data")
