"""A small chat model from Hugging Face as a file for llama.cpp: python tiny_model.py NAME OUTPUT.gguf"""

import json
import re
import sys
from pathlib import Path

import gguf
import numpy
from huggingface_hub import snapshot_download

FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]


def convert(name, output):
    folder = Path(snapshot_download(name, allow_patterns=FILES))
    config, tokenizer, chat = (json.loads((folder / file).read_text("utf-8")) for file in FILES[:3])
    draft = Path(f"{output}.part")
    writer = gguf.GGUFWriter(draft, "llama")
    describe(writer, config)
    add_tokenizer(writer, tokenizer, config)
    writer.add_chat_template(chat["chat_template"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q": config["num_attention_heads"], "k": config["num_key_value_heads"]}
    for key, weights in tensors(folder / FILES[3]):
        if rotated := re.search(r"\.([qk])_proj", key):  # llama.cpp pairs the rotary dimensions otherwise
            halves = weights.reshape(heads[rotated[1]], 2, -1, weights.shape[1])
            weights = halves.swapaxes(1, 2).reshape(weights.shape)
        form = gguf.GGMLQuantizationType.Q8_0 if weights.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(names.get_name(key, [".weight"]), gguf.quantize(weights, form), raw_dtype=form)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    draft.replace(output)


def describe(writer, config):
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_tokenizer(writer, tokenizer, config):
    vocabulary = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def tensors(path):
    """numpy has no bfloat16, which is the upper half of a float32."""
    content = numpy.memmap(path, mode="r")
    start = 8 + int.from_bytes(content[:8], "little")
    for key, entry in json.loads(bytes(content[8:start])).items():
        if key != "__metadata__":
            assert entry["dtype"] == "BF16", entry
            first, last = entry["data_offsets"]
            upper = numpy.asarray(content[start + first : start + last]).view(numpy.uint16)
            yield key, (upper.astype(numpy.uint32) << 16).view(numpy.float32).reshape(entry["shape"])


if __name__ == "__main__":
    convert(*sys.argv[1:])
