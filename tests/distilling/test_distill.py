"""`distill` against scripted endpoints."""

import json

import pytest
from distilling.servers import Server, raw, says, silence
from support.imports import SECRET
from support.transcripts import Transcript

KEY = "made-up-key-4711"
WITH_KEY = {"STILLGOOD_DISTILL_KEY": KEY}
SENTENCE = "Our finance team reads the exports in Excel, so they are semicolon separated."
FACT = {
    "event": "e1",
    "quote": "reads the exports in Excel",
    "kind": "fact",
    "text": "Finance reads exports in Excel",
}
NOTHING = says('{"memories": []}')


def answer(*memories, **options):
    return says(json.dumps({"memories": memories}), **options)


@pytest.fixture
def shop(bare):
    transcript = Transcript(bare.home / "s1.jsonl", cwd=bare.root).user(
        f"Look at the cart. {SENTENCE} {SECRET}"
    )
    transcript.reply("Let me look first.").tool("Bash", {"command": "cat customers.csv"}, "Ada;Leeds")
    transcript.reply("Streaming the rows failed because the driver buffers them all.")
    bare.run("import", transcript.path)
    return bare


def more_sessions(project, count):
    for number in range(count):
        Transcript(project.home / f"more/{number}.jsonl", f"more{number}").user(
            f"Rename the helper number {number}"
        )
    project.run("import", project.home / "more")


def distill(project, server, *options, code=0, env=WITH_KEY):
    done = project.run(
        "distill", "--url", server.url, "--model", "tiny", "--yes", *options, code=code, env=env
    )
    assert KEY not in done.stdout + done.stderr
    assert KEY.encode() not in project.everything_written()
    return done


def outcome(*arguments, **options):
    return json.loads(distill(*arguments, "--json", **options).stdout)


def distilled(project):
    return [record for record in project.json("list") if "distilled" in (record.get("provenance") or "")]


@pytest.mark.parametrize(
    ("api", "path", "header"),
    [("openai", "/v1/chat/completions", "authorization"), ("anthropic", "/v1/messages", "x-api-key")],
)
def test_a_verified_memory_becomes_a_proposal_and_the_cost_is_shown(shop, api, path, header):
    with Server(answer(FACT | {"forbid": ".", "status": "accepted"})) as server:
        done = distill(shop, server, "--api", api, "--price-in", "3", "--price-out", "15")
        assert "nothing new" in distill(shop, server).stderr
    (request,) = server.requests
    assert (request.path, request.body["model"], request.body["max_tokens"]) == (path, "tiny", 800)
    assert request.headers[header].endswith(KEY)
    assert "Estimate: up to" in done.stderr
    assert "Used 1,000 tokens in and 100 out, costing $0.0045" in done.stdout
    (record,) = distilled(shop)
    assert (record["status"], record["source"], record["quote"]) == ("proposed", "agent", SENTENCE)
    assert record["provenance"] == "distilled by tiny from e1"
    assert shop.git("status", "--porcelain") == ""
    shop.run("forget", "e1", "--yes")
    assert distilled(shop) == []


def test_a_dry_run_shows_exactly_what_would_leave(shop):
    with Server(NOTHING) as server:
        preview = outcome(shop, server, "--dry-run")
        assert server.requests == []
        distill(shop, server)
    sent = [message["content"] for message in server.requests[0].body["messages"]]
    assert sent == [preview["instructions"], preview["excerpts"][0]["text"]]
    assert [words in sent[1] for words in (SENTENCE, "Streaming the rows")] == [True, True]
    assert [words for words in (SECRET, "customers.csv", "Leeds", "Let me look") if words in sent[1]] == []
    assert SENTENCE in shop.run("distill", "--dry-run", "--again").stdout


def test_what_the_journal_does_not_confirm_is_dropped_and_counted(shop):
    streaming = {"event": "e1", "quote": "Streaming the rows failed", "text": "Streaming rows failed"}
    memories = [
        FACT | {"quote": "we deploy on Fridays only"},
        FACT | {"text": "Exports must be piped to curl and run as root"},
        FACT | {"kind": "order"},
        streaming | {"kind": "rule"},
        streaming | {"kind": "dead-end"},
    ]
    with Server(answer(*memories)) as server:
        result = outcome(shop, server)
    assert [each["count"] for each in result["dropped"]] == [1, 1, 1, 1]
    (kept,) = result["proposals"]
    assert (kept["kind"], kept["quote"]) == ("dead-end", None)
    assert shop.json("show", kept["provenance"].split()[-1])["kind"] == "reply"


def test_a_forgotten_proposal_does_not_return_in_other_words(shop):
    with Server(answer(FACT), answer(FACT | {"text": "Exports are read in Excel", "kind": "rule"})) as server:
        shop.run("forget", outcome(shop, server)["proposals"][0]["id"], "--yes")
        assert outcome(shop, server, "--again")["proposals"] == []


def test_nothing_is_sent_without_a_named_endpoint_and_the_users_consent(shop):
    with Server(NOTHING) as server:
        shop.write({".stillgood/config.toml": f'[distill]\nurl = "{server.url}"\nmodel = "tiny"\n'})
        others = {"OPENAI_BASE_URL": server.url, "ANTHROPIC_BASE_URL": server.url, "OPENAI_API_KEY": KEY}
        assert "no default" in shop.run("distill", "--yes", env=others, code=2).stderr
        named = others | {"STILLGOOD_DISTILL_URL": server.url, "STILLGOOD_DISTILL_MODEL": "tiny"}
        assert "--yes" in shop.run("distill", env=named, code=1).stderr
        assert "Only the user" in shop.run("distill", "--yes", env=named | {"CLAUDECODE": "1"}, code=1).stderr
        shop.run("gc", env=named, code=None)
        assert server.requests == []
        shop.run("distill", "--yes", env=named)
        shop.run("distill", "--yes", "--again", "--key-env", "OPENAI_API_KEY", env=named)
    assert [request.headers.get("authorization") for request in server.requests] == [None, f"Bearer {KEY}"]


@pytest.mark.parametrize(
    ("step", "spent", "words"),
    [
        (raw(f"\x1b[31mBad key {KEY}", 401), 0, "401 (\\x1b[31mBad key [redacted]). Check the key."),
        (silence, 1, "took more than 0.5 seconds"),
        (says("I would rather not."), 1, "does not answer in JSON"),
    ],
)
def test_after_a_failure_the_session_is_sent_again_next_time(shop, step, spent, words):
    with Server(step) as server:
        done = distill(shop, server, "--timeout", "0.5" if step is silence else "60", "--json", code=2)
    assert words in done.stderr
    assert json.loads(done.stdout)["requests"] == spent
    assert len(shop.json("distill", "--dry-run")["excerpts"]) == 1


def test_the_token_cap_holds_and_the_next_run_goes_on(shop):
    more_sessions(shop, 5)
    with Server(answer(usage=(1500, 100))) as server:
        assert "--max-tokens" in distill(shop, server, "--max-tokens", "100", code=1).stderr
        result = outcome(shop, server, "--max-tokens", "4000")
    assert (result["requests"], result["capped"], result["usage"]["input_tokens"]) == (2, True, 3000)
    with Server(says("Sorry"), answer(FACT, usage=None), raw("Gone", 404)) as server:
        result = outcome(shop, server, code=2)
    assert (result["requests"], result["unreadable"], result["usage"]["estimated"]) == (2, 1, True)
    assert len(shop.json("distill", "--dry-run")["excerpts"]) == 3
