"""distill."""

import os
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import click

from stillgood.app.callers import require_the_user
from stillgood.app.learning import distilling
from stillgood.cli.context import caller_in, open_workspace
from stillgood.cli.progress import Meter
from stillgood.cli.terminal import confirm, json_option, say, say_json, warn, yes_option
from stillgood.learn.distilling.client import Client
from stillgood.learn.distilling.endpoint import APIS, Endpoint, Usage, endpoint
from stillgood.learn.distilling.excerpts import INSTRUCTIONS
from stillgood.model.errors import StillgoodError
from stillgood.model.text import counted, one_line

_Command = Callable[..., None]
_KEY = "STILLGOOD_DISTILL_KEY"
_PRICE = click.FloatRange(0, 1e6)


class Prices(NamedTuple):
    """For a million tokens."""

    input: float | None
    output: float | None

    def cost(self, usage: Usage) -> float | None:
        if self.input is None or self.output is None:
            return None
        return (usage.input * self.input + usage.output * self.output) / 1e6

    def words(self, usage: Usage) -> str:
        cost = self.cost(usage)
        price = "; --price-in and --price-out give the cost" if cost is None else f", costing ${cost:.4f}"
        return f"{usage.input:,} tokens in and {usage.output:,} out{price}"

    def fields(self, usage: Usage) -> dict[str, object]:
        return {"input_tokens": usage.input, "output_tokens": usage.output, "cost": self.cost(usage)}


def _setting(name: str, help: str, **more: Any) -> Callable[[_Command], _Command]:
    variable = "STILLGOOD_DISTILL_" + name.upper().replace("-", "_")
    return click.option(f"--{name}", envvar=variable, help=f"{help} Or set {variable}.", **more)


@click.command()
@_setting("url", "The endpoint. There is no default.")
@_setting("model", "The model's name there.")
@_setting("api", "Default: anthropic if the URL suggests it.", type=click.Choice(APIS, case_sensitive=False))
@_setting("price-in", "Dollars for a million tokens in.", type=_PRICE, metavar="PRICE")
@_setting("price-out", "Dollars for a million tokens out.", type=_PRICE, metavar="PRICE")
@click.option("--key-env", metavar="NAME", help=f"The variable that holds the key. Default: {_KEY}.")
@click.option(
    "--max-tokens",
    type=click.IntRange(1),
    metavar="N",
    default=50_000,
    help="The cap, in and out. Default: 50000.",
)
@click.option(
    "--reply-tokens", type=click.IntRange(1), metavar="N", default=800, help="For one reply. Default: 800."
)
@click.option(
    "--timeout",
    type=click.FloatRange(0.1, 86_400),
    default=120,
    metavar="SECONDS",
    help="For one reply. Default: 120.",
)
@click.option(
    "--session", "sessions", multiple=True, metavar="ID", help="Only this session. May be repeated."
)
@click.option(
    "--days", type=click.IntRange(1, 36_500), metavar="N", help="Only sessions of the last so many days."
)
@click.option("--again", is_flag=True, help="Also send what was distilled before.")
@click.option("--dry-run", is_flag=True, help="Print what would be sent, and send nothing.")
@yes_option
@json_option
def distill(as_json: bool, dry_run: bool, yes: bool, **options: Any) -> None:
    """Have a model of your choice propose records from past sessions.

    It sends your messages and the agent's replies to an OpenAI- or Anthropic-compatible endpoint. A
    proposal is kept only if its quote is in the journal, and waits for `stillgood review`.
    """
    workspace = open_workspace()
    prices = Prices(options["price_in"], options["price_out"])
    budget = distilling.Budget(options["max_tokens"], options["reply_tokens"])
    target = None if dry_run and not options["url"] else _endpoint(options)
    plan = distilling.plan(workspace, budget, options["sessions"], options["days"], again=options["again"])
    if dry_run or target is None:
        _preview(plan, target, prices, as_json)
        return
    require_the_user(caller_in(workspace), "send the journal to a model")
    say(_forecast(plan, target, prices), to_stderr=True)
    confirm("Send it?", yes=yes or not plan.excerpts)
    client, total = Client(target, options["timeout"]), len(plan.excerpts)
    with Meter("Request") as meter:
        outcome = distilling.distill(workspace, plan, budget, client, lambda number: meter.at(number, total))
    if as_json:
        say_json(_fields(outcome, prices) | {"estimate": prices.fields(plan.estimate), "dry_run": False})
    elif outcome.requests:
        _report(outcome, prices)
    if outcome.problem:
        warn(outcome.problem)
        sys.exit(2)
    sys.exit(1 if outcome.unreadable else 0)


def _endpoint(options: dict[str, Any]) -> Endpoint:
    if not options["url"] or not options["model"]:
        raise StillgoodError(
            "No model is set up, and there is no default. Name one, as in: "
            "stillgood distill --url http://127.0.0.1:8080/v1 --model NAME"
        )
    key = os.environ.get(options["key_env"] or _KEY, "")
    if options["key_env"] and not key:
        raise StillgoodError("The variable named by --key-env is not set. Give its name, not the key.")
    return endpoint(options["url"], options["api"] or "", options["model"], key)


def _forecast(plan: distilling.Plan, target: Endpoint | None, prices: Prices) -> str:
    if not plan.excerpts:
        return "There is nothing new to distill."
    sessions = counted(len({excerpt.session for excerpt in plan.excerpts}), "session")
    whither = f" to {target.model} at {target}" if target else ""
    rest = " The token cap leaves the rest for another run." if plan.is_cut_short else ""
    requests = counted(len(plan.excerpts), "request")
    return f"{requests}{whither}, from {sessions}.{rest}\nEstimate: up to {prices.words(plan.estimate)}."


def _preview(plan: distilling.Plan, target: Endpoint | None, prices: Prices, as_json: bool) -> None:
    if as_json:
        say_json(
            {
                "dry_run": True,
                "endpoint": target and str(target),
                "instructions": INSTRUCTIONS,
                "requests": len(plan.excerpts),
                "excerpts": [{"session": excerpt.session, "text": excerpt.text} for excerpt in plan.excerpts],
                "estimate": prices.fields(plan.estimate),
                "capped": plan.is_cut_short,
            }
        )
        return
    if plan.excerpts:
        say(f"--- With each request\n{INSTRUCTIONS}\n")
    for excerpt in plan.excerpts:
        say(f"--- From session {excerpt.session}\n{excerpt.text}\n")
    say(f"{_forecast(plan, target, prices)}\nNothing was sent.")


def _report(outcome: distilling.Outcome, prices: Prices) -> None:
    for record in outcome.proposals:
        say(f"{record.id}  {one_line(record.title, 100)}")
    advice = " See them with `stillgood review`." if outcome.proposals else ""
    say(f"{counted(len(outcome.proposals), 'proposal')} from {counted(outcome.requests, 'request')}.{advice}")
    for reason, count in outcome.dropped.items():
        say(f"Dropped {count}: {reason}.")
    if outcome.unreadable:
        say(f"{counted(outcome.unreadable, 'answer')} could not be read. The next run asks again.")
    if outcome.is_cut_short:
        say("The token cap was reached. Run it again for the rest.")
    say(f"Used {'about ' if outcome.is_estimated else ''}{prices.words(outcome.usage)}.")


def _fields(outcome: distilling.Outcome, prices: Prices) -> dict[str, object]:
    shown = ("id", "kind", "text", "quote", "provenance")
    return {
        "proposals": [
            {name: getattr(record, name) or None for name in shown} for record in outcome.proposals
        ],
        "dropped": [{"reason": reason, "count": count} for reason, count in outcome.dropped.items()],
        "requests": outcome.requests,
        "unreadable": outcome.unreadable,
        "usage": prices.fields(outcome.usage) | {"estimated": outcome.is_estimated},
        "capped": outcome.is_cut_short,
        "problem": outcome.problem or None,
    }
