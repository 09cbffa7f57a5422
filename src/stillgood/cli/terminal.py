"""Printing and asking. Stored text is shown as text, never as terminal commands."""

import json
import os
import re
import sys
from collections.abc import Sequence

import click

from stillgood.model.errors import RefusedError, StillgoodError

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask.")
dry_run_option = click.option("--dry-run", is_flag=True, help="Show what would happen, and change nothing.")


def stand_in_for_closed_streams() -> None:
    """Python sets a stream to None when the caller has closed it, as a scheduler may."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115 - open until the end


def say(text: str = "", *, to_stderr: bool = False) -> None:
    stream = sys.stderr if to_stderr else sys.stdout
    visible = _CONTROL.sub(lambda control: ascii(control[0])[1:-1], text.replace("\r\n", "\n"))
    encoding = stream.encoding or "utf-8"
    try:
        click.echo(visible.encode(encoding, "backslashreplace").decode(encoding), file=stream)
    except BrokenPipeError:
        raise
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # or Python fails again as it exits
        raise StillgoodError(f"The output was not written: {error.strerror}. Send it elsewhere.") from None


def say_json(value: object) -> None:
    say(json.dumps(value, indent=2))


def report(as_json: bool, fields: object, text: str) -> None:
    if as_json:
        say_json(fields)
    else:
        say(text)


def warn(message: str) -> None:
    say(f"stillgood: {message}", to_stderr=True)


def say_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def can_ask() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def ask(question: str, *, default: bool = False) -> bool:
    """Without a terminal the answer is no."""
    return can_ask() and click.confirm(question, default=default, err=True)


def confirm(question: str, *, yes: bool, default: bool = False) -> None:
    if not yes and not ask(question, default=default):
        raise RefusedError("Nothing was changed." + ("" if can_ask() else " Run it again with --yes."))
