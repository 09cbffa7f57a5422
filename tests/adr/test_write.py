import pytest

from stillgood.records.adr.read import read_adr
from stillgood.records.adr.write import Draft, new_adr

DRAFT = Draft(
    "Use queues",
    "Jobs go through `jobs.py`:\n- mail\n- exports",
    "Retries.",
    ["src/**"],
    "accepted",
    "2026-03-04",
)
RECORD = "# A\n\nStatus: Accepted\n\n## Decision\n\nYes.\n"


def test_the_first_record_of_a_folder():
    assert new_adr("adr", [("adr/README.md", "# Decisions")], [], DRAFT) == (
        "adr/0001-use-queues.md",
        "# ADR-0001: Use queues\n\n- Status: accepted\n- Date: 2026-03-04\n\n## Context\n\nRetries.\n\n"
        "## Decision\n\nJobs go through `jobs.py`:\n- mail\n- exports\n\n## Scope\n\n- `src/**`\n\n"
        "## Alternatives\n\n## Verification\n\n## References\n",
    )


@pytest.mark.parametrize(
    ("example", "taken", "expected"),
    [
        ("0002-a.md", ["0007-deleted.md", "9999-template.md", "20240315-b.md"], "0008-use-queues.md"),
        ("ADR009_Old_Name.md", [], "ADR010_Use_Queues.md"),
        ("ARCH-003-a.fr.md", ["GEN-020-b.md"], "ARCH-004-use-queues.fr.md"),
        ("ADR-9.md", [], "ADR-10.md"),
        ("101-a.md", [], "102-use-queues.md"),
        ("2024-03-15-a.md", [], "2026-03-04-use-queues.md"),
        ("20240315-a.md", ["20260304-use-queues.md"], "20260304-use-queues-2.md"),
        ("old-name.md", ["Use-Queues.md"], "use-queues-2.md"),
    ],
)
def test_names_follow_the_folder_and_are_never_reused(example, taken, expected):
    path, _ = new_adr("adr", [(f"adr/{example}", RECORD)], [f"adr/{name}" for name in taken], DRAFT)
    assert path == f"adr/{expected}"


def test_a_template_stands_in_for_missing_records():
    template = "# ADR-NNNN — Titel\n\nDatum: JJJJ\n## Status\nEntwurf\n## Kontext\nWarum?\n## Entscheidung"
    _, text = new_adr("adr", [("adr/vorlage.md", template)], [], DRAFT._replace(decision="Ja.", scope=[]))
    assert text == (
        "# ADR-0001 — Use queues\n\nDatum: 2026-03-04\n\n## Status\n\nAkzeptiert\n\n"
        "## Kontext\n\nRetries.\n\n## Entscheidung\n\nJa.\n"
    )


def test_nothing_of_the_model_but_its_form_is_copied():
    model = (
        "---\nauthor: Ann\nlayout: adr\n---\n# A\n\n| Author | Ann |\n|-|-|\n| Status | Approved by Ann |\n"
    )
    _, text = new_adr("adr", [("adr/0001-a.md", model)], [], DRAFT)
    assert "Ann" not in text
    assert "layout: adr" in text
    assert "| Status | Approved " in text


@pytest.mark.parametrize(
    ("name", "heading", "expected"),
    [
        ("2024-05-01-018-b.md", "ADR 18: B", ("2026-12-25-019-use-queues.md", "# ADR 19: Use queues")),
        ("20240501_ADR-18_b.md", "B", ("20261225_ADR-19_use-queues.md", "# Use queues")),
        ("2024-05-01-b.md", "ADR-18: B", ("2026-12-25-use-queues.md", "# Use queues")),
        ("20240501-12-factor.md", "Twelve factors", ("20261225-use-queues.md", "# Use queues")),
        ("template.md", "NUMBER. TITLE", ("0001-use-queues.md", "# 1. Use queues")),
    ],
)
def test_a_date_and_a_number_each_keep_their_place(name, heading, expected):
    model = (f"adr/{name}", f"# {heading}\n\nStatus: Accepted\n\n## Decision\n\nText\n")
    path, text = new_adr(
        "adr", [model], [], Draft("Use queues", "Use one.", "", [], "accepted", "2026-12-25")
    )
    assert (path.removeprefix("adr/"), text.partition("\n")[0]) == expected


def test_a_model_that_would_lose_the_status_is_not_imitated():
    model = (
        "adr/0001-a.adoc",
        "= A\n\n| Status | Date |\n| Accepted | 2024-05-01 |\n\n== Decision\n\nText\n",
    )
    draft = Draft("Use queues", "Use one.", "", [], "proposed", "2026-12-25")
    assert read_adr(*new_adr("adr", [model], [], draft))[2:4] == ("Use queues", "proposed")


def test_a_field_whose_name_needs_quotes_is_left_out():
    model = ("adr/0001-a.md", '---\n"*date": 2024-05-01\nstatus: accepted\n---\n# A\n\n## Decision\n\nText\n')
    _, text = new_adr("adr", [model], [], Draft("Use queues", "Use one.", "", [], "proposed", "2026-12-25"))
    assert text.startswith("---\nstatus: proposed\n---\n")
