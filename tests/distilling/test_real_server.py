"""`distill` against llama.cpp serving a small real model, in both wire formats."""

import os
import re
import subprocess
import time
from pathlib import Path

from support.needs import need
from support.transcripts import Transcript

LLAMA = Path(os.environ.get("LLAMA_DIR", "/nonexistent"))
KEY = "made-up-key-4711"
SAID = "We keep all prices in whole cents, because floats lost money last year."


def address_of(server, log):
    deadline = time.monotonic() + 60
    while not (
        found := re.search(r"listening on (http://127\.0\.0\.1:\d+)", log.read_text(errors="replace"))
    ):
        assert server.poll() is None, log.read_text(errors="replace")
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found[1]


def test_a_real_server_takes_both_formats_and_only_verified_quotes_are_kept(bare, tmp_path):
    need((LLAMA / "tiny.gguf").exists(), "llama.cpp and a model in LLAMA_DIR, as .ci/run installs them")
    bare.run("import", Transcript(bare.home / "s1.jsonl").user(SAID).path)
    log = tmp_path / "server.log"
    command = [LLAMA / "bin/llama-server", "--model", LLAMA / "tiny.gguf", "--api-key", KEY, "--offline"]
    command += [
        "--host",
        "127.0.0.1",
        "--port",
        "0",
        "--threads",
        "1",
        "--ctx-size",
        "1024",
        "--parallel",
        "1",
    ]
    with (
        log.open("w") as output,
        subprocess.Popen(command, stdout=output, stderr=output, env=bare.env) as server,
    ):
        try:
            distill = ["distill", "--url", address_of(server, log), "--model", "tiny", "--yes", "--again"]
            distill += ["--reply-tokens", "100", "--price-in", "1", "--price-out", "1"]
            assert "401" in bare.run(*distill, code=2).stderr
            results = [
                bare.json(*distill, "--api", api, env={"STILLGOOD_DISTILL_KEY": KEY}, code=None)
                for api in ("openai", "anthropic")
            ]
        finally:
            server.kill()
    for result in results:
        usage, estimate = result["usage"], result["estimate"]
        assert (result["requests"], usage["estimated"]) == (1, False), result
        assert 150 < usage["input_tokens"] <= estimate["input_tokens"]
        assert 0 < usage["output_tokens"] <= 100
        assert 0 < usage["cost"] <= estimate["cost"]
        assert all(proposal["quote"] == SAID for proposal in result["proposals"])
    assert results[0]["unreadable"] == 0  # the server holds the model to our schema
    assert all(record["status"] == "proposed" for record in bare.json("list"))
    assert KEY.encode() not in bare.everything_written()
