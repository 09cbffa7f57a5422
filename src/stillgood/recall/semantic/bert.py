"""A BERT model's published weights as an ONNX graph with 8-bit layers, for one text at a time."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stillgood.recall.semantic.onnx_graph import FLOAT, Graph

_STORED_TYPES = {"F32": "<f4", "F16": "<f2"}
# Not 127: processors without VNNI add pairs of products in 16 bits, which would overflow.
_LARGEST_WEIGHT = 63


def is_supported(config: dict[str, Any]) -> bool:
    return (
        config.get("model_type") == "bert"
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
    )


def to_onnx(config: dict[str, Any], safetensors: Path) -> bytes:
    """Its output is a score if the model has a classifier, and otherwise a vector for each token."""
    weights = _read_weights(safetensors)
    bert = _Bert(config, weights)
    states = bert.embeddings()
    for number in range(config["num_hidden_layers"]):
        states = bert.layer(states, f"encoder.layer.{number}")
    return bert.graph.to_bytes(bert.score(states) if "classifier.weight" in weights else states)


def _read_weights(path: Path) -> dict[str, NDArray[np.float32]]:
    content = memoryview(path.read_bytes())
    start = 8 + int.from_bytes(content[:8], "little")
    return {
        name.removeprefix("bert."): np.frombuffer(
            content[start:][slice(*tensor["data_offsets"])], _STORED_TYPES[tensor["dtype"]]
        )
        .astype(np.float32)
        .reshape(tensor["shape"])
        for name, tensor in json.loads(bytes(content[8:start])).items()
        if tensor.get("dtype") in _STORED_TYPES
    }


class _Bert:
    def __init__(self, config: dict[str, Any], weights: dict[str, NDArray[np.float32]]) -> None:
        self.graph = Graph()
        self._config = config
        self._weights = weights

    def embeddings(self) -> str:
        words = self._look_up("input_ids", "word")
        places = [self._look_up("position_ids", "position"), self._look_up("token_type_ids", "token_type")]
        return self._add_and_norm(words, self.graph.apply("Add", places), "embeddings.LayerNorm")

    def layer(self, states: str, name: str) -> str:
        parts = [self._dense(states, f"{name}.attention.self.{part}") for part in ("query", "key", "value")]
        heads = self._config["num_attention_heads"]
        attended = self.graph.apply("com.microsoft.MultiHeadAttention", parts, num_heads=heads)
        attended = self._dense(attended, f"{name}.attention.output.dense")
        states = self._add_and_norm(states, attended, f"{name}.attention.output.LayerNorm")
        wide = self.graph.apply("com.microsoft.Gelu", [self._dense(states, f"{name}.intermediate.dense")])
        return self._add_and_norm(
            states, self._dense(wide, f"{name}.output.dense"), f"{name}.output.LayerNorm"
        )

    def score(self, states: str) -> str:
        first = self.graph.apply("Gather", [states, self.graph.constant(np.array(0, np.int64))], axis=1)
        return self._dense(self.graph.apply("Tanh", [self._dense(first, "pooler.dense")]), "classifier")

    def _look_up(self, ids: str, table: str) -> str:
        rows = self.graph.constant(self._weights[f"embeddings.{table}_embeddings.weight"].astype(np.float16))
        return self.graph.apply("Cast", [self.graph.apply("Gather", [rows, self.graph.input(ids)])], to=FLOAT)

    def _dense(self, states: str, name: str) -> str:
        matrix = self._weights[f"{name}.weight"].T
        scales = np.maximum(np.abs(matrix).max(axis=0), 1e-9) / _LARGEST_WEIGHT
        rounded, scale, bias = map(
            self.graph.constant,
            (np.rint(matrix / scales).astype(np.int8), scales, self._weights[f"{name}.bias"]),
        )
        return self.graph.apply("com.microsoft.DynamicQuantizeMatMul", [states, rounded, scale, "", bias])

    def _add_and_norm(self, states: str, change: str, name: str) -> str:
        scale, bias = (self.graph.constant(self._weights[f"{name}.{part}"]) for part in ("weight", "bias"))
        total = self.graph.apply("Add", [states, change])
        epsilon = float(self._config["layer_norm_eps"])
        return self.graph.apply("LayerNormalization", [total, scale, bias], epsilon=epsilon)
