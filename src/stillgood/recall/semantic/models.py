"""Running a prepared model."""

import hashlib
import json
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from stillgood.model.errors import StillgoodError
from stillgood.model.text import encodable

GRAPH, TOKENIZER, USAGE = "model.onnx", "tokenizer.json", "usage.json"
_MAX_TOKENS = 256
_MAX_CHARACTERS = 8 * _MAX_TOKENS
_ONLY_FATAL_MESSAGES = 4


class ModelError(StillgoodError):
    """The libraries raise bare exceptions, so each call to them is turned into this."""


def key_of(parts: dict[str, bytes]) -> str:
    digest = hashlib.sha256()
    for name in (GRAPH, TOKENIZER, USAGE):
        digest.update(parts[name])
    return digest.hexdigest()[:16]


class Model:
    def __init__(self, parts: dict[str, bytes]) -> None:
        self.key = key_of(parts)
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = _ONLY_FATAL_MESSAGES
        options.intra_op_num_threads = 1  # one short text does not repay more
        try:
            self._usage = json.loads(parts[USAGE])
            self._tokenizer = Tokenizer.from_str(parts[TOKENIZER].decode()).compile()
            self._session = onnxruntime.InferenceSession(parts[GRAPH], options, ["CPUExecutionProvider"])
        except Exception as error:
            raise ModelError(f"the model cannot be loaded ({error})") from None
        self._inputs = [each.name for each in self._session.get_inputs()]

    def embed(self, text: str, role: str) -> NDArray[np.float32]:
        """A vector of length 1 for a `query` or a `passage`."""
        tokens = self._run(self._usage[role] + _readable(text))
        if tokens.ndim != 2:
            raise ModelError("the embedding model gives no vector for each token")
        vector = tokens[0] if self._usage["first_token"] else tokens.mean(axis=0)
        return np.asarray(vector / np.linalg.norm(vector), np.float32)

    def relevance(self, query: str, passage: str) -> float:
        scores = self._run((_readable(query), _readable(passage)))
        if scores.size != 1:
            raise ModelError("the reranker gives no single score")
        return float(scores.item())

    def _run(self, text: str | tuple[str, str]) -> NDArray[Any]:
        try:
            encoded = self._tokenizer.encode(text, padding=None, truncation=Truncation(_MAX_TOKENS))
            offered = {
                "input_ids": encoded.ids,
                "token_type_ids": encoded.type_ids,
                "attention_mask": encoded.attention_mask,
                "position_ids": list(range(len(encoded.ids))),
            }
            inputs = {name: np.array([offered[name]], np.int64) for name in self._inputs}
            return np.asarray(self._session.run(None, inputs)[0][0])
        except Exception as error:
            raise ModelError(f"the model failed ({error})") from None


@lru_cache(2)
def load(folder: str, key: str) -> Model:
    """Kept, so that the MCP server pays for it once."""
    try:
        parts = {name: Path(folder, name).read_bytes() for name in (GRAPH, TOKENIZER, USAGE)}
    except OSError as error:
        raise ModelError(f"{error.filename} cannot be read ({error.strerror})") from None
    if key_of(parts) != key:
        raise ModelError(f"the model in {folder} has changed")
    return Model(parts)


def _readable(text: str) -> str:
    return encodable(text[:_MAX_CHARACTERS])
