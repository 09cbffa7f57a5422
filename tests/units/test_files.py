import os
from contextlib import nullcontext

import pytest

from stillgood.system import files


@pytest.mark.parametrize(("refusals", "kept"), [(2, "new"), (3, "old")])
def test_a_write_outwaits_a_reader_as_windows_needs(tmp_path, monkeypatch, refusals, kept):
    path, replace, answers = tmp_path / "table", os.replace, [PermissionError()] * refusals
    path.write_text("old")

    def refuse_at_first(*names):
        if answers:
            raise answers.pop()
        replace(*names)

    monkeypatch.setattr(files, "_PAUSES_FOR_READERS", (0, 0))
    monkeypatch.setattr(os, "replace", refuse_at_first)
    with pytest.raises(PermissionError) if kept == "old" else nullcontext():
        files.write(str(path), "new")
    assert {each.name: each.read_text() for each in tmp_path.iterdir()} == {"table": kept}
