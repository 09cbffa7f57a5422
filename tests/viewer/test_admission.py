"""Who is let in, and how the command starts and stops."""

import os
import signal
import sys
import time
from urllib.parse import urlsplit

import pytest
from viewer.story import RULE, record_titled

PATHS = ("/", "/records", "/pulse", "/static/base.css", "/nowhere")


def test_without_the_token_nothing_is_served(shown):
    wrong = ({}, {"Cookie": f"stillgood-{shown.port}=wrong"}, {"Cookie": f"stillgood-1={shown.token}"})
    for path in PATHS:
        for headers in wrong:
            reply = shown.request("GET", path, **headers)
            assert (reply.status, "invoicing" in reply.html) == (403, False)
        for token in ("", shown.token[:-1], "%C3%A9%00"):
            assert shown.request("GET", f"{path}?token={token}").status == 403


def test_the_token_is_exchanged_for_a_cookie_of_this_port(shown):
    assert shown.address.startswith("http://127.0.0.1:")
    reply = shown.request("GET", f"/records?token={shown.token}&page=1")
    assert reply.headers["Set-Cookie"] == f"{shown.cookie}; Path=/; HttpOnly; SameSite=Strict"
    assert reply.status == 200
    assert shown.token not in reply.html


@pytest.mark.parametrize(
    "host", ["example.com", "example.com:{}", "localhost.example.com:{}", "127.0.0.1:1", ""]
)
def test_a_foreign_host_is_refused_even_with_the_token(shown, host):
    reply = shown.request("GET", f"/?token={shown.token}", Host=host.format(shown.port))
    assert (reply.status, reply.headers["Set-Cookie"]) == (403, None)


def test_localhost_is_its_other_name(shown):
    assert shown.request("GET", "/", Host=f"localhost:{shown.port}", Cookie=shown.cookie).status == 200


def test_another_page_can_neither_read_nor_change(shown):
    path = f"/forget/{record_titled(shown.project, RULE)['id']}"
    form = f"version={shown.get(path).field('version')}"
    for headers in (
        {"Origin": "http://example.com"},
        {"Origin": "http://127.0.0.1:1", "Sec_Fetch_Site": "same-site"},
        {"Origin": "null"},
        {"Origin": "null", "Sec_Fetch_Site": "same-site"},
        {"Sec_Fetch_Site": "cross-site"},
    ):
        assert shown.request("GET", "/", Cookie=shown.cookie, **headers).status == 403
        assert shown.request("POST", path, form, Cookie=shown.cookie, **headers).status == 403
    assert shown.request("POST", path, form, Cookie=shown.cookie).status == 403
    assert record_titled(shown.project, RULE)


def test_every_answer_carries_the_policy(shown):
    replies = [shown.request("GET", path, Cookie=shown.cookie) for path in PATHS]
    for reply in (*replies, shown.request("GET", "/")):
        policy = reply.headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'; script-src 'self';")
        assert "unsafe" not in policy
        assert reply.headers["Referrer-Policy"] == "no-referrer"


def test_only_its_own_files_are_static(shown):
    for path in ("/static/../routes.py", "/static/%2e%2e/templates/base.html", "/static/"):
        assert "There is no such page" in shown.get(path, 404).text


def test_a_form_that_is_too_large_or_no_form_is_refused(shown):
    sender = {"Cookie": shown.cookie, "Origin": shown.origin}
    too_large = shown.request("POST", "/edit/x", b"text=" + b"a" * (8 << 20), **sender)
    assert (too_large.status, "limit of 8 MB" in too_large.text) == (413, True)
    for body in (b"\xff\xfe", b"a=1&" * 100):
        assert shown.request("POST", "/edit/x", body, **sender).status == 400


def test_started_by_an_agent_it_changes_nothing(story, serve):
    served = serve(story, env={"AI_AGENT": "1"})
    name = story.json("list", "--status", "proposed")[0]["id"]
    before = story.json("list")
    for path in (f"/records/{name}", "/review"):
        page = served.get(path)
        assert "Read-only" in page.text
        assert 'method="post"' not in page.html
    version = served.get(f"/edit/{name}").field("version")
    for action in ("accept", "reject", "edit", "supersede", "forget"):
        assert "An agent started" in served.post(f"/{action}/{name}", 403, version=version, text="New").text
    served.post("/review", 403, item=name, action="accept")
    assert story.json("list") == before


def test_an_agent_is_known_by_its_hook_too(story, serve):
    assert story.session().denial("Bash", command="stillgood ui --no-open &") == ""
    assert "Read-only" in serve(story).get("/records").text


@pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_it_stops_cleanly_and_the_next_launch_has_a_new_token(bare, serve, stop):
    first = serve(bare)
    first.get("/")
    assert "is in use" in bare.run("ui", "--no-open", "--port", first.port, code=2).stderr
    first.process.send_signal(stop)
    assert (first.wait(), first.errors) == (0, "Press Ctrl+C to stop.\n")
    second = serve(bare, "--no-open", "--port", str(first.port))
    assert second.request("GET", "/", Cookie=first.cookie).status == 403
    assert bare.git("status", "--porcelain") == ""
    assert first.token.encode() not in bare.everything_written()


SIGNAL_ON_FIRST_CALL = """
import signal, sys

def watch(frame, event, _):
    if event == "call" and frame.f_code.co_qualname == {function!r}:
        sys.setprofile(None)
        signal.raise_signal(signal.{stop})

sys.setprofile(watch)
"""


@pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM"])
@pytest.mark.parametrize("function", ["Server.run", "BaseSelectorEventLoop.__init__", "Server.serve"])
def test_it_stops_cleanly_while_it_is_still_starting(bare, function, stop):
    signalled = bare.preloading(SIGNAL_ON_FIRST_CALL.format(function=function, stop=stop))
    done = bare.run("ui", "--no-open", env=signalled)
    assert done.stderr == "Press Ctrl+C to stop.\n"


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for a browser is a script")
def test_the_browser_gets_a_token_that_works_once(bare, serve, tmp_path):
    opened, script = tmp_path / "opened", tmp_path / "browser"
    script.write_text(
        f"#!{sys.executable}\nimport sys\nprint(sys.argv[1], file=open({str(opened)!r}, 'w'))\n"
    )
    script.chmod(0o755)
    served = serve(bare, "--port", "0", env={"BROWSER": str(script)})
    for _ in range(600):
        if opened.exists() and opened.read_text():
            break
        time.sleep(0.05)
    path = "/?" + urlsplit(opened.read_text().strip()).query
    assert [served.request("GET", path).status for _ in range(2)] == [200, 403]
