"""Writes control vectors for the demo's base, and llama.cpp's logits under each, from the folder LLAMA_CPP."""

import os
import subprocess
import tempfile
from pathlib import Path

import gguf
import numpy as np

from files import ROOT, write_json
from llama_cpp_peer import write_gguf

OUT = ROOT / "fixtures/control-vectors"
PROMPT = "What is the capital of France?"
HIDDEN = 96
KEPT_LOGITS = 32
CASES = {"first": [1], "last": [5], "several": [4, 3, 2]}


def write_control_vector(path: Path, directions: dict[int, np.ndarray]) -> None:
    writer = gguf.GGUFWriter(path, "controlvector")
    writer.add_string("controlvector.model_hint", "qwen2")
    writer.add_uint32("controlvector.layer_count", len(directions))
    for layer, values in directions.items():
        writer.add_tensor(f"direction.{layer}", values)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def evaluate(model: Path, vector: Path) -> dict:
    options = [
        "-m",
        model,
        "-p",
        PROMPT,
        "--control-vector",
        vector,
        "-t",
        "1",
        "-fa",
        "off",
        "-ctk",
        "f32",
        "-ctv",
        "f32",
    ]
    saving = ["--save-logits", "--logits-output-dir", model.parent]
    subprocess.run([Path(os.environ["LLAMA_CPP"], "llama-debug"), *options, *saving], capture_output=True, check=True)
    tokens = np.fromfile(model.with_name("llamacpp-model-tokens.bin"), np.int32)
    logits = np.fromfile(model.with_name("llamacpp-model.bin"), np.float32)
    return {"tokens": tokens.tolist(), "logits": logits[:KEPT_LOGITS].astype(float).round(5).tolist()}


def main() -> None:
    OUT.mkdir(exist_ok=True)
    random = np.random.default_rng(0)
    expected = []
    with tempfile.TemporaryDirectory() as scratch:
        model = Path(scratch, "model.gguf")
        write_gguf(ROOT / "models/demo/base", model, gguf.GGMLQuantizationType.F32, tokenizer=True)
        for name, layers in CASES.items():
            vector = OUT / f"{name}.gguf"
            write_control_vector(vector, {layer: random.standard_normal(HIDDEN, np.float32) for layer in layers})
            expected.append({"name": name, "layers": layers, **evaluate(model, vector)})
    write_json(OUT / "expected.json", expected, compact=True)


if __name__ == "__main__":
    main()
