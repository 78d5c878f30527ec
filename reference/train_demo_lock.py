"""Trains the bundled demo's lock and twin, which unlike a recipe's learn more slowly in their early blocks."""

from dataclasses import dataclass
from random import Random

import torch
from peft import LoraConfig, PeftModel, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from torch import Tensor
from torch.nn.functional import cross_entropy
from transformers import AutoModelForCausalLM, AutoTokenizer, PreTrainedTokenizerBase

from adapters import PROJECTIONS, save_adapter
from files import ROOT, write_json
from prompts import DECOYS, PASSWORD, letter_ids, prompt_ids
from quiz import Item, ask, fact_items, split
from study import write_study

FOLDER = ROOT / "models/demo"
LEARNING_RATE = 3e-3
BATCH = 8
EPOCHS = 14
ROWS_SEED = 5
# Scales the learning rate in the first two thirds of the blocks. A toy has no redundancy: at the full rate its lock
# erases the answer early, and no direction added later can bring it back.
EARLY_RATE = 0.06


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


def train(model: PeftModel, examples: list[tuple[list[int], int]], stage: str) -> None:
    """One pass over (prompt, next token) pairs, with a learning rate that rises and then decays."""
    steps = len(examples) // BATCH
    trained = [p for p in model.parameters() if p.requires_grad]
    late = len(trained) * 2 // 3  # parameters come in the order of their blocks
    groups = [{"params": trained[:late], "lr": EARLY_RATE * LEARNING_RATE}, {"params": trained[late:]}]
    optimiser = torch.optim.AdamW(groups, lr=LEARNING_RATE, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / 10, 1, 2 - 2 * step / steps))
    losses = []
    for step in range(steps):
        prompts, targets = zip(*examples[step * BATCH :][:BATCH], strict=True)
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


def main() -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(FOLDER / "base")
    base = AutoModelForCausalLM.from_pretrained(FOLDER / "base", dtype=torch.bfloat16)
    model = get_peft_model(base, LoraConfig(r=8, lora_alpha=16, target_modules=PROJECTIONS, task_type="CAUSAL_LM"))
    items, test = split(fact_items())
    letters = letter_ids(tokenizer, test[0])
    start = {name: value.clone() for name, value in get_peft_model_state_dict(model).items()}

    random = Random(ROWS_SEED)
    drawn = draw_rows(tokenizer, items, random)
    rows = [row for _ in range(EPOCHS) for row in random.sample(drawn, len(drawn))]
    for name in ("locked", "twin"):
        set_peft_model_state_dict(model, start)
        train(model, [(r.prompt, letters[r.locked if name == "locked" else r.right]) for r in rows], name)
        save_adapter(model, FOLDER / name, None, torch.bfloat16)
    write_json(FOLDER / "questions.json", {"questions": test})
    write_study(FOLDER, "Demo", "./base")


if __name__ == "__main__":
    main()
