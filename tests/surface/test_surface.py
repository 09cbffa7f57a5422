"""What docs/formats.md calls public stays as it was recorded. The hub's part is in tests/hub."""

import asyncio
import re

import click
import pytest
from support.commands import contexts
from support.surface import RECORDED, hold, recorded, shape
from surface import tour

from stillgood import clients
from stillgood.checks.codes import MEANINGS
from stillgood.mcp.server import build_server

pytestmark = pytest.mark.recorded
WITHOUT_JSON = {"", "demo", "hub", "mcp", "task", "template", "ui"}
NEEDING_MODELS = {"semantic on", "semantic index"}


def name_of(context):
    return context.command_path.removeprefix("stillgood").strip()


def parameter_promises(command):
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    for each in command.params:
        names = (
            [f"argument {arguments.index(each) + 1}"]
            if each in arguments
            else each.opts + each.secondary_opts
        )
        is_flag = getattr(each, "is_flag", False)
        traits = [
            "flag" if is_flag else each.type.name,
            *(each.type.choices if isinstance(each.type, click.Choice) else ()),
        ]
        for name in names:
            yield f"{name}: {traits[0]}"
            yield from (f"{name} = {choice}" for choice in traits[1:])
            yield f"{name} is {'required' if each.required else 'optional'}"
            if each.multiple or each.nargs == -1:
                yield f"{name} may be repeated"
            if each.envvar:
                yield f"{name} is also ${each.envvar}"


def test_commands_arguments_and_options(recording):
    promises = []
    for context in contexts():
        promises += [context.command_path]
        promises += [f"{context.command_path} {line}" for line in parameter_promises(context.command)]
    hold("commands", promises, recording)


def test_mcp_tools(recording):
    promises = []
    for tool in asyncio.run(build_server().list_tools()):
        promises.append(tool.name)
        for name, schema in tool.input_schema["properties"].items():
            need = "required" if name in tool.input_schema.get("required", ()) else "optional"
            promises.append(f"{tool.name} {name}: {need} {schema['type']}")
            promises += [f"{tool.name} {name} = {choice}" for choice in schema.get("enum", ())]
    hold("mcp", promises, recording)


def test_installed_hook_commands(bare, recording):
    """They stay in users' settings after an upgrade."""
    everyone = [f"--client={name}" for name in clients.CLIENTS]
    bare.run("init", "--yes", "--git-hook", *everyone)
    colleague = bare.clone()
    colleague.run("init", "--yes", "--team", *everyone, code=None)
    written = (bare.everything_written() + colleague.everything_written()).decode(errors="replace")
    calls = re.findall(r"""stillgood-hook(?:\.exe)?[\\"']* ([a-z-]+(?: --[a-z]+)?)""", written)
    hold("hooks", (f"stillgood-hook {call}" for call in calls), recording)


def test_finding_codes(recording):
    hold("findings", MEANINGS, recording)


@pytest.mark.parametrize("part", [tour.records, tour.journal, tour.tasks], ids=lambda part: part.__name__)
def test_json(bare, part, recording):
    run = tour.Tour(bare)
    part(run)
    hold(f"json-{part.__name__}", run.promises, recording)


def test_every_command_that_reports_has_its_json_recorded():
    with_json = {name_of(c) for c in contexts() if any("--json" in each.opts for each in c.command.params)}
    assert {name_of(context) for context in contexts()} - with_json == WITHOUT_JSON
    toured = {line.partition(" .")[0] for path in RECORDED.glob("json-*") for line in recorded(path.stem)}
    assert with_json - toured == NEEDING_MODELS


def test_a_removal_or_a_new_type_fails_even_while_recording(tmp_path):
    hold("some", shape({"id": "a", "lines": [1]}, "show ."), True, tmp_path)
    assert recorded("some", tmp_path) == {
        "show .: object",
        "show .id: string",
        "show .lines: array",
        "show .lines[]: number",
    }
    for changed in ({"lines": [1]}, {"id": 1, "lines": [1]}):
        with pytest.raises(AssertionError, match=r"(?s)removed or changed.*show \.id: string"):
            hold("some", shape(changed, "show ."), True, tmp_path)
    with pytest.raises(AssertionError, match=r"(?s)dev\.py record.*show \.new: null"):
        hold("some", shape({"id": "a", "lines": [1], "new": None}, "show ."), False, tmp_path)
