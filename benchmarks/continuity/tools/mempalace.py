"""https://github.com/MemPalace/mempalace"""

import subprocess
from functools import cached_property
from pathlib import Path

from ..hooks import Heard
from .base import Note, Tool, install_wheels, other_processes, wait_until
from .mcp import Server

# ChromaDB would download this model on first use, and a run has no network.
_FETCH_MODEL = """import shutil, sys, huggingface_hub
tokenizer = "special_tokens_map.json", "tokenizer_config.json", "tokenizer.json", "vocab.txt"
for name in "onnx/model.onnx", "config.json", *tokenizer:
    shutil.copy(huggingface_hub.hf_hub_download("Xenova/all-MiniLM-L6-v2", name), sys.argv[1])"""


class Mempalace(Tool):
    name, version = "mempalace", "3.11.0"

    @classmethod
    def install(cls, folder: Path, python: str) -> None:
        # ChromaDB 1.5.9 calls a method that tokenizers 1.0 no longer has.
        install_wheels(folder, python, f"{cls.name}=={cls.version}", "tokenizers<1")
        (folder / "model").mkdir(exist_ok=True)
        subprocess.run([folder / "bin/python", "-c", _FETCH_MODEL, folder / "model"], check=True)

    def set_up(self) -> None:
        model = self.project.home / ".cache/chroma/onnx_models/all-MiniLM-L6-v2/onnx"
        model.parent.mkdir(parents=True)
        model.symlink_to(self.installation / "model")
        self.project.run("mempalace", "init", ".", "--yes", "--no-llm", "--auto-mine")
        hooks = {"Stop": "stop", "PreCompact": "precompact", "SessionEnd": "session-end"}
        self.register_hooks(
            {
                event: f"mempalace hook run --hook {hook} --harness claude-code"
                for event, hook in hooks.items()
            }
        )

    @cached_property
    def server(self) -> Server:
        return Server(self, "mempalace-mcp")

    def save(self, note: Note) -> Heard:
        [answer] = self.server.call("mempalace_add_drawer", wing="shop", room=note.kind, content=note.text)
        return Heard(answer)

    def settle(self) -> None:
        wait_until(lambda: not any(map(_is_mining, other_processes())))


def _is_mining(process: Path) -> bool:
    try:
        return b"\0mine\0" in (process / "cmdline").read_bytes()
    except OSError:
        return False
