import pytest

from stillgood.records.adr.read import read_adr


def read(text, name="0002-a.md"):
    return read_adr(f"docs/adr/{name}", text)


@pytest.mark.parametrize(
    ("stated", "status", "superseded_by"),
    [
        ("🟢", "accepted", []),
        ("Conditionally approved", "accepted", []),
        ("Not accepted", "rejected", []),
        ("To be approved", "unknown", []),
        ("proposed | accepted | rejected", "unknown", []),
        ("~~Accepted~~ Deprecated", "deprecated", []),
        ("Proposed → Accepted", "accepted", []),
        ("Proposed 2024-01-20\nAccepted 2024-03-15", "accepted", []),
        ("Accepted\n\nRejected options are listed below.", "accepted", []),
        ("Accepted\n\nAmended by [7. B](0007-b.md)", "accepted", []),
        ("Partially superseded by ADR-7", "accepted", []),
        ("Superseded in part by ADR-7", "accepted", []),
        ("Superseded by ADR-7 (in part)", "accepted", []),
        ("Accepted. The cache section is\nsuperseded by ADR-7.", "accepted", []),
        ("Accepted; superseded by ADR-7 for mobile clients", "accepted", []),
        ("Superseded", "superseded", []),
        ("Superceded by\n[7. B](0007-b.md)", "superseded", ["[7. B](0007-b.md)"]),
        ("Superseded on 2024-03-15 by 0007 and 0008", "superseded", ["0007", "0008"]),
        ("Superseded (see ADR 7)", "superseded", ["ADR 7"]),
        ("[Superseded by ADR-7](0007-b.md)", "superseded", ["ADR-7"]),
        ("Accepted, later superseded by ADR-7", "superseded", ["ADR-7"]),
        ("Deprecated. This decision has been replaced by `0007-b.md`.", "superseded", ["0007-b.md"]),
        ("Superseded by :doc:`0007-b`", "superseded", ["[0007-b]()"]),
        ("Superseded by xref:0007-b.adoc[B]", "superseded", ["[B](0007-b.adoc)"]),
        ("Remplacée par l'ADR-7", "superseded", ["ADR-7"]),
        ("Durch ADR-7 ersetzt", "superseded", ["ADR-7"]),
        ("Akzeptiert, ersetzt ADR-1", "accepted", []),
        ("Sustituido por el ADR-7", "superseded", ["ADR-7"]),
        ("Substituída pela ADR-7", "superseded", ["ADR-7"]),
        ("ADR-7 により置き換え", "superseded", ["ADR-7"]),
        ("置き換え済み（[B](0007-b.md)）", "superseded", ["[B](0007-b.md)"]),
        ("已被 ADR 7 和 ADR 8 取代", "superseded", ["ADR 7", "ADR 8"]),
        ("已采纳，已被 ADR 7 补充", "accepted", []),
    ],
)
def test_status(stated, status, superseded_by):
    adr = read(f"# A\n\n## Status\n\n{stated}\n\n## Context\n\nStatus: rejected")
    assert (adr.status, adr.superseded_by) == (status, superseded_by)


@pytest.mark.parametrize(
    ("name", "text", "status"),
    [
        (
            "0002-a.md",
            "# A\n\nStatus: Accepted\n\n> ⚠️ **Note:** This ADR is superseded by ADR-7.",
            "superseded",
        ),
        ("0002-a.md", "# A\n\nStatus: Accepted\nSuperseded by: ADR-7", "superseded"),
        ("0002-a.md", "# A\n\nStatus: Accepted\nSuperseded: N/A\nSuperseded by: —", "accepted"),
        ("0002-a.md", "# A\n\n```\nStatus: Accepted\n```\n<!-- Status: Accepted -->", "unknown"),
        ("0002-a.md", "# A\n\n## Options\n\n### Status\n\nRejected", "unknown"),
        ("0002-a.md", "# [DEPRECATED] A", "deprecated"),
        ("rejected/0002-a.md", "# A", "rejected"),
    ],
)
def test_status_outside_a_status_section(name, text, status):
    adr = read(text, name)
    assert (adr.title, adr.status) == ("A", status)


@pytest.mark.parametrize(
    ("text", "supersedes"),
    [
        ("Supersedes: ADR-1, ADR-3", ["ADR-1", "ADR-3"]),
        ("## Links\n\n- Supersedes [A](0001-a.md)\n- ADR-5 supersedes ADR-4", ["[A](0001-a.md)"]),
        ("## Context\n\nTimes change. This ADR supersedes ADR-1.", ["ADR-1"]),
        ("Status: Accepted, partially supersedes ADR-1", []),
        ("Supersedes: the retry policy of ADR-1", []),
        ("Supersedes: ADR-1 section 3", []),
        ("Supersedes: ADR-1 — **storage only**", []),
    ],
)
def test_only_total_supersession_counts(text, supersedes):
    assert read(f"# A\n\n{text}").supersedes == supersedes


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("2024/3/5", "2024-03-05"),
        ("2024-03-05T10:00:00Z", "2024-03-05"),
        ("March 5th, 2024", "2024-03-05"),
        ("5 de marzo de 2024", "2024-03-05"),
        ("5. März 2024", "2024-03-05"),
        ("2024年3月5日", "2024-03-05"),
        ("21.07.2017", "2017-07-21"),
        ("07/21/2017", "2017-07-21"),
        ("01/02/2024", ""),
        ("2024-02-30", ""),
        ("March 2024", ""),
    ],
)
def test_date(written, date):
    assert read(f"# A\n\nDate: {written}").date == date


@pytest.mark.parametrize(
    ("name", "heading", "label", "title"),
    [
        ("adr-002-a.md", "ADR-002: A", "ADR-002", "A"),
        ("ODH-ADR-0003-a.md", "Hub - ODH-ADR-0003 - A", "ODH-ADR-0003", "A"),
        ("ARCH-003-a.md", "ARCH-003 A", "ARCH-003", "A"),
        ("0033-a.md", "3. A", "ADR-0033", "A"),
        ("0004-a.md", "3 retries at most", "ADR-0004", "3 retries at most"),
        ("0004-a.md", "UTF-8: everywhere", "ADR-0004", "UTF-8: everywhere"),
        ("use-python-3.md", "ADR 7: A", "ADR-7", "A"),
        ("2024-03-15-use-a.md", "Use **A**", "2024-03-15-use-a", "Use A"),
    ],
)
def test_label_and_title(name, heading, label, title):
    adr = read(f"# {heading}\n\n## Decision\n\nYes.", name)
    assert (adr.label, adr.title) == (label, title)


@pytest.mark.parametrize(
    ("name", "is_record"),
    [
        *(
            (name, False)
            for name in ("README.md", "_index.md", "0000-template.md", "adr-template-minimal.md")
        ),
        *(
            (name, False)
            for name in ("NNNN-title.md", "templates/short.md", "CLAUDE.md", "999-adr-template.md")
        ),
        *(
            (name, True)
            for name in ("0007-email-template.md", "0008-index.md", "0000-use-adrs.md", "queues.md")
        ),
    ],
)
def test_names_of_records(name, is_record):
    assert (read("# A\n\n## Decision\n\nYes.", name) is not None) == is_record


def test_an_unnumbered_page_needs_a_decision_or_a_status():
    index = "# All\n\n| ADR | Status |\n|-|-|\n| 1 | Accepted |\n| 2 | Proposed |"
    assert read(index, "overview.md") is None
    assert read("# How we work\n\nWrite things down.", "process.md") is None


def test_a_y_statement_is_the_decision():
    statement = "In the context of search, facing slow queries, we decided for an index."
    assert read(f"# Search\n\n> {statement}", "search.md").decision == statement


def test_the_decision_is_plain_and_short():
    text = (
        "# A\n## Decision\nUse **[X](http://x)** in `a_b`:\n```\ncode\n```\n| t |\n### Part\n" + "word " * 500
    )
    decision = read(text).decision
    assert decision.startswith("Use X in `a_b`: Part: word")
    assert decision.endswith("word…")
    assert len(decision) <= 600


def test_scope_and_mentions():
    adr = read(
        "---\nfiles: ['src/**/*.ts']\nscope: CI/CD\n---\n# A\n## Scope\n- `Makefile`\n- api/*.py\n"
        "All of `./web/`, for `user.role`.\n\nOut of scope: `old/`\n"
        "## Decision\n`lib/a.py`, `web/`, `/users/me`, `Node.js`, `https://x.org/a.md`, `text/html`"
    )
    assert adr.scope == ["src/**/*.ts", "Makefile", "api/*.py", "web/"]
    assert adr.mentions == ["old/", "lib/a.py"]


def test_our_comment_counts_below_later_text_but_not_in_code():
    comment = '<!-- stillgood: {"a":1} -->'
    assert read(f"# A\n\n{comment}\n\nAdded later.", "README.md").extra == {"a": 1}
    assert read(f"# A\n\n```\n{comment}\n```\n").extra == {}


def test_accents_may_be_separate_characters():
    adr = read("# A\n## E\u0301tat\nDe\u0301pre\u0301cie\u0301\n## De\u0301cision\nUne file.")
    assert (adr.status, adr.decision) == ("deprecated", "Une file.")


@pytest.mark.parametrize(
    "status", ["**Remplacé** par ADR-3", "**Ersetzt** durch ADR-3", "**Ersetzt**\n\nADR-3 gilt."]
)
def test_a_bold_status_is_not_the_label_that_is_spelled_alike(status):
    adr = read(f"# A\n## Status\n{status}\n")
    assert (adr.status, adr.supersedes) == ("superseded", [])


@pytest.mark.parametrize(
    "table",
    [
        "| Field | Value |\n|-|-|\n| Status | Decided |",
        "| Status | Decided |\n|-|-|\n| Accepted | 2024-05-13 |",
    ],
)
def test_a_status_in_a_table_may_be_spelled_as_a_column_is(table):
    assert read(f"# A\n\n{table}\n").status == "accepted"
