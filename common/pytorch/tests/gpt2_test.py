"""Prints TAP. gpt2_test.sh starts this."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy
import torch
import transformers

CHAPTER = Path(__file__).resolve().parents[3] / "chapters/20-pytorch-and-gpt2"
sys.path.insert(0, str(CHAPTER))
import generate  # noqa: E402

PROMPT = "Alan Turing was"
TOKENS = 8


def check(what, is_right):
    print("ok" if is_right else "not ok", "-", what, flush=True)


def command(*arguments):
    return [sys.executable, "-B", CHAPTER / "generate.py", "--answer=solution", *arguments]


def test_real_weights(scratch):
    logits = scratch / "logits"
    arguments = command(f"--prompt={PROMPT}", f"--tokens={TOKENS}", f"--logits={logits}")
    with subprocess.Popen(arguments, stdout=subprocess.PIPE) as run:
        pieces = [(piece, time.monotonic()) for piece in iter(run.stdout.read1, b"")]
    print(f"# {numpy.median(numpy.diff([moment for _, moment in pieces[1 : TOKENS + 1]])):.2f} s for each token")

    tokenizer = transformers.AutoTokenizer.from_pretrained(generate.MODEL)
    model = transformers.AutoModelForCausalLM.from_pretrained(generate.MODEL, dtype=torch.float32)
    wanted = model.generate(
        **tokenizer(PROMPT, return_tensors="pt"),
        max_new_tokens=TOKENS,
        do_sample=False,
        output_logits=True,
        return_dict_in_generate=True,
    )
    text = b"".join(piece for piece, _ in pieces).decode()
    check("eight greedy tokens are the same", text == tokenizer.decode(wanted.sequences[0]) + "\n")
    check("they are printed one by one", len(pieces) > TOKENS / 2)
    gap = numpy.abs(numpy.fromfile(logits, numpy.float32) - torch.cat(wanted.logits).numpy().ravel()).max()
    print(f"# the logits differ by up to {gap:.3f}")
    check("the logits agree within 0.5", gap <= 0.5)


def test_refusals(scratch):
    downloaded = generate.download()

    def refusal(damaged, content, *arguments):
        folder = Path(tempfile.mkdtemp(dir=scratch))
        for name in generate.FILES:
            if name != damaged:
                (folder / name).symlink_to(downloaded / name)
            elif content is not None:
                (folder / name).write_bytes(content)
        run = subprocess.run(command(f"--weights={folder}", *arguments), capture_output=True, text=True, check=False)
        return run.stderr if run.returncode == 1 and "Traceback" not in run.stderr else ""

    with (downloaded / "model.safetensors").open("rb") as whole:
        start = whole.read(100_000)
    check("a download that was cut short", "model.safetensors is damaged" in refusal("model.safetensors", start))
    check("a missing file", "lacks tokenizer.json" in refusal("tokenizer.json", None))
    check("a web page in place of a file", "config.json is damaged" in refusal("config.json", b"<html>"))
    check("a text that is too long", "at most 1024" in refusal(None, None, "--tokens=1024"))


with tempfile.TemporaryDirectory() as folder:
    print("1..7")
    test_real_weights(Path(folder))
    test_refusals(Path(folder))
