"""Saves PEFT adapters with nothing of this machine in them."""

import json
from pathlib import Path

import torch
from peft import PeftModel
from safetensors.torch import load_file, save_file

from files import write_json

PROJECTIONS = ["q_proj", "k_proj", "v_proj", "o_proj", "gate_proj", "up_proj", "down_proj"]


def save_adapter(model: PeftModel, folder: Path, base: str | None, dtype: torch.dtype) -> None:
    """As PEFT saves it, less the model card, with `base` for the base's name."""
    model.save_pretrained(folder)
    (folder / "README.md").unlink()
    weights = folder / "adapter_model.safetensors"
    tensors = {name: value.to(dtype, copy=True) for name, value in load_file(weights).items()}
    save_file(tensors, weights, {"format": "pt"})
    path = folder / "adapter_config.json"
    config = json.loads(path.read_text()) | {"base_model_name_or_path": base}
    config["target_modules"].sort()
    write_json(path, config)
