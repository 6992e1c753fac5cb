"""Continues a text with the real GPT-2, run by your own kernels. `make gpt2` starts this."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import astuple, dataclass
from pathlib import Path

import huggingface_hub
import numpy
import safetensors
from tokenizers import Tokenizer
from tokenizers.decoders import DecodeStream

MODEL = "openai-community/gpt2"
FILES = ("config.json", "tokenizer.json", "model.safetensors")
CHAPTER = Path(__file__).resolve().parent
BUILT_COMMAND = CHAPTER.parents[1] / "build/warpbook"
WARPBOOK = str(BUILT_COMMAND) if BUILT_COMMAND.exists() else "warpbook"

# As in exercises.hpp.
HEAD_SIZE = 64
MOST_WIDTH = 1024
MOST_CONTEXT = 1024


class Refusal(Exception):
    """Its text is all that the user needs to see."""


@dataclass
class Sizes:
    layers: int
    width: int
    vocabulary: int
    context: int


def download() -> Path:
    try:
        return Path([huggingface_hub.hf_hub_download(MODEL, name) for name in FILES][0]).parent
    except Exception as error:  # Each layer of the network has errors of its own.
        raise Refusal(
            f"{MODEL} could not be downloaded ({type(error).__name__}). Check the connection and the free disk\n"
            f"space, and try again. Or put {', '.join(FILES)} in a folder, and give it as WEIGHTS=FOLDER."
        ) from error


def damaged(file: Path, cause: object) -> Refusal:
    return Refusal(f"{file} is damaged, or is not GPT-2's: {cause}\nDelete {file.resolve()}, and download it again.")


def read_sizes(file: Path) -> Sizes:
    try:
        config = json.loads(file.read_bytes())
        sizes = Sizes(*(int(config[key]) for key in ("n_layer", "n_embd", "vocab_size", "n_positions")))
        fits = sizes.width == HEAD_SIZE * config["n_head"] <= MOST_WIDTH and sizes.context <= MOST_CONTEXT
    except KeyError as error:
        raise damaged(file, f"it has no {error}") from error
    except (TypeError, ValueError) as error:
        raise damaged(file, error) from error
    if not fits:
        raise Refusal(f"The exercise takes heads of {HEAD_SIZE}, and a width and a context of at most {MOST_WIDTH}.")
    return sizes


def read_tokenizer(file: Path) -> Tokenizer:
    try:
        return Tokenizer.from_file(str(file))
    except Exception as error:  # The library has no class of its own.
        raise damaged(file, error) from error


def weights_in_order(sizes: Sizes) -> Iterator[tuple[str, tuple[int, ...]]]:
    """The names and shapes, as drivers/gpt2_main.cu takes them."""
    width = sizes.width
    yield "wte.weight", (sizes.vocabulary, width)
    yield "wpe.weight", (sizes.context, width)
    parts: dict[str, tuple[int, ...]] = {"ln_f": (width,)}
    for layer in range(sizes.layers):
        parts[f"h.{layer}.ln_1"] = (width,)
        parts[f"h.{layer}.attn.c_attn"] = (width, 3 * width)
        parts[f"h.{layer}.attn.c_proj"] = (width, width)
        parts[f"h.{layer}.ln_2"] = (width,)
        parts[f"h.{layer}.mlp.c_fc"] = (width, 4 * width)
        parts[f"h.{layer}.mlp.c_proj"] = (4 * width, width)
    for name, shape in parts.items():
        yield f"{name}.weight", shape
        yield f"{name}.bias", shape[-1:]


def convert_weights(file: Path, sizes: Sizes, to: Path) -> None:
    try:
        with safetensors.safe_open(file, "numpy") as stored, to.open("wb") as halves:
            names = {name.removeprefix("transformer."): name for name in stored.keys()}  # noqa: SIM118
            for name, shape in weights_in_order(sizes):
                weights = stored.get_tensor(names.get(name, name)).astype(numpy.float16)
                if weights.shape != shape or not numpy.isfinite(weights).all():
                    raise damaged(file, f"{name} is not an array of {shape} finite halves")
                # The file has a layer's matrix as [inputs][outputs].
                halves.write((weights.T if name.startswith("h.") else weights).tobytes())
    except (safetensors.SafetensorError, TypeError) as error:
        raise damaged(file, error) from error


def require_pass(answer: Path) -> None:
    """A mistake shows far more clearly in the check's tiny model."""
    check = [WARPBOOK, "check", "gpt2", "--file", str(answer), "--on", "sim"]
    verdict = subprocess.run(check, cwd=CHAPTER, capture_output=True, text=True, check=False)
    if verdict.returncode != 0:
        raise Refusal(
            f"{verdict.stdout}{verdict.stderr}\nFinish that exercise first, or try the solution with ANSWER=solution."
        )


def generated_tokens(answer: Path, arguments: list[object]) -> Iterator[int]:
    command = [WARPBOOK, "run", "--on=auto", "--unchecked", "--time-limit=0", "-std=c++20"]
    command += [f"-I{CHAPTER}", f"-I{CHAPTER.parent}", str(answer), str(CHAPTER / "drivers/gpt2_main.cu")]
    with (
        tempfile.TemporaryFile("w+") as verdict,
        subprocess.Popen([*command, "--", *map(str, arguments)], stdout=subprocess.PIPE, stderr=verdict) as run,
    ):
        for line in run.stdout or ():
            if line.startswith(b"token "):
                yield int(line.split()[1])
        if run.wait() != 0:
            verdict.seek(0)
            raise Refusal("\n" + verdict.read())


def generate(options: argparse.Namespace) -> None:
    answer = (CHAPTER / "solution/gpt2.cu" if options.answer == "solution" else Path(options.answer)).resolve()
    require_pass(answer)
    folder = Path(options.weights).expanduser() if options.weights else download()
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise Refusal(f"{folder} lacks {' and '.join(missing)}. Those are at https://huggingface.co/{MODEL}.")
    sizes = read_sizes(folder / "config.json")
    tokenizer = read_tokenizer(folder / "tokenizer.json")
    text = os.fsencode(options.prompt).decode(errors="replace")
    prompt = tokenizer.encode(text).ids
    if not prompt or options.tokens < 1 or len(prompt) + options.tokens > sizes.context:
        raise Refusal(
            f"PROMPT has {len(prompt)} tokens, and TOKENS is {options.tokens}. Each must be at least 1, and together "
            f"at most {sizes.context}."
        )

    with tempfile.TemporaryDirectory() as scratch:
        convert_weights(folder / "model.safetensors", sizes, Path(scratch, "weights"))
        print(text, end="", flush=True)
        decoder = DecodeStream(skip_special_tokens=False)  # One character can take several tokens.
        for token in generated_tokens(answer, [scratch, *astuple(sizes), options.tokens, *prompt]):
            print(decoder.step(tokenizer, token) or "", end="", flush=True)
        print()
        if options.logits:
            shutil.copyfile(Path(scratch, "logits"), options.logits)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prompt", default="The best way to learn something is to")
    parser.add_argument("--tokens", type=int, default=20, help="how many to add")
    parser.add_argument("--weights", help=f"a folder with {', '.join(FILES)}; else {MODEL} is downloaded")
    parser.add_argument("--answer", default=CHAPTER / "gpt2.cu", help="another file, or `solution`")
    parser.add_argument("--logits", help="a file for each new token's logits, as 32-bit floats")
    try:
        generate(parser.parse_args())
    except (Refusal, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
