"""What makes two failures the same error, whatever their line numbers, paths, ids and durations."""

from __future__ import annotations

import re

from stillgood.journal.lesson_table import key_of

_MAX_TESTS, _MAX_MESSAGES = 5, 6

# The name of a failing test is the group that matched; a message may follow it.
_TEST = (
    r"(?:FAILED|ERROR) \S+?\.py::([^\s\[]+)(?:\[.*?\])?(?: - |$)|\S+\.py::([^\s\[]+)\S* (?:FAILED|ERROR).*"
    r"|--- FAIL: (\S+).*|(?:FAIL|ERROR): (\w+) \(.*|test (\S+) \.\.\. FAILED|FAIL \S+ > (.+)"
    r"|(\S+ > .+) FAILED|Failed (\S+) \[\d.*|\[ERROR\] (\w+\.\w+):\d+ |(\w+#test_\w+).*"
    r"|(?:●|✖|\(fail\)|not ok \d+ -|\d+\)|rspec \S+ #) (?!\d|Test suite)(.+?)(?::| [(\[][\d.]+ ?m?s[)\]])?$"
)
# Compiling a pattern costs a hook more than all else here, so plain text is looked for first.
_TEST_CUES = ("FAIL", "ERROR", "Failed ", "#", "●", "✖", "(fail)", "not ok", ") ")
_TALLY = r"(?:[✖#ℹ] (?:\w+ )?|Found |Tests?(?: \w+)?:? |\[ERROR\] Tests run: )?\d+(?:$|,| [A-Za-z])"
_HEADINGS = (
    *(
        "FAIL ",
        "FAILED (",
        "Failed! ",
        "Build FAILED",
        "test result:",
        "thread '",
        "make:",
        "make[",
        "> Task ",
    ),
    *(
        f"npm {level} {detail}"
        for level in ("error", "ERR!")
        for detail in ("A complete log", "Lifecycle", "path", "command", "workspace", "location", "Log files")
    ),
)
# A task runner's word that what it ran has failed.
_RELAYS = (
    *("task failed", "to rerun pass", "could not compile", "error: Recipe `", "Failed to run task"),
    *("evaluation failed", "Test suite failed to run", "non-zero exit status", "failed with exit code"),
    *("ld returned 1", "linker command failed"),
)
_PLACE = r"^(?:vet: )?(?:\S+?\.\w+(?::\d+|\(\d+,\d+\)|:\[[\d,]+\])(?::\d+)?:? (?:- )?|\d+:\d+ )"
_PATH = (
    r"(?<![\w.~@+-])(?:(?:[A-Za-z]:)?[\w.~@+-]*+(?:[/\\]++[\w.~@+-]++)+"
    r"|[\w-]++\.(?:py|[cm]?[jt]sx?|go|rs|rb|java|c|cs)\b)"
)
_RANDOM = r"\b[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}\b|\btmp\w{6,}"
# There the file's name is the subject, so it stays.
_ABOUT_A_FILE = ("no such file", "not found", "cannot find", "can't open", "not exist", "resolve", "denied")
# They belong to one test: another that says the same has another fault.
_OF_A_TEST = (
    "assert",
    "expect",
    "should",
    "not equal",
    "received",
    "actual",
    "got",
    "left",
    "right",
    "failure ",
)
# The compiler has said all that there is to say, and what fixed it elsewhere is of no help.
_SLIPS = (
    *(
        "unused",
        "not used",
        "never used",
        "undefined: ",
        "syntax error",
        "missing return",
        "no new variables",
    ),
    *("not enough arguments", "too many arguments", "unformatted", "reformat", "properly formatted"),
)
_NUMBERED = frozenset(("code", "errno", "error", "http", "signal", "status"))
_BLAND = frozenset(
    """a an and are at be been but by can cannot code command could directory e err errno error errors
    exception exit exited fail failed failure fatal file for found from has in is it line no not npm of on or
    panic process ran returned run status such t test tests that the this to unable unexpected unknown was
    with""".split()  # noqa: SIM905
)


class Failure:
    """The failing lines of one run."""

    def __init__(self, lines: list[str]) -> None:
        self.tests: dict[str, str] = {}  # each name, with its line
        self.messages: dict[str, str] = {}  # each in plain words, with its line
        self.quotable: dict[str, str] = {}  # those that mean something without a test's name
        for line in lines:
            self._read(line)

    def _read(self, line: str) -> None:
        message = line
        if any(map(line.__contains__, _TEST_CUES)) and (test := re.match(_TEST, line)):
            if len(self.tests) < _MAX_TESTS:
                self.tests.setdefault(next(filter(None, test.groups())), line)
            message = line[test.end() :]
        elif _is_no_news(line):
            return
        message = message.removeprefix("E ").removeprefix("[ERROR] ").partition(" --> ")[0]
        message = re.sub(_PLACE, "", message) if _has_a_digit(message) else message
        words = "" if message.endswith("...") else plain_words(message)
        if words and len(self.messages) < _MAX_MESSAGES:
            self.messages.setdefault(words, line)
            if is_telling(words) and not _is_of_a_test(line, words):
                self.quotable.setdefault(words, message)

    @property
    def subjects(self) -> dict[str, set[str]]:
        """Each test or message that could be solved by itself, with the keys by which it is known again."""
        reasons = list(self.messages) or [""]
        tests = {name: {key_of(f"{name}\0{reason}") for reason in reasons} for name in self.tests}
        lasting = (w for w, text in self.quotable.items() if not any(map(text.lower().__contains__, _SLIPS)))
        return tests | {words: {key_of(words)} for words in lasting}

    @property
    def keys(self) -> set[str]:
        return {key for keys in self.subjects.values() for key in keys}

    def line_of(self, subject: str) -> str:
        return self.tests.get(subject) or self.messages[subject]


def plain_words(text: str) -> str:
    """A message in lower case, without all that differs from one run to the next."""
    is_about_a_file = any(cue in text.lower() for cue in _ABOUT_A_FILE)
    if "/" in text or "\\" in text or "." in text:
        text = re.sub(_PATH, lambda path: _file_name(path[0]) if is_about_a_file else "", text)
    if "-" in text or "tmp" in text:
        text = re.sub(_RANDOM, "", text)
    found = re.findall(r"[^\W_]+", text)
    pairs = zip(["", *found], found, strict=False)
    return " ".join(word.lower() for last, word in pairs if _lasts(word, last.lower()))


def _file_name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2]


def _has_a_digit(text: str) -> bool:
    return any(map(str.isdecimal, text))


def _is_no_news(line: str) -> bool:
    names_only_a_file = line.startswith("ERROR ") and line.count(" ") == 1
    if names_only_a_file or line.startswith(_HEADINGS) or any(map(line.__contains__, _RELAYS)):
        return True
    return _has_a_digit(line[:25]) and bool(re.match(_TALLY, line))


def _is_of_a_test(line: str, words: str) -> bool:
    """Go's tests log with a line number, where its compiler gives a column too."""
    is_logged = line.partition("_test.go:")[2].lstrip("0123456789").startswith(": ")
    opening = words.removeprefix("error ").removeprefix("message ").removeprefix("java lang ")
    return is_logged or opening.startswith(_OF_A_TEST)


def _lasts(word: str, last: str) -> bool:
    if word.isdecimal():
        return last in _NUMBERED and len(word) <= 4
    if len(word) >= 7 and not word.strip("0123456789abcdef"):
        return False
    if word.isalpha():
        return word not in ("ms", "localhost")
    return is_a_code(word) or bool(re.fullmatch(r"[^\W\d]+\d\d?(?:[A-Z][a-z]+)*", word))  # utf8, S3Client


def is_a_code(word: str) -> bool:
    """Such as TS2345 or ECONNREFUSED."""
    return bool(re.fullmatch(r"[A-Z]{1,3}\d{3,5}|E(?!RROR|XCEPT|XPECT)[A-Z]{6,}", word))


def is_telling(words: str) -> bool:
    """Whether a message says more than that something went wrong."""
    return len({word for word in words.split() if not word.isdecimal()} - _BLAND) >= 2
