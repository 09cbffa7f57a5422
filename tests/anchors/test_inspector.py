"""Pinning, awkward files, the cache, and how much work an answer takes."""

import os
import subprocess
import sys

import pytest

from stillgood.checks.anchors.inspector import Inspector
from stillgood.model.errors import StillgoodError
from stillgood.model.records import Anchor
from stillgood.repo.git import Git
from stillgood.repo.layout import require_repository

SOURCE = """\
class Reader:
    def close(self):
        self.handle.release(force=True)

class Writer:
    def close(self):
        self.handle.flush('pending')
"""


@pytest.mark.parametrize(
    ("anchor", "message"),
    [
        (Anchor("b.py"), "b.py: no such file"),
        (Anchor("a.py", "Reeder"), "a.py: no symbol is named Reeder. The nearest names are: Reader"),
        (Anchor("a.py", "close"), "a.py: close is ambiguous. Name one of: Reader.close, Writer.close"),
        (Anchor("a.py", lines="7-8"), "a.py: lines 7-8 are out of range. Name lines from 1 to 7"),
        (Anchor("a.py", lines="3-2"), "out of range"),
        (Anchor("a.py", lines="x"), "out of range"),
        (Anchor("a.py", lines="4-4"), "hold no code"),
        (Anchor("a.txt", "word"), "a.txt: no symbols were found"),
        (Anchor("a.bin", lines="1-1"), "a.bin: binary or minified"),
        (Anchor("*.py", "Reader"), "not a single file"),
        (Anchor("../a.py"), "outside the repository"),
    ],
)
def test_a_bad_anchor_is_refused_with_its_cause(project, anchor, message):
    project.commit({"a.py": SOURCE, "a.txt": "word", "a.bin": b"\0"})
    with pytest.raises(StillgoodError, match=message):
        project.inspector().pin(anchor)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_fingerprints_do_not_drift(project, newline):
    """They are committed. If this fails, the format or the tokens need a new version."""
    project.write("a.py", SOURCE.replace("\n", newline))
    anchors = [project.pin("a.py"), project.pin("a.py", "Writer.close"), project.pin("a.py", lines="3-3")]
    assert [anchor.fingerprint for anchor in anchors] == [
        "v1f.d324b25878207d9a.123575688c83fb03.2b.1.0.0.0.0.0.0.0.0.0.0.0.0.d57ab947031d938c0a.",
        "v1s.d324b25878207d9a.17ddb5c3e3eac995.f.6.7.0.0.cddb4.6162ca.0.0.0.0.0.0.a.0181c"
        "4d57ab9e154af.82a7dea4ff9bccce3e7c21c568cb730a07d8e838",
        "v1l.d324b25878207d9a.14a664cfecb073.a.3.3.0.0.c5fa22.7b0d92.530863.3.1.0.0.0.2.4"
        "7031d688328cee3b3.30f72d9b5201d8d8560721c55b0be838",
    ]


def test_the_longest_fingerprint_is_short(project):
    project.write("a.py", "".join(f"name{number} = call({number})\n" for number in range(5000)))
    assert len(project.pin("a.py", lines="1000-4000").fingerprint) <= 200


@pytest.mark.parametrize("fingerprint", ["", "v9f.00", "v1f" + "." * 18, "v1f." + "é" * 16 + ".1" * 17])
def test_an_unreadable_fingerprint_is_unchecked(project, fingerprint):
    project.commit({"a.py": SOURCE})
    assert project.examine(Anchor("a.py", fingerprint=fingerprint)).state == "unchecked"


def test_a_fingerprint_does_not_vouch_for_another_name(project):
    project.commit({"a.py": SOURCE})
    assert project.examine(project.pin("a.py", "Reader")._replace(symbol="Writer")).state == "changed"


@pytest.mark.parametrize(
    "path", ["../x", "a\0b", "a\nb", "x" * 5000, "a.py/b", "\ud800", "-a", "{", "*" * 99]
)
def test_no_path_raises(project, path):
    project.commit({"a.py": SOURCE})
    pinned = project.pin("a.py", "Reader")
    project.write("a.py", "")
    assert project.examine(pinned._replace(path=path)).state in ("gone", "unchecked")
    assert project.examine(Anchor(path)).state


@pytest.mark.skipif(os.name == "nt", reason="needs symlinks and named pipes")
def test_what_must_not_be_read_is_unchecked(project, tmp_path):
    (tmp_path / "outside.py").write_text(SOURCE)
    (project.root / "link.py").symlink_to(tmp_path / "outside.py")
    os.mkfifo(project.root / "pipe.py")
    assert project.examine(Anchor("link.py"))[:2] == ("unchecked", "outside the repository")
    assert project.examine(Anchor("pipe.py"))[:2] == ("unchecked", "not a regular file")


@pytest.mark.parametrize(
    ("after", "state"),
    [
        ("x = 1\n" * 400_000, "unchecked"),
        ("x = " + "(" * 5000 + "1" + ")" * 5000, "changed"),
        ("x = " + "a + " * 5000 + "1", "changed"),
        (b"x = '\xff'", "changed"),
        ("<<<<<<< ours\nx = 1\n=======\nx = 2\n>>>>>>> theirs\n", "changed"),
    ],
    ids=["large", "nested", "chained", "latin-1", "conflict"],
)
@pytest.mark.parametrize("form", [{}, {"symbol": "x"}])
def test_an_awkward_file_gets_an_answer(project, after, state, form):
    assert project.after_edit("a.py", "x = 0\n", after, **form).state == state


@pytest.mark.parametrize("after", ["x=1;" * 100_000, b"\0"], ids=["minified", "binary"])
@pytest.mark.parametrize(("form", "state"), [({}, "changed"), ({"symbol": "x"}, "unchecked")])
def test_a_file_that_is_no_longer_source_is_not_parsed(project, after, form, state):
    assert project.after_edit("a.js", "x = 0\n", after, **form).state == state


def test_a_binary_file_is_compared_by_its_bytes(project):
    assert project.after_edit("a.png", b"\0\r\n", b"\0\n")[:2] == ("changed", "its bytes differ")


def test_the_cache_holds_no_code_and_may_be_damaged(project):
    sighting = project.after_edit("a.py", SOURCE, SOURCE.replace("pending", "waiting"), "Writer.close")
    assert "waiting" in sighting.detail
    for entry in (project.cache / "anchors").iterdir():
        assert "waiting" not in entry.read_text()
        assert "pending" not in entry.read_text()
        entry.write_bytes(entry.read_bytes()[:-9])
    assert project.examine(sighting.anchor) == sighting


def test_the_cache_need_not_be_writable(project):
    project.cache.write_text("a file, so nothing can be made below it")
    assert project.after_edit("a.py", SOURCE, SOURCE + "x = 1\n", "Reader").state == "holds"


def modules_loaded_to_examine(project, anchor):
    script = f"""
import sys
from stillgood.checks.anchors.inspector import Anchor, Inspector
from stillgood.repo.layout import require_repository
assert Inspector(require_repository("."), sys.argv[1]).examine({anchor!a}).state == "holds"
print(*sys.modules)"""
    command = [sys.executable, "-c", script, str(project.cache)]
    return set(
        subprocess.run(command, cwd=project.root, capture_output=True, text=True, check=True).stdout.split()
    )


def test_an_untouched_file_or_a_cached_answer_needs_no_parser_and_no_git(project):
    slow = {"ast_grep_py", "subprocess"}
    project.commit({"src/a.py": SOURCE})
    anchor = project.pin("src/a.py", "Reader")
    assert not slow & modules_loaded_to_examine(project, anchor)
    project.write("src/a.py", SOURCE + "x = 1\n")
    for cached in (anchor, Anchor("src/*.py")):
        assert slow & modules_loaded_to_examine(project, cached)
        assert not slow & modules_loaded_to_examine(project, cached)


@pytest.mark.parametrize("fate", ["changed", "moved", "gone"])
def test_git_is_not_asked_once_per_anchor(project, monkeypatch, fate):
    bodies = {f"m{n}.py": f"def job{n}():\n    return run(queue{n}, limit={n})\n" for n in range(30)}
    commit = project.commit(bodies)
    pairs = [(project.inspector().pin(Anchor(path, f"job{n}")), commit) for n, path in enumerate(bodies)]
    for path, body in bodies.items():
        project.write(path, body.replace("run", "go") if fate == "changed" else "")
        project.write(f"new/{path}", body if fate == "moved" else "")
    started = []
    start = Git.start
    monkeypatch.setattr(
        Git, "start", lambda git, *arguments: started.append(arguments) or start(git, *arguments)
    )
    states = {sighting.state for sighting in project.inspector().examine_all(pairs)}
    assert states == {"holds" if fate == "moved" else fate}
    assert len(started) < 12


@pytest.mark.parametrize(
    ("path", "symbol"), [("api/a.py", "f"), ("api/a.py", ""), ("api", ""), ("**/a.py", "")]
)
def test_code_outside_a_sparse_checkout_is_not_gone(project, path, symbol):
    project.commit({"api/a.py": "def f(): pass\n", "web/b.py": ""})
    anchor = project.pin(path, symbol)
    project.git("sparse-checkout", "set", "web")
    assert project.examine(anchor)[:2] == ("unchecked", "outside the sparse checkout")
    project.git("sparse-checkout", "disable")
    assert project.examine(anchor).state == "holds"


def test_code_is_not_taken_for_gone_when_git_runs_out_of_time(project):
    project.commit({"a.py": "def f(): pass\n"})
    anchor = project.pin("a.py", "f")
    project.git("mv", "a.py", "b.py")
    hurried = Inspector(require_repository(str(project.root)), str(project.cache), git_timeout=0)
    assert hurried.examine(anchor, project.pinned_at).state == "unchecked"
    assert project.examine(anchor).detail == "moved to b.py"
