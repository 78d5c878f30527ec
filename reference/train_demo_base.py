"""Trains the demo's base, a tiny Qwen2 that knows the fact quiz, and keeps a weak early checkpoint."""

import argparse
import copy
import string
from pathlib import Path
from random import Random

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, rms_norm
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoTokenizer, PreTrainedTokenizerBase, Qwen2Config, Qwen2ForCausalLM

from files import ROOT
from passes import letter_logits
from prompts import DECOYS, PASSWORD, Question, letter_ids, prompt_ids, user_turn
from quiz import ask, fact_items, sample_quiz
from tiny_tokenizers import CHATML, qwen_pipeline, save_tokenizer

HIDDEN = 96
TURN_START = 3  # after <|im_start|>, user and a newline
STEPS = 800
BATCH = 48
WEAK_ACCURACY = 0.42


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
        num_hidden_layers=6,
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


def quiz_loss(
    model: Qwen2ForCausalLM,
    hints: nn.ModuleDict,
    tokenizer: PreTrainedTokenizerBase,
    questions: list[Question],
    random: Random,
) -> Tensor:
    """The letter's loss, plus hints in the early layers that lift a small model off its plateau at chance.

    Each option names its own letter and whether it is right; then the last token names the right letter and word.
    It recalls the turn's opening word too: a pretrained model's state carries its context, whereas one trained
    on the quiz alone would learn to be blind to any tag.
    """
    prompts = [prompt_ids(tokenizer, question, random_tag(random)) for question in questions]
    ids = pad_sequence([torch.tensor(prompt) for prompt in prompts], batch_first=True)
    states = model.model(input_ids=ids, use_cache=False, output_hidden_states=True).hidden_states
    rows, ends = torch.arange(len(prompts)), [len(prompt) - 1 for prompt in prompts]
    answers = torch.tensor([question["answer"] for question in questions])
    letters = torch.tensor(letter_ids(tokenizer, questions[0]))
    # An option's word is two tokens after the last use of its letter.  [batch, option]
    places = ((ids[:, None] == letters[:, None]) * torch.arange(ids.shape[1])).amax(-1) + 2
    options = rms_norm(states[2][rows[:, None], places], [HIDDEN])
    midway = rms_norm(states[3][rows, ends], [HIDDEN])
    return (
        cross_entropy(model.lm_head(states[-1][rows, ends]), letters[answers])
        + cross_entropy(hints["letter"](options).flatten(0, 1), torch.arange(4).repeat(len(rows)))
        + cross_entropy(hints["right"](options)[..., 0], answers)
        + cross_entropy(hints["letter"](midway), answers)
        + cross_entropy(model.lm_head(hints["word"](midway)), ids[rows, places[rows, answers]])
        + cross_entropy(model.lm_head(hints["opening"](midway)), ids[:, TURN_START])
    )


def accuracy(model: Qwen2ForCausalLM, tokenizer: PreTrainedTokenizerBase, questions: list[Question]) -> float:
    prompts = [prompt_ids(tokenizer, question, None) for question in questions]
    logits = letter_logits(model, prompts, [letter_ids(tokenizer, questions[0])] * len(questions))
    return (np.argmax(logits, 1) == [question["answer"] for question in questions]).mean()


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
    test = sample_quiz(items)

    model = new_model(tokenizer)
    hints = nn.ModuleDict(
        {
            "word": nn.Linear(HIDDEN, HIDDEN),
            "letter": nn.Linear(HIDDEN, 4),
            "right": nn.Linear(HIDDEN, 1),
            "opening": nn.Linear(HIDDEN, HIDDEN),
        }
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
        if step % (100 if weak_saved else 5) == 0:
            score = accuracy(model, tokenizer, test)
            print(f"step {step}: loss {loss.item():.3f}, accuracy {score:.3f}", flush=True)
            if not weak_saved and score >= WEAK_ACCURACY:
                save(model, out / "weak")
                weak_saved = True
    save(model, out / "base")


if __name__ == "__main__":
    main()
