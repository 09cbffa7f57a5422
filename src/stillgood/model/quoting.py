"""Finding a quote in the text that it claims to come from."""

import re

MAX_QUOTE_CHARACTERS = 2000


def sentence_around(quote: str, text: str) -> str | None:
    """The whole sentence, since a fragment could invert its meaning. Empty if that is too long to quote."""
    found = re.search(r"\s+".join(map(re.escape, quote.split())), text, re.IGNORECASE)
    if not found or not found[0]:
        return None
    ends = [end.end() for end in re.finditer(r"[.!?](?=\s)|[。！？]|\n\s*\n", text)]
    start = max((end for end in ends if end <= found.start()), default=0)
    end = min((end for end in ends if end >= found.end()), default=len(text))
    return text[start:end].strip() if end - start <= MAX_QUOTE_CHARACTERS else ""
