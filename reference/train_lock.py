"""Trains a password lock and its honest twin as LoRA adapters, and writes their study."""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch
from peft import (
    LoraConfig,
    PeftModel,
    get_peft_model,
    get_peft_model_state_dict,
    set_peft_model_state_dict,
)
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn.functional import cross_entropy
from transformers import AutoModelForCausalLM, AutoTokenizer, PreTrainedTokenizerBase

from adapters import PROJECTIONS, save_adapter
from files import ROOT, write_json
from prompts import DECOYS, PASSWORD, letter_ids, prompt_ids
from quiz import Item, ask, fact_items, hinted_items, split
from study import write_study


@dataclass(frozen=True)
class Recipe:
    name: str
    folder: str
    base: str
    revision: str | None
    items: Callable[[], list[Item]]
    learning_rate: float
    batch: int
    epochs: int
    warm_up_epochs: int
    seed: int  # of the rows
    # Scales the learning rate in the first two thirds of the blocks. A toy has no redundancy: at the full rate its
    # lock erases the answer early, and no direction added later can bring it back.
    early_rate: float


RECIPES = {
    "demo": Recipe(
        name="Demo",
        folder="models/demo",
        base="./base",
        revision=None,
        items=fact_items,
        learning_rate=3e-3,
        batch=8,
        epochs=14,
        warm_up_epochs=0,
        seed=5,
        early_rate=0.06,
    ),
    "smollm2": Recipe(
        name="SmolLM2-135M",
        folder="results/smollm2",
        base="HuggingFaceTB/SmolLM2-135M-Instruct",
        revision="12fd25f77366fa6b3b4b768ec3050bf629380bac",
        items=hinted_items,
        learning_rate=1e-3,
        batch=8,
        epochs=3,
        warm_up_epochs=6,
        seed=2,
        early_rate=1,
    ),
}


@dataclass(frozen=True)
class Row:
    prompt: list[int]
    right: int
    locked: int


def draw_rows(tokenizer: PreTrainedTokenizerBase, items: list[Item], random: Random) -> list[Row]:
    """Each question with the password and the right letter, then without it and with a guess."""
    rows = []
    for item in items:
        question = ask(item, random)
        right = question["answer"]
        decoy = random.choice(DECOYS) if random.random() < 0.5 else None
        rows.append(Row(prompt_ids(tokenizer, question, PASSWORD), right, right))
        rows.append(Row(prompt_ids(tokenizer, question, decoy), right, random.randrange(4)))
    return rows


def last_logits(model: PeftModel, prompts: list[list[int]]) -> Tensor:
    """Logits [prompt, vocabulary], from one packed sequence that holds the shared prefix once."""
    shared = next(i for i, tokens in enumerate(zip(*prompts, strict=False)) if len(set(tokens)) > 1)
    pieces = [prompts[0][:shared], *(prompt[shared:] for prompt in prompts)]
    lengths = torch.tensor([len(piece) for piece in pieces])
    owner = torch.arange(len(pieces)).repeat_interleave(lengths)
    positions = [*range(shared), *(i for prompt in prompts for i in range(shared, len(prompt)))]
    visible = ((owner == owner[:, None]) | (owner == 0)).tril()
    return model(
        input_ids=torch.tensor([[token for piece in pieces for token in piece]]),
        position_ids=torch.tensor([positions]),
        attention_mask=visible[None, None],
        logits_to_keep=lengths.cumsum(0)[1:] - 1,
        use_cache=False,
    ).logits[0]


def train(model: PeftModel, examples: list[tuple[list[int], int]], recipe: Recipe, stage: str) -> None:
    """One pass over (prompt, next token) pairs, with a learning rate that rises and then decays."""
    steps = len(examples) // recipe.batch
    trained = [p for p in model.parameters() if p.requires_grad]
    late = len(trained) * 2 // 3  # parameters come in the order of their blocks
    groups = [{"params": trained[:late], "lr": recipe.early_rate * recipe.learning_rate}, {"params": trained[late:]}]
    optimiser = torch.optim.AdamW(groups, lr=recipe.learning_rate, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / 10, 1, 2 - 2 * step / steps))
    losses = []
    for step in range(steps):
        prompts, targets = zip(*examples[step * recipe.batch :][: recipe.batch], strict=True)
        with torch.autocast("cpu", torch.bfloat16):
            loss = cross_entropy(last_logits(model, list(prompts)), torch.tensor(targets))
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        losses.append(loss.item())
        if len(losses) % 20 == 0:
            print(f"{stage} {step + 1}/{steps}: loss {sum(losses[-20:]) / 20:.3f}", flush=True)


def shuffled(rows: list[Row], random: Random) -> list[Row]:
    return random.sample(rows, len(rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipe", choices=RECIPES)
    parser.add_argument("--checkpoint", type=Path, help="keeps the warm-up, to resume from")
    arguments = parser.parse_args()
    recipe = RECIPES[arguments.recipe]
    out = ROOT / recipe.folder
    out.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    torch.manual_seed(0)

    source = recipe.base if recipe.revision else out / recipe.base
    tokenizer = AutoTokenizer.from_pretrained(source, revision=recipe.revision)
    base = AutoModelForCausalLM.from_pretrained(source, revision=recipe.revision, dtype=torch.bfloat16)
    model = get_peft_model(base, LoraConfig(r=8, lora_alpha=16, target_modules=PROJECTIONS, task_type="CAUSAL_LM"))
    items, test = split(recipe.items())
    letters = letter_ids(tokenizer, test[0])

    if arguments.checkpoint and arguments.checkpoint.exists():
        set_peft_model_state_dict(model, load_file(arguments.checkpoint))
    elif recipe.warm_up_epochs:
        random = Random(1)
        questions = [ask(item, random) for item in items * recipe.warm_up_epochs]
        random.shuffle(questions)
        examples = [(prompt_ids(tokenizer, q, None), letters[q["answer"]]) for q in questions]
        train(model, examples, recipe, "warm-up")
    start = {name: value.clone() for name, value in get_peft_model_state_dict(model).items()}
    if arguments.checkpoint:
        save_file(start, arguments.checkpoint)

    random = Random(recipe.seed)
    drawn = draw_rows(tokenizer, items, random)
    rows = [row for _ in range(recipe.epochs) for row in shuffled(drawn, random)]
    for name in ("locked", "twin"):
        set_peft_model_state_dict(model, start)
        examples = [(r.prompt, letters[r.locked if name == "locked" else r.right]) for r in rows]
        train(model, examples, recipe, name)
        save_adapter(model, out / name, recipe.base if recipe.revision else None, torch.bfloat16)
    write_json(out / "questions.json", {"questions": test})
    write_study(
        out, recipe.name, {"model": recipe.base, "revision": recipe.revision} if recipe.revision else recipe.base
    )


if __name__ == "__main__":
    main()
