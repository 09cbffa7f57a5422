"""Importing again after the source has changed."""

import sqlite3
from contextlib import closing

import pytest
from support.imports import imported


def note(title, body, status="accepted"):
    link = title.lower().replace(" ", "-")
    return f"---\ntitle: {title}\ntype: decision\npermalink: d/{link}\nstatus: {status}\n---\n{body}\n"


def import_as(project, body, status="accepted"):
    project.write({"notes/a.md": note("Prices", body, status)})
    return project.json("import", "notes")["imported"]


def live(project):
    records = [record for record in project.json("list") if record["status"] in ("proposed", "accepted")]
    return sorted((record["text"].split()[-1], record["status"]) for record in records)


def accept(project):
    project.run("accept", project.json("list", "--status", "proposed")[0]["id"])


@pytest.mark.parametrize(("body", "status"), [("A", "superseded"), ("A", "rejected"), ("B", "rejected")])
def test_a_proposal_ends_and_returns_with_its_source(bare, body, status):
    import_as(bare, "A")
    assert [import_as(bare, body, status) for _ in range(2)] == [1, 0]
    assert live(bare) == []
    assert [import_as(bare, "A") for _ in range(2)] == [1, 0]
    assert live(bare) == [("A", "proposed")]


def test_a_triple_that_ends_is_retired_but_not_in_a_preview(bare, tmp_path):
    path = tmp_path / "graph.sqlite3"
    with closing(sqlite3.connect(path, isolation_level=None)) as graph:
        graph.executescript("""CREATE TABLE entities (id, name);
            CREATE TABLE triples (subject, predicate, object, valid_to);
            INSERT INTO triples VALUES ('shop', 'uses', 'MySQL', NULL), ('shop', 'uses', 'Redis', NULL)""")
        bare.run("import", path)
        graph.execute("UPDATE triples SET valid_to = '2025-01-01' WHERE object = 'MySQL'")
    assert "1 status change" in bare.run("import", path, "--dry-run").stdout
    assert len(live(bare)) == 2
    bare.run("import", path)
    assert live(bare) == [("Redis", "proposed")]


def test_the_current_text_is_the_live_one(bare):
    for body in "ABABA":
        assert import_as(bare, body) == 1
        assert live(bare) == [(body, "proposed")]
    assert import_as(bare, "A") == 0


def test_an_accepted_record_stands_whatever_the_source_does(bare):
    import_as(bare, "A")
    accept(bare)
    for body in "BCAB":
        import_as(bare, body)
        assert live(bare) == sorted({("A", "accepted")} | ({(body, "proposed")} - {("A", "proposed")}))
    for body in "BA":
        import_as(bare, body, "superseded")
        assert live(bare) == [("A", "accepted")]


def test_undoing_an_accepted_edit_is_proposed(bare):
    for body in "AB":
        import_as(bare, body)
    accept(bare)
    import_as(bare, "A")
    assert live(bare) == [("A", "proposed"), ("B", "accepted")]
    accept(bare)
    assert (import_as(bare, "A"), live(bare)) == (0, [("A", "accepted")])


@pytest.mark.parametrize("link", ["d/use-xml", "memory://d/use-xml", "use xml", "d/Use XML.md"])
def test_a_note_is_superseded_by_any_of_its_names(bare, link):
    bare.write({"n/a.md": note("Use XML", "Tags."), "n/b.md": note("Use JSON", f"- supersedes [[{link}]]")})
    bare.run("import", "n")
    assert bare.json("import", "n/a.md")["imported"] == 0
    records = imported(bare)
    assert records["Use XML"]["superseded_by"] == records["Use JSON"]["id"]
