"""What all commands share: exit codes, errors, progress, no colour, and completion."""

import re
import shutil
import sys
import threading
import time

import pytest
from click.testing import CliRunner
from distilling.servers import Server, says
from manual.pages import spans_of
from support.needs import ROOT
from support.terminal import Terminal, at_a_terminal

from stillgood.cli import handoffs, progress
from stillgood.cli.main import main


def test_an_error_leaves_no_json_and_exits_by_its_kind(bare):
    name = bare.note("fact", "Carts expire")["id"]
    for arguments, code in ((["show", "nothing"], 2), (["list", "--nothing"], 2), (["forget", name], 1)):
        done = bare.run(*arguments, "--json", code=code)
        assert (done.stdout, bool(done.stderr)) == ("", True)


def test_a_bug_exits_2_with_its_traceback(monkeypatch):
    monkeypatch.setattr(handoffs, "open_workspace", lambda: 1 / 0)
    monkeypatch.setattr("gc.set_threshold", lambda _: None)  # leave this process as it is
    done = CliRunner().invoke(main, ["handoff"])
    assert (done.exit_code, "ZeroDivisionError" in done.stderr) == (2, True)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(
    ("command", "code", "said"),
    [
        ("list >&- 2>&-", 0, ""),
        ("note rule - <&-", 2, "stillgood: The note has no text.*"),
        ("list --json >/dev/full", 2, "stillgood: The output was not written: No space left on device.*"),
    ],
)
def test_a_closed_or_full_stream_is_no_crash(bare, command, code, said):
    done = bare.call("sh", "-c", f"stillgood {command}")
    assert done.returncode == code
    assert re.fullmatch(said, done.stderr.strip()), done.stderr


def test_forget_takes_an_id_or_a_text(bare):
    for arguments in ([], ["e1", "--text", "hunter2"]):
        assert "either an ID or --text" in bare.run("forget", *arguments, code=2).stderr


def test_json_may_stand_before_a_subcommand(bare):
    assert bare.run("semantic", "--json", "off").stdout == bare.run("semantic", "off", "--json").stdout


@pytest.mark.parametrize(("is_a_terminal", "drawn"), [(True, "\rIndexing 2 of 1,000 (0 s)"), (False, "")])
def test_progress_is_drawn_only_at_a_terminal_and_erased(monkeypatch, is_a_terminal, drawn):
    written = []
    monkeypatch.setattr(progress, "_write", written.append)
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(progress.time, "monotonic", lambda: 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_a_terminal)
    meter = progress.Meter("Indexing")
    meter.at(2, 1000)
    with meter:
        while is_a_terminal and not written:
            time.sleep(0.01)
        with meter.paused():
            at_the_pause = list(written)
    erased = f"\r{' ' * (len(drawn) - 1)}\r"
    for lines in (at_the_pause, written):
        assert lines[:1] + lines[-1:] == ([drawn, erased] if drawn else [])


def test_slow_work_shows_its_progress_and_leaves_no_trace_of_it(project, agent):
    agent.prompt("Round the totals in the cart to whole cents")
    was_seen = threading.Event()

    def slowly(handler):
        was_seen.wait(120)
        says('{"memories": []}')(handler)

    with (
        Server(slowly) as model,
        Terminal(project, "distill", "--url", model.url, "--model", "m", "-y") as terminal,
    ):
        terminal.expect("\rRequest 1 of 1 (")
        was_seen.set()
    assert re.search(r"\r {20,}\r0 proposals from 1 request", terminal.screen)


def test_a_terminal_gets_no_escape_codes(project):
    project.write({"CLAUDE.md": "See `src/\x1b[31mgone.py`.\n"})
    project.note("fact", "Alarms are \x1b[31mred")
    asking_for_colour = {"TERM": "xterm-256color", "FORCE_COLOR": "1"}
    for command in ("--help", "lst", "list", "check", "doctor", "brief"):
        assert "\x1b" not in at_a_terminal(project, command, typed="", code=None, env=asking_for_colour)


ASKING_FOR_COMPLETIONS = {
    "bash": '{}; COMP_WORDS=(stillgood task ver) COMP_CWORD=2; _stillgood_completion stillgood; echo "$COMPREPLY"',
    "zsh": "autoload -U compinit; compinit -u -D; {}; _describe() {{ print ${{(P)3}} }}; "
    "words=(stillgood task ver) CURRENT=3; $_comps[stillgood]",
    "fish": "{}; complete --do-complete 'stillgood task ver'",
}


@pytest.mark.parametrize("shell", ASKING_FOR_COMPLETIONS)
def test_the_manuals_line_makes_a_shell_complete(bare, shell):
    if not shutil.which(shell) or (shell, sys.platform) == ("bash", "darwin"):  # Apple's is 3.2
        pytest.skip(f"needs {shell}")
    line = next(span for span in spans_of(ROOT / "docs/getting-started.md") if f"{shell}_source" in span)
    done = bare.call(shell, "-c", ASKING_FOR_COMPLETIONS[shell].format(line.replace("\\|", "|")))
    assert done.stdout.startswith("verify"), done.stderr


def test_review_quotes_what_was_said_in_several_sessions_once(project):
    for name in ("s1", "s2", "s3"):
        project.session(name).prompt("Never edit the generated client by hand.")
    shown = project.run("review").stdout
    assert (shown.count("> Never edit"), shown.count("      (")) == (1, 3)
