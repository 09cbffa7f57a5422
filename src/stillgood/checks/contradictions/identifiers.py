"""The names from the code that a decision speaks of. Session start loads this, so it imports little."""

import re

_NAME = r"[A-Za-z_]\w*+(?:(?:\.|::|->)[A-Za-z_]\w*+)*+"
_IN_BACKTICKS_OR_NOT = rf"`({_NAME})(\([^`]*+)?`|`[^`]*+`|(?<![\w./:@-])({_NAME})(\(\))?(?![/@-])"
# One plain word could mean anything. Outside backticks, so could a product's name such as GitHub or iOS.
_COMPOUND = r"\w[._:>]|->|[a-z][A-Z]"
_PLAINLY_CODE = r"[a-z\d]_[a-z]|[A-Z\d]_[A-Z]|^[a-z]{2,}+[A-Z][a-z]|^[a-z]{2,}+\.[a-z]\w"
_FILE_OR_HOST = (
    r"\.(?:com|org|net|io|dev|[jt]sx?|py|rb|go|rs|sh|md|txt|json|ya?ml|toml|xml|html|css|sql|lock)$"
)


def identifiers_in(text: str) -> list[str]:
    names = [
        marked or bare
        for marked, marked_call, bare, bare_call in re.findall(_IN_BACKTICKS_OR_NOT, text, re.ASCII)
        if marked_call or bare_call or re.search(_COMPOUND, marked) or re.search(_PLAINLY_CODE, bare)
    ]
    return [name for name in dict.fromkeys(names) if not re.search(_FILE_OR_HOST, name)]
