"""The steps at which a fault has done harm. benchmarks/fault_sweep.py tries all the others too."""

import pytest
from faults.conditions import problems_under
from faults.harness import sweep
from faults.scenarios import SCENARIOS


@pytest.mark.parametrize(
    ("name", "kind", "steps"),
    [
        ("note decision", "kill", r"docs/decisions/"),
        ("note superseding", "kill", r"rename .*0001"),
        ("accept decision", "kill", r"rename .*0001|remove .*proposals"),
        ("init", "kill", r"rename .*\.claude\.json"),
        ("uninstall", "kill", r"rename .*setups"),
        ("doctor repair", "kill", r"remove .*spool/.*json"),
        ("task new", "kill", r"rename .*(provenance|tasks\.md)"),
        ("task archive", "kill", r"remove .*handoff|rename .*archive"),
        ("import tasks", "kill", r"rename .*(provenance|plan\.md)"),
        ("import notes", "kill", r"rename .*proposals"),
        ("export everything", "kill", r"rename .*all\.jsonl"),
        ("import tasks", "full", r"open .*tasks\.md"),
    ],
)
def test_a_second_run_finishes_the_job(bare, name, kind, steps):
    tried, problems = sweep(bare, SCENARIOS[name](bare), kind, steps)
    assert tried
    assert problems == []


@pytest.mark.parametrize(
    ("name", "conditions"),
    [
        ("handoff", ["newer journal", "mid-rebase"]),
        ("forget session", ["newer journal"]),
        ("doctor repair", ["newer journal"]),
        ("task claim", ["newer claims", "clock back"]),
    ],
)
def test_a_command_works_or_names_the_cause(bare, name, conditions):
    assert list(problems_under(bare, SCENARIOS[name](bare), conditions)) == []


@pytest.mark.parametrize(
    ("name", "steps"),
    [("hub remove", r"^hub"), ("hub join", r"open .*hubs/"), ("sync forgetting", r"^hub .*events")],
)
def test_a_second_run_finishes_the_job_on_the_hub(bare, cluster, name, steps):
    bare.server = cluster
    tried, problems = sweep(bare, SCENARIOS[name](bare), only=steps)
    assert tried
    assert problems == []


def test_a_newer_list_of_what_is_installed_is_left_alone(bare):
    bare.write({"../home/data/stillgood/installed.json": '{"format": 2}'})
    assert "Upgrade stillgood" in bare.run("init", "--yes", "--client", "claude", code=2).stderr
    assert bare.read("../home/data/stillgood/installed.json") == '{"format": 2}'
    assert not (bare.home / ".claude").exists()
