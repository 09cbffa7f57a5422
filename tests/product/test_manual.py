"""The manual matches the product. Run this file to write the command reference again."""

import re
from pathlib import Path

import click

from stillgood.cli.main import main

ROOT = Path(__file__).resolve().parents[2]
REFERENCE = ROOT / "docs/commands.md"


def contexts(command, parent=None):
    context = click.Context(
        command, parent, info_name=command.name if parent else "stillgood", terminal_width=110
    )
    yield context
    for name in command.list_commands(context) if isinstance(command, click.Group) else ():
        yield from contexts(command.get_command(context, name), context)


def reference():
    pages = (
        f"## {context.command_path}\n\n```text\n{context.get_help()}\n```\n" for context in contexts(main)
    )
    return "# Commands\n\nThis page is generated from `--help`.\n\n" + "\n".join(pages)


def test_every_command_and_option_has_help():
    for context in contexts(main):
        options = [each for each in context.command.params if isinstance(each, click.Option)]
        assert all(each.help for each in [context.command, *options]), context.command_path


def test_the_reference_is_current():
    assert REFERENCE.read_text("utf-8") == reference()


def test_every_link_in_the_manual_leads_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
        for target in re.findall(r"\]\((?!https:)([^)#]+)", prose):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def test_the_readmes_examples_run(project):
    project.write({"src/net.py": "def with_retry(send):\n    return send()\n"})
    section = (ROOT / "README.md").read_text("utf-8").partition("## Use it")[2].partition("\n## ")[0]
    examples = re.findall(r"^stillgood .*", section, re.MULTILINE)
    assert len(examples) == 7
    assert [example for example in examples if project.call("sh", "-c", example).returncode] == []


def test_getting_started_prints_what_it_shows(bare):
    bare.commit({"src/net.py": "def with_retry(send):\n    return send()\n", ".gitignore": "__pycache__\n"})
    page = (ROOT / "docs/getting-started.md").read_text("utf-8")
    examples = re.findall(r"^\$ (.*)\n((?:(?!\$ |```).*\n)*)", page, re.MULTILINE)
    assert len(examples) == 9
    for command, shown in examples:
        done = bare.call("sh", "-c", f"{command} 2>&1")
        pattern = ".*".join(re.escape(part.strip()) for part in shown.split("…"))
        assert (done.returncode, bool(re.fullmatch(pattern, done.stdout.strip(), re.DOTALL))) == (0, True), (
            done.stdout
        )


def test_commands_complete_in_a_shell(bare):
    typed = {"_STILLGOOD_COMPLETE": "bash_complete", "COMP_WORDS": "stillgood task ver", "COMP_CWORD": "2"}
    assert bare.run(env=typed).stdout == "plain,verify\n"


if __name__ == "__main__":
    REFERENCE.write_text(reference(), "utf-8")
