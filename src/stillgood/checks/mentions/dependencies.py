"""Judges the libraries that a text says are used, and the tools that its commands run."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from stillgood.checks.mentions.commands.invocations import Invocation
from stillgood.checks.mentions.commands.runners import RUNNERS
from stillgood.checks.mentions.document import Document, leads_its_item
from stillgood.checks.mentions.dropped import canonical, spellings
from stillgood.checks.mentions.facts import Facts
from stillgood.checks.mentions.mention import COMMAND, DEPENDENCY, Absence, Mention
from stillgood.checks.mentions.prose import Line

_TOPIC = re.compile(
    r"dependenc|librar|\bstack\b|technolog|packages|crates?\b|gems?\b|framework|依存|依赖|技术栈|技術", re.I
)
_USE = re.compile(r"\b(?:[Uu]s(?:es?|ing)|with|via|by|on) (?:the )?[`*]*+$")
_NAME = re.compile(r"(?<![\w@./-])@?[A-Za-z][\w./-]*+")
# Capitalised, and not just because it opens a phrase such as "Request handling".
_PROPER_NOUN = re.compile(r"[A-Z][a-z][\w.-]*+(?! (?!(?:and|as|for|in|is|or|to|v\d++|with)\b)[a-z])")
# Where nothing marks a name, the verb must: "on time" and "with coverage" name no library.
_PLAIN_USE = re.compile(
    r"\b(?:[Uu]s(?:es?|ing)|(?:[Dd]epends?|[Rr]el(?:y|ies)|[Bb]uilt) (?:on|with)|[Pp]owered by|via) (?:the )?"
    r"((?:[\w@./-]++(?:,? and |, )){0,8}[\w@./-]++)"
    r"(?! (?!(?:and|as|for|in|to|with|when|instead|only|everywhere|library|package|crate|gem)\b)[a-z])"
)
_BUILT_IN = re.compile(r"built-?in|standard library|stdlib", re.IGNORECASE)
_PREINSTALLED = ("node", "pip", "poetry", "python", "uv")
# These fetch the tool, so it need not be declared.
_FETCHERS = frozenset(("uvx", "npx", "bunx", "dlx", "pipx", "pnpx", "--with"))


def absent_dependencies(
    facts: Facts, documents: Sequence[Document], invocations: Iterable[Invocation]
) -> Iterator[Absence]:
    named = [mention for document in documents for mention in _named(document)]
    run = [each.mention(0, 0) for each in invocations if _needs_installing(each)]
    declared = _declared(facts) if named or run else set()
    # Above zero for a list that is mostly of declared dependencies.
    balance: Counter[Line | None] = Counter()
    for mention in filter(_is_list_entry, named):
        balance[mention.line.parent] += 1 if _name(mention) in declared else -1
    for code, mentions in ((DEPENDENCY, named), (COMMAND, run)):
        for mention in (each for each in mentions if _name(each) not in declared):
            if edit := facts.dropped.dependency(_name(mention)):
                message = f"{mention.text} was removed from {edit.path} in {edit.commit}"
                yield Absence(mention, code, message, expected=not _means_something_else(mention, facts))
            elif code == DEPENDENCY and _is_list_entry(mention) and balance[mention.line.parent] > 0:
                # What the code names may be built in, or installed some other way.
                unused = mention.text not in facts.file_names
                yield Absence(mention, code, f"no manifest declares {mention.text}", expected=unused)


def _name(mention: Mention) -> str:
    return canonical(mention.text).removesuffix(".js")


def _means_something_else(mention: Mention, facts: Facts) -> bool:
    """Redis is also a server, and a package may have moved into the repository or the language."""
    line, start = mention.line, mention.start
    is_a_word = mention.text.isalpha() and any(start in each for each in _plainly_used(line))
    is_used_name = (mention.text[0].isupper() or is_a_word) and mention.text in facts.file_names
    return is_used_name or bool(_BUILT_IN.search(line.text)) or mention.is_about_elsewhere(facts.inventory)


def _is_list_entry(mention: Mention) -> bool:
    """Leads an item, and is written the way a manifest would have it."""
    is_marked = mention.line.text.startswith(("`", "**"), mention.start + len(mention.text))
    return is_marked and mention.text.islower() and "." not in mention.text and leads_its_item(mention)


def _declared(facts: Facts) -> set[str]:
    """Generous on purpose: with `@biomejs/biome` or `psycopg2-binary` declared, so are biome and psycopg2."""
    inventory = facts.inventory
    names = {each.name for each in (*inventory.dependencies, *inventory.tools)}
    names.update(manifest.name for manifest in inventory.manifests)
    if any(path.endswith(".ts") for path in inventory.files):
        names.add("typescript")  # Deno, Bun and Node run it without the package
    known = {spelling for name in names for spelling in spellings(name)}
    parts = {part for name in known for part in name.lstrip("@").split("/")}
    return known | parts | {part.partition("-")[0] for part in parts}


def _needs_installing(invocation: Invocation) -> bool:
    command, line = invocation.command, invocation.script.line
    may_be_prose = line.fence and not line.language
    is_provided = command.program in (*RUNNERS, *_PREINSTALLED) or not _FETCHERS.isdisjoint(command.wrappers)
    return command.words[0] == command.program and not is_provided and not may_be_prose


def _named(document: Document) -> Iterator[Mention]:
    """Names that stand out from the sentence, where libraries are the topic or something is being used."""
    on_topic = {line for line in document.prose() if _TOPIC.search(line.text)}
    for line in document.prose():
        is_topic = line in on_topic or not on_topic.isdisjoint(line.ancestors())
        used = _plainly_used(line)
        for found in _NAME.finditer(line.text):
            start = found.start()
            is_marked = line.text[start - 1 : start] in ("`", "*") or _PROPER_NOUN.match(line.text, start)
            is_object = any(start in each for each in used)
            if is_topic or is_object or (is_marked and _is_used(line, start)):
                mention = Mention(document.source, line, start, found[0].rstrip("./-"))
                if is_marked or is_object or leads_its_item(mention) or not mention.text.isalpha():
                    yield mention


def _plainly_used(line: Line) -> list[range]:
    return [range(*found.span(1)) for found in _PLAIN_USE.finditer(line.text)]


def _is_used(line: Line, start: int) -> bool:
    return bool(_USE.search(line.text, max(0, start - 16), start))
