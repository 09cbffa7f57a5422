"""The sentences of a message that the user wrote, as opposed to pasted."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_LONGEST_MESSAGE = 20_000  # of a longer one, only this much of each end is read
_LONGEST_SENTENCE = 400
_SPECIFICATION = 2500  # characters of prose, past which "always" and "never" describe a feature

_BLOCK = re.compile(r"(?s)```.*?(?:```|\Z)|~~~.*?(?:~~~|\Z)|\"\"\".*?\"\"\"|<([a-zA-Z][\w-]{2,30})>.*?</\1>")
_MACHINE_LINE = re.compile(
    r"""\s*(?: [>$|{}❯⏺⎿│+@#] | // | -- | /\* | \[(?![ x]\])       # quoted text, prompts, code
        | \w{3}\ +\d+\ \d\d: | \d{4}-\d\d-\d\d | \d\d:\d\d:         # a time
        | E\ {2} | at\ \S+\ ?\( | File\ " | Traceback | \S+:\d+[:)]  # a place in the code
        | [\w.]*(?:Error|Exception|Warning): | npm\ (?:ERR|WARN|error|warn)
        | (?i:error|warn|warning|fatal|hint|remote|panic|help|usage|assistant|system)(?:\[\w+\])?:
        | (?:INFO|DEBUG|WARN|WARNING|ERROR|FAIL|FAILED|PASS)\b )
    | (?:\ {4}|\t)(?!\s*(?:[-*]|\d+\.)\ )                            # indented, and not in a list
    | .*(?:\w=\S+\ \w+= | [{};]\s*$)""",
    re.VERBOSE,
)
_HEADING = re.compile(r"#{1,4} \S")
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
_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\betc)(?<!\bvs)[.!?]+[\"')*]*(?=\s|$)|[。！？]")
_QUOTATION = re.compile(r"[\"“][^\"”\n]{0,400}[\"”]")
_WRAPPED_AT = 60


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
    if len(text) > 2 * _LONGEST_MESSAGE:
        middle = len(text) - 2 * _LONGEST_MESSAGE
        text = f"{text[:_LONGEST_MESSAGE]}\n#{' ' * (middle - 2)}{text[-_LONGEST_MESSAGE:]}"
    text = _BLOCK.sub(lambda block: "\n" * len(block[0]), text) if re.search('[`~"<]', text) else text
    is_doubtful = in_paste = False
    pasted_until = 0
    for start, stop in _lines(text):
        line = text[start:stop]
        if _HEADING.match(line) and len(re.findall(r"(?m)^#{1,4} \S", text)) > 1:
            return  # a plan or a document
        in_paste = in_paste and not (pasted_until and text.count("\n", pasted_until, start) > 1)
        if in_paste:
            pasted_until = stop
        elif _MACHINE_LINE.match(line[:_LONGEST_SENTENCE]):
            is_doubtful = is_doubtful or bool(_HEADING.match(line))
        elif (lead_in := _LEAD_IN.search(line)) and not _OWN_WORDS.search(line[: lead_in.end()][-60:]):
            yield start, start + lead_in.end(), is_doubtful
            was_fenced = text.startswith("\n" * 6, stop)
            is_doubtful, in_paste = is_doubtful or not was_fenced, not was_fenced
            pasted_until = stop if line[lead_in.end() :].strip() else 0
        else:
            yield start, stop, is_doubtful


def _lines(text: str) -> Iterator[tuple[int, int]]:
    """Lines that were only wrapped are one."""
    start = stop = 0
    width = 0
    for line in re.finditer(r"[^\r\n]*\S", text):
        goes_on = width >= _WRAPPED_AT and text[stop - 1] not in ".!?:" and line[0].lstrip()[0].islower()
        if not (goes_on and width < 2 * _WRAPPED_AT and text.count("\n", stop, line.start()) == 1):
            yield from [(start, stop)] if stop else []
            start = line.start()
        stop, width = line.end(), len(line[0])
    yield from [(start, stop)] if stop else []


def _split(text: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
    # A full stop inside a quotation does not end the sentence that quotes it.
    line = _QUOTATION.sub(lambda quotation: "x" * len(quotation[0]), text[start:stop])
    position = bullet.end() if (bullet := _BULLET.match(line)) else 0
    for end in (*(end.end() for end in _END.finditer(line, position)), len(line)):
        sentence = line[position:end].lstrip()
        if sentence and len(sentence) <= _LONGEST_SENTENCE:
            yield start + end - len(sentence), start + end
        position = end
