import asyncio
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from support.needs import need
from support.project import SCRIPTS, Project

from stillgood.app.search.semantic.choice import DEFAULT_EMBEDDER, DEFAULT_RERANKER, has_extra

CACHE = os.environ.get("HF_HOME", str(Path.home() / ".cache/huggingface"))
_FOR_DOWNLOADS = ("HF_HUB_", "HF_ENDPOINT", "SSL_CERT_", "REQUESTS_CA_", "HTTPS_PROXY", "NO_PROXY")
ONLINE = {name: value for name, value in os.environ.items() if name.upper().startswith(_FOR_DOWNLOADS)}
ONLINE["HF_HOME"] = CACHE
SESSIONS = {
    "a": ("2026-03-01", "Customers are billed twice for one order"),
    "b": ("2026-03-02", "The logo is blurry on phones"),
}
BY_MEANING = "duplicate payment charged"


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """A data folder in which `semantic on` was run."""
    need(has_extra(), "the semantic extra")
    folder = tmp_path_factory.mktemp("models")
    done = Project(folder, folder / "home").run("semantic", "on", env=ONLINE, code=None)
    need(done.returncode == 0, f"models from Hugging Face: {done.stderr}")
    return folder / "home/data/stillgood"


@pytest.fixture
def switched_on(models, bare, past):
    past(**SESSIONS)
    return shutil.copytree(models, bare.home / "data/stillgood", dirs_exist_ok=True)


def downloaded(name):
    return next(Path(CACHE, "hub", f"models--{name.replace('/', '--')}", "snapshots").iterdir())


def falls_back(project, cause, **options):
    done = project.run("recall", "logo", "--json", **options)
    assert "blurry" in done.stdout
    assert done.stdout.startswith("[")
    assert "keywords only" in done.stderr
    assert cause in done.stderr


def vectors_of(project):
    with closing(sqlite3.connect(project.store / "vectors.db")) as connection:
        return dict(connection.execute("SELECT name, vector FROM vectors"))


def test_nothing_is_downloaded_unasked_and_the_hint_is_not_repeated(bare, past):
    past(**SESSIONS)
    falls_back(bare, "semantic on" if has_extra() else "not installed")
    assert not (bare.home / ".cache").exists()
    assert bare.run("recall", "logo").stderr == "stillgood: Searched by keywords only.\n"
    assert "keywords only: " in bare.run("recall", "logo", "--semantic").stderr
    bare.run("semantic", "off")
    assert bare.run("recall", "logo").stderr == ""


def test_a_newer_choice_of_models_is_named_and_kept(bare, past):
    past(**SESSIONS)
    bare.run("semantic", "off")
    [stored] = bare.home.rglob("semantic.json")
    stored.write_text('{"format": 2}')
    falls_back(bare, "newer stillgood")
    assert "Upgrade" in bare.run("semantic", "off", code=2).stderr
    assert stored.read_text() == '{"format": 2}'


def test_without_the_extra_search_goes_on_and_says_so(bare, past):
    past(**SESSIONS)
    without = bare.preloading("import sys; sys.modules['onnxruntime'] = None")
    falls_back(bare, "extra is not installed", env=without)
    advice = bare.run("semantic", "on", env=without, code=2).stderr
    assert ("`semantic` extra" in advice, "onnxruntime" in advice, "stillgood[" in advice) == (
        True,
        True,
        False,
    )


def test_meaning_finds_what_keywords_cannot_and_nothing_for_nonsense(switched_on, bare, recall):
    assert recall(BY_MEANING, "--keywords") == []
    assert recall(BY_MEANING) == [SESSIONS["a"][1]]
    assert recall("volcanic geology") == []
    saved = bare.note("fix", "Idempotency keys stop a card from being debited again")
    assert [hit["id"] for hit in bare.json("recall", BY_MEANING, "--kind", "fix")] == [saved["id"]]


def test_forget_erases_the_vector(switched_on, bare):
    (hit,) = bare.json("recall", BY_MEANING)
    (vector,) = [vector for name, vector in vectors_of(bare).items() if name.startswith(f"{hit['id']} ")]
    bare.run("forget", hit["id"], "--yes")
    assert vector not in (bare.store / "vectors.db").read_bytes()
    assert vectors_of(bare)


def test_a_damaged_or_missing_model_is_named(switched_on, bare):
    for graph in switched_on.glob("models/*/model.onnx"):
        graph.write_bytes(b"other")
    falls_back(bare, "has changed")
    shutil.rmtree(switched_on / "models")
    falls_back(bare, "cannot be read")


def test_an_unreachable_or_unfit_model_changes_nothing(switched_on, bare, recall):
    assert "could not be downloaded" in bare.run("semantic", "on", env={"HF_HUB_OFFLINE": "1"}, code=2).stderr
    assert "neither onnx/model.onnx" in bare.run("semantic", "on", "--embedder", "src", code=2).stderr
    unfit = bare.run("semantic", "on", "--embedder", downloaded(DEFAULT_RERANKER), code=2)
    assert "no vector for each token" in unfit.stderr
    assert recall(BY_MEANING) == [SESSIONS["a"][1]]


def test_a_folder_serves_until_it_changes_and_vectors_of_two_models_never_mix(
    switched_on, bare, recall, tmp_path
):
    bare.run("semantic", "index")
    folder = shutil.copytree(downloaded(DEFAULT_EMBEDDER), tmp_path / "e5-like")
    bare.run("semantic", "on", "--embedder", folder, "--reranker", "none", cwd="..")
    assert bare.json("semantic") == {
        "on": True,
        "extra_installed": True,
        "embedder": str(folder),
        "reranker": None,
    }
    falls_back(bare, "has changed since this repository was indexed")
    bare.run("semantic", "index")
    assert recall(BY_MEANING)[0] == SESSIONS["a"][1]
    (folder / "model.safetensors").write_bytes(b"other")
    falls_back(bare, f"{folder} has changed")
    assert "damaged" in bare.run("semantic", "on", code=2).stderr


def test_off_deletes_models_and_vectors(switched_on, bare, recall):
    bare.run("semantic", "index")
    bare.run("semantic", "off")
    assert not [*switched_on.glob("models/*"), *bare.store.glob("vectors*")]
    assert recall(BY_MEANING) == []


def test_damaged_vectors_are_made_again(switched_on, bare, recall):
    (bare.store / "vectors.db").write_bytes(b"not a database" * 100)
    falls_back(bare, "vectors cannot be used")
    bare.run("semantic", "index")
    assert recall(BY_MEANING) == [SESSIONS["a"][1]]


def test_our_graphs_compute_what_the_published_models_do(models):
    from stillgood.recall.semantic.models import Model
    from stillgood.recall.semantic.preparing import prepare

    ours, published = Model(prepare(DEFAULT_EMBEDDER)), Model(prepare("Xenova/all-MiniLM-L6-v2"))
    for text in ("Refunds are rounded down", "getUserRole 部署 " * 200):
        assert ours.embed(text, "passage") @ published.embed(text, "passage") > 0.98
    reranker = Model(prepare(DEFAULT_RERANKER))
    question = "How many people live in Berlin?"
    assert reranker.relevance(question, "Berlin has 3,520,031 inhabitants.") > 5
    assert reranker.relevance(question, "Berlin is well known for its museums.") < 0


def test_the_mcp_tool_searches_by_meaning_and_says_when_it_cannot(switched_on, bare):
    async def result():
        server = StdioServerParameters(
            command=str(SCRIPTS / "stillgood"), args=["mcp"], cwd=bare.root, env=bare.env
        )
        async with Client(server) as client:
            return (await client.call_tool("recall", {"query": BY_MEANING, "kind": "prompt"})).content[0].text

    assert "billed twice" in asyncio.run(result())
    shutil.rmtree(switched_on / "models")
    assert "Nothing matches.\nFor the user: Searched by keywords only" in asyncio.run(result())


@pytest.mark.parametrize("name", ["config.json", "model.safetensors"])
def test_a_model_file_that_is_nested_without_end_is_refused(tmp_path, name):
    need(has_extra(), "the semantic extra")
    from stillgood.recall.semantic.preparing import ModelError, prepare

    (tmp_path / "config.json").write_text('{"model_type": "bert", "hidden_act": "gelu"}')
    length = b"" if name == "config.json" else (100_000).to_bytes(8, "little")
    (tmp_path / name).write_bytes(length + b"[" * 100_000)
    with pytest.raises(ModelError, match="while decoding a JSON array"):
        prepare(str(tmp_path))
