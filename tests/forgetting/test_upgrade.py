"""`format-1` holds a journal and records as the release with that format wrote them. Never regenerate it."""

import gzip
import shutil
from pathlib import Path

from forgetting.ageing import kinds, rows

OLD = Path(__file__).parent / "format-1"


def test_a_store_of_the_first_format_opens_whole(project, agent):
    (project.store / "journal.db").write_bytes(gzip.decompress((OLD / "journal.db.gz").read_bytes()))
    shutil.copytree(OLD / "proposals", project.store / "proposals", dirs_exist_ok=True)
    shutil.copytree(OLD / "records", project.root / ".stillgood/records", dirs_exist_ok=True)
    before = [rows(project, f"SELECT * FROM {table}") for table in ("events", "tombstones")]
    assert all(before)

    assert [hit["id"] for hit in project.json("recall", "部署")] == ["e1"]

    assert [rows(project, f"SELECT * FROM {table}") for table in ("events", "tombstones")] == before
    assert sorted(record["status"] for record in project.json("list")) == ["accepted", "accepted", "proposed"]
    assert "no npm" in agent.denial("Bash", command="npm install")
    project.run("forget", "e1", "--yes")  # the index must be told the very terms that it was given then
    assert kinds(project, "first")["prompt"] == 1
    assert b"friday" not in (project.store / "journal.db").read_bytes().lower()
