"""`review` and `promote` at a real terminal."""

import shlex
import sys

import pytest
from support.terminal import Terminal


def test_one_key_settles_each(bare, save, opened, auto_memory):
    texts = ["Carts \x1b[2J expire", "Money is cents", "Tabs everywhere", "Ship on Fridays"]
    names = sorted(save("rule", text, by_agent=True).id for text in texts)
    save("fact", "Logs are in UTC")
    save("fact", "The logs are in UTC.")
    (auto_memory / "users.md").write_text("Accounts are in `src/users.py`.\n")
    bare.git("rm", "-q", "src/users.py")
    bare.commit()
    rewrite = "import sys; open(sys.argv[1], 'w').write('Reworded')"
    with Terminal(bare, "review", env={"EDITOR": shlex.join([sys.executable, "-c", rewrite])}) as terminal:
        terminal.expect("[1/6]")
        terminal.type("a", then="[2/6]")
        terminal.type("e", then="[3/6]")
        terminal.type("R", then="[4/6]")
        terminal.type("s", then="[5/6] duplicate")
        terminal.type("m", then="[6/6] auto-memory")
        assert (auto_memory / "users.md").exists()
        terminal.type("r", then="Deleted")
    catalog = opened().catalog
    assert [catalog.get(name).status for name in names] == ["accepted", "accepted", "rejected", "proposed"]
    assert catalog.get(names[1]).text == "Reworded"
    assert sorted(record.status for record in catalog.all() if record.kind == "fact") == [
        "accepted",
        "superseded",
    ]
    assert (list(auto_memory.iterdir()), "\x1b" in terminal.screen) == ([], False)


def test_an_item_that_an_earlier_key_changed_comes_again_as_it_is_now(bare, save):
    save("rule", "Always squash commits")
    save("rule", "Never squash commits", by_agent=True)
    with Terminal(bare, "review") as terminal:
        terminal.expect("] proposal")
        terminal.type("a", then="] conflict")
        terminal.type("q", then="\n")
    assert [item["kind"] for item in bare.json("review")] == ["conflict"]


def test_an_agent_with_a_terminal_gets_only_the_list(bare, save):
    save("rule", "Ship on Fridays", by_agent=True)
    with Terminal(bare, "review", env={"CLAUDECODE": "1"}) as terminal:
        terminal.expect("1 item to review")


@pytest.mark.parametrize(
    ("answer", "left"), [("y", "- Be brief.\n"), ("", "- No `npm install`.\n- Be brief.\n")]
)
def test_promote_asks_twice(bare, save, answer, left):
    bare.write({"CLAUDE.md": "- No `npm install`.\n- Be brief.\n"})
    with Terminal(bare, "promote", save("rule", "Never run npm install").id, "--to", "guard") as terminal:
        terminal.expect("Go ahead?")
        terminal.type("y\n", then="Take them out?")
        terminal.type(f"{answer}\n", then="Trimmed" if answer else "They stay")
    assert bare.read("CLAUDE.md") == left
