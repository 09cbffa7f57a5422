"""A long window gets the rules a second time."""

from stillgood.app.symptoms.drift import DRIFT_CALLS
from stillgood.model.text import tokens


def work(agent, calls=DRIFT_CALLS):
    return "".join(agent.shell("ls") for _ in range(calls))


def test_the_rules_on_the_current_file_are_repeated_once(project, session):
    project.note("rule", "Money is never a float", "--file", "src/cart.py")
    project.note("rule", "Names are never logged", "--file", "src/users.py")
    project.note("rule", "Keep functions pure")
    project.note("fact", "The cart was ported from PHP", "--file", "src/cart.py")
    project.note("rule", "An agent's idea", env={"CLAUDECODE": "1"})
    agent = session("long")
    assert "PHP" in agent.read("src/cart.py")
    assert work(agent, DRIFT_CALLS - 5) + agent.read("src/cart.py") + work(agent, 5) == ""

    told = agent.read("src/cart.py")

    assert told.index("Money is never a float") < told.index("Keep functions pure")
    assert not any(words in told for words in ("Names", "PHP", "idea"))
    assert work(agent) + agent.read("src/cart.py") == ""
    assert "Names are never logged" in agent.read("src/users.py")
    assert [each["reason"] for each in project.json("stats")["latest"][:2]] == ["drift", "drift"]
    agent.compact()
    assert "reminder" not in agent.read("src/users.py")


def test_a_reminder_takes_a_quarter_of_the_budget(project, session):
    project.write(
        {f".stillgood/records/r{n}.md": f"---\nkind: rule\n---\n{n} {'word ' * 30}\n" for n in range(40)}
    )
    agent = session("long")
    work(agent)
    told = agent.read("src/cart.py")
    assert 400 < tokens(told) <= 500
    assert "more left out" in told
