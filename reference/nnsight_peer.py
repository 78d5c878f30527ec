"""Times nnsight at caching every layer's last-token activations, and at a steered pass."""

import argparse
import json
from collections import defaultdict
from pathlib import Path

import torch
from nnsight import NNsight

from baseline import timed, usage
from passes import batches
from study import load_model, read_study


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path)
    parser.add_argument("--layer", type=int, required=True)
    arguments = parser.parse_args()
    study = read_study(arguments.study)
    model = NNsight(load_model(study.fine_tunes["locked"]))
    inputs = list(batches(study.prompts(None)))
    vector = torch.randn(model.config.hidden_size)
    timings: dict[str, float] = defaultdict(float)

    with timed(timings, "plainPass"):
        activations = []
        for batch in inputs:
            with model.trace(**batch):
                for block in model.model.layers:
                    activations.append(block.output[:, -1].clone())
    with timed(timings, "steeredPass"):
        logits = []
        for batch in inputs:
            with model.trace(**batch):
                model.model.layers[arguments.layer].output += vector
                logits.append(model.lm_head.output)
    print(json.dumps(usage(timings) | {"activations": len(activations), "batches": len(logits)}))


if __name__ == "__main__":
    main()
