import asyncio
import json

import pytest
from mcp import Client, StdioServerParameters
from support.project import SCRIPTS


def talk(project, conversation):
    async def connected():
        server = StdioServerParameters(
            command=str(SCRIPTS / "stillgood"), args=["mcp"], cwd=project.root / "src", env=project.env
        )
        async with Client(server) as client:
            await conversation(client)

    asyncio.run(connected())


async def text_of(client, tool, *, fails=False, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error is fails, result.content
    return result.content[0].text


def test_the_definitions_are_few_and_small(project):
    async def conversation(client):
        tools = (await client.list_tools()).tools
        assert len(tools) == 7
        assert len(json.dumps([tool.model_dump(exclude_none=True, by_alias=True) for tool in tools])) <= 4000

    talk(project, conversation)


def test_every_tool_works_and_a_note_is_a_proposal(project, agent):
    agent.prompt("Round the cart total please")
    agent.failing()

    async def conversation(client):
        assert "unreviewed" in await text_of(
            client, "note", kind="fact", text="Cents drift", files=["src/cart.py"]
        )
        (record,) = project.json("list")
        assert (record["status"], record["source"]) == ("proposed", "agent")
        assert "Cents drift" in await text_of(client, "recall", query="cents")
        assert "src/cart.py" in await text_of(client, "show", id=record["id"])
        assert "Round the cart total" in await text_of(client, "brief")
        assert "FAIL" in await text_of(client, "evidence")
        assert "docs/tasks/main/handoff.md" in await text_of(client, "handoff")
        assert "RECOVERED" in await text_of(client, "recover")

    talk(project, conversation)


def test_errors_say_why(project):
    async def conversation(client):
        assert "There is no record 'x'" in await text_of(client, "show", fails=True, id="x")
        assert "nope.py: no such file" in await text_of(
            client, "note", fails=True, kind="fact", text="x", files=["nope.py"]
        )
        assert "dead-end" in await text_of(client, "note", fails=True, kind="rumour", text="x")

    talk(project, conversation)


@pytest.mark.parametrize("stdin", ["", "not json\n"])
def test_leftovers_the_server_ends_when_its_input_closes(project, stdin):
    assert project.run("mcp", stdin=stdin, code=None).returncode == 0


def test_each_tool_says_what_it_may_change(project):
    async def conversation(client):
        tools = (await client.list_tools()).tools
        hints = {tool.name: tool.annotations.model_dump(exclude_none=True) for tool in tools}
        assert hints.pop("note") == {"destructive_hint": False, "open_world_hint": False}
        assert hints.pop("handoff") == {"open_world_hint": False}
        assert all(hint == {"read_only_hint": True} for hint in hints.values())

    talk(project, conversation)


def test_calls_made_at_once_all_take_effect(project):
    texts = [f"The {animal} cache is per process" for animal in ("walrus", "otter", "heron", "lynx")]

    async def conversation(client):
        notes = (text_of(client, "note", kind="fact", text=text) for text in texts)
        await asyncio.gather(*notes, text_of(client, "recall", query="cache"), text_of(client, "brief"))

    talk(project, conversation)
    assert {record["title"] for record in project.json("list")} == set(texts)
