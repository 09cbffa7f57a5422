"""Every client's settings, personal and for the team, come back byte for byte."""

import json
import os
import tempfile
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stillgood import clients
from stillgood.clients.protocols import Site
from stillgood.install import changes, programs
from stillgood.install.ledger import Ledger

NEWLINES = st.sampled_from(["\n", "\r\n"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text("xyé/", max_size=3), inner, max_size=2)
    ),
    max_leaves=4,
)
FOREIGN_HOOKS = st.lists(st.just({"hooks": [{"type": "command", "command": "notify"}]}), max_size=2)
TOML_TABLES = ("[mcp_servers]", '[mcp_servers.other]\ncommand = "x"', "[empty]\n", "# Zoë's")


@st.composite
def json_settings(draw, entries):
    """Foreign values, some of them inside the very containers that we need."""
    root = draw(st.dictionaries(st.text("ab", min_size=1), VALUES, max_size=2))
    for entry in draw(st.lists(st.sampled_from(entries), max_size=3)):
        container = root
        for key in entry.keys[:-1]:
            container = container.setdefault(key, {})
        if entry.in_list:
            container[entry.keys[-1]] = draw(FOREIGN_HOOKS)
        container |= draw(st.dictionaries(st.just("other"), VALUES))
    text = json.dumps(root, indent=draw(st.sampled_from([None, 2, 4, "\t"])), ensure_ascii=False)
    gap = draw(st.sampled_from(["", " ", "\n", " // mine\n", "/* } */"]))
    return draw(st.sampled_from([text, f"{{{gap}{text[1:]}", f"{text[:-1]}{gap}}}"]))


@st.composite
def toml_settings(draw, entries):
    return "\n".join(['model = "m"', *draw(st.lists(st.sampled_from(TOML_TABLES), unique=True))])


@st.composite
def file_contents(draw, entries):
    """None for a file that is not there."""
    generate = {"json": json_settings, "toml": toml_settings}.get(entries[0].form)
    text = draw(st.none() | st.just("") | generate(entries)) if generate else None
    if text is None:
        return None
    text = draw(st.sampled_from(["", "\ufeff"])) + text + draw(st.sampled_from(["", "\n", "\n\n"]))
    return text.replace("\n", draw(NEWLINES)).encode()


def contents_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def carry_out(planned):
    ledger = Ledger()
    for change in planned:
        changes.apply(change, ledger)
    ledger.save()


@pytest.mark.parametrize("is_team", [False, True], ids=["personal", "team"])
@pytest.mark.parametrize("client", clients.CLIENTS)
@settings(max_examples=30)
@given(data=st.data())
def test_install_then_uninstall_restores_every_byte(client, is_team, data):
    with tempfile.TemporaryDirectory() as scratch:
        folder, root = Path(scratch), os.path.join(scratch, "shop")
        home = dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"), str(folder / "home"))
        with mock.patch.dict(os.environ, home, clear=True):
            command = programs.team_hook_command(client) if is_team else f"/bin/stillgood-hook {client}"
            entries = clients.settings(client).entries(Site(root, root, is_team, command, "stillgood"))
            assert all(Path(entry.file).is_relative_to(root if is_team else folder) for entry in entries)
            assert not is_team or all(folder.name not in json.dumps(entry.value) for entry in entries)
            for file in map(Path, dict.fromkeys(entry.file for entry in entries)):
                content = data.draw(file_contents([entry for entry in entries if Path(entry.file) == file]))
                if content is not None:
                    file.parent.mkdir(parents=True, exist_ok=True)
                    file.write_bytes(content)
            before = contents_of(folder)

            carry_out(changes.plan_install(entries))
            assert changes.plan_install(entries) == []
            carry_out(changes.plan_removal(entries))

            assert contents_of(folder) == before
