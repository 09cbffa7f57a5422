"""Running the commands that a file lists, as far as the user has approved them."""

from collections.abc import Iterable

from stillgood.app.evidence import running
from stillgood.app.workspace import Workspace
from stillgood.cli.context import caller_in
from stillgood.cli.evidence import say_run, warn_if_unrecorded
from stillgood.cli.terminal import ask, say
from stillgood.model.errors import StillgoodError


def run_approved(workspace: Workspace, scripts: Iterable[str], path: str) -> None:
    caller = caller_in(workspace)
    for script in scripts:
        if not running.is_approved(workspace, script):
            say(f"{path} lists a command that you have not approved:\n  {script}", to_stderr=True)
            if caller.is_agent or not ask("Run it, now and from now on?"):
                say("Not run. To approve it, run it yourself with `stillgood run`.", to_stderr=True)
                continue
        try:
            done = running.run(workspace, [script], caller, workspace.root)
        except StillgoodError as error:
            say(f"stillgood: {error}", to_stderr=True)
            continue
        say_run(done, to_stderr=True)
        warn_if_unrecorded(workspace, done)
