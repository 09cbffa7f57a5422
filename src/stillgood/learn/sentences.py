"""The sentences of a message that the user wrote, as opposed to pasted."""

import re
from collections.abc import Iterator

from stillgood.model.tuples import NamedTuple

_LONGEST_MESSAGE = 20_000  # of a longer one, only this much of each end is read
_LONGEST_SENTENCE = 400
_SPECIFICATION = 2500  # characters of prose, past which "always" and "never" describe a feature

_BLOCK = re.compile(r"(?sm)```.*?(?:```|\Z)|~~~.*?(?:~~~|\Z)|\"\"\".*?\"\"\"|^<(?P<tag>[a-zA-Z][\w-]{2,30})>")
_MACHINE_LINE = re.compile(
    r"""\s*(?: [>$|{}❯⏺⎿│+#] | @@ | // | -- | /\* | \[(?![ x]\]|Image)  # quoted text, prompts, code
        | \w{3}\ +\d+\ \d\d: | \d{4}-\d\d-\d\d | \d\d:\d\d:         # a time
        | E\ {2} | at\ \S+\ ?\( | File\ " | Traceback | \S+:\d+[:)]  # a place in the code
        | [\w.]*(?:Error|Exception|Warning): | npm\ (?:ERR|WARN|error|warn)
        | (?i:error|warn|warning|fatal|hint|remote|panic|help|usage|assistant|system)(?:\[\w+\])?:
        | (?:INFO|DEBUG|WARN|WARNING|ERROR|FAIL|FAILED|PASS)\b )
    | (?:\ {4}|\t)(?!\s*(?:[-*]|\d+\.)\ )                            # indented, and not in a list
    | .*(?:\w=\S+\ \w+= | [{};]\s*$)""",
    re.VERBOSE,
)
_HEADING = re.compile(r"(?m)^#{1,4} \S")
_LEAD_IN = re.compile(
    r"(?i)\b(?:output|logs?|errors?|trace\w*|warnings?|console|message|says?|said|wrote|writes|prints?"
    r"|printed|shows?|showing|got|getting|review|comments?|feedback|readme|docs?|e?mail|ticket|issue|plan"
    r"|snippet|excerpt|page|article|post|response|reply|transcript|text|pasted?|from \S+|translate"
    r"|summari[sz]e)\b(?:[^.:]{0,40}:$|(?: this)?:(?= ))"
)
_OWN_WORDS = re.compile(
    r"(?i)\b(?:I|we)(?:'ve| have)? (?:\w+ )?(?:said|say)\b|\b(?:rules?|always|never|don't)\b"
)
_BULLET = re.compile(r"\s*(?:(?:[-*•]|\d+[.)]|[A-Za-z][.)])\s+)?(?:\[[ x]\] )?")
_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\betc)(?<!\bvs)[.!?][\"')*]{0,3}(?=\s|$)|[。！？]")
_QUOTATION = re.compile(r"[\"“][^\"”\n]{0,400}[\"”]")
_WRAPPED_WIDTHS = range(60, 121)
_PARAGRAPH_BREAK = re.compile(r"\n[ \t\r]*\n")


class Sentence(NamedTuple):
    start: int
    stop: int
    is_doubtful: bool = False  # it may be part of something pasted, or of one task's specification


def typed_sentences(text: str) -> list[Sentence]:
    found = [Sentence(*span, doubt) for *line, doubt in _typed_lines(text) for span in _split(text, *line)]
    is_long = sum(stop - start for start, stop, _ in found) > _SPECIFICATION
    return [sentence._replace(is_doubtful=True) for sentence in found] if is_long else found


def all_sentences(text: str) -> list[Sentence]:
    """Of a record or an instruction file."""
    return [Sentence(*span) for line in _lines(text) for span in _split(text, *line)]


def _typed_lines(text: str) -> Iterator[tuple[int, int, bool]]:
    text = _without_blocks(text)
    is_a_document = len(_HEADING.findall(text)) > 1
    is_doubtful, pasted_until = False, 0
    for start, stop in _lines(text):
        line = text[start:stop]
        if is_a_document and _HEADING.match(line):
            return
        if start < pasted_until or _MACHINE_LINE.match(line[:_LONGEST_SENTENCE]):
            continue
        lead_in = _LEAD_IN.search(line)
        if lead_in and not _OWN_WORDS.search(line[: lead_in.end()][-60:]):
            yield start, start + lead_in.end(), is_doubtful
            if lead_in.end() == len(line):
                pasted_until, is_doubtful = _end_of_paste(text, stop)
            else:  # pasted in passing: where it ends is anybody's guess
                is_doubtful = True
                if end := _END.search(text, start + lead_in.end(), stop):
                    yield end.end(), stop, is_doubtful
        else:
            yield start, stop, is_doubtful


def _without_blocks(text: str) -> str:
    """Blank lines stand in for what is left out, so that every position stays as it was."""
    if len(text) <= 2 * _LONGEST_MESSAGE:
        return _blanked(text)
    head, tail = text[:_LONGEST_MESSAGE].rpartition("\n")[0], text[-_LONGEST_MESSAGE:].partition("\n")[2]
    if text.count("```", 0, len(text) - len(tail)) % 2:  # the tail begins inside a fence
        tail = tail.partition("```")[2]
    return _without_blocks(head).ljust(len(text) - len(tail), "\n") + _without_blocks(tail)


def _blanked(text: str) -> str:
    """A tag's end is looked for with `find`: a pattern takes seconds over thousands of open tags."""
    kept, done, position = [], 0, 0
    while block := _BLOCK.search(text, position):
        position = block.end()
        if tag := block["tag"]:
            closing = text.find(f"</{tag}>", position)
            if closing < 0 or text.find(f"<{tag}>", position, closing) >= 0:
                continue
            position = closing + len(f"</{tag}>")
        kept += [text[done : block.start()], "\n" * (position - block.start())]
        done = position
    return "".join(kept) + text[done:]


def _end_of_paste(text: str, start: int) -> tuple[int, bool]:
    """Where the user's own words may resume, and whether that is a guess."""
    if text.startswith("\n" * 6, start):  # it was fenced
        return start, False
    first = len(text) - len(text[start:].lstrip())
    breaks = (found.end() for found in _PARAGRAPH_BREAK.finditer(text, first, len(text.rstrip())))
    first_break = next(breaks, None)
    if first_break is None:
        return len(text), False
    is_output = _MACHINE_LINE.match(text[first : first + _LONGEST_SENTENCE].partition("\n")[0])
    return (first_break, False) if is_output else (max(breaks, default=first_break), True)


def _lines(text: str) -> list[tuple[int, int]]:
    """Lines that were only wrapped are one."""
    lines: list[tuple[int, int]] = []
    width = 0
    for found in re.finditer(r"[^\r\n]+", text):
        if line := found[0].rstrip():
            start = found.start()
            was_wrapped = width in _WRAPPED_WIDTHS and text[lines[-1][1] - 1] not in ".!?:"
            if was_wrapped and line.lstrip()[0].islower() and text.count("\n", lines[-1][1], start) == 1:
                start = lines.pop()[0]
            lines.append((start, found.start() + len(line)))
            width = len(line)
    return lines


def _split(text: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
    # A full stop inside a quotation does not end the sentence that quotes it.
    line = _QUOTATION.sub(lambda quotation: "x" * len(quotation[0]), text[start:stop])
    position = bullet.end() if (bullet := _BULLET.match(line)) else 0
    for end in (*(end.end() for end in _END.finditer(line, position)), len(line)):
        sentence = line[position:end].lstrip()
        if sentence and len(sentence) <= _LONGEST_SENTENCE:
            yield start + end - len(sentence), start + end
        position = end
