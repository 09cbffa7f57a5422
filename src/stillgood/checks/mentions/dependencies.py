"""Judges the libraries that a text says are used, and the tools that its commands run."""

import re
from collections.abc import Iterable, Iterator, Sequence

from stillgood.checks.mentions.commands.invocations import Invocation
from stillgood.checks.mentions.document import Document, leads_its_item
from stillgood.checks.mentions.dropped import canonical, spellings
from stillgood.checks.mentions.facts import Facts
from stillgood.checks.mentions.mention import Absence, Mention
from stillgood.checks.mentions.prose import Line

CODE = "stale-dependency"

_TOPIC = re.compile(
    r"dependenc|librar|\bstack\b|technolog|packages|crates?\b|gems?\b|framework|依存|依赖|技术栈|技術", re.I
)
_USE = re.compile(r"\b(?:[Uu]s(?:es?|ing)|with|via|by|on) (?:the )?[`*]*+$")
_NAME = re.compile(r"(?<![\w@./-])@?[A-Za-z][\w./-]*+")
# These fetch the tool, so it need not be declared.
_FETCHERS = frozenset(("uvx", "npx", "bunx", "dlx", "pipx", "pnpx", "--with"))


def absent_dependencies(
    facts: Facts, documents: Sequence[Document], invocations: Iterable[Invocation]
) -> Iterator[Absence]:
    named = [(mention, CODE) for document in documents for mention in _named(document)]
    run = [(each.mention(0, 0), "stale-command") for each in invocations if _needs_installing(each)]
    if not (named or run):
        return
    declared = _declared(facts)
    for mention, code in (*named, *run):
        name = canonical(mention.text).removesuffix(".js")
        if name not in declared and (edit := facts.dropped.dependency(name)):
            message = f"{mention.text} was removed from {edit.path} in {edit.commit}"
            yield Absence(mention, code, message, expected=True)


def _declared(facts: Facts) -> set[str]:
    """Generous on purpose: with `@biomejs/biome` or `psycopg2-binary` declared, so are biome and psycopg2."""
    inventory = facts.inventory
    names = {each.name for each in (*inventory.dependencies, *inventory.tools)}
    names.update(manifest.name for manifest in inventory.manifests)
    known = {spelling for name in names for spelling in spellings(name)}
    parts = {part for name in known for part in name.lstrip("@").split("/")}
    return known | parts | {part.partition("-")[0] for part in parts}


def _needs_installing(invocation: Invocation) -> bool:
    command = invocation.command
    return command.words[0] == command.program and _FETCHERS.isdisjoint(command.wrappers)


def _named(document: Document) -> Iterator[Mention]:
    """Names that stand out from the sentence, where libraries are the topic or something is being used."""
    on_topic = {line for line in document.prose() if _TOPIC.search(line.text)}
    for line in document.prose():
        is_topic = line in on_topic or not on_topic.isdisjoint(line.ancestors())
        for found in _NAME.finditer(line.text):
            start = found.start()
            is_marked = line.text[start - 1 : start] in ("`", "*") or found[0][0].isupper()
            if is_topic or (is_marked and _is_used(line, start)):
                mention = Mention(document.source, line, start, found[0].rstrip("./-"))
                if is_marked or leads_its_item(mention) or not mention.text.isalpha():
                    yield mention


def _is_used(line: Line, start: int) -> bool:
    return bool(_USE.search(line.text, max(0, start - 16), start))
