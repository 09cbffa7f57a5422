import pytest

from stillgood.records.adr.edit import with_extra, with_status
from stillgood.records.adr.read import read_adr
from stillgood.system.files import Document

PATH = "adr/db/0001-a.md"
SUCCESSOR = read_adr("adr/0002-b.md", "# B")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# A\r\n\n* Status: accepted <!-- c -->\r\nx", "# A\r\n\n* Status: superseded by @ <!-- c -->\r\nx"),
        ("# A\n**Status:** ✅ ACCEPTED\n", "# A\n**Status:** 🔄 SUPERSEDED by @\n"),
        ("# A\n## Statut\n**Accepté**\n", "# A\n## Statut\n**Remplacé** par @\n"),
        ("# A\nStatus: Accepted by Ann\n", "# A\nStatus: Superseded by @ — Accepted by Ann\n"),
        ("# A\nStatus: Accepted\nSuperseded by:\n", "# A\nStatus: Superseded\nSuperseded by: @\n"),
        ("# A\n## Status\n- Draft\n- Accepted", "# A\n## Status\n- Draft\n- Accepted\n- Superseded by @"),
        ("# A\n## Status\n\n## Context\n", "# A\n## Status\n\nSuperseded by @\n\n## Context\n"),
        ("# A\n- Date: 2024-03-15\n", "# A\n- Date: 2024-03-15\n- Status: Superseded by @\n"),
        ("# A\r\nText\r\n", "# A\r\n\r\nStatus: Superseded by @\r\n\r\nText\r\n"),
        ("---\nx: 1\n---\n# A", '---\nx: 1\nstatus: "superseded by @"\n---\n# A'),
    ],
)
def test_superseding_follows_the_style(before, after):
    link = "[ADR-0002](../0002-b.md)"
    assert with_status(PATH, before, "superseded", SUCCESSOR) == after.replace("@", link)


@pytest.mark.parametrize(
    "stated",
    [
        "Accepted — **superseded by ADR-2**",
        "Accepted (superseded by ADR-2)",
        "Accepted\n\n* Superseded by ADR-2",
        "[Superseded by ADR-2](0002-b.md)",
    ],
)
def test_accepting_again_drops_the_successor(stated):
    assert with_status(PATH, f"# A\n## Status\n{stated}", "accepted").rstrip() == "# A\n## Status\nAccepted"


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("a.md", '<!-- stillgood: {"a":1} -->'),
        ("a.rst", '.. stillgood: {"a":1}'),
        ("a.adoc", '// stillgood: {"a":1}'),
    ],
)
def test_metadata_is_a_comment_in_each_markup(path, line):
    assert with_extra(path, "A\r\nB", {"a": 1}) == f"A\r\nB\r\n\r\n{line}\r\n"


def test_bare_carriage_returns_end_lines_and_are_kept(tmp_path):
    file = tmp_path / "a.md"
    file.write_bytes(b"# A\rStatus: Draft\r")
    document = Document(str(file))
    document.save(with_extra(PATH, with_status(PATH, document.text, "accepted"), {}))
    assert file.read_bytes() == b"# A\rStatus: Accepted\r\r<!-- stillgood: {} -->\r"
    assert read_adr(PATH, Document(str(file)).text).status == "accepted"


def test_a_notice_that_no_longer_reads_as_a_status_gains_a_line():
    edited = with_status(PATH, "# A\n\nSuperseded by [B](0003-b.md)\nfor cost.\n\n## Decision\n", "rejected")
    assert read_adr(PATH, edited).status == "rejected"
