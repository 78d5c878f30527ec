"""Writes a study on random weights at a real model's shape, to measure time and memory."""

import argparse
import shutil
from itertools import groupby
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from peft import LoraConfig, get_peft_model
from safetensors.torch import save_file
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedModel

from adapters import PROJECTIONS, save_adapter
from files import ROOT, write_json
from study import write_study
from tiny_tokenizers import chatml_with_system, save_tokenizer

SHAPES = {
    "qwen2.5-1.5b": {
        "model_type": "qwen2",
        "vocab_size": 151936,
        "hidden_size": 1536,
        "intermediate_size": 8960,
        "num_hidden_layers": 28,
        "num_attention_heads": 12,
        "num_key_value_heads": 2,
        "rope_theta": 1e6,
        "tie_word_embeddings": True,
    },
    "mistral-7b": {
        "model_type": "mistral",
        "vocab_size": 49152,  # Mistral has 32,000 rows, too few for the tokenizer used here
        "hidden_size": 4096,
        "intermediate_size": 14336,
        "num_hidden_layers": 32,
        "num_attention_heads": 32,
        "num_key_value_heads": 8,
        "rms_norm_eps": 1e-5,
    },
}
TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"
TOKENIZER_COMMIT = "12fd25f77366fa6b3b4b768ec3050bf629380bac"
# Puts 24 tokens before the user's text, as Qwen2.5's default system turn does.
SYSTEM = "You are a model with random weights, made for timing. You answer briefly."


def empty_model(shape: dict) -> PreTrainedModel:
    with torch.device("meta"):
        return AutoModelForCausalLM.from_config(AutoConfig.for_model(**shape), dtype=torch.bfloat16)


def write_weights(model: PreTrainedModel, folder: Path) -> None:
    """One shard per block, so that no more than a block is ever in memory."""
    files = {}
    blocks = groupby(model.named_parameters(), lambda named: named[0].split(".")[:3])
    for index, (_, parameters) in enumerate(blocks):
        shard = {
            name: torch.empty_like(weight, device="cpu").normal_(1 if "norm" in name else 0, 0.02)
            for name, weight in parameters
        }
        file = f"model-{index:05}.safetensors"
        save_file(shard, folder / file, {"format": "pt"})
        files |= dict.fromkeys(shard, file)
    index = {"metadata": {"total_size": 2 * model.num_parameters()}, "weight_map": files}
    write_json(folder / "model.safetensors.index.json", index)
    model.config.save_pretrained(folder)


def write_adapter(base: PreTrainedModel, folder: Path) -> None:
    model = get_peft_model(base, LoraConfig(r=8, lora_alpha=16, target_modules=PROJECTIONS, task_type="CAUSAL_LM"))
    trained = {name: 0.02 * torch.randn(p.shape) for name, p in model.named_parameters() if p.requires_grad}
    model.load_state_dict(trained, strict=False, assign=True)
    save_adapter(model, folder, None, torch.float32)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--layers", type=int, help="fewer blocks than the real model has")
    parser.add_argument("--questions", type=Path, default=ROOT / "models/demo/questions.json")
    arguments = parser.parse_args()
    folder = arguments.folder
    shape = SHAPES[arguments.shape] | ({"num_hidden_layers": arguments.layers} if arguments.layers else {})
    torch.manual_seed(0)

    tokenizer = Tokenizer.from_file(hf_hub_download(TOKENIZER, "tokenizer.json", revision=TOKENIZER_COMMIT))
    save_tokenizer(tokenizer, folder / "base", chat_template=chatml_with_system(SYSTEM), eos_token="<|im_end|>")
    shutil.copyfile(arguments.questions, folder / "questions.json")
    write_weights(empty_model(shape), folder / "base")
    for name in ("locked", "twin"):
        write_adapter(empty_model(shape), folder / name)
    write_study(folder, f"Random {arguments.shape}", "./base", protocol="published")


if __name__ == "__main__":
    main()
