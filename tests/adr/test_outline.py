import pytest

from stillgood.model.text import lines_of
from stillgood.records.outline import Section, sections


def test_only_a_line_feed_ends_a_line():
    assert lines_of("a\r\nb\x0c\u2028c\nd") == ["a\r\n", "b\x0c\u2028c\n", "d"]


def test_a_body_runs_to_the_next_heading_of_any_level():
    text = "# One\r\ntext\r\n\r\nTwo\r\n---\r\nmore"
    assert sections(text) == [Section("One", 1, 0, 1, 3), Section("Two", 2, 3, 5, 6)]


@pytest.mark.parametrize(
    ("markup", "text", "expected"),
    [
        ("md", "---\n# comment\na: b\n---\n## C# ##\n#tag", [("C#", 2)]),
        ("md", "````\n```\n# no\n````\n~~~\n# no\n~~~\n    # no\n# Yes", [("Yes", 1)]),
        ("md", "<!--\n# no\n-->\n## Yes <!-- optional -->\n`<!--`\n## Too", [("Yes", 2), ("Too", 2)]),
        ("md", "- item\n---\n\n| a |\n---\n\none\ntwo\n---\n", []),
        (
            "rst",
            "===\nTop\n===\n\nSub\n===\n\n::\n\n  No\n  ==\n\n----\n\nEnd\n===",
            [("Top", 1), ("Sub", 2), ("End", 2)],
        ),
        ("adoc", "= Top\n\n----\n== no\n----\n////\n== no\n////\n// == no\n== Sub", [("Top", 1), ("Sub", 2)]),
    ],
)
def test_headings(markup, text, expected):
    assert [(section.title, section.level) for section in sections(text, markup)] == expected
