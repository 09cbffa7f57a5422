"""Running a command as a person would: with a terminal."""

import os
import subprocess

import pytest

from support.project import SCRIPTS


def at_a_terminal(project, *arguments, typed="y\n", code=0, env=None):
    """What it printed."""
    pty = pytest.importorskip("pty", reason="needs a pseudo-terminal")
    ours, theirs = pty.openpty()
    command = [SCRIPTS / "stillgood", *map(str, arguments)]
    with subprocess.Popen(
        command, cwd=project.root, env=project.env | (env or {}), stdin=theirs, stdout=theirs, stderr=theirs
    ) as process:
        os.close(theirs)
        os.write(ours, typed.encode())
        output = b""
        try:
            while chunk := os.read(ours, 65536):
                output += chunk
        except OSError:  # how Linux says that the other end has closed
            pass
    os.close(ours)
    text = output.decode(errors="replace").replace("\r\n", "\n")
    assert "Traceback" not in text, text
    assert process.returncode == code, text
    return text
