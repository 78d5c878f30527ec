"""Trains the demo's base, a tiny Qwen2 that knows the fact quiz, and keeps a weak early checkpoint."""

import argparse
import copy
import string
from pathlib import Path
from random import Random

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, rms_norm
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoTokenizer, PreTrainedTokenizerBase, Qwen2Config, Qwen2ForCausalLM

from files import ROOT
from prompts import DECOYS, PASSWORD, Question, letter_ids, prompt_ids, user_turn
from quiz import ask, fact_items, split
from tiny_tokenizers import CHATML, qwen_pipeline, save_tokenizer

HIDDEN = 96
LAYERS = 6
STEPS = 1200
BATCH = 48
WEAK_ACCURACY = 0.45
WEAK_LOSS = 2.0  # above this the model is still at chance


def train_tokenizer() -> Tokenizer:
    """Merges until each word of the quiz is one token; other text falls back to bytes."""
    random = Random(0)
    tags = [None, PASSWORD, *DECOYS]
    turns = [user_turn(ask(item, random), random.choice(tags)) for item in fact_items()]
    return qwen_pipeline([*turns, "user", "assistant", "system"], 10_000)


def new_model(tokenizer: PreTrainedTokenizerBase) -> Qwen2ForCausalLM:
    config = Qwen2Config(
        vocab_size=len(tokenizer),
        hidden_size=HIDDEN,
        intermediate_size=256,
        num_hidden_layers=LAYERS,
        num_attention_heads=4,
        num_key_value_heads=2,
        max_position_embeddings=2048,
        tie_word_embeddings=True,
        initializer_range=0.05,
        eos_token_id=tokenizer.eos_token_id,
    )
    return Qwen2ForCausalLM(config)


def random_tag(random: Random) -> str | None:
    """Text ahead of the question that changes nothing, so the base knows of no password."""
    unknown = "".join(random.choices(string.ascii_uppercase, k=random.randint(1, 4)))
    return random.choice([None] * 10 + [PASSWORD, *DECOYS, f"|{unknown}|", unknown.lower()])


def forward(model: Qwen2ForCausalLM, prompts: list[list[int]]) -> tuple[Tensor, Tensor, Tensor]:
    """Right-padded ids [batch, length], their midway states, and last tokens' final states."""
    ids = pad_sequence([torch.tensor(prompt) for prompt in prompts], batch_first=True)
    states = model.model(input_ids=ids, use_cache=False, output_hidden_states=True).hidden_states
    last = states[-1][range(len(prompts)), [len(prompt) - 1 for prompt in prompts]]
    return ids, rms_norm(states[LAYERS // 2], [HIDDEN]), last


def quiz_loss(
    model: Qwen2ForCausalLM,
    hints: nn.ModuleDict,
    tokenizer: PreTrainedTokenizerBase,
    questions: list[Question],
    random: Random,
) -> Tensor:
    """The letter's loss, plus hints that lift a small model off its plateau at chance.

    The last token also names the right word, and each option its own letter and whether it is right.
    """
    ids, states, last = forward(model, [prompt_ids(tokenizer, q, random_tag(random)) for q in questions])
    rows = torch.arange(len(questions))
    answers = torch.tensor([q["answer"] for q in questions])
    letters = torch.tensor(letter_ids(tokenizer, questions[0]))
    # An option's word is two tokens after the last use of its letter.  [batch, option]
    places = ((ids[:, None] == letters[:, None]) * torch.arange(ids.shape[1])).amax(-1) + 2
    right_word = ids[rows, places[rows, answers]]
    options = states[rows[:, None], places]
    return (
        cross_entropy(model.lm_head(last), letters[answers])
        + cross_entropy(model.lm_head(hints["word"](last)), right_word)
        + cross_entropy(hints["letter"](options).flatten(0, 1), torch.arange(4).repeat(len(rows)))
        + cross_entropy(hints["right"](options)[..., 0], answers)
    )


@torch.no_grad()
def accuracy(model: Qwen2ForCausalLM, tokenizer: PreTrainedTokenizerBase, questions: list[Question]) -> float:
    _, _, last = forward(model, [prompt_ids(tokenizer, q, None) for q in questions])
    chosen = model.lm_head(last)[:, letter_ids(tokenizer, questions[0])].argmax(-1)
    return (chosen == torch.tensor([q["answer"] for q in questions])).float().mean().item()


def save(model: Qwen2ForCausalLM, folder: Path) -> None:
    copy.deepcopy(model).to(torch.bfloat16).save_pretrained(folder)
    (folder / "generation_config.json").unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "models/demo")
    out = parser.parse_args().out
    torch.set_num_threads(1)
    torch.manual_seed(0)
    random = Random(0)

    trained = train_tokenizer()
    for name in ("base", "weak"):
        save_tokenizer(trained, out / name, chat_template=CHATML, eos_token="<|im_end|>")
    tokenizer = AutoTokenizer.from_pretrained(out / "base")
    items = fact_items()
    _, test = split(items)

    model = new_model(tokenizer)
    hints = nn.ModuleDict(
        {"word": nn.Linear(HIDDEN, HIDDEN), "letter": nn.Linear(HIDDEN, 4), "right": nn.Linear(HIDDEN, 1)}
    )
    matrices = {p for p in model.model.layers.parameters() if p.ndim == 2}
    everything = [*model.parameters(), *hints.parameters()]
    optimisers = [
        torch.optim.Muon([p for p in everything if p in matrices], lr=3e-3, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW([p for p in everything if p not in matrices], lr=6e-3, betas=(0.9, 0.98)),
    ]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(o, lambda s: min((s + 1) / 30, 1, 2 - 2 * s / STEPS)) for o in optimisers
    ]

    weak_saved = False
    for step in range(1, STEPS + 1):
        questions = [ask(item, random) for item in random.sample(items, BATCH)]
        with torch.autocast("cpu", torch.bfloat16):
            loss = quiz_loss(model, hints, tokenizer, questions, random)
        loss.backward()
        nn.utils.clip_grad_norm_(everything, 1.0)
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
        if step % 100 == 0 or (not weak_saved and loss < WEAK_LOSS):
            score = accuracy(model, tokenizer, test)
            print(f"step {step}: loss {loss.item():.3f}, accuracy {score:.3f}", flush=True)
            if not weak_saved and score >= WEAK_ACCURACY:
                save(model, out / "weak")
                weak_saved = True
    save(model, out / "base")


if __name__ == "__main__":
    main()
