"""One question to an endpoint that is slow, busy or broken."""

import time
from email.utils import formatdate

import pytest
from distilling.servers import Server, hang_up, raw, says, silence, trickle

from stillgood.learn.distilling.client import Client, ModelError
from stillgood.learn.distilling.endpoint import APIS, Endpoint, Question, endpoint

NO_CREDIT = '{"error": {"message": "You exceeded your quota", "type": "insufficient_quota"}}'


def ask(server, api="openai", seconds=60):
    return Client(endpoint(server.url, api, "tiny", "made-up-key"), seconds).ask(
        Question("Be brief", "Hi", {}, 9)
    )


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_a_redirect_is_not_followed(api, status):
    with (
        Server(says("Hello")) as elsewhere,
        Server(raw("", status, Location=elsewhere.url)) as server,
        pytest.raises(ModelError, match="redirect"),
    ):
        ask(server, api)
    assert elsewhere.requests == []


def test_busy_and_failing_servers_are_asked_again_after_the_time_they_name():
    script = [raw("", 429, Retry_After="1"), raw("", 503, Retry_After=formatdate(0, usegmt=True))]
    with Server(*script, raw("", 529, Retry_After="0.1"), says("Hello, made-up-key")) as server:
        began = time.monotonic()
        assert ask(server) == ("Hello, [redacted]", (1000, 100))
    assert time.monotonic() - began >= 1.1


@pytest.mark.parametrize(
    ("step", "requests", "may_have_cost", "words"),
    [
        (raw("Slow down", 429, Retry_After="3600"), 1, False, "Try again in 3600 seconds"),
        (raw("Oops", 500, Retry_After="0"), 4, False, "500 .Oops"),
        (raw("Wait", 429, Retry_After="1", retry_after_ms="90000"), 1, False, "Try again in 90 seconds"),
        (raw(NO_CREDIT, 429), 1, False, r"429 \(You exceeded your quota\)\. Check the account's credit"),
        (raw("Bad temperature", 400), 2, False, "400 .Bad temperature"),
        (silence, 1, True, "took more than 0.5 seconds"),
        (trickle, 1, True, "took more than 0.5 seconds"),
        (hang_up, 1, True, "broke off"),
        (raw(" " * 2_000_000), 1, True, "more than 1 MB"),
        (raw("<html>Sign in</html>"), 1, True, "not answer in the openai format"),
        (raw("[" * 500_000), 1, True, "not answer in the openai format"),
    ],
)
def test_a_failure_names_its_cause(step, requests, may_have_cost, words):
    with Server(step) as server, pytest.raises(ModelError, match=words) as failure:
        ask(server, seconds=0.5 if step in (silence, trickle) else 60)
    assert (len(server.requests), failure.value.may_have_cost) == (requests, may_have_cost)


def test_a_server_that_is_not_there_is_named():
    with Server(silence) as server:
        pass
    with pytest.raises(ModelError, match="could not be reached"):
        ask(server)


def test_a_socks_proxy_is_named_as_the_obstacle(monkeypatch):
    monkeypatch.setattr(Endpoint, "is_local", False)
    with Server(says("Hello")) as server:
        monkeypatch.setenv("http_proxy", server.url.replace("http", "socks5"))
        monkeypatch.setenv("no_proxy", "")
        with pytest.raises(ModelError, match="socks5"):
            Client(endpoint(server.url, "", "tiny", ""), 60).ask(Question("Be brief", "Hi", {}, 9))


def test_fields_that_a_server_refuses_are_left_out():
    refusals = ("Use 'max_completion_tokens' instead", "temperature is fixed", "No response_format here")
    with Server(*(raw(text, 400) for text in refusals), says("Hello")) as server:
        assert ask(server).text == "Hello"
    assert set(server.requests[-1].body) == {"model", "messages", "max_completion_tokens"}
