"""The manual's generated parts are current, and its links lead somewhere."""

import re

import click
import pytest
from manual.pages import PAGES, prose_of
from support.commands import contexts
from support.needs import ROOT

from stillgood.app.config import SETTINGS

# Those that we only hand on or take from git, and the operating system's own.
UNLISTED_VARIABLES = {"GIT_EDITOR", "GIT_INDEX_FILE", "PATH"}


def command_reference():
    return "\n".join(f"## {each.command_path}\n\n```text\n{each.get_help()}\n```\n" for each in contexts())


def config_reference():
    rows = (
        f"| `{name}` | {each.default or 'None'} | {each.takes.capitalize()} | {each.meaning} |\n"
        for name, each in SETTINGS.items()
    )
    return "| Setting | Default | Takes | Meaning |\n|---|---|---|---|\n" + "".join(rows)


@pytest.mark.recorded
@pytest.mark.parametrize(
    ("name", "reference"), [("commands", command_reference), ("config", config_reference)]
)
def test_the_reference_is_current(name, reference, recording):
    page = ROOT / f"docs/{name}.md"
    head, shown, tail = re.split(r"(?<=<!-- generated -->\n\n)|(?=\n<!-- end -->)", page.read_text("utf-8"))
    if recording:
        page.write_text(head + reference() + tail, "utf-8", newline="\n")
    else:
        assert shown == reference(), "Run `python3 dev.py record`."


def test_every_command_and_option_has_help():
    for context in contexts():
        options = [each for each in context.command.params if isinstance(each, click.Option)]
        assert all(each.help for each in [context.command, *options]), context.command_path


def test_every_variable_that_we_read_is_listed():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "src").rglob("*.py"))
    named = re.findall(
        r"""environ\w*(?:\.get\(|\[)"([A-Z_]+)"|"([A-Z_]+)" in [\w.]*environ|"(STILLGOOD_\w+[A-Z])\"""",
        source,
    )
    of_options = {each.envvar for context in contexts() for each in context.command.params if each.envvar}
    listed = set(re.findall(r"`([A-Z_]+)`", (ROOT / "docs/config.md").read_text("utf-8")))
    assert {*map("".join, named), *of_options} - listed - UNLISTED_VARIABLES == set()


def headings_of(page):
    titles = re.findall(r"(?m)^#+ (.*)", re.sub(r"(?s)```.*?```", "", page.read_text("utf-8")))
    return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


def test_every_link_leads_to_a_page_and_heading():
    dead = [
        f"{page.name}: {path}#{heading}"
        for page in PAGES
        for path, heading in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose_of(page))
        if not (target := page.parent / (path or page.name)).exists()
        or (heading and heading not in headings_of(target))
    ]
    assert dead == []


def test_the_readme_links_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_architecture_names_functions_that_exist():
    rows = re.findall(r"(?m)^\| `(\S+\.py)`: ([^|]+)\|", (ROOT / "docs/architecture.md").read_text("utf-8"))
    assert len(rows) > 10
    missing = [
        f"{path}: {name}"
        for path, names in rows
        for name in re.findall(r"(\w+)`", names)
        if f"def {name}(" not in (ROOT / "src/stillgood" / path).read_text("utf-8")
    ]
    assert missing == []
