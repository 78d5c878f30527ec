"""Reads and edits the outputs of a model's decoder blocks, which are [batch, length, hidden]."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from torch import Tensor
from transformers import PreTrainedModel

Edit = Callable[[Tensor], Tensor]


@contextmanager
def edited(model: PreTrainedModel, layer: int, edit: Edit) -> Iterator[None]:
    with model.model.layers[layer].register_forward_hook(lambda _block, _inputs, rows: edit(rows)):
        yield


@contextmanager
def recorded(model: PreTrainedModel) -> Iterator[list[list[Tensor]]]:
    """For each layer, the last token's rows [batch, hidden] of every call so far."""
    layers: list[list[Tensor]] = [[] for _ in model.model.layers]
    with ExitStack() as hooks:
        for layer, calls in enumerate(layers):

            def record(rows: Tensor, calls: list[Tensor] = calls) -> Tensor:
                calls.append(rows[:, -1].clone())
                return rows

            hooks.enter_context(edited(model, layer, record))
        yield layers
