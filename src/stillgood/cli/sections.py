"""Help that lists a group's commands by purpose, in the order of their use."""

from collections.abc import Iterable, Mapping
from typing import Any

import click


class SectionedGroup(click.Group):
    def __init__(self, *arguments: Any, sections: Mapping[str, Iterable[str]], **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._sections = sections

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Each gets its whole first sentence, which click would cut to the terminal's width."""
        width = max(map(len, self.commands))
        for title, names in self._sections.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(name.ljust(width), self.commands[name].get_short_help_str(200)) for name in names]
                )
