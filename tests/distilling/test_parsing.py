"""Addresses, and whatever a model may answer."""

import json
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillgood.learn.distilling.claims import Claim, Dropped, claims_in, verified
from stillgood.learn.distilling.endpoint import APIS, endpoint
from stillgood.learn.distilling.excerpts import Excerpt, excerpts_of
from stillgood.model.errors import StillgoodError
from stillgood.model.events import Event

ITEM = json.dumps({"event": "e1", "quote": 'a "b" {c}', "kind": "fact", "text": "d"})
FIELDS = st.sampled_from(["choices", "message", "content", "type", "text", "usage", "prompt_tokens", "quote"])
JSON = st.recursive(
    st.none() | st.integers() | FIELDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(FIELDS, inner),
)


@pytest.mark.parametrize(
    ("url", "full"),
    [
        ("http://localhost:11434", "http://localhost:11434/v1/chat/completions"),
        ("https://example.com/api/v1/ ", "https://example.com/api/v1/chat/completions"),
        ("https://example.com/x/chat/completions?key=secret", "https://example.com/x/chat/completions"),
        ("https://example.com/anthropic", "https://example.com/anthropic/v1/messages"),
        ("https://anthropic.example/v1/chat/completions", "https://anthropic.example/v1/chat/completions"),
        ("http://[::1]:80/v1/messages", "http://[::1]:80/v1/messages"),
    ],
)
def test_an_endpoint_may_be_given_as_a_server_a_base_or_in_full(url, full):
    assert str(endpoint(url, "", "tiny", "key\n")) == full


@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("example.com", ""),
        ("file:///tmp/x", ""),
        ("http://a..example", ""),
        ("http://localhost:port", ""),
        ("https://me:hidden@example.com", ""),
        ("http://example.com", "hidden"),
        ("https://example.com", "hidden\nX: y"),
    ],
)
def test_a_bad_or_unsafe_endpoint_is_refused_without_showing_the_secret(url, key):
    with pytest.raises(StillgoodError) as refusal:
        endpoint(url, "", "tiny", key)
    assert "hidden" not in str(refusal.value)


@pytest.mark.parametrize(
    "answer",
    [
        f'{{"memories": [{ITEM}]}}',
        f'Here is "one:\n```json\n[{ITEM}, {ITEM},]\n```',
        f'<think>{{"text": "no"}}</think>{ITEM}',
        f'{{"memories": [{ITEM}, {{"event": "e2", "quote": "cut o',
    ],
)
def test_each_whole_item_is_read_however_it_is_wrapped(answer):
    assert claims_in(answer) == [Claim("e1", 'a "b" {c}', "fact", "d")]


@pytest.mark.parametrize("answer", ["", "No.", "{" * 10**6, '{"' * 10**5, '{"a":' + "[" * 20_000 + "1}"])
def test_what_is_no_answer_is_told_from_an_empty_one(answer):
    assert (claims_in(answer), claims_in('{"memories": [ ]}')) == (None, [])


@given(JSON, st.sampled_from(APIS))
def test_any_json_is_a_reply_or_none(value, api):
    reply = endpoint("http://localhost", api, "tiny", "").reply(json.dumps(value).encode())
    assert reply is None or isinstance(reply.text, str)
    assert all(isinstance(field, str) for claim in claims_in(json.dumps(value)) or () for field in claim)


@given(st.text("ab c.\n", max_size=60), st.integers(0, 30), st.integers(0, 60), st.text("ab c", max_size=2))
def test_a_kept_quote_is_always_the_journals_own_text(text, start, end, extra):
    quote = text[start:end] + extra
    found = verified(Claim("e9", quote, "rule", quote), Excerpt("s", [Event("prompt", text, number=1)]), "m")
    assert isinstance(found, Dropped) or (
        found.quote in text and " ".join(quote.split()) in " ".join(text.split())
    )


def test_only_this_users_sessions_are_shown_in_parts_of_a_bounded_size():
    own = [Event("prompt", "word\n" * 5000, number=number) for number in range(1, 10)]
    others = [
        Event("reply", "x", origin="hub"),
        Event("prompt", "x", origin="import"),
        Event("reply", "x", agent="a"),
    ]
    parts = list(excerpts_of("s", own + others))
    assert [event for part in parts for event in part.events] == own
    assert all(len(part.text.encode()) <= 8000 and part.text.count("\n") < 4 for part in parts)


@pytest.mark.parametrize(
    ("message", "text"),
    [
        ({"content": [{"type": "thinking", "thinking": []}, {"type": "text", "text": "Hi"}]}, "Hi"),
        ({"content": None, "refusal": "No"}, ""),
        ({"role": "assistant"}, ""),
    ],
)
def test_the_content_of_a_chat_completion_may_come_in_parts_or_not_at_all(message, text):
    body = json.dumps({"choices": [{"message": message}]}).encode()
    assert endpoint("http://localhost", "openai", "tiny", "").reply(body).text == text


def test_a_claim_holds_nothing_that_a_file_could_not():
    assert claims_in(r'{"text": "a\ud83d\u0000b"}') == [Claim("", "", "", "ab")]


def test_escaped_quotes_without_end_are_read_quickly():
    began = time.process_time()
    assert claims_in('{\\"' * 10_000) is None
    assert time.process_time() - began < 1
