import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillgood.records.frontmatter import scalar, set_field, split


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# Title\n", ({}, 0)),
        ("---\nnever closed\n", ({}, 0)),
        ("---\n---\n", ({}, 2)),
        ("---\r\nHash: 1234e56\r\nOk: no\r\n---\r\nbody", ({"hash": "1234e56", "ok": "no"}, 4)),
        ("---\nfiles:\n  - a\n...\n", ({"files": ["a"]}, 4)),
        ("+++\ndate = 2024-01-02\ndraft = true\n+++\n", ({"date": "2024-01-02", "draft": "true"}, 4)),
    ],
)
def test_split(text, expected):
    assert split(text) == expected


@pytest.mark.parametrize(
    ("block", "message"),
    [
        pytest.param("a: 1\nb: c: d", "not valid YAML at line 3", id="syntax"),
        pytest.param("a: 1\nb: \x00", "unprintable character at line 3", id="control"),
        pytest.param("just text", "does not hold", id="no-fields"),
        pytest.param("a: " + "x" * 70_000, "over 64 KB", id="size"),
        pytest.param("a: " + "[" * 60_000, "nest", id="flow-depth"),
        pytest.param("- " * 30_000, "nest", id="block-depth"),
        pytest.param("a: &a [x]\nb: [" + "*a," * 20 + "]", "too many aliases", id="aliases"),
    ],
)
def test_bad_yaml_is_refused_with_its_cause(block, message):
    with pytest.raises(ValueError, match=message):
        split(f"---\n{block}\n---\n")


@pytest.mark.parametrize(
    ("block", "message"),
    [("a = 1\nb", "line 3"), ("a = " + "[" * 9000, "too deeply")],
    ids=["syntax", "depth"],
)
def test_bad_toml_is_refused_with_its_cause(block, message):
    with pytest.raises(ValueError, match=message):
        split(f"+++\n{block}\n+++\n")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("body\r\n", "---\r\nkey: new\r\n---\r\nbody\r\n"),
        ("---\na: 1 # why\n---\n", "---\na: 1 # why\nkey: new\n---\n"),
        ("---\nKey:\r\n- a\r\n- b\r\n\n# next\nb: 2\n---\n", "---\nKey: new\r\n\n# next\nb: 2\n---\n"),
        ("---\na:\n  key: 1\nkeys: 2\n---\nkey: 3", "---\na:\n  key: 1\nkeys: 2\nkey: new\n---\nkey: 3"),
        ("+++\n[extra]\nkey = 1\n+++\n", '+++\nkey = "new"\n[extra]\nkey = 1\n+++\n'),
    ],
)
def test_set_field_touches_only_that_key(before, after):
    assert set_field(before, "key", "new") == after


@given(st.text(), st.sampled_from(["", "+++\n+++\n"]))
def test_any_text_survives_as_a_scalar(value, text):
    assert split(set_field(text, "key", scalar(value)))[0] == {"key": value}
