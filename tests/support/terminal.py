"""Running a command as a person would: with a terminal."""

import os
import select
import subprocess

import pytest

from support.project import SCRIPTS

_PATIENCE_SECONDS = 120


class Terminal:
    """A dialogue with one command. Leaving the block waits for its end, and checks its exit code."""

    def __init__(self, project, *arguments, code=0, env=None):
        pty = pytest.importorskip("pty", reason="needs a pseudo-terminal")
        self._ours, theirs = pty.openpty()
        self._process = subprocess.Popen(
            [SCRIPTS / "stillgood", *map(str, arguments)],
            cwd=project.root,
            env=project.env | (env or {}),
            **dict.fromkeys(("stdin", "stdout", "stderr"), theirs),
        )
        os.close(theirs)
        self._code, self._output, self._seen = code, b"", 0

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        try:
            if not failure:
                while self._read():
                    pass
                assert "Traceback" not in self.screen, self.screen
                assert self._code in (self._process.wait(_PATIENCE_SECONDS), None), self.screen
        finally:
            self._process.kill()
            self._process.wait()
            os.close(self._ours)

    @property
    def screen(self):
        return self._output.decode(errors="replace").replace("\r\n", "\n")

    def type(self, text, then=""):
        os.write(self._ours, text.encode())
        self.expect(then)

    def stop(self):
        self._process.terminate()

    def expect(self, text):
        """Wait until it is printed, after whatever was expected before."""
        while text not in self.screen[self._seen :]:
            assert self._read(), self.screen
        self._seen = self.screen.index(text, self._seen) + len(text)

    def _read(self):
        """False once the command has closed its end."""
        assert select.select([self._ours], [], [], _PATIENCE_SECONDS)[0], self.screen
        try:
            chunk = os.read(self._ours, 65536)
        except OSError:  # how Linux says so
            return False
        self._output += chunk
        return bool(chunk)


def at_a_terminal(project, *arguments, typed="y\n", code=0, env=None):
    """What it printed, with all the answers typed ahead."""
    with Terminal(project, *arguments, code=code, env=env) as terminal:
        terminal.type(typed)
    return terminal.screen
