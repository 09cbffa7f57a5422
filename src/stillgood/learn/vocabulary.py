"""Words as the ideas that they stand for, so that two wordings of one thing have the same terms."""

import re
from functools import lru_cache

from stillgood.model.synonyms import SYNONYMS, root, synonyms_in
from stillgood.model.terms import STOP_WORDS, words


def _roots(listed: str) -> frozenset[str]:
    return frozenset(map(root, listed.split()))


# Looser than those that all comparisons share: people word a rule freely when they say it again.
_IDEAS = SYNONYMS | synonyms_in("""
    edit tweak update rewrite mess hack tamper fiddle
    manual straight
    generated gen regenerate regen pb pb2
    use used using run ran invoke execute prefer via through with against
    delete remove removal drop erase wipe
    add added adding introduce create include
    ask confirm confirmation permission approval consult
    log logged
    write written wrote
    test spec
    lint linter
    format formatting formatter fmt
    vendor vendored
    migration migrate
    secret credential password
    doc documentation document
    config configure setting
    main master trunk
    mock stub fake
    short brief concise terse
    reply replies answer response respond
    money currency price monetary
    timestamp datetime date time
    indent indentation
    message msg subject
    function func method
    error exception
    deploy deployment release ship
    install installation
    british uk
    american
    venv virtualenv
    line trailer footer
    spelling spell english
""")

_PHRASES = {
    r"by hand|hand(?=[- ]?(?:edit|modif|writ|patch|tweak|chang|craft|roll|fix))|in place": "manual",
    r"auto(?:matically)?[- ]generated|machine[- ](?:generated|written)|code[- ]gen\b": "generated",
    r"generator(?:'s)? output|(?:output of|(?:produc|creat)ed by) (?:\w+ ){0,2}generator": "generated",
    r"force[- ]?push\w*|push\w* (?:with )?(?:--force|-f|force)\b": "forcepush",
    r"(?:commit|push|merg)\w*(?: \w+)? (?:on|onto|to|into) (?:the )?(?:main|master)(?: branch)?": "push main",
    r"(?:api|access|private|secret) (?:keys?|tokens?)": "secret",
    r"third[- ]party (?=code|files|sources)": "vendor",
    r"(?<=in )go\b|go(?= (?:files?|code)\b)": "golang",
    r"virtual env\w*": "venv",
    r"make(?= (?:test|lint|fmt|check|build|migrate|dev|ci)(?![\w-]| (?:pass|green)))": "makefile",
    r"commit messages?": "commit",
    r"hard[- ]cod\w+": "hardcode",
    r"pull requests?|prs\b": "pr",
    r"check(?:ing|ed)? with me|my (?:ok|okay|go-ahead|sign-off)": "ask",
    r"check(?:ing|ed)? in(?:to)?\b": "commit",
    r"(?:stick|switch)\w* (?:to|with)|go(?:ing)? with|rely(?:ing)? on|(?:we're|we are) on\b": "use",
    r"(?:mess|tamper|fiddl)\w* (?:around )?with": "edit",
    r"off[- ]limits|read[- ]only|hands off|alone\b|untouched": "edit",
    r"writ\w+ in\b": "use",
    r"get(?:ting)? rid of": "delete",
    r"type (?:hints?|annotations?)|type[- ]annotat\w+": "annotation",
    r"floating[- ]point(?: numbers?)?": "float",
    r"from now on|going forward|in (?:the )?future|(?:every|each|this|last|next|many) times?|prior to": "",
}
_LOCK_FILE = re.compile(r"\b(?:lock[- ]?files?|\w[\w-]{0,20}[.-]lock(?:\.json|\.yaml|b)?\b)")
_PHRASE = re.compile(r"\b(?=[a-z]{2})(?:" + "|".join(f"({pattern})" for pattern in _PHRASES) + ")")
_REPLACEMENTS = tuple(f" {idea} " for idea in _PHRASES.values())

_FILLER = _roots(
    """actually ah allowed already alright always another anymore anything anywhere aren around avoid banned
    bit btw call cannot careful cause code codebase content course didn dir directory doesn done dont else
    ensure entire ever every everything everywhere existing file first folder forbidden forget full fyi
    get give go goes going gonna got green guess hand haven hey hi hmm important inside instead isn keep
    kept kindly know leave left like listen live located made make may mean might mind must mustn nah need
    never new nope note nothing oh ok okay once one output own pass people please pls project put quit
    rather really refrain remember reminder repo repository right rule said save say see seem shall
    shouldn simply something source src statement still stop store stuff suite supposed sure take tell
    thank thing think told tried try under unless until want way well whenever whether whole within
    without won wouldn yeah yep yes yet yup"""
)
_EXTENSION = re.compile(r"\.(?:c|cc|cpp|cs|go|h|java|jsx?|json|kt|md|py|rb|rs|sh|toml|tsx?|txt|ya?ml)$")
_TOKEN = re.compile(r"[\w*./\\-]+")

USE, EDIT, BY_HAND, GENERATED, GENERATOR = map(root, ("use", "edit", "manual", "generated", "generator"))
# These add weight to a match, and their absence is no difference.
WEAK = frozenset((USE, BY_HAND))
ACTIONS = _roots("edit delete add commit push read write log install deploy merge rename move skip ask mock")
# A rule about one of these is the same rule, whichever example the user points at.
KINDS_OF_FILE = _roots("generated vendor lockfile")
# One of these turns a sentence round.
REVERSING = _roots("skip disable omit ignore optional except off bypass wrong bad")
# These say enough alone.
SPECIFIC = _roots("forcepush amend emoji sudo")
# Steering that any session has, whatever the project.
CHATTER = _roots(
    """add address ahead amend ask back branch build change check ci comment commit conflict continue cool
    debug description diff do double draft edit error fail failure fine finish fix git good great happen
    help implement issue last latest lgtm lint list look lot main merge much next nice off open origin
    parent perfect plan pr proceed pull push raise read ready rebase remaining reply resolve rest resume
    retry review show sorry sound stage start status step summarise summarize task test undo use wait went
    work worry write wrong 继续 好的 谢谢 提交 推送"""
)
KNOWN = frozenset((*_IDEAS.values(), *ACTIONS, *KINDS_OF_FILE, *REVERSING, *SPECIFIC, *CHATTER))


def terms_of(text: str) -> frozenset[str]:
    """`text` is in lower case."""
    text = _LOCK_FILE.sub("lockfile", text) if "lock" in text else text
    spelled_out = _PHRASE.sub(lambda found: _REPLACEMENTS[(found.lastindex or 0) - 1], text)
    return frozenset(term for token in _TOKEN.findall(spelled_out) for term in _terms_of_token(token))


@lru_cache(65536)
def _terms_of_token(token: str) -> tuple[str, ...]:
    token = token.strip(".-")
    if re.fullmatch(r"v?\d+(?:\.\d+)+", token):
        return (token,)
    parts = words(_EXTENSION.sub("", token))
    if "/" not in token and "." not in token:  # in a path, `a` is a name
        parts = [part for part in parts if part not in STOP_WORDS or part in _IDEAS]
    return tuple(_IDEAS.get(each, each) for each in map(root, parts) if each not in _FILLER)
