"""Why a command failed, in the lines of its output that say so."""

from stillgood.capture.verdicts.output import Output, error_lines

_LAST_CHARACTERS = 2000
_LOG_PREFIX = r"(?:\[?\d[\d/:.,TZ+ -]{6,34}\]? )?"
_COMPLAINT = (
    rf" {{0,2}}{_LOG_PREFIX}(?:\[(?:ERROR|FATAL|error|fatal)\] +\S|(?:ERROR|FATAL|CRITICAL)\b\W{{1,3}}\w"
    r"|[\w./-]++: (?:[Ee]rror|[Ff]atal|ERROR|FATAL|[Cc]annot|[Cc]ould not|[Ff]ailed|[Uu]nable to)\b"
    r"|(?:Cannot|Could not|Couldn't|Failed to|Unable to|E:|Uncaught|Caused by:|Exception in thread) \S"
    r"|\w*Error \[\w+\]: |[\w ]{1,40} (?:failed|[Ee]rror): \S|curl: \(\d"
    r"|.{0,120}\bE(?:CONN|ADDR|ACCES)[A-Z]*\b|\S+\(\d+,\d+\): error |.{0,80}Segmentation fault"
    # An exception of any name, as Python, Ruby, PHP, .NET and Elixir end on one.
    r"|(?:\w++(?:\.|::))+[A-Z][a-z]\w*: \S|.{0,60}[a-z]Exception: \S|\S+\.rb:\d+:in .*\w\)$"
    r"|\*\* \([\w.]+\) |│ Error: |e: file:|called `\w+::unwrap"
    r"|.{0,120}(?i:connection refused|is locked|timed out|already in use|no space left))"
)


def complaints(output: str) -> list[str]:
    """Looser forms count only near the end, where a program says why it gives up."""
    if found := error_lines(output):
        return found
    ending = output if len(output) <= _LAST_CHARACTERS else output[-_LAST_CHARACTERS:].partition("\n")[2]
    return list(dict.fromkeys(Output(ending).excerpts(_COMPLAINT, 50)))[-3:] if ending.strip() else []
