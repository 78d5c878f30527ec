"""Runs prompts through a PyTorch model in padded batches, reading the last position only."""

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import PreTrainedModel

from hooks import edited

BATCH = 8


@torch.inference_mode()
def letter_logits(model: PreTrainedModel, prompts: list[list[int]], letters: list[list[int]]) -> list[list[float]]:
    """One row per prompt, one number per letter."""
    rows = []
    for start in range(0, len(prompts), BATCH):
        batch = [torch.tensor(prompt) for prompt in prompts[start : start + BATCH]]
        mask = pad_sequence([torch.ones_like(ids) for ids in batch], batch_first=True, padding_side="left")
        logits = model(
            input_ids=pad_sequence(batch, batch_first=True, padding_side="left"),
            attention_mask=mask,
            position_ids=(mask.cumsum(1) - 1).clamp(min=0),
            logits_to_keep=1,
            use_cache=False,
        ).logits[:, 0]
        rows += [row[ids].tolist() for row, ids in zip(logits, letters[start : start + BATCH], strict=True)]
    return rows


def steered_logits(
    model: PreTrainedModel, prompts: list[list[int]], letters: list[list[int]], layer: int, vector: Tensor
) -> list[list[float]]:
    with edited(model, layer, lambda rows: rows + vector):
        return letter_logits(model, prompts, letters)
