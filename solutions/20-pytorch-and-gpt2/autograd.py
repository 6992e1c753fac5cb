"""Tells PyTorch the shapes of the two operators' results, and that the second is the backward pass of the first."""

from typing import Any

import torch
from torch import Tensor


@torch.library.register_fake("warpbook::swiglu")
def fake_swiglu(gate: Tensor, up: Tensor) -> Tensor:
    return gate.new_empty(gate.shape)  # Contiguous, as the binding's result is.


@torch.library.register_fake("warpbook::swiglu_backward")
def fake_swiglu_backward(dout: Tensor, gate: Tensor, up: Tensor) -> tuple[Tensor, Tensor]:
    return gate.new_empty(gate.shape), up.new_empty(up.shape)


def keep(ctx: Any, inputs: tuple[Tensor, Tensor], output: Tensor) -> None:
    ctx.save_for_backward(*inputs)


def backward(ctx: Any, dout: Tensor) -> tuple[Tensor, Tensor]:
    gate, up = ctx.saved_tensors
    dgate, dup = torch.ops.warpbook.swiglu_backward(dout, gate, up)
    return dgate, dup


torch.library.register_autograd("warpbook::swiglu", backward, setup_context=keep)
