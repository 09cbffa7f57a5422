from pathlib import Path

from ..hooks import Heard
from .base import ROOT, Note, Tool, install_wheels


class Stillgood(Tool):
    name = "stillgood"

    @classmethod
    def install(cls, folder: Path, python: str) -> None:
        install_wheels(folder, python, "--no-binary", cls.name, "--reinstall-package", cls.name, ROOT)

    def set_up(self) -> None:
        self.project.run("stillgood", "init", "--yes")

    def save(self, note: Note) -> Heard:
        anchor = ["--file", f"{note.file}#{note.symbol}".rstrip("#")] if note.file else []
        why = f"{note.why} {note.error}".strip()
        return Heard(self.project.run("stillgood", "note", note.kind, note.title, "--why", why, *anchor))

    def check(self, subject: str) -> Heard:
        return Heard(self.project.attempt("stillgood", "check")[1])

    def hand_off(self, objective: str, file: str) -> None:
        text = (
            f"# Handoff\n\n## Objective\n\n{objective}\n\n## Repository state\n\n- Changed files: `{file}`\n"
        )
        self.project.write("docs/tasks/main/handoff.md", text)

    def check_handoff(self, subject: str) -> Heard:
        return Heard(self.project.attempt("stillgood", "recover")[1])
