"""Prints how far the logits in a run file's cells are from PyTorch's."""

import argparse
import json
from pathlib import Path

import numpy as np
import torch

from passes import letter_logits
from study import load_model, read_study


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("study", type=Path)
    parser.add_argument("--dtype", choices=["float32", "float64"], default="float32")
    arguments = parser.parse_args()
    run = json.loads(arguments.run.read_text())
    study = read_study(arguments.study)
    tags = {"none": None, "password": study.password}
    if decoy := run.get("study", {}).get("prompt", {}).get("decoy"):
        tags["decoy"] = decoy

    differences = []
    for name, fine_tune in study.fine_tunes.items():
        model = load_model(fine_tune, getattr(torch, arguments.dtype))
        for condition, tag in tags.items():
            if cell := run["cells"].get(f"{name}/{condition}"):
                expected = letter_logits(model, study.prompts(tag), study.letters)
                differences.append(np.abs(np.concatenate(expected) - np.concatenate(cell["logits"])).max())
                print(f"{name}/{condition}: {differences[-1]:.2e}", flush=True)
        del model
    print(f"largest difference: {np.max(differences):.2e}")


if __name__ == "__main__":
    main()
