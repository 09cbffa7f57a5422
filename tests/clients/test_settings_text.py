"""Settings that the user has edited around our entry, or inside it."""

import pytest

from stillgood.clients.opencode import settings as opencode
from stillgood.clients.protocols import Entry, Site
from stillgood.clients.settings_files import json_in, unloadable
from stillgood.install import file_entries, json_entries, toml_entries

SERVER = Entry("f", ("mcp_servers", "stillgood"), {"command": "/new", "args": ["mcp"]}, form="toml")
OTHER = '[mcp_servers.other]\ncommand = "x"\n'
OURS = '\n[mcp_servers.stillgood] # memory\ncommand = "/old"\nargs = ["mcp"]\n\n# For now\nenabled = false\n'
NEXT = "\n# Mine\n[tui]\nquiet = true\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_no_key_of_our_table_is_left_to_the_table_above(newline):
    below = '[mcp_servers.stillgood.env]\nA = "1"\n'
    before, after = (text.replace("\n", newline) for text in (OTHER + OURS + below + NEXT, OTHER + NEXT))
    assert toml_entries.without_entry(before, SERVER, set()) == after


def test_a_moved_program_keeps_the_users_choices():
    text = OTHER + OURS + NEXT
    assert toml_entries.with_entry(text, SERVER)[0] == text.replace("/old", "/new")


def test_a_table_inside_a_string_is_not_cut_out():
    with pytest.raises(ValueError, match="plain table"):
        toml_entries.without_entry(f'notes = """\n{OURS}\n[x]"""\n{OURS}', SERVER, set())


def test_deep_nesting_is_refused(tmp_path):
    with pytest.raises(ValueError, match="nested"):
        toml_entries.installed("a = " + "[" * 10_000, SERVER)
    (tmp_path / "deep.json").write_text("[" * 200_000)
    assert json_in(str(tmp_path / "deep.json")) == {}
    assert "deep.json" in next(unloadable("Codex", str(tmp_path / "deep.json")))


@pytest.mark.parametrize("indent", [" ", " " * 40])
def test_a_comment_does_not_swallow_what_followed_our_entry(indent):
    text = f'{{\n{indent}"servers": {{ // mine\n"stillgood": {{}}}}}}'
    left = json_entries.without_entry(text, Entry("f", ("servers", "stillgood"), {}), set())
    assert left == f'{{\n{indent}"servers": {{ // mine\n}}}}'


def test_the_users_script_is_not_ours_for_calling_us():
    ours = Entry("TaskStart", (), "#!/bin/sh\n/new/stillgood-hook cline; exit 0\n", form="script")
    theirs = "#!/bin/sh\n./audit.sh\nstillgood-hook cline\n"
    assert file_entries.installed(ours.value.replace("new", "old"), ours)
    assert not file_entries.installed(theirs, ours)
    with pytest.raises(ValueError, match="needs this name"):
        file_entries.with_entry(theirs, ours)


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ('{"mcp": {"servers": {"a": {"url": "http://a/*",},}}, // two\r}', ("mcp", "servers", "stillgood")),
        ('{"lsp": {"servers": {}} /* "mcp": {"servers": {}} */}', ("mcp", "stillgood")),
    ],
)
def test_opencodes_version_is_told_by_its_own_servers(tmp_path, text, keys):
    (tmp_path / "opencode.jsonc").write_text(text)
    assert opencode.entries(Site(str(tmp_path), str(tmp_path), True, "", "stillgood"))[0].keys == keys


def test_a_list_of_tables_is_not_added_to():
    with pytest.raises(ValueError, match="no table"):
        toml_entries.with_entry("[[mcp_servers]]\n", SERVER)
