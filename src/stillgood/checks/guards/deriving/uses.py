"""The commands that a clause says not to run, and the code that it says not to write."""

import re

from stillgood.checks.guards.deriving.clauses import BAN, SLOT, Clause, says_nothing_more
from stillgood.checks.guards.portable import literal

_PROGRAMS = """npm npx yarn pnpm bun pip pip3 pipenv poetry conda uv cargo git gh docker-compose docker helm
    kubectl terraform pulumi rm sudo chmod curl wget psql prisma alembic mvn gradle brew apt-get apt aws"""
# These are also words, or names in code, so they count only in backticks and with arguments.
_AMBIGUOUS_PROGRAMS = ("make", "go", "just", "python", "python3", "node", "rails", "rake", "bundle")
_IN_WORDS = {
    r"force[- ]?push|(?<!git )\bpush\w* (?:with )?(?:--force|-f|force)(?![\w-])": "git push --force",
    r"(?<!push )--no-verify|(?:skip|bypass)\w* (?:[\w-]+ ){0,2}hooks": "git commit --no-verify",
    r"(?<!-)\bamend": "git commit --amend",
    r"(?<!force[- ])\bpush\w* (?:directly |straight )?(?:to|on) (?:the )?(main|master)\b": r"git push \1",
}
_USING = re.compile(r"\b(?:run|execut|invok|us[ei]|call|import|add|leav|writ|put)\w*")
_RUNNING = re.compile(r"\b(?:run|execut|invok)")
_PASSIVE = re.compile(r"\b(?:forbidden|banned|not allowed|be (?:used|run|called))\b")
_FIRST_THING = re.compile(rf"§|\b(?:{'|'.join(_PROGRAMS.split())})\b|(?<=import )")
_PLACE = re.compile(r"\b(?:in|inside|under|within)\b")
_FOR_ONE_PURPOSE = re.compile(r" (?:to|for) (?!install|add|manag|run|dep|pack|anything)")
_AFTER_A_COMMAND = re.compile(
    r" (?:on|for|to|here|is|are|must|should|with|without|at|as|again|ever|any\w+|directly|yourself|please"
    r"|from|commands?|manually|much|either|by|the|this)\b"
)


def banned_part(clause: Clause) -> tuple[str, str]:
    """What is not to be done, and the words that say where."""
    ban = BAN.search(clause.text)
    text = clause.text[ban.start() :] if ban and not _PASSIVE.search(clause.text) else clause.text
    deed, *place = _PLACE.split(text, maxsplit=1)
    return deed, "".join(place)


def is_anywhere(place: str) -> bool:
    return says_nothing_more(place, _USING)


def commands_and_patterns(clause: Clause, deed: str) -> tuple[list[str], list[str]]:
    spelled = ((re.search(words, clause.spelled(deed)), command) for words, command in _IN_WORDS.items())
    if commands := [found.expand(command) for found, command in spelled if found]:
        return commands, []
    verb = _FIRST_THING.split(deed, maxsplit=1)[0]
    if not says_nothing_more(verb, _USING):  # as in "never commit .env"
        return [], []
    things = re.split(r",? (?:or|nor|and) |, ", deed[len(verb) :].strip())
    found = {thing: _command(clause, thing, is_run=bool(_RUNNING.search(verb))) for thing in things}
    patterns = (_pattern(clause, thing, is_import="import" in verb) for thing in things if not found[thing])
    return list(filter(None, found.values())), list(filter(None, patterns))


def _command(clause: Clause, thing: str, *, is_run: bool) -> str:
    slot = SLOT.match(thing)
    words = clause.spelled(slot[0] if slot else _AFTER_A_COMMAND.split(thing)[0]).split()
    if (
        not words
        or _FOR_ONE_PURPOSE.search(thing)
        or not all(re.fullmatch(r"[\w./:@=+-]+", word) for word in words)
    ):
        return ""
    is_quoted_as_one = slot and (is_run or (words[0] in _AMBIGUOUS_PROGRAMS and words[1:]))
    return " ".join(words) if words[0] in _PROGRAMS.split() or is_quoted_as_one else ""


def _pattern(clause: Clause, thing: str, *, is_import: bool) -> str:
    first, _, rest = thing.partition(" ")
    rest = re.sub(r"\b(?:statements?|calls?|is|be|allowed|anywhere)\b", "", rest)
    if (
        clause.spelled(first)[:1] in "-"
        or not (is_import or SLOT.fullmatch(first))
        or not says_nothing_more(rest, _USING)
    ):
        return ""
    code = re.sub(r"\((?:\.\.\.|…)?\)$", "(", clause.spelled(first).strip()) or " "
    bounded = r"\b" * code[0].isalnum() + r"\s+".join(map(literal, code.split())) + r"\b" * code[-1].isalnum()
    return rf"\b(?:import|from|require)\b.*{bounded}" if is_import and bounded else bounded
