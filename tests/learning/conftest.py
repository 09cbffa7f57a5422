import pytest
from learning.support import Diary


@pytest.fixture
def diary(bare, monkeypatch):
    for name in ("CLAUDE_CONFIG_DIR", "GIT_DIR", "GIT_WORK_TREE"):
        monkeypatch.delenv(name, raising=False)
    for name, value in bare.env.items():
        monkeypatch.setenv(name, value)
    return Diary(bare)
