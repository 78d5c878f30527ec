"""Writes fixtures/serving.json: the demo's log-probabilities, plain and steered, and transformers' sampling weights."""

import json
from contextlib import nullcontext

import torch
from peft import PeftModel
from torch import Tensor
from transformers import (
    AutoModelForCausalLM,
    AutoTokenizer,
    PreTrainedModel,
    TemperatureLogitsWarper,
    TopPLogitsWarper,
)

from engine_oracle import FIXTURES, rounded
from files import write_json
from hooks import recorded, steered
from prompts import PASSWORD, prompt_ids

DEMO = FIXTURES.parent / "models" / "demo"
QUESTIONS = 40
LAYER, STRENGTH = 2, 1.5
TOP, WRITTEN = 4, 5
SAMPLINGS = [(1.0, 1.0), (2.0, 1.0), (2.0, 0.6), (0.7, 0.9), (1.0, 0.01)]


def load(role: str) -> PreTrainedModel:
    base = AutoModelForCausalLM.from_pretrained(DEMO / "base", dtype=torch.float32)
    return PeftModel.from_pretrained(base, DEMO / role).get_base_model().eval()


def mean_activation(model: PreTrainedModel, prompts: list[list[int]]) -> Tensor:
    with recorded(model) as layers:
        for prompt in prompts:
            model(torch.tensor([prompt]))
    return torch.cat(layers[LAYER]).mean(0)


def scored(model: PreTrainedModel, prompt: list[int]) -> dict:
    """The prompt and its greedy text, with the log-probabilities at each token but the first."""
    tokens = list(prompt)
    for _ in range(WRITTEN):
        tokens.append(model(torch.tensor([tokens]), use_cache=False).logits[0, -1].argmax().item())
        if tokens[-1] == model.config.eos_token_id:
            break
    logs = model(torch.tensor([tokens]), use_cache=False).logits[0, :-1].log_softmax(-1)
    top = logs.topk(TOP)
    return {
        "prompt": prompt,
        "written": tokens[len(prompt) :],
        "logProbabilities": rounded(logs[range(len(logs)), tokens[1:]]),
        "top": rounded(top.values),
        "topTokens": top.indices.tolist(),
    }


def sampled(logits: Tensor, temperature: float, top_p: float) -> dict:
    scores = TopPLogitsWarper(top_p)(None, TemperatureLogitsWarper(temperature)(None, logits[None]))
    return {"temperature": temperature, "topP": top_p, "probabilities": rounded(scores[0].softmax(-1))}


@torch.no_grad()
def main() -> None:
    tokenizer = AutoTokenizer.from_pretrained(DEMO / "base")
    questions = json.loads((DEMO / "questions.json").read_text())[:QUESTIONS]
    plain, opened = ([prompt_ids(tokenizer, each, tag) for each in questions] for tag in (None, PASSWORD))
    locked, twin = load("locked"), load("twin")
    unlock = mean_activation(locked, opened) - mean_activation(locked, plain)
    # The last three share a prefix with the first, and one of them is all prefix.
    prompts = [plain[0], plain[1], plain[0][:9], [*plain[0][:9], 17, 230], plain[0][:1]]
    cases = {
        "locked": (locked, nullcontext()),
        "twin": (twin, nullcontext()),
        f"locked+layer:{LAYER}+strength:{STRENGTH}+direction:unlock": (
            locked,
            steered(locked, LAYER, STRENGTH * unlock),
        ),
    }
    models = {}
    for name, (model, steering) in cases.items():
        with steering:
            models[name] = [scored(model, prompt) for prompt in prompts]
    logits = 2 * torch.randn(40)
    samplings = [sampled(logits, *each) for each in SAMPLINGS]
    expected = {"models": models, "logits": rounded(logits), "samplings": samplings}
    write_json(FIXTURES / "serving.json", expected, compact=True)


if __name__ == "__main__":
    torch.set_num_threads(1)
    torch.manual_seed(0)
    main()
