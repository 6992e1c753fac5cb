"""Tells PyTorch the rest of what it must know about example::square, and tries it."""

from typing import Any

import torch


@torch.library.register_fake("example::square")
def fake_square(x: torch.Tensor) -> torch.Tensor:
    return x.new_empty(x.shape)


def keep(ctx: Any, inputs: tuple[torch.Tensor], output: torch.Tensor) -> None:
    ctx.save_for_backward(*inputs)


def backward(ctx: Any, dy: torch.Tensor) -> torch.Tensor:
    x: torch.Tensor = ctx.saved_tensors[0]
    return 2 * x * dy


torch.library.register_autograd("example::square", backward, setup_context=keep)

device = "cuda" if torch.cuda.is_available() else "cpu"
x = torch.tensor([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]], dtype=torch.float64, device=device, requires_grad=True)
print("strides:", x.stride(), "and transposed", x.t().stride())
print("squares:", torch.ops.example.square(x.t()).tolist())

torch.autograd.gradcheck(torch.ops.example.square, (x,))
torch.library.opcheck(torch.ops.example.square, (x,))
print("gradcheck and opcheck agree")
