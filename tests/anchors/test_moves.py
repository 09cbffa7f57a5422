"""Following code that went somewhere else, and not mistaking other code for it."""

import shutil

import pytest

from stillgood.model.records import Anchor

FETCH = """\
def fetch(url, attempts=3):
    for attempt in range(attempts):
        response = session.get(url, timeout=5)
        if response.status != 503:
            return response.body
        time.sleep(2**attempt)
    raise Unavailable(url)
"""
PARSE = """\
def parse(text):
    header, _, body = text.partition("---")
    return Document(load(header), body.strip())
"""
MODULE = f"import time\n\n\n{FETCH}\n\n{PARSE}"
FORMS = [{}, {"symbol": "fetch"}, {"lines": "6-9"}]
PARTS = FORMS[1:]


def move(project, how, old, new):
    (project.root / new).parent.mkdir(parents=True, exist_ok=True)
    if how == "plain":
        (project.root / old).rename(project.root / new)
    else:
        project.git("mv", old, new)
    if how == "committed":
        project.commit()


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("how", ["plain", "staged", "committed"])
def test_a_renamed_file_is_followed(project, form, how):
    project.commit({"a.py": MODULE})
    anchor = project.pin("a.py", **form)
    move(project, "committed", "a.py", "b.py")
    move(project, how, "b.py", "src/zoë c.py")
    state, detail, now, _ = project.examine(anchor)
    assert (state, detail, now) == ("holds", "moved to src/zoë c.py", anchor._replace(path="src/zoë c.py"))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("how", ["plain", "staged", "committed"])
def test_a_file_edited_on_the_way_is_followed(project, form, how):
    project.commit({"a.py": MODULE})
    anchor = project.pin("a.py", **form)
    project.write("a.py", MODULE.replace("503", "429"))
    move(project, how, "a.py", "b.py")
    sighting = project.examine(anchor)
    assert sighting.state == "changed"
    assert sighting.detail == "moved to b.py; edited in fetch at line 7: `503` became `429`"


@pytest.mark.parametrize("content", [MODULE, b"\0\1\2"])
def test_a_file_that_git_never_saw_is_followed(project, content):
    project.write("a.py", content)
    anchor = project.pin("a.py")
    move(project, "plain", "a.py", "b.py")
    assert project.examine(anchor)[:2] == ("holds", "moved to b.py")


@pytest.mark.parametrize("form", PARTS)
@pytest.mark.parametrize("committed", [False, True])
@pytest.mark.parametrize("commit", [None, "", "0" * 40, "--all"])
def test_code_is_followed_into_another_file(project, form, committed, commit):
    project.commit({"a.py": MODULE, "net.py": "import os\n"})
    anchor = project.pin("a.py", **form)
    project.write("a.py", PARSE)
    project.write("net.py", "import os\n" + FETCH)
    if committed:
        project.commit()
    sighting = project.examine(anchor, commit)
    assert sighting[:2] == ("holds", "moved to net.py")
    assert sighting.line == (2 if anchor.symbol else 4)


@pytest.mark.parametrize("form", PARTS)
def test_code_edited_on_the_way_is_followed(project, form):
    project.commit({"a.py": MODULE})
    anchor = project.pin("a.py", **form)
    project.commit({"a.py": PARSE, "net.py": FETCH.replace("503", "429")})
    sighting = project.examine(anchor)
    assert (sighting.state, sighting.anchor.path) == ("changed", "net.py")


@pytest.mark.parametrize("form", PARTS)
def test_code_that_is_cut_and_later_pasted_is_gone_only_in_between(project, form):
    project.commit({"a.py": MODULE, "net.py": "import os\n"})
    anchor = project.pin("a.py", **form)
    project.write("a.py", PARSE)
    project.write("net.py", "import re\n")
    assert project.examine(anchor).state == "gone"
    project.write("net.py", FETCH)
    assert project.examine(anchor).state == "holds"


def test_a_namesake_is_not_a_move(project):
    project.commit({"a.py": MODULE})
    anchor = project.pin("a.py", "fetch")
    project.commit(
        {"a.py": PARSE, "db.py": "def fetch(url, attempts=3):\n    return cursor.run(url).rows()\n"}
    )
    assert project.examine(anchor) == ("gone", "fetch is no longer in a.py", anchor, 0)


@pytest.mark.parametrize("form", PARTS)
@pytest.mark.parametrize("commit", [None, ""])
def test_a_copy_that_was_always_there_is_not_a_move(project, form, commit):
    project.commit({"a.py": MODULE, "old.py": FETCH})
    anchor = project.pin("a.py", **form)
    move(project, "committed", "old.py", "older.py")
    project.commit({"a.py": PARSE, "older.py": FETCH + "LIMIT = 1\n"})
    assert project.examine(anchor, commit).state == "gone"


def test_a_quotation_in_the_docs_is_not_a_move(project):
    project.commit({"a.py": MODULE})
    anchor = project.pin("a.py", lines="6-9")
    project.commit({"a.py": PARSE, "notes.md": FETCH})
    assert project.examine(anchor).state == "gone"


def test_an_earlier_file_of_the_same_name_is_not_followed(project):
    project.commit({"a.py": PARSE})
    move(project, "committed", "a.py", "b.py")
    project.commit({"a.py": FETCH})
    anchor = project.pin("a.py")
    project.git("rm", "a.py")
    project.commit()
    assert project.examine(anchor)[:2] == ("gone", "the file no longer exists")


def test_a_move_on_a_branch_that_was_merged_later_is_followed(project):
    project.commit({"a.py": MODULE})
    project.git("switch", "--create", "side")
    project.commit({"a.py": PARSE, "net.py": FETCH})
    project.git("switch", "main")
    project.commit({"other.txt": "x"})
    anchor = project.pin("a.py", "fetch")
    project.git("merge", "--no-edit", "side")
    assert project.examine(anchor)[:2] == ("holds", "moved to net.py")


@pytest.mark.parametrize("form", FORMS)
def test_a_shallow_clone_follows_by_content(project, form):
    project.commit({"a.py": MODULE})
    anchor = project.pin("a.py", **form)
    move(project, "committed", "a.py", "b.py")
    assert project.clone("--depth=1").examine(anchor, project.pinned_at)[:2] == ("holds", "moved to b.py")


@pytest.mark.parametrize("how", ["plain", "staged", "committed"])
@pytest.mark.parametrize("pattern", ["src/api", "src/api/", "src/api/**/*.py"])
def test_a_renamed_folder_is_followed(project, how, pattern):
    project.commit({"src/api/a.py": FETCH, "src/api/deep/b.py": PARSE, ".gitignore": "*.pyc\n"})
    anchor = project.pin(pattern)
    assert project.examine(anchor) == ("holds", "", Anchor(pattern), 0)
    move(project, how, "src/api", "lib/http")
    project.write("src/api/left.pyc", "")
    sighting = project.examine(anchor)
    assert (sighting.state, sighting.anchor.path) == ("holds", pattern.replace("src/api", "lib/http"))


@pytest.mark.parametrize("pattern", ["src", "*.py", "src/*.{py,js}", "**/a.p?"])
def test_a_pattern_is_gone_with_its_last_file(project, pattern):
    project.commit({"src/a.py": FETCH, "readme.md": "x"})
    anchor = project.pin(pattern)
    assert project.examine(anchor).state == "holds"
    shutil.rmtree(project.root / "src")
    assert project.examine(anchor)[:2] == ("gone", "matches no file")


def test_an_ignored_folder_holds(project):
    project.commit({".gitignore": "dist/\n", "dist/a.js": "x"})
    assert project.examine(project.pin("dist")).state == "holds"


def test_following_writes_nothing_to_the_repository(project):
    project.commit({"a.py": MODULE})
    anchor = project.pin("a.py")
    move(project, "plain", "a.py", "b.py")

    def snapshot():
        return {path: path.read_bytes() for path in project.root.rglob("*") if path.is_file()}

    before = snapshot()
    assert project.examine(anchor).state == "holds"
    assert snapshot() == before
