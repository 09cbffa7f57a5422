import pytest

from stillgood.records.adr.links import successors
from stillgood.records.adr.read import read_adr


def resolve(statuses):
    return successors([read_adr(path, f"# {path}\n\nStatus: {status}") for path, status in statuses.items()])


@pytest.mark.parametrize(
    "reference",
    [
        *("ADR 2", "adr-002", "2", "#0002", "0002-b.md", "[[0002-b]]", "[ADR-2][two]", "[ADR-2](moved.md)"),
        *("[ADR-3](./0002-b.md#status)", "[B](/adr/0002-b.md)", "[B](https://example.org/adr/0002-b.html)"),
    ],
)
def test_references(reference):
    found = resolve({"adr/0001-a.md": f"Superseded by {reference}", "adr/0002-b.md": "", "adr/0003-c.md": ""})
    assert found == {"adr/0001-a.md": "adr/0002-b.md"}


def test_the_same_folder_and_language_come_first():
    others = dict.fromkeys(["x/adr/0002-b.fr.md", "adr/0002-b.en.md", "adr/0002-b.fr.md"], "")
    assert resolve({"adr/0001-a.fr.md": "Remplacé par ADR-2", **others}) == {
        "adr/0001-a.fr.md": "adr/0002-b.fr.md"
    }


def test_a_number_used_twice_is_not_guessed():
    assert resolve({"adr/0001-a.md": "Superseded by ADR-2", "adr/0002-b.md": "", "adr/0002-c.md": ""}) == {}


def test_a_number_never_reaches_into_another_decision_folder():
    assert resolve({"api/adr/0005-a.md": "Accepted, supersedes ADR-2", "web/adr/0002-b.md": ""}) == {}


@pytest.mark.parametrize(("status", "counts"), [("Accepted", True), ("Proposed", False), ("Rejected", False)])
def test_a_successor_can_speak_for_a_silent_record(status, counts):
    found = resolve({"adr/0001-a.md": "Accepted", "adr/0002-b.md": f"{status}. Supersedes ADR-1"})
    assert found == ({"adr/0001-a.md": "adr/0002-b.md"} if counts else {})


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("2024-05-01-0018-b.md", "B"),
        ("20240501_adr-018-b.md", "B"),
        ("2024-05-01-18-b.md", "B"),
        ("2024-05-01-b.md", "18. B"),
        ("2024-05-01-b.md", "ADR 18: B"),
    ],
)
def test_a_record_that_is_named_by_date_is_found_by_its_number(name, title):
    old = read_adr("adr/2024-01-01-a.md", "# A\n\nStatus: Superseded by ADR 18")
    new = read_adr(f"adr/{name}", f"# {title}\n\nStatus: Accepted")
    assert (successors([old, new]), new.date) == ({old.path: new.path}, "2024-05-01")
