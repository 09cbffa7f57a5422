"""What may leave, and what is let in. No server is needed."""

import json

import pytest
from hub.team import CHECK, add, opened
from hypothesis import given
from hypothesis import strategies as st

from stillgood.app.learning.consolidating import consolidate
from stillgood.app.reports import event_text
from stillgood.checks.evidence import assess
from stillgood.hub.incoming import event_of
from stillgood.hub.outgoing import row_of
from stillgood.hub.scrubbing import Scrubber
from stillgood.hub.shapes import Row
from stillgood.model.events import USER_WORDS, Event
from stillgood.recall.wording import evidence_line

ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(list(CHECK["parts"][0])), inner)
    ),
    max_leaves=6,
)


@given(
    st.dictionaries(st.sampled_from([*CHECK, "content", "author"]), ANYTHING, max_size=1),
    st.text(),
    st.text(),
)
def test_whatever_is_let_in_can_be_shown_on_one_line(changes, author, text):
    event = event_of(Row("a" + author, "0" * 24, "check", text=text, data=json.dumps(CHECK | changes)))
    if event:
        assert event.kind not in USER_WORDS
        assert len(evidence_line(assess(event, "", {})).splitlines()) == 1
        assert "quoted as data" in event_text(event)


@pytest.mark.parametrize(
    ("text", "shared"),
    [
        ("cd /home/zoe/my app && pytest /home/zoe/my app/tests/a.py", "cd . && pytest tests/a.py"),
        ('File "/home/zoe/.venv/lib/site-packages/x.py", line 3', 'File "…/x.py", line 3'),
        ("/home/zoey/secret/a.py:3: error", "…/a.py:3: error"),
        ("ls /home/zoe", "ls …/~"),
        ("cc -I/home/other/include --out=/tmp/build/a.o", "cc -I…/include --out=…/a.o"),
        ("at file:///Users/zoe/shop/a.js:1:2", "at file://…/a.js:1:2"),
        ("PATH=/home/zoe/bin:/var/lib/tools make", "PATH=…/bin:…/tools make"),
        (r"C:\Users\Zoë\my app\src\a.py and D:/data/b.csv", r"src\a.py and …/b.csv"),
        (r"\\server\share\a.txt", "…/a.txt"),
        ("`stillgood note rule 'Call me Admi…`: exit 2", "`stillgood note …"),
        ("cat /dev/shm/zoe/a.log", "cat …/a.log"),
        ("nul\0 and \x1b[0m", "nul and [0m"),
        *(
            (text, text)
            for text in (
                "GET /api/users/7",
                "https://example.com/home/zoe",
                "a 2>/dev/null",
                "src/tmp/a.py",
                "**/tmp/*",
                "1/2",
                "/clear",
            )
        ),
    ],
)
def test_paths_of_this_machine_do_not_leave(text, shared):
    assert Scrubber(["/home/zoe/my app", r"C:\Users\Zoë\my app"], "/home/zoe").scrub(text) == shared


def test_an_episode_holds_none_of_the_users_words_but_the_request(bare):
    said = [
        ("prompt", "Round the cart total to whole cents"),
        ("rejection", "no way"),
        ("prompt", "Between us, the invoice module is a disgrace " * 20),
        ("reply", "You said: Between us, the invoice module is a disgrace"),
        ("prompt", "Ask Mr Plum today"),
    ]
    add(bare, *(Event(kind, text, session="s", at=at) for at, (kind, text) in enumerate(said)))
    with opened(bare) as workspace:
        consolidate(workspace)
        (episode,) = workspace.journal.latest("episode")
        row = row_of(workspace.journal, episode, str, with_prompts=False)
    assert row.data["asked"] == [said[0][1]]
    assert row.data["open"] == ["Unfinished: (the user's words, not shared)"]
    for words in ("no way", "invoice", "Plum"):
        assert words in str(episode.data)
        assert words not in str(row)
