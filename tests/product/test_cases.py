"""Each kind of fault that users of other memory tools have reported has a test that is named after it."""

import re

from support.needs import ROOT, shared


def letters(text):
    return re.sub("[^a-z]", "", text.lower())


def test_every_reported_kind_of_fault_has_a_test():
    rows = re.findall(r"^\| ([^|]+) \|", shared("CASES.md").read_text("utf-8"), re.MULTILINE)[1:]
    source = "".join(path.read_text("utf-8") for path in (ROOT / "tests/product").glob("test_*.py"))
    names = [letters(name) for name in re.findall(r"^(?:def test_|class Test)(\w+)", source, re.MULTILINE)]
    kinds = [letters(row.partition(",")[0]) for row in rows]
    assert len(kinds) >= 27
    assert [kind for kind in kinds if not any(name.startswith(kind) for name in names)] == []
