"""demo."""

import tempfile
import textwrap
from pathlib import Path

import click

from stillgood.cli.terminal import say
from stillgood.demo.story import play


@click.command()
def demo() -> None:
    """See it all in a throwaway repository, with no agent or key."""
    with tempfile.TemporaryDirectory(prefix="stillgood-demo-", ignore_cleanup_errors=True) as folder:
        for number, scene in enumerate(play(Path(folder)), 1):
            say(f"{number}. {scene.title}\n{scene.narration}\n\n{textwrap.indent(scene.output, '    ')}\n")
    say("The repository is deleted, and your settings were not touched. To begin for real: stillgood init")
