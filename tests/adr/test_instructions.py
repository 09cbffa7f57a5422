"""Instruction files: what each client loads, and edits that must leave the rest as it is."""

import pytest

from stillgood.records.instructions.adding import with_item
from stillgood.records.instructions.library import Library
from stillgood.records.instructions.reader import Reader
from stillgood.records.instructions.trimming import Holder, trimmed
from stillgood.records.outline import sections


@pytest.fixture
def loaded(tmp_path):
    def at_start(client, files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
        library = Library(Reader(str(tmp_path.resolve()), str(tmp_path / "memory")), list(files))
        return {each.page.path for each in library.instructions if each.client == client and each.at_start}

    return at_start


@pytest.mark.parametrize(
    ("client", "path", "fields", "is_loaded"),
    [
        ("claude", ".claude/rules/a.md", "globs: src/**", True),
        ("claude", ".claude/rules/a.md", 'paths: "**"', True),
        ("claude", ".claude/rules/a.md", 'paths: "**/*"', False),
        ("claude", ".claude/rules/a.md", "alwaysApply: true\npaths: src/**", False),
        ("copilot", ".github/instructions/a.instructions.md", "description: Style", True),
        ("copilot", ".github/instructions/a.instructions.md", 'applyTo: "src/**"', False),
        ("cursor", ".cursor/rules/a.mdc", "alwaysApply: true  # for now", True),
        ("cline", ".clinerules/a.txt", "globs: src/**", True),
        ("cline", ".clinerules/workflows/a.md", "description: Ship", False),
    ],
)
def test_each_client_minds_its_own_fields(loaded, client, path, fields, is_loaded):
    assert (path in loaded(client, {path: f"---\n{fields}\n---\nBe brief.\n"})) == is_loaded


@pytest.mark.parametrize("line", ["See @a.md.", "See @a.md, first", "(@a.md)", "@a.md: style"])
def test_only_copilot_loads_an_import_that_touches_punctuation(loaded, line):
    files = {"AGENTS.md": line, "GEMINI.md": line, "a.md": ""}
    assert [each for each in ("claude", "gemini", "copilot") if "a.md" in loaded(each, files)] == ["copilot"]


@pytest.mark.parametrize("line", ["- @a.md", "**@a.md**", "@a.md#style", "[@a.md](a.md)"])
def test_claude_code_loads_an_import_inside_markup(loaded, line):
    assert loaded("claude", {"CLAUDE.md": line, "a.md": ""}) == {"CLAUDE.md", "a.md"}


@pytest.mark.parametrize(
    ("client", "path", "hops"),
    [
        ("claude", "CLAUDE.md", 4),
        ("gemini", "GEMINI.md", 5),
        ("copilot", "AGENTS.md", 8),
        ("codex", "AGENTS.md", 0),
    ],
)
def test_how_many_imports_in_a_row_are_followed(loaded, client, path, hops):
    files = {path: "@1.md"} | {f"{number}.md": f"@{number + 1}.md" for number in range(1, 11)}
    assert len(loaded(client, files)) == 1 + hops


@pytest.mark.parametrize("item", ["Mind\n<!-- this\n```\n-->", "- ```\n```", "````", "a\n<!--!--"])
def test_an_added_item_hides_nothing_below_it(item):
    assert sections(with_item("", item) + "\n## Kept\n")[-1].title == "Kept"


def test_a_list_nested_beyond_all_use_is_left_whole():
    text = "".join(f"{' ' * depth}- Never npm.\n" for depth in range(1200))
    assert trimmed(text, Holder(lambda *_: True)) == text
