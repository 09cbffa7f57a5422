"""Judges identifiers in code spans."""

import re
from collections.abc import Iterator, Sequence

from stillgood.checks.mentions.document import Document, leads_its_item
from stillgood.checks.mentions.facts import Facts
from stillgood.checks.mentions.mention import SYMBOL, Absence, Mention
from stillgood.checks.mentions.paths.shapes import has_extension
from stillgood.checks.mentions.prose import MAX_LINE
from stillgood.checks.mentions.vocabulary import IDENTIFIERS, NOT_CODE
from stillgood.repo.history import Edit

_SYMBOL = re.compile(r"(?:\w++(?:\.|::|#|->))*+([A-Za-z_]\w*+)(?:<[\w, ]*+>)?(\(.*\))?", re.ASCII)
# One plain word may well be just a word, so only the removal of its declaration counts against it.
_COMPOUND = re.compile(r"[a-z][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z\d]_[A-Za-z]")


# Words alone lead up to a definition. A dot, bracket or `=` before the name would make it a use.
_DEFINITION = re.compile(
    rb"\s*+(?!(?:import|from|use|using|return|await|new|raise|throw)\b)(?:func \([^)]*+\) \0"
    rb"|(?:pub\(\w++\) )?(?:[\w<>\[\],*&?]++ ){1,6}(?:self\.)?\0|\0 ?[:=])(?!\w)"
)
_DECLARATION = re.compile(
    rb"\s*+(?!import\b)(?:[a-z()]++ ){0,4}?(?:"
    rb"(?:class|const|def|enum|fn|fun|func|function\*?|interface|module|struct|trait|type)"
    rb" (?:\([^)]*+\) |self\.)?\0(?!\w| = (?:require|await import)\()"
    rb"|(?:public|private|protected|static|async|void|int|bool) (?:[\w<>\[\],*&?]++ ){0,4}\*?\0\()"
)
# No word leads up to a JavaScript method. The body or return type after it tells it from a call.
_METHOD = re.compile(
    rb"^[ \t]*+(?:async )?[*#]?(?!(?:if|for|while|switch|catch)\b)(\w++)(?:<[^()\n]{1,200}>)?"
    rb"\((?:[^()]|\([^()]{0,200}+\)){0,600}+\)(?::|\s*+\{)",
    re.MULTILINE,
)
_JAVASCRIPT = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte")
_QUOTED = re.compile(rb"""["']\0["']""")  # a tool, an event or an environment variable
_KIND = re.compile(
    r"`(?:\)$| (?:class|component|enum|function|hook|interface|method|schema|struct|trait|type)\b)"
)
_WELL_KNOWN = re.compile(r"Error$|Exception$|[Cc]ase$|CASE$")


def absent_symbols(facts: Facts, documents: Sequence[Document]) -> Iterator[Absence]:
    named = [[(span, name) for span in each.spans if (name := _name_in(span))] for each in documents]
    missing = {name for group in named for _, name in group if name not in facts.identifiers}
    removals = _removals(missing, facts)
    for group in named:
        compound = {name for _, name in group if _COMPOUND.search(name)}
        unknown = {name for name in compound if name in missing and name not in removals}
        # Where many names are unknown, the text is about a library or another project.
        is_ours = 2 * len(unknown) <= len(compound)
        for span, name in group:
            if edit := removals.get(name):
                yield Absence(
                    span, SYMBOL, f"{name} was removed from {edit.path} in {edit.commit}", removed=True
                )
            elif name in unknown:
                expected = is_ours and _is_introduced(span, name)
                yield Absence(span, SYMBOL, f"{name} is not in the code", expected=expected)


def _name_in(span: Mention) -> str:
    found = _SYMBOL.fullmatch(span.text)
    if not found or has_extension(span.text):
        return ""
    is_code = found[2] or found[1].istitle() or _KIND.match(span.line.text, span.start + len(span.text))
    return found[1] if is_code or _COMPOUND.search(found[1]) else ""


def _is_introduced(span: Mention, name: str) -> bool:
    """Whether the text presents it as a type or function of this code base."""
    is_callable = (name[0].isupper() and not name.isupper()) or span.text.endswith(")")
    is_presented = leads_its_item(span) or _KIND.match(span.line.text, span.start + len(span.text))
    return bool(is_callable and is_presented) and span.text.startswith(name) and not _WELL_KNOWN.search(name)


def _removals(names: set[str], facts: Facts) -> dict[str, Edit]:
    """The edit that removed each name's definition. A library's name that fell out of use has none."""
    wanted = {name.encode() for name in names}
    found: dict[str, Edit] = {}
    for edit in facts.history.edits([f":(exclude)*{ending}" for ending in NOT_CODE]) if wanted else ():
        if not wanted.isdisjoint(IDENTIFIERS.words(edit.removed_text())):
            for name in _defined(edit, wanted):
                found.setdefault(name.decode(), edit)
        if len(found) == len(wanted):
            break
    return found


def _defined(edit: Edit, names: set[bytes]) -> Iterator[bytes]:
    quotes_its_own = "test" not in edit.path.lower()
    removed = edit.removed_text()
    if edit.path.endswith(_JAVASCRIPT):
        yield from names.intersection(_METHOD.findall(removed))
    for line in removed.split(b"\n"):
        for name in names.intersection(IDENTIFIERS.words(line[:MAX_LINE])):
            # With a stand-in for the name, one compiled pattern serves them all.
            shape = line[:MAX_LINE].replace(name, b"\0")
            if _COMPOUND.search(name.decode()):
                if _DEFINITION.match(shape) or (quotes_its_own and _QUOTED.search(shape)):
                    yield name
            elif _DECLARATION.match(shape):
                yield name
