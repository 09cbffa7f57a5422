"""The agent asks what the user has already answered."""

import json
import time

import pytest

from stillgood.hook.main import respond
from stillgood.learn.symptoms.questions import Question, closing_question

STORE = "Which database should we use for the session store?"


def test_the_question_tool_is_denied_once_with_the_answer_and_its_date(project, session):
    agent = session("first")
    assert agent.asks(STORE, "Redis", "Postgres") == ""
    agent.tool("AskUserQuestion", {"answers": {STORE: "Redis"}})
    agent.tool("AskUserQuestion", {"answers": {STORE: "Postgres"}})
    agent = session("second")

    told = agent.asks("What database do you want for storing sessions?", "SQLite", "Postgres")

    assert f'{time.strftime("%Y-%m-%d")}: Asked "{STORE}", they answered "Postgres"' in told
    assert agent.asks(STORE, "Redis", "Postgres") == ""
    assert agent.stop(STORE) == ""
    assert project.json("stats")["latest"][0]["reason"] == "answered-question"


def test_a_question_that_ends_a_reply(session):
    agent = session("first")
    assert agent.stop(f"The handler is done.\n\n{STORE}") == ""
    agent.prompt("Postgres, we run it anyway.")
    agent = session("second")
    assert agent.stop(STORE, active=True) == ""
    assert "Postgres, we run it anyway." in agent.stop(f"One thing: **{STORE}**\n- Redis\n- Postgres")
    assert agent.stop(STORE) == ""


def test_what_the_user_said_unasked(session):
    session("first").prompt("Hello. Use Postgres for the session store, never Redis. Then add a login page.")
    agent = session("second")
    assert agent.asks("Which database should hold the invoices?", "Redis", "Postgres") == ""
    assert 'They said "Use Postgres for the session store, never Redis."' in agent.asks(
        STORE, "Redis", "Postgres"
    )


def test_leave_for_one_occasion_is_not_carried_over(session):
    agent = session("first")
    agent.stop("Should I push the release branch?")
    agent.prompt("yes")
    assert session("second").stop("Should I push the release branch?") == ""


def test_geminis_question_tool(project, session):
    def send(name, event, **fields):
        call = {"tool_name": "ask_user", "tool_input": {"questions": [{"question": STORE, "type": "text"}]}}
        place = {"session_id": name, "cwd": str(project.root)}
        return respond("gemini", json.dumps({"hook_event_name": event, **place, **call, **fields}).encode())

    send("first", "AfterTool", tool_response={"llmContent": '{"answers":{"0":"Postgres"}}'})
    answer = json.loads(send("second", "BeforeTool"))
    assert answer["decision"] == "deny"
    assert 'they answered "Postgres"' in answer["reason"]


@pytest.mark.parametrize(
    ("earlier", "answer", "now", "is_the_same"),
    [
        ("Should I use npm or pnpm?", "pnpm", "Do you prefer pnpm or npm for this project?", True),
        ("Which package manager should I use?", "pnpm", "Which package manager: npm, yarn or pnpm?", True),
        ("Should deleted users get a 404?", "yes", "Do you want a 404 for deleted users?", True),
        ("Should dates be stored in UTC or local time?", "UTC", "Do you want dates in UTC or in local time?", True),
        ("Which database for the job queue?", "Postgres", "Which DB for the jobs queue?", True),
        ("Which licence?", "MIT", "Which licence?", True),
        ("Which port should the API server use?", "80", "Which port should the metrics server use?", False),
        ("Should deleted users get a 404?", "yes", "Should deleted users get a 410?", False),
        ("Should I use npm or pnpm?", "pnpm", "Should I use tabs or spaces?", False),
        ("Which database?", "Postgres", STORE, False),
    ],
)  # fmt: skip
def test_rewording(earlier, answer, now, is_the_same):
    assert Question(now).repeats(Question(earlier), answer) == is_the_same


@pytest.mark.parametrize(
    "question",
    [
        "Want me to commit this?",
        "Does this look right?",
        "Which approach?",
        "Anything else?",
        "Ready to merge?",
    ],
)
def test_questions_of_the_moment(question):
    assert not Question(question).lasts


@pytest.mark.parametrize("message", ["what are the options?", "Actually, fix the build first", "/compact"])
def test_messages_that_answer_nothing(message):
    assert not Question(STORE).is_answered_by(message)


@pytest.mark.parametrize(
    "reply",
    [
        "See https://a.example/?q=1",
        "Why did it fail?\nThe lock was held.\nI released it.",
        'Asked "why?" once',
    ],
)
def test_replies_that_ask_nothing(reply):
    assert closing_question(reply) is None


def test_a_letter_answers_only_the_options_that_it_was_chosen_from(session):
    ask = "**A. {}**\n**B. {}**\n\nWhich failure mode do you prefer?".format
    agent = session("first")
    agent.stop(ask("Abort the commit", "Log a warning"))
    agent.prompt("I think B, and keep the log short")
    agent = session("second")
    assert agent.stop(ask("Retry the upload", "Drop the batch")) == ""
    assert "(chosen: Log a warning)" in agent.stop(ask("Log a warning", "Abort the commit"))
