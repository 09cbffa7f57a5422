"""Every style is read, edited and imitated. Each sample is the accepted record "Use Postgres"."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stillgood.records.adr.edit import with_extra, with_status
from stillgood.records.adr.links import successors
from stillgood.records.adr.prose import shortened
from stillgood.records.adr.read import Adr, read_adr
from stillgood.records.adr.write import Draft, new_adr

BODY = "\n\n## Context\n\nWe need joins.\n\n## Decision\n\nWe use it.\n"
RST_BODY = "\n\nContext\n-------\n\nWe need joins.\n\nDecision\n--------\n\nWe use it.\n"
ADOC_BODY = BODY.replace("#", "=")


def translated(status, context, decision):
    return f"# 2. Use Postgres\n\n{status}" + BODY.replace("Context", context).replace("Decision", decision)


STYLES = {
    "0002-adr-tools.md": "# 2. Use Postgres\n\nDate: 2024-03-15\n\n## Status\n\nAccepted" + BODY,
    "0002-madr-2.md": "# Use Postgres\n\n* Status: accepted <!-- optional -->\n* Deciders: Ann" + BODY,
    "0002-madr-4.md": '---\nstatus: "accepted"\ndate: 2024-03-15\n---\n# Use Postgres' + BODY,
    "20240315-log4brains.md": "# Use Postgres\n\n- Status: accepted\n- Tags: db" + BODY,
    "context-kit.md": "# Decision: Use Postgres\n\nID: ADR-002\nStatus: Accepted\nSupersedes: none\n"
    "Superseded by:" + BODY,
    "ADR002_Simone_Style.md": "---\nadr_id: ADR002\ntitle: Use Postgres\nstatus: accepted\n---\n"
    "# ADR002: Use Postgres\n\n## Status\n\nAccepted - 2024-03-15" + BODY,
    "adr002-front-title.md": "---\nid: adrs-adr002\ntitle: 'ADR002: Use Postgres'\nstatus: Accepted\n---"
    + BODY,
    "hugo-toml.md": '+++\ntitle = "Use Postgres"\nstatus = "accepted"\n+++' + BODY,
    "0002-broken-yaml.md": "---\ntitle: ADR 2: Use Postgres\nstatus: accepted\n---" + BODY,
    "ADR-2.md": "# Use Postgres\n\n|Metadata|Value|\n|---|---|\n|Author|Ann|\n|Status|Implemented|" + BODY,
    "0002-columns.md": "# Use Postgres\n\n| Status | Date | By |\n|--|--|--|\n| Accepted | 2024-03-15 | Ann |"
    + BODY,
    "0002-one-line.md": "# [ADR-0002] Use Postgres\n\n**Status**: ✅ Accepted · **Date**: 15 March 2024"
    + BODY,
    "0002-quoted.md": "# ADR 2 - Use Postgres\n\n> **Status:** ACCEPTED  \n> **Owner:** Ann" + BODY,
    "0002-bold-heading.md": "# Use Postgres\n\n**Status**\n\nAccepted" + BODY,
    "0002-in-heading.md": "# Use Postgres\n\n## Status: Accepted" + BODY,
    "0002-subtitle.md": "# ADR 2\n\n## Use Postgres\n\nStatus: Accepted" + BODY,
    "0002-title-section.md": "# ADR 2\n\n## Title\n\nUse Postgres\n\n## Status\n\nAccepted" + BODY,
    "0002-flat.md": "# Use Postgres\n\n# Status\n\nAccepted" + BODY.replace("##", "#"),
    "0002-metadata.md": "# Use Postgres\n\n## Metadata\n\n- **Status:** Accepted" + BODY,
    "0002-badge.md": "# Use Postgres\n\n![s](https://example.org/badge/status-accepted-green)" + BODY,
    "0002-history.md": "# Use Postgres\n\n## Status\n\n- 2024-01-20: Proposed\n- 2024-03-15: Accepted" + BODY,
    "0002-history-table.md": "# Use Postgres\n\n## Status\n\n| Date | Status |\n|-|-|\n"
    "| 2024-03-15 | Accepted |\n| 2024-01-20 | Draft |" + BODY,
    "0002-ticked.md": "# Use Postgres\n\n## Status\n\n- [ ] Proposed\n- [x] Accepted\n- [ ] Superseded"
    + BODY,
    "0002-labels.md": "# Use Postgres\n\nStatus: Accepted\n\n**Context:** We need joins.\n\n"
    "**Decision:** We use it.",
    "0002-setext.md": "Use Postgres\n============\n\nStatus\n------\n\n_Accepted_" + RST_BODY,
    "0002-folder/README.md": "# Use Postgres\n\nStatus: Accepted" + BODY,
    "0002-fields.rst": "############\nUse Postgres\n############\n\n:Status: Accepted\n:Date: 2024-03-15"
    + RST_BODY,
    "0002-list-table.rst": "Use Postgres\n============\n\n.. list-table::\n\n   * - Status\n     - Accepted"
    + RST_BODY,
    "0002-section.rst": "Use Postgres\n============\n\nStatus\n------\n\n**Accepted** *2024-03-15*"
    + RST_BODY,
    "0002-attribute.adoc": "= Use Postgres\n:status: accepted\n:toc:" + ADOC_BODY,
    "0002-table.adoc": "= ADR-2: Use Postgres\n\n|===\n|Status |Accepted\n|Date |2024-03-15\n|==="
    + ADOC_BODY,
    "0002-french.fr.md": translated("**Statut :** Acceptée", "Contexte et problème", "Décision"),
    "0002-german.md": translated("## Status\n\nAngenommen", "Kontext", "Entscheidung"),
    "0002-spanish.md": translated("## Estado\n\nAceptada", "Contexto", "Decisión"),
    "0002-portuguese.md": translated("- Status: Aceito", "Contexto", "Decisão"),
    "0002-japanese.md": translated("## ステータス\n\n承認済み", "背景", "決定"),
    "0002-chinese.md": translated("- 状态：已采纳", "背景 (Context)", "决策"),
}
SAMPLES = [(f"docs/adr/{name}", text) for name, text in STYLES.items()]
STATUSES = ["proposed", "accepted", "rejected", "deprecated", "superseded"]
SUCCESSOR = read_adr("docs/adr/db/0009-use (new) db.md", "# Use SQLite")
every_style = pytest.mark.parametrize(("path", "text"), SAMPLES, ids=STYLES)

AWKWARD = [
    *(
        "\n",
        "\n\n",
        "\r\n",
        " ",
        "    ",
        "# ",
        "## Status\n",
        "---",
        "===",
        "```",
        "~~~",
        "<!--",
        "-->",
        "::",
        ".. ",
    ),
    *(
        "Status: rejected",
        "Superseded by ADR-1",
        "template",
        "README",
        "Context",
        "Decision",
        "ADR-5",
        "1. ",
        "0007",
    ),
    *(
        "(deprecated)",
        "[x](y)",
        "**",
        "*",
        "_",
        "`",
        "\\",
        "|",
        "> ",
        "- ",
        "&#42;",
        ": ",
        "部署",
        "é",
        "word",
        "//",
    ),
]
typed = (
    st.lists(st.sampled_from(AWKWARD) | st.text(max_size=3), min_size=1, max_size=12)
    .map("".join)
    .filter(str.strip)
)


@every_style
def test_is_read(path, text):
    adr = read_adr(path, text)
    assert (adr.title, adr.status, adr.decision, adr.why) == (
        "Use Postgres",
        "accepted",
        "We use it.",
        "We need joins.",
    )
    assert Adr(**json.loads(json.dumps(adr._asdict()))) == adr


@every_style
def test_goes_from_any_status_to_any_other(path, text):
    original = read_adr(path, text)
    assert with_status(path, text, "accepted") == text
    for first in STATUSES:
        for second in STATUSES:
            edited = with_status(path, with_status(path, text, first, SUCCESSOR), second, SUCCESSOR)
            adr = read_adr(path, edited)
            assert adr._replace(superseded_by=[], date="") == original._replace(status=second, date=""), (
                edited
            )
            assert successors([adr, SUCCESSOR]) == (
                {path: SUCCESSOR.path} if second == "superseded" else {}
            ), edited


@settings(deadline=None, max_examples=400)
@given(st.sampled_from([None, *SAMPLES]), typed, typed, typed, st.sampled_from(STATUSES))
def test_a_new_record_reads_back(example, title, decision, why, status):
    draft = Draft(title, decision, why, ["src/**/*.py", "Makefile"], status, "2026-03-04", SUCCESSOR)
    adr = read_adr(*new_adr("docs/adr", [example] if example else [], [], draft))
    expected = [shortened(" ".join(text.split())) for text in (title, decision, why)]
    assert [adr.title, adr.decision, adr.why, adr.status, adr.scope] == [*expected, status, draft.scope]
    assert len(adr.supersedes) == 1


@settings(deadline=None)
@given(st.sampled_from(SAMPLES), st.dictionaries(typed, typed | st.lists(typed, max_size=2), max_size=2))
def test_metadata_reads_back_from_one_line(sample, extra):
    path, text = sample
    edited = with_extra(path, with_extra(path, text, {"old": 1}), extra)
    assert read_adr(path, edited) == read_adr(path, text)._replace(extra=extra)
    assert len(edited.splitlines()) == len(text.splitlines()) + 2
    assert edited.splitlines()[-1].count("-->") == path.endswith(".md")
