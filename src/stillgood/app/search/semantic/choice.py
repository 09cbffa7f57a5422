"""Which models the user has chosen. It is kept in their data folder, where no repository can change it."""

import json
import os
from importlib.util import find_spec
from typing import TYPE_CHECKING, NamedTuple

from stillgood.model.errors import BadFileError, StillgoodError
from stillgood.system import files
from stillgood.system.extras import how_to_install
from stillgood.system.folders import user_data

if TYPE_CHECKING:
    from stillgood.recall.semantic.models import Model

DEFAULT_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
DEFAULT_RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
_LIBRARIES = ("numpy", "onnxruntime", "tokenizers", "huggingface_hub")
_FORMAT = 1


class Chosen(NamedTuple):
    source: str  # a name on Hugging Face, or a folder
    key: str  # a hash of the prepared files
    source_state: str  # of a folder's files when they were prepared

    def load(self) -> "Model":
        from stillgood.recall.semantic.models import ModelError, load

        if self.source_state != _state_of(self.source):
            raise ModelError(f"the model in {self.source} has changed or is gone")
        return load(os.path.join(_folder(), self.key), self.key)


class Choice(NamedTuple):
    embedder: Chosen | None = None  # None once the user has switched it off
    reranker: Chosen | None = None


def has_extra() -> bool:
    return all(map(find_spec, _LIBRARIES))


def current_choice() -> Choice | None:
    """None if the user has made none, or its file is damaged."""
    try:
        stored = json.loads(files.read(_choice_file()) or "")
        if stored["format"] > _FORMAT:
            raise BadFileError(_choice_file(), "written by a newer stillgood", "Upgrade stillgood.")
        return Choice(*(stored[role] and Chosen(**stored[role]) for role in Choice._fields))
    except (ValueError, KeyError, TypeError, OSError):
        return None


def switch_on(embedder: str | None, reranker: str | None) -> Choice:
    """A model that is not named stays as it was. An empty `reranker` means none."""
    if not has_extra():
        raise StillgoodError(f"Search by meaning needs more libraries. {how_to_install('semantic')}.")
    before = current_choice() or Choice()
    embedder = embedder or (before.embedder.source if before.embedder else DEFAULT_EMBEDDER)
    if reranker is None and before.embedder:
        reranker = before.reranker.source if before.reranker else ""
    elif reranker is None:
        reranker = DEFAULT_RERANKER
    return _save(Choice(_prepared(embedder), _prepared(reranker, reranks=True) if reranker else None))


def switch_off() -> None:
    current_choice()  # refuses to overwrite a newer release's
    _save(Choice())


def _prepared(source: str, *, reranks: bool = False) -> Chosen:
    from stillgood.recall.semantic.models import Model, ModelError
    from stillgood.recall.semantic.preparing import prepare

    source = os.path.abspath(source) if os.path.isdir(source) else source
    try:
        parts = prepare(source)
        model = Model(parts)
        if reranks:
            model.relevance("a trial", "a trial")
        else:
            model.embed("a trial", "query")
    except ModelError as error:
        raise StillgoodError(
            f"{source}: {error}. Search stays as it was. Try again, or name another model."
        ) from None
    for name, content in parts.items():
        files.write(os.path.join(_folder(), model.key, name), content)
    return Chosen(source, model.key, _state_of(source))


def _save(choice: Choice) -> Choice:
    import shutil

    models = {role: chosen and chosen._asdict() for role, chosen in choice._asdict().items()}
    files.write(_choice_file(), json.dumps({"format": _FORMAT, **models}, indent=2))
    for unused in set(files.names_in(_folder())) - {chosen.key for chosen in choice if chosen}:
        shutil.rmtree(os.path.join(_folder(), unused), ignore_errors=True)
    return choice


def _state_of(source: str) -> str:
    names = ("model.safetensors", "model.onnx", "onnx/model.onnx", "tokenizer.json")
    paths = [os.path.join(source, name) for name in names] if os.path.isabs(source) else []
    return " ".join(f"{s.st_size}:{s.st_mtime_ns}" for s in map(os.stat, filter(os.path.isfile, paths)))


def _folder() -> str:
    return os.path.join(user_data(), "models")


def _choice_file() -> str:
    return os.path.join(user_data(), "semantic.json")
