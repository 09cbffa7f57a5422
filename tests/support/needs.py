"""What some tests need beyond Python and git. Missing, it skips the test; in CI it fails it."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def need(present, what):
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def shared(relative):
    """A path in the folder of outside test data, which lies beside the checkout."""
    path = ROOT.parent / "shared" / relative
    need(path.exists(), f"../shared/{relative}")
    return path
