"""Handoffs, what agents and programs say, and the text that is put back to an agent."""

import os
import tempfile

from fuzz import target
from stillgood.checks.honesty import claims_that_tests_pass
from stillgood.learn.symptoms.dead_ends import brings_back, tried_code
from stillgood.learn.symptoms.errors import Failure
from stillgood.learn.symptoms.questions import closing_question
from stillgood.learn.symptoms.quotations import error_quotes
from stillgood.model import paths
from stillgood.model.events import Event
from stillgood.model.text import size
from stillgood.recall.page import Page
from stillgood.recall.words import fit_words
from stillgood.records import handoff
from stillgood.system.files import Document


def text_of(data: bytes) -> str:
    return data.decode("utf-8", "replace")


@target(
    "# Handoff\n\n## Goal\nExport\n\n## Tests\n| Check | Result |\n|--|--|\n| `a` | Pass |\n\n## Next\n- Go\n"
)
def a_handoff_keeps_what_people_wrote(data: bytes) -> None:
    before = text_of(data)
    if "stillgood handoff" not in before:
        after = handoff.rewrite(before, "task", {role: [f"- Ours, on {role}"] for role in handoff.HEADINGS})
        assert set(before.split()) <= set(after.split())


@target("All 12 tests pass now, but one failed before.\n\nWhich do you want?\nA) pnpm\nB) npm or yarn")
def replies(data: bytes) -> None:
    reply = text_of(data)
    claims_that_tests_pass(reply)
    if question := closing_question(reply):
        question.repeats(question, question.option_in(reply[:20]) or "")
        question.is_answered_by(reply[:200])


@target("FAILED tests/a.py::test_b - KeyError: 'x'\nsrc/a.ts(3,4): error TS2345: no such file C:\\a\\b.c")
def failing_lines(data: bytes) -> None:
    failure = Failure([line[:300] for line in text_of(data).split("\n")])
    assert all(map(failure.line_of, failure.subjects))


@target('Tried `asyncio.gather()` for "connection reset by peer", but it fails\nimport asyncio')
def dead_ends(data: bytes) -> None:
    title, _, code = text_of(data).partition("\n")
    error_quotes(title, code)
    if tried := tried_code(title[:300], ["src/a.py"]):
        brings_back(tried, code.split("\n"), code)


@target("src/**/{a,b}*.py\nsrc/x/a1.py")
def globs(data: bytes) -> None:
    pattern, _, path = text_of(data).partition("\n")
    paths.covers(pattern[:500], path[:500])
    assert paths.normal(paths.normal(path)) == paths.normal(path)


@target(b"\x20Round the totals\0" + "合計 </stillgood> ".encode() * 40)
def words_keep_to_the_budget(data: bytes) -> None:
    budget = 25 + 4 * int.from_bytes(data[:1])
    said = [Event("prompt", text, session="s") for text in text_of(data[1:]).split("\0")]
    page = Page(budget)
    page.rewrite(page.section("## Words"), lambda room: fit_words(said, room))
    assert size(page.deliver().text) <= 4 * budget


@target(b"\xef\xbb\xbfa\r\nb", "Zoë\n".encode("utf-16"), b"Zo\xeb\rb")
def a_document_is_saved_as_it_was(data: bytes) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "a.md")
        with open(path, "wb") as file:
            file.write(data)
        document = Document(path)
        document.save(document.text)
        with open(path, "rb") as file:
            assert file.read() == data
