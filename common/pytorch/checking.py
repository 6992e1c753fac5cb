"""The Python side of a check: runs the lines that the check sends, and has the functions that they call."""

import ctypes
import os
import runpy
import sys
import traceback
from collections.abc import Callable
from typing import Any

import torch

# As in harness/session/python_bridge.cpp.
Reply = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_size_t, ctypes.c_bool)
Evaluate = ctypes.CFUNCTYPE(None, ctypes.c_char_p, Reply)
UNWRITTEN_BYTE = 0xCD


class Helpers:
    """Each public method is a function that a check's lines may call."""

    def __init__(self, library: ctypes.CDLL, is_simulated: bool, answers: list[str]) -> None:
        self._library = library
        self._is_simulated = is_simulated
        self._answers = list(answers)
        self._on_host: list[torch.Tensor] = []

    def load_answer(self) -> None:
        """Runs the answer's own Python files, once."""
        while self._answers:
            runpy.run_path(self._answers.pop(0))

    def random(self, *shape: int, dtype: torch.dtype = torch.float32) -> torch.Tensor:
        """From -4 to 4, on the GPU. Under the shim, a CPU tensor stands for that."""
        return (8 * torch.rand(shape, device="cpu" if self._is_simulated else "cuda") - 4).to(dtype)

    def on_host(self, tensor: torch.Tensor) -> torch.Tensor:
        """A copy that an operator sees as a CPU tensor, with the shim too."""
        copy = tensor.cpu().clone()
        if self._is_simulated:
            self._on_host.append(copy)  # So that no other tensor gets its address.
            self._library.warpbook_leave_on_host(ctypes.c_void_p(copy.data_ptr()))
        return copy

    def lent(self, address: int, count: int, dtype: torch.dtype) -> torch.Tensor:
        """A tensor over the simulator's memory. Only a user's operator can read it."""
        return torch.frombuffer((ctypes.c_char * (count * dtype.itemsize)).from_address(address), dtype=dtype)

    def unwritten(self, tensor: torch.Tensor, expected: torch.Tensor, allowed: torch.Tensor) -> int:
        """How many wrong elements have the bits of unwritten memory. A right half can have them too."""
        if not self._is_simulated or tensor.numel() == 0:
            return 0
        every_byte = tensor.detach().contiguous().view(-1).view(torch.uint8).view(-1, tensor.element_size())
        is_wrong = ((tensor.double() - expected).abs() > allowed).reshape(-1)
        return int(((every_byte == UNWRITTEN_BYTE).all(dim=1) & is_wrong).sum())

    def arithmetic_by_pytorch(self) -> str:
        """The name of an operator that has done a user's operator's work since the last call, if any."""
        if not self._is_simulated:
            return ""
        self._library.warpbook_take_arithmetic.restype = ctypes.c_char_p
        return str(self._library.warpbook_take_arithmetic().decode())


def as_bytes(value: object) -> bytes:
    if not isinstance(value, torch.Tensor):
        return str(value).encode()
    numbers = value.detach().to("cpu", torch.float64).contiguous()
    return ctypes.string_at(numbers.data_ptr(), numbers.nbytes)


def described(error: BaseException, answers: list[str]) -> bytes:
    """The file and line in the answer, if it has one, and then the message: each on a line of its own."""
    places: list[tuple[str | None, int | None]] = []
    cause: BaseException | None = error
    while cause is not None:
        places += [(frame.filename, frame.lineno) for frame in traceback.extract_tb(cause.__traceback__)]
        if isinstance(cause, SyntaxError):
            places.append((cause.filename, cause.lineno))
        cause = cause.__cause__
    file, line = next((place for place in reversed(places) if place[0] in answers), ("", 0))
    return f"{file}\n{line}\n{type(error).__name__}: {error}".encode()


def run(library: ctypes.CDLL, is_simulated: bool, answers: list[str]) -> None:
    helpers = Helpers(library, is_simulated, answers)
    names: dict[str, Any] = {name: getattr(helpers, name) for name in dir(helpers) if name[0] != "_"}
    names["torch"] = torch

    def evaluate(source: bytes, reply: Callable[[bytes, int, bool], None]) -> None:
        try:
            names["result"] = ""
            exec(source.decode(), names)
            answer, failed = as_bytes(names["result"]), False
        except BaseException as error:  # An answer's sys.exit() too.
            answer, failed = described(error, answers), True
        sys.stdout.flush()
        reply(answer, len(answer), failed)

    os._exit(library.warpbook_run_python_check(Evaluate(evaluate)))
