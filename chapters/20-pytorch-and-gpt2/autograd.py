"""Tells PyTorch the shapes of the two operators' results, and that the second is the backward pass of the first."""

import torch  # noqa: F401

# TODO: register a fake for warpbook::swiglu, and one for warpbook::swiglu_backward.

# TODO: register a backward pass for warpbook::swiglu. Let it call torch.ops.warpbook.swiglu_backward.
