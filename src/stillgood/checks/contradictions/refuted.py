"""Instructions that choose a technology where the repository has its rival."""

from collections.abc import Iterable, Iterator

from stillgood.checks.contradictions.choices import Choice, implied_choices, stated_choices
from stillgood.checks.contradictions.usage import Usage
from stillgood.checks.mentions.document import Document
from stillgood.model.findings import Finding


def refuted_choices(usage: Usage, documents: Iterable[Document]) -> Iterator[Finding]:
    """One finding for each file and technology, at its first statement."""
    for document in documents:
        stated = list(stated_choices(document, usage.inventory))
        choices = [*stated, *implied_choices(document)]
        first = {choice.option: choice for choice in reversed(choices)}
        for option, choice in first.items():
            if sign := usage.rival_of(option):
                # A stray command in a text that also knows the right tool is only a slip.
                is_doubtful = (sign.option in first and choice not in stated) or _may_be_in_use(choice, usage)
                mention = choice.mention
                yield Finding(
                    "contradicts-repository",
                    "info" if is_doubtful else "warning",
                    document.source.path,
                    mention.line.number,
                    mention.text,
                    f"says {option.name}, but {sign.wording}",
                    related=((sign.path, sign.line),),
                )


def _may_be_in_use(choice: Choice, usage: Usage) -> bool:
    return not choice.option.subcommands and usage.code_names(choice.option)
