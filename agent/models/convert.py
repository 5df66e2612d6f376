"""Convert a SmolLM2 checkpoint from safetensors to the GGUF that llama.cpp reads, without torch."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (importing it teaches numpy bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

SOURCE_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")

# A model this small loses accuracy at 4 bits, and Q4_0 reads a prompt only about a third faster.
QUANTISATION = gguf.GGMLQuantizationType.Q8_0


def convert(sources: Mapping[str, Path], target: Path, name: str, report: Callable[[float], None]) -> None:
    """Write `target` whole or not at all. The caller holds a lock on it; `sources` has a path per SOURCE_FILES."""
    config, tokenizer, tokenizer_config = (json.loads(sources[file].read_bytes()) for file in SOURCE_FILES[:3])
    partial = target.with_suffix(".partial")
    writer = gguf.GGUFWriter(partial, "llama")
    try:
        writer.add_name(name)
        _add_architecture(writer, config)
        _add_tokenizer(writer, config, tokenizer)
        writer.add_chat_template(tokenizer_config["chat_template"])
        _add_tensors(writer, config, sources["model.safetensors"], report)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()
        partial.replace(target)
    finally:
        writer.close()
        partial.unlink(missing_ok=True)


def _add_architecture(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _add_tokenizer(writer: gguf.GGUFWriter, config: dict[str, Any], tokenizer: dict[str, Any]) -> None:
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def _add_tensors(writer: gguf.GGUFWriter, config: dict[str, Any], path: Path, report: Callable[[float], None]) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    with safe_open(path, framework="np") as checkpoint:
        keys = list(checkpoint.keys())
        for done, key in enumerate(keys, start=1):
            name = names.get_name(key, try_suffixes=(".weight",))
            if name is None:
                raise ValueError(f"unknown tensor {key}")
            tensor = checkpoint.get_tensor(key).astype(np.float32)
            if key.endswith("q_proj.weight"):
                tensor = _interleave(tensor, config["num_attention_heads"])
            elif key.endswith("k_proj.weight"):
                tensor = _interleave(tensor, config["num_key_value_heads"])
            if tensor.ndim == 1:  # norms stay exact
                writer.add_tensor(name, tensor)
            else:
                writer.add_tensor(name, gguf.quantize(tensor, QUANTISATION), raw_dtype=QUANTISATION)
            report(done / len(keys))


def _interleave(tensor: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """Transformers rotates the two halves of a head; llama.cpp rotates neighbouring rows."""
    return tensor.reshape(heads, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
