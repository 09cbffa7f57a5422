"""What is kept of a reported event."""

import json

import pytest

from stillgood.capture.intake import refine
from stillgood.model import paths
from stillgood.model.events import Event

KEY = "sk-proj-" + "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8cF0hJ"


def kept(kind, text, **data):
    reported = Event(kind, text, data, origin="transcript")
    return refine(reported, "/shop", lambda path, cwd: paths.within("/shop", paths.join(cwd, path)))


def test_gits_own_files_are_not_work():
    events = kept("shell", "cat .git/HEAD; rm .git/index.lock lib/.git/x .gitignore") + kept(
        "edit", ".git/config"
    )
    assert [(event.kind, event.text) for event in events if event.kind != "command"] == [
        ("edit", ".gitignore")
    ]


@pytest.mark.parametrize(
    ("script", "stored"),
    [
        ("grep walrus a; echo walrus > b", "grep walrus a; echo … > b"),
        ("echo one two | tee b; echo done", "echo … | tee b; echo done"),
        ("bash -c 'echo a b > c'", "bash -c 'echo … > c'"),
        ("echo $(echo inner > a) outer > b", "echo … > b"),
    ],
)
def test_what_is_echoed_into_a_file_is_not_kept(script, stored):
    assert kept("shell", script)[-1].text == stored


@pytest.mark.parametrize(
    ("script", "output"),
    [
        ("./deploy", f"Error: bad key \x1b[31m{KEY}\x1b[0m"),
        ("./deploy", "Error: bad password=\x1b[1mHunter2aB3d\x1b[0m"),
        ("./deploy", f'Error: got "refused\\n{KEY}"'),
        ("pytest", f"E   \x1b[31m{KEY}\x1b[0m\n1 failed in 0.1s"),
    ],
)
def test_a_secret_is_masked_beside_a_colour_code_or_an_escape(script, output):
    data = json.dumps(kept("shell", script, exit=1, output=output)[-1].data)
    assert "[redacted]" in data
    assert "aB3d" not in data


def test_a_commits_subject_ends_before_a_carriage_return():
    (event,) = kept("shell", "git commit", exit=0, output="[main 87da4f0] Round totals\r\n 1 file changed")
    assert event.data["committed"] == "Round totals"
