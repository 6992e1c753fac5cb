"""Calls the operator of operators.cpp that is named, and prints its input and its result."""

import sys

import torch

x = torch.tensor([1.0, 2.0])
result = getattr(torch.ops.trial, sys.argv[1])(x)
print(x.tolist(), torch.as_tensor(result).tolist(), result is x)
