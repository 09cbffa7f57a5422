"""The real Claude Code, with a scripted model."""

import pytest

pytest.importorskip("fcntl", reason="needs Linux")

from support.real_clients import Claude, call, isolated, say

APP = "import os\nport = None\nif not port:\n    raise RuntimeError(f'no port is set for worker {os.getpid()}')\n"
QUESTION = "Which port should the worker listen on?"


@isolated
def test_a_recurring_error_an_undone_fix_and_an_answer_reach_the_model(project):
    project.init().commit({"app.py": APP})
    claude, app = Claude(project), str(project.root / "app.py")
    read, run = call("Read", file_path=app), claude.shell("python app.py")

    def edit(old, new):
        return call("Edit", file_path=app, old_string=old, new_string=new)

    claude.ask("Start the worker", main=[read, run, edit("None", "8080"), run, say(QUESTION)])
    claude.ask("8080, as in production", "-c")

    requests = claude.ask("Tidy up", main=[read, edit("8080", "None"), run, say(QUESTION), say("8080 then.")])

    assert "This edit to app.py undoes a fix" in requests[2]
    assert "This error was solved" not in requests[2]
    assert (
        'Fixed by: editing "app.py". Then "python app.py" passed.' in requests[3].partition("was solved")[2]
    )
    assert 'they answered "8080, as in production"' in requests[4]
