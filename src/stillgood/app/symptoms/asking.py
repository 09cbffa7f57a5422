"""The agent asks what the user has answered. It gets the answer once, and may then ask again."""

from collections.abc import Iterator, Sequence

from stillgood.app.workspace import Workspace
from stillgood.journal.hindsight import latest_holding, talk_after
from stillgood.journal.journal import Journal
from stillgood.learn.symptoms.questions import Question, closing_question, sentences_in
from stillgood.model.events import Event, HookCall
from stillgood.model.tuples import NamedTuple

_MAX_QUESTIONS = 6
_ADVICE = (
    "Go by it if it still applies. If things have changed, or it was leave for one occasion, ask again: "
    "you will not be held back twice."
)


class Known(NamedTuple):
    event: Event  # the user's
    answer: str
    question: str = ""  # empty if they said it unasked


def about_questions(workspace: Workspace, call: HookCall) -> str:
    """Before a question tool."""
    asked = [event for event in call.events if event.kind == "question"][:_MAX_QUESTIONS]
    return _answered(workspace, call, [Question(event.text, event.data["options"]) for event in asked])


def about_reply(workspace: Workspace, call: HookCall, reply: str) -> str:
    question = closing_question(reply)
    return _answered(workspace, call, [question]) if question else ""


def _answered(workspace: Workspace, call: HookCall, questions: Sequence[Question]) -> str:
    lasting = (question for question in questions if question.lasts)
    latest = (max(_answers(workspace.journal, q), key=lambda k: k.event.at, default=None) for q in lasting)
    known = list(filter(None, latest))
    if not known or not workspace.store.is_writable:  # it could not be kept to once
        return ""
    from stillgood.app.symptoms.speaking import Speech
    from stillgood.learn.symptoms.wording import answer_line

    speech = Speech(workspace, call)
    lines = [answer_line(*each) for each in known if speech.is_news(f"answer {each.event.id}")]
    rest = " Your other questions were not put to the user." if len(lines) < len(questions) else ""
    speech.add(f"The user has answered this before. {_ADVICE}{rest}", lines)
    return speech.deliver("answered-question", "")


def _answers(journal: Journal, question: Question) -> Iterator[Known]:
    kinds = ("answer", "reply", "prompt") if question.choices else ("answer", "reply")
    for event in latest_holding(journal, kinds, question.clues):
        if event.kind == "reply":
            yield from _typed_answer(journal, question, event)
        elif event.kind == "prompt":
            settling = filter(question.is_settled_by, sentences_in(event.text))
            yield from (Known(event, sentence) for sentence in settling)
        else:
            asked = Question(event.data.get("question", ""))
            if asked.lasts and question.repeats(asked, event.text):
                yield Known(event, event.text, asked.text)


def _typed_answer(journal: Journal, question: Question, reply: Event) -> Iterator[Known]:
    asked = closing_question(reply.text)
    if not (asked and question.shares_a_subject(asked) and asked.lasts):
        return
    for prompt in (event for event in talk_after(journal, reply, 1) if event.kind == "prompt"):
        option = asked.option_in(prompt.text)
        if option is None and asked.is_answered_by(prompt.text) and question.repeats(asked, prompt.text):
            yield Known(prompt, prompt.text, asked.text)
        # A letter answers only the options that it was chosen from.
        elif option and question.offers(option) and question.repeats(asked, option):
            yield Known(prompt, prompt.text, f"{asked.text} (chosen: {option})")
