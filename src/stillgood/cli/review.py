"""review."""

import shutil
import sys
import textwrap

import click

from stillgood.app.callers import require_the_user
from stillgood.app.review import reviewing
from stillgood.app.review.items import ACTIONS, Item, item_fields
from stillgood.app.workspace import Workspace
from stillgood.cli.context import caller_in, open_workspace, warn_of_unread
from stillgood.cli.keys import discard_typed, read_key
from stillgood.cli.terminal import can_ask, json_option, report, say, say_json, warn
from stillgood.model.errors import StillgoodError
from stillgood.model.text import counted, cut

_SHOWN_BYTES = 2000
_SKIP, _QUIT = "s", "q"


@click.command()
@click.argument("name", metavar="[ID]", required=False)
@click.argument(
    "action", type=click.Choice(ACTIONS, case_sensitive=False), metavar="[ACTION]", required=False
)
@click.option("--text", default="", help="The new wording, for edit or merge.")
@json_option
def review(name: str | None, action: str | None, text: str, as_json: bool) -> None:
    """Go through proposals, stale records, duplicates and conflicts.

    At a terminal, one key settles each. Elsewhere they are only listed. With an ID and an ACTION
    (accept, edit, merge, reject, or in a conflict other), that one is settled.
    """
    workspace = open_workspace()
    if text and action not in ("edit", "merge"):
        raise click.UsageError("--text goes with the action edit or merge.")
    if name and action:
        require_the_user(caller_in(workspace), "settle what waits for review")
        outcome = reviewing.settle(workspace, name, action, text)
        report(as_json, {"id": name, "action": action, "outcome": outcome}, outcome)
        return
    reviewing.gather(workspace)
    items = [reviewing.require_item(workspace, name)] if name else reviewing.inbox(workspace)
    if as_json:
        say_json([item_fields(item) for item in items])
    elif not items:
        say("Nothing waits for review.")
    elif can_ask() and sys.stdout.isatty() and not caller_in(workspace).is_agent:
        _go_through(workspace, items, may_look_again=not name)
    else:
        for item in items:
            _show(item, "")
            choices = (
                verb if effect.startswith(verb) else f"{verb} ({effect})"
                for verb, effect in item.actions.items()
            )
            say(_indented(f"Actions: {', '.join(choices)}") + "\n")
        say(f"{counted(len(items), 'item')} to review. To settle one: stillgood review ID ACTION")
    warn_of_unread(workspace)


def _go_through(workspace: Workspace, items: list[Item], *, may_look_again: bool) -> None:
    """Settling one item can end or alter another, which then waits for a fresh look at the inbox."""
    shown: set[str] = set()
    while items:
        before = len(shown)
        for position, item in enumerate(items):
            if reviewing.is_current(workspace, item):
                shown.add(item.id)
                discard_typed()
                _show(item, f"[{len(shown)}/{len(shown) + len(items) - position - 1}] ")
                if not _settle(workspace, item):
                    return
        has_more = may_look_again and before < len(shown) < before + len(items)
        items = [item for item in reviewing.inbox(workspace) if item.id not in shown] if has_more else []


def _settle(workspace: Workspace, item: Item) -> bool:
    """False if the user has had enough."""
    keys = {action[0]: action for action in ACTIONS if action in item.actions}
    effects = {key: item.actions[action] for key, action in keys.items()} | {_SKIP: "skip", _QUIT: "quit"}
    say("\n" + "\n".join(f"  {key}  {effect}" for key, effect in effects.items()))
    while (key := _next_key()) not in (_SKIP, _QUIT):
        text = _edited(item.text) if keys.get(key) == "edit" else ""
        if text is not None and key in keys:
            try:
                say(reviewing.settle_item(workspace, item, keys[key], text))
                break
            except StillgoodError as error:
                warn(str(error))
    say()
    return key != _QUIT


def _next_key() -> str:
    typed = read_key()
    return typed.strip().lower() if typed else _QUIT


def _edited(text: str) -> str | None:
    try:
        edited = click.edit(text + "\n", extension=".md")
    except click.ClickException as error:
        warn(f"{error.message}. Set EDITOR to your editor.")
        return None
    if not edited or not edited.strip():
        say("Nothing was saved. Choose again.")
        return None
    return edited


def _show(item: Item, opening: str) -> None:
    say(f"{opening}{item.kind} {item.id}: {'; '.join(item.reasons)}")
    for record in item.records[:1] if item.kind in ("proposal", "stale") else ():
        if all(record.text != words.text for words in item.sources[:1]):
            say(_indented(record.text))
        facts = {
            "Why": record.why,
            "Scope": record.scope if record.scope != "repo" else "",
            "Protects" if record.protect else "About": ", ".join(map(str, record.anchors)),
            "Forbids": " and ".join(filter(None, (record.forbid, record.forbid_command))),
        }
        for label, value in facts.items():
            if value:
                say(_indented(f"{label}: {value}"))
    quoted = None
    for words in item.sources:
        if words.text != quoted or item.kind != "proposal":  # both sides of a pair are shown, even if equal
            say(_indented(words.text, "  > "))
        say(f"      ({words.origin})")
        quoted = words.text


def _indented(text: str, margin: str = "  ") -> str:
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else _SHOWN_BYTES
    lines = cut(text, _SHOWN_BYTES).splitlines()
    wrapped = (part for line in lines for part in textwrap.wrap(line, max(width - len(margin), 20)) or [""])
    return "\n".join(f"{margin}{part}".rstrip() for part in wrapped)
