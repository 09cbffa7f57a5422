"""Every example in the manual and the skills parses, and every transcript is what the product prints."""

import re
import shlex

import click
import pytest
from manual import scenes
from manual.pages import PAGES, blocks_of, is_as_shown, spans_of, transcripts_of
from support.needs import ROOT
from support.terminal import Terminal

from stillgood.cli.main import main

README = PAGES[0]
_PLACEHOLDER = re.compile(r"[A-Z_]+|.*[|…].*")


def examples_in(page):
    """In prose, a command may be named without its arguments, and an option without its command."""
    scripts = "".join(blocks_of(page, "sh", "yaml")).replace("\\\n", " ")
    lines = [*scripts.splitlines(), *(command for command, _ in transcripts_of(page))]
    calls = [(call, True) for line in lines for call in re.findall(r"(?:^\s*|&& |run: )(stillgood .*)", line)]
    return calls + [(span, False) for span in spans_of(page) if span.startswith("stillgood ")]


def fault_of(example, is_whole):
    lexer = shlex.shlex(
        re.sub(r"\[([^\]]*?)( or \w+)?\]", r"\1", example), posix=True, punctuation_chars=";&>"
    )
    lexer.whitespace_split = True
    command, (_, *words) = main, list(iter(lambda: re.sub(r"^[;&>]+$", "", lexer.get_token() or ""), ""))
    while words and words[0] in getattr(command, "commands", ()):
        command = command.commands[words.pop(0)]
    if isinstance(command, click.Group) and words and not words[0].startswith("-"):
        return "" if _PLACEHOLDER.fullmatch(words[0]) else f"no command {words[0]}"
    try:
        if words or is_whole:
            stated = [word for word in words if word not in ("--help", "--version")]
            command.make_context("stillgood", stated, **main.context_settings)
    except click.MissingParameter as error:
        return error.format_message() if is_whole else ""
    except click.UsageError as error:
        refused = re.match(r"'([^']*)' is not", error.message)
        return "" if refused and _PLACEHOLDER.fullmatch(refused[1]) else error.format_message()
    return ""


def test_every_example_parses():
    pages = [*PAGES, *(ROOT / "src").rglob("*.md")]
    faults = {f"{page.name}: {each[0]}": fault_of(*each) for page in pages for each in examples_in(page)}
    assert len(faults) > 100
    assert {example: fault for example, fault in faults.items() if fault} == {}


@pytest.mark.parametrize("example", ["lst", "task nxt", "list --knd rule", "note law x", "show", "gc now"])
def test_a_wrong_example_would_be_noticed(example):
    assert fault_of(f"stillgood {example}", is_whole=True)


def printed_by(project, command):
    if command == "stillgood ui":  # it serves until it is stopped
        with Terminal(project, "ui", code=None) as terminal:
            terminal.expect("Ctrl+C")
            terminal.stop()
        return terminal.screen.partition("\n")[0]
    done = project.call("sh", "-c", command)
    assert done.returncode == (1 if command.startswith("stillgood check") else 0), done.stderr
    return done.stdout


@pytest.mark.parametrize("page", list(filter(transcripts_of, PAGES)), ids=lambda page: page.stem)
def test_a_transcript_is_what_the_product_prints(bare, page):
    real_ids = getattr(scenes, page.stem.lower().replace("-", "_"))(bare) or {}
    for command, shown in transcripts_of(page):
        printed = printed_by(bare, " ".join(real_ids.get(word, word) for word in command.split(" ")))
        assert not shown.strip() or is_as_shown(printed, shown), f"$ {command}\n{printed}"


def test_the_readmes_commands_run(project):
    scenes.readme(project)
    examples = [example for example, is_whole in examples_in(README) if is_whole]
    assert len(examples) == 7
    assert [example for example in examples if project.call("sh", "-c", example).returncode] == []
