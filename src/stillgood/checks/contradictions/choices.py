"""Where a text says that one of several rivals is the one in use."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stillgood.checks.contradictions.rivals import BY_SPELLING, Option
from stillgood.checks.mentions.commands.invocations import Invocation, invocations
from stillgood.checks.mentions.document import Document, leads_its_item
from stillgood.checks.mentions.mention import Mention
from stillgood.checks.mentions.prose import Line
from stillgood.checks.mentions.stance import CREATED, DENIALS, stance
from stillgood.checks.mentions.vocabulary import IDENTIFIERS
from stillgood.repo.inventory import Inventory

_SPELLINGS = "|".join(map(re.escape, BY_SPELLING))
_NAME = re.compile(rf"(?<![\w./@-])(?:{_SPELLINGS})(?![\w/-]|\.\w)", re.IGNORECASE | re.ASCII)
_LAST_WORDS = frozenset(IDENTIFIERS.words(spelling.encode())[-1] for spelling in BY_SPELLING)
_ROLE = r"database|db|package manage\w++|test runner|testing|tests|framework|orm|front-?end|back-?end"
_VERB = (
    r"(?:we (?:will|shall) )?(?:uses?|using|prefer|chose|adopt(?:ed)?|indent with|standardi[sz]ed? on"
    r"|(?:built|runs?) on|(?:built|written|managed|powered|backed) (?:with|in|by)"
    r"|(?:stored?|stores|persist\w*+|lives?|kept) (?:\w++ ){0,3}?in"
    r"|(?:install|run|test)\w*+ (?:\w++ ){0,2}?with"
    r"|(?:migrated|moved|switched) (?:from (?:\S++ ){1,2}?)?to)"
)
_CHOOSING = re.compile(
    rf"\b(?:{_VERB} |(?:{_ROLE})[*_ ]*+(?:is|[:|–—-])[*_ ]++)(?:(?:only|the|an?|react|\d) )*+[*_`\[]*+$", re.I
)
_CHOSEN = re.compile(rf"[*_`\d. ]*+(?:is|as) (?:our|the) (?:\w++ )?(?:{_ROLE})\b", re.IGNORECASE)
# "Use `npm publish`" and "the npm registry" do not say what installs this project's packages.
_ANOTHER_ROLE = re.compile(r" (?!(?:and|as|for|to|in|not|only|instead|workspaces|exclusively)\b)[a-z]")
_STACK = re.compile(r"\bstack\b|technolog", re.IGNORECASE)
_REACH = 80
_MOST_NAMES = 8  # a line with more is a catalogue, and comparing them all would be slow


class Choice(NamedTuple):
    option: Option
    mention: Mention
    start: int  # of the words that choose it


def names_an_option(text: str) -> bool:
    """A quick look, so that most texts need not be parsed."""
    return not _LAST_WORDS.isdisjoint(IDENTIFIERS.words(text.lower().encode("utf-8", "replace")))


def stated_choices(document: Document, inventory: Inventory) -> Iterator[Choice]:
    for line in document.prose():
        named = [
            (BY_SPELLING[found[0].lower()], Mention(document.source, line, found.start(), found[0]))
            for found in _NAME.finditer(line.text)
        ]
        for option, mention in named if len(named) <= _MOST_NAMES else ():
            start = _choosing_words(option, mention)
            if start is None or not _is_plain(mention, start) or mention.is_about_elsewhere(inventory):
                continue
            rivals = (each for other, each in named if other.family == option.family and other != option)
            # Beside a rival that is not ruled out, it is one of several.
            if all(rival.stance in DENIALS for rival in rivals):
                yield Choice(option, mention, start)


def implied_choices(document: Document) -> Iterator[Choice]:
    """The package managers that the text's commands run."""
    for invocation in invocations(document):
        option = BY_SPELLING.get(invocation.command.words[0])
        if option and _works_on_the_project(invocation, option):
            mention = invocation.mention(0, 0)
            if mention.stance in ("", CREATED):
                yield Choice(option, mention, mention.start)


def _works_on_the_project(invocation: Invocation, manager: Option) -> bool:
    subcommand, *arguments = invocation.command.words[1:] or [""]
    # With a name, `install` is as likely to tell users how to get this package.
    names_a_package = subcommand in ("install", "i", "add") and not all(
        argument.startswith("-") and argument not in ("-g", "--global") for argument in arguments
    )
    return subcommand in manager.subcommands.split() and not names_a_package


def _choosing_words(option: Option, mention: Mention) -> int | None:
    line, end = mention.line, mention.start + len(mention.text)
    if option.subcommands and _ANOTHER_ROLE.match(line.text, end):
        return None
    if found := _CHOOSING.search(line.text, max(0, mention.start - _REACH), mention.start):
        return found.start()
    is_in_the_stack = leads_its_item(mention) and _is_about_the_stack(line)
    return mention.start if is_in_the_stack or _CHOSEN.match(line.text, end) else None


def _is_about_the_stack(line: Line) -> bool:
    return any(_STACK.search(ancestor.text) for ancestor in line.ancestors())


def _is_plain(mention: Mention, start: int) -> bool:
    """Read from the verb too: in "we moved from A to B", it is no cue that B is history."""
    return not mention.stance or not stance(mention.line, start, mention.start + len(mention.text))
