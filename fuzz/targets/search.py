"""Queries, times, and the files of a semantic model."""

import json
import struct
import tempfile
from datetime import datetime
from pathlib import Path

from fuzz import target
from stillgood.model.terms import match_expression
from stillgood.recall.search.documents import scores_in
from stillgood.recall.search.periods import period_named, periods_in
from stillgood.recall.search.query import Query
from stillgood.system.fulltext import TextIndex

NOW = datetime(2026, 3, 18, 15, 30)
TEXTS = ("getUserRole in src/a.py broke", "naïve café NEAR AND", "支付失败了")
BERT = {"model_type": "bert", "hidden_act": "gelu", "num_hidden_layers": 0, "layer_norm_eps": 1e-12}


@target('getUserRole "src/a.py" NEAR(a b) col:x* ^y -z AND', "café's 支付 in March")
def no_query_is_syntax(data: bytes) -> None:
    text, index = data.decode("utf-8", "surrogateescape"), TextIndex.of(TEXTS)
    assert all(score > 0 for score in scores_in(index, Query(text, [index], NOW)).values())
    if expression := match_expression(text):
        index.count((expression,))


@target("14th of March, 2026 at 3:00 pm", "2026-03-14T09:00+01:00", "last 7 days", "14.03.2026", "May 2025")
def periods_run_forwards(data: bytes) -> None:
    text = data.decode("utf-8", "surrogateescape")
    assert all(start <= end for start, end in periods_in(text, NOW))
    start, end = period_named(text, NOW)
    assert start <= end


def _tensors() -> str:
    tables = [f"embeddings.{name}_embeddings.weight" for name in ("word", "position", "token_type")]
    shapes = dict.fromkeys(tables, (2, 2)) | {f"embeddings.LayerNorm.{n}": (4,) for n in ("weight", "bias")}
    return json.dumps({n: {"dtype": "F32", "shape": s, "data_offsets": [0, 16]} for n, s in shapes.items()})


@target(f"{json.dumps(BERT)}\0{_tensors()}")
def a_model_becomes_a_graph_or_is_refused(data: bytes) -> None:
    from stillgood.recall.semantic.preparing import prepare

    config, _, header = data.partition(b"\0")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config.json").write_bytes(config)
        Path(folder, "tokenizer.json").write_bytes(b"{}")
        Path(folder, "model.safetensors").write_bytes(struct.pack("<Q", len(header)) + header + bytes(16))
        prepare(folder)
