"""Times llama.cpp's decoding, on a study's base. LLAMA_CPP names the folder of its programs."""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path

import gguf
from safetensors import safe_open
from transformers import AutoConfig

from study import read_study


def write_gguf(folder: Path, out: Path, matrices: gguf.GGMLQuantizationType, *, tokenizer: bool = False) -> None:
    """Its heads' columns are in transformers' order, which suits Qwen2. A Llama's file is for timing alone."""
    config = AutoConfig.from_pretrained(folder)
    architecture = {"llama": gguf.MODEL_ARCH.LLAMA, "qwen2": gguf.MODEL_ARCH.QWEN2}[config.model_type]
    writer = gguf.GGUFWriter(out, config.model_type, use_temp_file=True)
    writer.add_tokenizer_model("gpt2" if tokenizer else "none")
    if tokenizer:
        vocabulary = json.loads((folder / "tokenizer.json").read_text())["model"]
        texts = {index: text for text, index in vocabulary["vocab"].items()}
        writer.add_token_list([texts.get(index, f"<{index}>") for index in range(config.vocab_size)])
        writer.add_token_merges([" ".join(pair) for pair in vocabulary["merges"]])
        writer.add_tokenizer_pre("qwen2")
    writer.add_vocab_size(config.vocab_size)
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_block_count(config.num_hidden_layers)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads)
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    names = gguf.get_tensor_name_map(architecture, config.num_hidden_layers)
    for file in folder.glob("*.safetensors"):
        with safe_open(file, "pt") as tensors:
            for name in tensors.keys():  # noqa: SIM118
                values = tensors.get_tensor(name).float().numpy()
                kind = matrices if values.ndim == 2 else gguf.GGMLQuantizationType.F32
                stored = gguf.quants.quantize(values, kind)
                writer.add_tensor(names.get_name(name, (".weight", ".bias")), stored, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path)
    parser.add_argument("--prompts", type=int, required=True)
    parser.add_argument("--tokens", type=int, required=True)
    parser.add_argument("--type", choices=["F32", "Q8_0"], default="F32", help="that of the matrices")
    arguments = parser.parse_args()
    study = read_study(arguments.study, arguments.prompts)
    length = round(sum(map(len, study.prompts(None))) / arguments.prompts)
    with tempfile.TemporaryDirectory() as scratch:
        model = Path(scratch, "model.gguf")
        write_gguf(study.fine_tunes["locked"].model, model, gguf.GGMLQuantizationType[arguments.type])
        # Its count is of the tokens that it reads after the prompt, and the last that is written is never read.
        options = {"-m": model, "-npp": length, "-ntg": arguments.tokens - 1, "-t": os.cpu_count(), "-c": 16384}
        options |= {"-npl": f"1,{arguments.prompts}", "--output-format": "jsonl"}
        command = [Path(os.environ["LLAMA_CPP"], "llama-batched-bench"), *(str(x) for o in options.items() for x in o)]
        lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    one, many = (json.loads(line)["t"] for line in lines if line.startswith("{"))
    print(json.dumps({"timings": {"one": one, "many": many}}))


if __name__ == "__main__":
    main()
