import shlex
import sys
from importlib import metadata

import pytest

from stillgood.system.extras import how_to_install


@pytest.fixture
def installed_by(monkeypatch, tmp_path):
    def install(installer):
        prefix = tmp_path / "stillgood"
        record = prefix / "stillgood-1.dist-info"
        record.mkdir(parents=True)
        (record / "INSTALLER").write_text("uv\n" if installer == "uv" else "pip\n")
        (record / "METADATA").write_text(
            "Name: stillgood\n"
            "Requires-Dist: click\n"
            "Requires-Dist: psycopg[binary]>=3.2; extra == 'hub'\n"
            'Requires-Dist: numpy ; extra == "semantic"\n'
            'Requires-Dist: stillgood[hub]; extra == "dev"\n'
        )
        if installer == "pipx":
            (prefix / "pipx_metadata.json").write_text("{}")
        monkeypatch.setattr(metadata, "distribution", lambda _: metadata.Distribution.at(record))
        monkeypatch.setattr(sys, "prefix", str(prefix))
        monkeypatch.setattr(sys, "executable", "/my tools/python")

    return install


@pytest.mark.parametrize(
    ("installer", "start"),
    [
        ("pip", ["/my tools/python", "-m", "pip", "install"]),
        ("pipx", ["pipx", "inject", "stillgood"]),
        ("uv", ["uv", "pip", "install", "--python", "/my tools/python"]),
    ],
)
def test_the_command_suits_the_installer_and_asks_no_index_for_our_name(installed_by, installer, start):
    installed_by(installer)
    for extra, library in (("hub", "psycopg[binary]>=3.2"), ("semantic", "numpy")):
        assert shlex.split(how_to_install(extra).split("`")[3]) == [*start, library]
