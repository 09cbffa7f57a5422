"""Getting a model from Hugging Face or a folder, in the form that runs here."""

import json
import os
import re
from pathlib import Path
from typing import Any

from stillgood.recall.semantic import bert
from stillgood.recall.semantic.models import GRAPH, TOKENIZER, USAGE, ModelError

_CONFIG, _POOLING, _WEIGHTS = "config.json", "1_Pooling/config.json", "model.safetensors"
_GRAPHS = ("onnx/model.onnx", "model.onnx")


def prepare(source: str) -> dict[str, bytes]:
    """The content of each file that a `Model` needs. No code of the model's is run."""
    folder = Path(source) if os.path.isdir(source) else _download(source)
    try:
        return {
            GRAPH: _graph(folder),
            TOKENIZER: (folder / TOKENIZER).read_bytes(),
            USAGE: json.dumps(_usage(folder, source)).encode(),
        }
    except OSError as error:
        raise ModelError(f"{error.filename} cannot be read ({error.strerror})") from None
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise ModelError(f"its files are damaged or incomplete ({error})") from None


def _download(name: str) -> Path:
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name):
        raise ModelError("it is neither a folder nor a name of the form owner/model")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import snapshot_download

    def fetch(*names: str) -> Path:
        try:
            return Path(snapshot_download(name, allow_patterns=list(names)))
        except Exception as error:  # of the hub, its HTTP client or the disk
            cause = str(error).strip().partition("\n")[0]
            raise ModelError(f"it could not be downloaded ({cause})") from None

    folder = fetch(_CONFIG, _POOLING, TOKENIZER)
    if bert.is_supported(_settings(folder / _CONFIG)) and (fetch(_WEIGHTS) / _WEIGHTS).exists():
        return folder
    return fetch(*_GRAPHS)


def _graph(folder: Path) -> bytes:
    config = _settings(folder / _CONFIG)
    if bert.is_supported(config) and (folder / _WEIGHTS).exists():
        return bert.to_onnx(config, folder / _WEIGHTS)
    for name in _GRAPHS:
        if (folder / name).exists():
            return (folder / name).read_bytes()
    raise ModelError(f"it has neither {_GRAPHS[0]} nor a BERT model's {_CONFIG} and {_WEIGHTS}")


def _usage(folder: Path, source: str) -> dict[str, str | bool]:
    is_e5 = "e5" in Path(source).name.lower().split("-")  # that family was trained with these openings
    openings = {role: f"{role}: " if is_e5 else "" for role in ("query", "passage")}
    return {**openings, "first_token": bool(_settings(folder / _POOLING).get("pooling_mode_cls_token"))}


def _settings(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (ValueError, TypeError, RecursionError) as error:
        raise ModelError(f"{path} is not a JSON object ({error})") from None
