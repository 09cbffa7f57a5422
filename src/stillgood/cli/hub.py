"""hub. Its use cases are imported late, so that the help needs no psycopg."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from stillgood.app.sharing.reaching import require_link
from stillgood.cli.context import open_as_the_user, open_workspace
from stillgood.cli.sections import SectionedGroup
from stillgood.cli.terminal import confirm, json_option, report, say, say_json, say_table, yes_option
from stillgood.model.text import counted, one_line
from stillgood.model.times import utc_text

if TYPE_CHECKING:
    from stillgood.app.sharing.joining import Status
    from stillgood.hub.links import Link

_SECTIONS = {
    "For each member": ("join", "status", "set", "forget", "leave"),
    "For the owner": ("init", "add", "remove", "prune"),
}


@click.group(cls=SectionedGroup, sections=_SECTIONS)
def hub() -> None:
    """Share episodes, evidence, messages and claims through PostgreSQL."""


@hub.command("init")
@click.argument("url", default="", required=False)
@json_option
def initialise(url: str, as_json: bool) -> None:
    """Create a hub's schema, or migrate it. Whoever does so owns the hub.

    URL is postgresql://ROLE:PASSWORD@HOST:PORT/DATABASE. Without it, STILLGOOD_HUB_URL is used.
    """
    from stillgood.app.sharing.joining import set_up

    place, before, after = set_up(url)
    if as_json:
        say_json({"hub": place, "format": after, "format_before": before})
    elif before == after:
        say(f"The hub at {place} is up to date, in format {after}.")
    elif before:
        say(f"Migrated the hub at {place} from format {before} to {after}.")
    else:
        say(f"Created a hub at {place}. In each clone, run `stillgood hub join URL`.")


@hub.command()
@click.argument("url", default="", required=False)
@click.option("--repository", default="", metavar="NAME", help="Its name on the hub, if git cannot tell.")
@json_option
def join(url: str, repository: str, as_json: bool) -> None:
    """Connect this clone to a hub. Nothing is shared until `sync`.

    URL is kept in a private file in your data folder. Without it, STILLGOOD_HUB_URL is read each time.
    """
    from stillgood.app.sharing import joining

    link = joining.join(open_workspace(), url, repository)
    text = f"Joined {link.repository} at {link.place} as {link.role}. Next, run `stillgood sync`."
    report(as_json, _link_fields(link), text)


@hub.command()
@json_option
def status(as_json: bool) -> None:
    """Show the hub, your settings, the members and the claims. Exits 1 if the hub cannot be used."""
    from stillgood.app.sharing import joining

    found = joining.status(open_workspace())
    if as_json:
        say_json(_status_fields(found))
    else:
        _say_status(found)
    sys.exit(1 if found.problem else 0)


@hub.command("set")
@click.option("--auto-sync/--no-auto-sync", default=None, help="Sync in the background as sessions go.")
@click.option("--share-prompts/--no-share-prompts", default=None, help="Share all your prompts too.")
@json_option
def choose(auto_sync: bool | None, share_prompts: bool | None, as_json: bool) -> None:
    """Change this clone's settings. Both are off at first."""
    from stillgood.app.sharing import joining

    workspace = open_as_the_user("share their prompts") if share_prompts else open_workspace()
    link = joining.choose(workspace, share_prompts=share_prompts, automatic=auto_sync)
    report(as_json, _link_fields(link), _link_text(link))
    if link.agreed != link.terms:
        say("Nothing leaves until `stillgood sync` has shown it to you.", to_stderr=as_json)


@hub.command()
@click.argument("role")
@json_option
def add(role: str, as_json: bool) -> None:
    """Let a role, or a group role, into this repository.

    A role that does not exist is created, and its password is shown once.
    """
    from stillgood.app.sharing.administering import add_member

    workspace = open_as_the_user("add a member")
    password, link = add_member(workspace, role), require_link(workspace)
    if as_json:
        say_json({"role": role, "repository": link.repository, "password": password or None})
    else:
        say(f"{role} is a member of {link.repository}.")
        if password:
            say(f"The new role's password, which is not kept: {password}")


@hub.command()
@click.argument("role")
@json_option
def remove(role: str, as_json: bool) -> None:
    """End a role's access to this repository, and its claims."""
    from stillgood.app.sharing.administering import remove_member

    workspace = open_as_the_user("remove a member")
    remove_member(workspace, role)
    text = f"{role} is no longer a member. What they shared stays, as does what they fetched."
    report(as_json, {"role": role, "repository": require_link(workspace).repository}, text)


@hub.command()
@click.argument("name", metavar="ID")
@yes_option
@json_option
def forget(name: str, yes: bool, as_json: bool) -> None:
    """Erase a row that `recall --team` found: your own, or anyone's if you own the hub."""
    from stillgood.app.sharing import administering

    workspace = open_as_the_user("erase memory")
    row = administering.erasable(workspace, name)
    say(f"{row.kind} from {row.author}: {one_line(row.text)}", to_stderr=as_json)
    confirm("Erase it on the hub and in every clone?", yes=yes)
    administering.erase(workspace, row)
    text = "Erased on the hub. Each clone, this one too, erases it at its next sync."
    report(as_json, {"forgotten": name}, text)


@hub.command()
@click.option(
    "--keep-days",
    "days",
    type=click.IntRange(1, 36_500),
    required=True,
    metavar="N",
    help="Older rows go.",
)
@yes_option
@json_option
def prune(days: int, yes: bool, as_json: bool) -> None:
    """Delete this repository's old rows from the hub. Clones keep theirs."""
    from stillgood.app.sharing import administering

    workspace = open_as_the_user("erase memory")
    link = require_link(workspace)
    confirm(
        f"Delete what is older than {counted(days, 'day')} from {link.repository} at {link.place}?", yes=yes
    )
    deleted = administering.prune(workspace, days)
    report(as_json, {"deleted": deleted}, f"Deleted {counted(deleted, 'row')}.")


@hub.command()
@yes_option
@json_option
def leave(yes: bool, as_json: bool) -> None:
    """Disconnect this clone: delete its saved URL, and teammates' events. The hub is not changed."""
    from stillgood.app.sharing import leaving

    workspace = open_workspace()
    link = require_link(workspace)
    if due := leaving.withdrawals_due(workspace):
        say(
            f"{counted(due, 'forgotten event')} will stay on the hub unless you run `stillgood sync` first.",
            to_stderr=as_json,
        )
    confirm(f"Leave {link.repository} at {link.place}?", yes=yes)
    leaving.leave(workspace)
    report(as_json, _link_fields(link), "Left. What you shared stays on the hub.")


def _link_fields(link: Link) -> dict[str, object]:
    settings = {"auto_sync": link.automatic, "share_prompts": link.share_prompts}
    return {"hub": link.place, "repository": link.repository, "role": link.role, **settings}


def _link_text(link: Link) -> str:
    return (
        f"Hub: {link.repository} at {link.place}, as {link.role}\n"
        f"Automatic sync: {'on' if link.automatic else 'off'}\n"
        f"Prompts shared: {'all' if link.share_prompts else 'only the request in each episode'}"
    )


def _status_fields(found: Status) -> dict[str, object]:
    return _link_fields(found.link) | {
        "last_sync": _when(found.last_sync),
        "to_erase": found.withdrawals_due,
        "problem": found.problem or None,
        "members": [{"role": each.role, "last_sync": _when(each.last_sync)} for each in found.members],
        "claims": [claim._asdict() | {"seconds_left": round(claim.seconds_left)} for claim in found.claims],
    }


def _say_status(found: Status) -> None:
    due = f"; {found.withdrawals_due} forgotten, not yet erased there" if found.withdrawals_due else ""
    say(f"{_link_text(found.link)}\nLast sync: {_when(found.last_sync) or 'never'}{due}\n")
    if found.problem:
        say(found.problem)
    else:
        members = [(each.role, _when(each.last_sync) or "never") for each in found.members]
        say_table([("MEMBER", "LAST SYNC"), *members])
    for claim in found.claims:
        minutes = counted(round(claim.seconds_left / 60), "more minute")
        say(one_line(f"{claim.author} ({claim.holder}) holds {claim.task} {claim.step} for {minutes}."))


def _when(at: float | None) -> str | None:
    return utc_text(at) if at else None
