import pytest

from stillgood.records.adr.folders import decision_folder_of, is_decision_folder


@pytest.mark.parametrize(
    "name",
    ["adr", "ADRs", ".adr", "decision-records", "ArchitectureDecisionLog", "05_ARCHITECTURAL_DECISIONS"],
)
def test_decision_folders(name):
    assert is_decision_folder(name)


@pytest.mark.parametrize(
    ("path", "folder"),
    [
        ("docs/adr/0001-a.md", "docs/adr"),
        ("decisions/tests/adr/0001-a.RST", "decisions"),
        ("docs/adr/diagram.png", None),
        ("docs/adr.md", None),
        ("src/address/a.md", None),
        ("src/decision_trees/a.md", None),
        ("node_modules/x/docs/adr/0001-a.md", None),
        ("pkg/__fixtures__/adr/0001-a.md", None),
    ],
)
def test_decision_folder_of(path, folder):
    assert decision_folder_of(path) == folder
