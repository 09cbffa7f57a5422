"""repeats."""

import click

from stillgood.app.learning import repeating
from stillgood.app.reports import with_nulls
from stillgood.cli.context import open_workspace
from stillgood.cli.terminal import json_option, say, say_json, say_table
from stillgood.model.text import one_line

_SHOWN = 20


@click.command()
@click.option(
    "--all", "in_full", is_flag=True, help=f"Show more than {_SHOWN} of each, and the other wordings."
)
@json_option
def repeats(in_full: bool, as_json: bool) -> None:
    """Show what you keep saying, and what sessions keep running.

    Lists what you said in more than one session, in the same words or in others, and the
    commands that most recent sessions ran. `stillgood promote ID` puts one where you need not
    say it again.
    """
    found = repeating.repeats(open_workspace())
    if as_json:
        say_json(
            {
                name: [with_nulls(each._asdict()) for each in listed]
                for name, listed in found._asdict().items()
            }
        )
        return
    if not found.said and not found.ran:
        say("Nothing has recurred yet. `stillgood import` brings in past sessions.")
        return
    limit = None if in_full else _SHOWN
    said = []
    for each in found.said[:limit]:
        state = f"in {each.written_in}" if each.written_in else each.status
        said.append((each.id, str(each.sessions), state, one_line(each.text, 400 if in_full else 100)))
        said += [("", "", "", f"  or: {one_line(other, 400)}") for other in each.wordings[1:] if in_full]
    _say_section("SAID", said, len(found.said[_SHOWN:]) if limit else 0)
    ran = [(each.id, str(each.sessions), each.status, each.command) for each in found.ran[:limit]]
    _say_section("RAN", ran, len(found.ran[_SHOWN:]) if limit else 0)
    say("`stillgood promote ID --to instructions` moves one there; `--to skill` and `--to guard` work too.")


def _say_section(title: str, rows: list[tuple[str, str, str, str]], left_out: int) -> None:
    if rows:
        say_table([("ID", "SESSIONS", "STATUS", title), *rows])
        say(f"and {left_out} more; --all shows them.\n" if left_out else "")
