"""hub and sync. Their use cases are imported late, so that the help needs no psycopg."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from stillgood.app.reports import moment
from stillgood.app.sharing.reaching import require_link
from stillgood.app.sharing.turns import turn
from stillgood.cli.context import caller_in, open_workspace
from stillgood.cli.sync_output import outcome_text, preview_text, row_fields
from stillgood.cli.terminal import confirm, json_option, say, say_json, say_table, yes_option
from stillgood.model.text import counted, one_line

if TYPE_CHECKING:
    from stillgood.app.workspace import Workspace
    from stillgood.hub.links import Link
    from stillgood.hub.shapes import Row


@click.group()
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
    if as_json:
        say_json(_link_fields(link))
    else:
        say(f"Joined {link.repository} at {link.place} as {link.role}. Next, run `stillgood sync`.")


@hub.command()
@json_option
def status(as_json: bool) -> None:
    """Show the hub, your settings, the members and the claims. Exits 1 if the hub cannot be used."""
    from stillgood.app.sharing import joining

    found = joining.status(open_workspace())
    members = [{"role": m.role, "last_sync": m.last_sync and moment(m.last_sync)} for m in found.members]
    last_sync = found.last_sync and moment(found.last_sync)
    if as_json:
        held = [{**claim._asdict(), "seconds_left": round(claim.seconds_left)} for claim in found.claims]
        here = {"last_sync": last_sync, "to_erase": found.withdrawals_due, "problem": found.problem or None}
        say_json({**_link_fields(found.link), **here, "members": members, "claims": held})
    else:
        _say_link(found.link)
        due = f"; {found.withdrawals_due} forgotten, not yet erased there" if found.withdrawals_due else ""
        say(f"Last sync: {last_sync or 'never'}{due}\n")
        if found.problem:
            say(found.problem)
        else:
            say_table(
                [
                    ("MEMBER", "LAST SYNC"),
                    *((str(m["role"]), str(m["last_sync"] or "never")) for m in members),
                ]
            )
        for claim in found.claims:
            minutes = counted(round(claim.seconds_left / 60), "more minute")
            say(one_line(f"{claim.author} ({claim.holder}) holds {claim.task} {claim.step} for {minutes}."))
    sys.exit(bool(found.problem))


@hub.command("set")
@click.option("--auto-sync/--no-auto-sync", default=None, help="Sync in the background as sessions go.")
@click.option("--share-prompts/--no-share-prompts", default=None, help="Share all your prompts too.")
def choose(auto_sync: bool | None, share_prompts: bool | None) -> None:
    """Change this clone's settings. Both are off at first."""
    from stillgood.app.sharing import joining

    workspace = _users_workspace("share their prompts") if share_prompts else open_workspace()
    link = joining.choose(workspace, share_prompts=share_prompts, automatic=auto_sync)
    _say_link(link)
    if link.agreed != link.terms:
        say("Nothing leaves until `stillgood sync` has shown it to you.")


@hub.command()
@click.argument("role")
@json_option
def add(role: str, as_json: bool) -> None:
    """Let a role, or a group role, into this repository. For the hub's owner.

    A role that does not exist is created, and its password is shown once.
    """
    from stillgood.app.sharing.administering import add_member

    workspace = _users_workspace("add a member")
    password, link = add_member(workspace, role), require_link(workspace)
    if as_json:
        say_json({"role": role, "repository": link.repository, "password": password or None})
    else:
        say(f"{role} is a member of {link.repository}.")
        if password:
            say(f"The new role's password, which is not kept: {password}")


@hub.command()
@click.argument("role")
def remove(role: str) -> None:
    """End a role's access to this repository, and its claims. For the hub's owner."""
    from stillgood.app.sharing.administering import remove_member

    remove_member(_users_workspace("remove a member"), role)
    say(f"{role} is no longer a member. What they shared stays, as does what they fetched.")


@hub.command()
@click.argument("name", metavar="ID")
@yes_option
def forget(name: str, yes: bool) -> None:
    """Erase a row that `recall --team` found: your own, or anyone's if you own the hub."""
    from stillgood.app.sharing import administering

    workspace = _users_workspace("erase memory")
    row = administering.erasable(workspace, name)
    say(f"{row.kind} from {row.author}: {one_line(row.text)}")
    confirm("Erase it on the hub and in every clone?", yes=yes)
    administering.erase(workspace, row)
    say("Erased on the hub. Each clone, this one too, erases it at its next sync.")


@hub.command()
@click.option("--days", type=click.IntRange(1, 36_500), required=True, help="Keep this many days.")
@yes_option
def prune(days: int, yes: bool) -> None:
    """Delete this repository's old rows from the hub. Clones keep theirs. For the hub's owner."""
    from stillgood.app.sharing import administering

    workspace = _users_workspace("erase memory")
    link = require_link(workspace)
    confirm(
        f"Delete what is older than {counted(days, 'day')} from {link.repository} at {link.place}?", yes=yes
    )
    say(f"Deleted {counted(administering.prune(workspace, days), 'row')}.")


@hub.command()
@yes_option
def leave(yes: bool) -> None:
    """Disconnect this clone: delete its saved URL, and teammates' events. The hub is not changed."""
    from stillgood.app.sharing import leaving

    workspace = open_workspace()
    link = require_link(workspace)
    if due := leaving.withdrawals_due(workspace):
        say(f"{counted(due, 'forgotten event')} will stay on the hub unless you run `stillgood sync` first.")
    confirm(f"Leave {link.repository} at {link.place}?", yes=yes)
    leaving.leave(workspace)
    say("Left. What you shared stays on the hub.")


@click.command()
@yes_option
@click.option("--dry-run", is_flag=True, help="Show what would leave, without asking the hub.")
@click.option("--all", "start_over", is_flag=True, help="Offer and fetch everything again.")
@json_option
def sync(yes: bool, dry_run: bool, start_over: bool, as_json: bool) -> None:
    """Fetch teammates' work from the hub, and send yours. The first time, show what leaves and ask."""
    workspace = open_workspace()
    link = require_link(workspace)
    from stillgood.app.sharing import syncing

    def approve(rows: list[Row]) -> None:
        if not (as_json and yes):
            say(preview_text(link, rows), to_stderr=as_json)
        confirm("Share this, and the like from now on?", yes=yes)

    if dry_run:
        rows = syncing.leaving(workspace)
        if as_json:
            say_json({"leaving": row_fields(rows)})
        else:
            say(preview_text(link, rows))
        return
    with turn(workspace):
        outcome = syncing.sync(workspace, approve, start_over=start_over)
    if as_json:
        say_json(outcome._asdict())
    else:
        say(outcome_text(outcome))
    sys.exit(bool(outcome.lost_claims))


def _users_workspace(action: str) -> Workspace:
    from stillgood.app.records.noting import require_the_user

    workspace = open_workspace()
    require_the_user(caller_in(workspace), action)
    return workspace


def _link_fields(link: Link) -> dict[str, object]:
    settings = {"auto_sync": link.automatic, "share_prompts": link.share_prompts}
    return {"hub": link.place, "repository": link.repository, "role": link.role, **settings}


def _say_link(link: Link) -> None:
    say(f"Hub: {link.repository} at {link.place}, as {link.role}")
    say(f"Automatic sync: {'on' if link.automatic else 'off'}")
    say(f"Prompts shared: {'all' if link.share_prompts else 'only the request in each episode'}")
