"""Times PyTorch on the jobs of some tuned solutions, and prints the table "Beside PyTorch" of the manual.

    build/warpbook bench softmax layer_norm flash_attention gpt2 hopper_attention --solution --json run.json
    python3 common/authoring/beside_pytorch.py run.json

It needs a GPU, a CUDA build of PyTorch, and `transformers`. It times as the harness does: the median of many runs
between two events, with the L2 cache flushed before each.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import torch
import transformers
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

Work = Callable[[], object]


def milliseconds(work: Work) -> float:
    flushed = torch.empty(2 * torch.cuda.get_device_properties().L2_cache_size, dtype=torch.uint8, device="cuda")
    start, stop = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)

    def once() -> float:
        flushed.zero_()
        start.record()
        work()
        stop.record()
        stop.synchronize()
        return float(start.elapsed_time(stop))

    estimate = once()
    warm_at = time.monotonic() + 0.06
    while time.monotonic() < warm_at:
        estimate = once()
    return statistics.median(once() for _ in range(max(3, min(101, int(250 / estimate)))))


def random(*shape: int, dtype: torch.dtype = torch.float16) -> torch.Tensor:
    return (4 * torch.rand(shape, device="cuda") - 2).to(dtype)


def attention(backend: SDPBackend, causal: bool) -> Work:
    q, k, v = (random(4, 16, 4096, 128) for _ in range(3))

    def work() -> torch.Tensor:
        with sdpa_kernel(backend):
            return functional.scaled_dot_product_attention(q, k, v, is_causal=causal)

    return work


def gpt2_step() -> Work:
    model = transformers.GPT2LMHeadModel(transformers.GPT2Config()).to("cuda", torch.float16).eval()
    tokens = torch.zeros(1, 127, dtype=torch.long, device="cuda")
    cache = model(tokens).past_key_values

    def work() -> None:
        model(tokens[:, :1], past_key_values=cache).logits.argmax()
        cache.crop(-1)

    return work


def jobs() -> Iterator[tuple[str, str, str, str, Work]]:
    """What it is; the solution and a part of its workload's name; what PyTorch uses, and the work."""
    for rows, columns in (16_384, 4096), (65_536, 768):
        name = f"rows of {columns:,}"
        x = random(rows, columns, dtype=torch.float32)
        yield f"softmax, FP32, {rows:,} {name}", "softmax", name, "`softmax`", partial(x.softmax, -1)
        norm = partial(functional.layer_norm, x.half(), [columns], random(columns), random(columns))
        yield f"layer norm, FP16, {rows:,} {name}", "layer_norm", name, "`layer_norm`", norm
    for mask in "no mask", "causal":
        for solution, kernel, backend in (
            ("flash_attention", "FlashAttention-2", SDPBackend.FLASH_ATTENTION),
            ("hopper_attention", "cuDNN", SDPBackend.CUDNN_ATTENTION),
        ):
            job = f"attention, 64 heads of 4,096 × 128, {mask}"
            yield job, solution, mask, kernel, attention(backend, mask == "causal")
    yield "GPT-2, token 128", "gpt2", "token 128", "`transformers`, not compiled", gpt2_step()


def time_of(run: dict[str, Any], solution: str, workload: str) -> float | None:
    for result in run["results"]:
        if result["file"].endswith(f"/{solution}_tuned.cu"):
            for timing in result["timings"]:
                if timing["role"] == "kernel" and workload in timing["workload"]:
                    return float(timing["median_ms"])
    return None


def main() -> None:
    run = json.loads(Path(sys.argv[1]).read_bytes())
    print("| job | solution | its time | PyTorch with | its time | times as fast |\n|---|---|--:|---|--:|--:|")
    with torch.inference_mode():
        for job, solution, workload, kernel, work in jobs():
            if (ours := time_of(run, solution, workload)) is not None:
                theirs = milliseconds(work)
                cells = (
                    job,
                    f"`{solution}_tuned`",
                    f"{ours:#.3g} ms",
                    kernel,
                    f"{theirs:#.3g} ms",
                    f"{theirs / ours:.2f}",
                )
                print("|", " | ".join(cells), "|")
    print(f"\n{torch.cuda.get_device_name()}, PyTorch {torch.__version__}, transformers {transformers.__version__}")


if __name__ == "__main__":
    main()
