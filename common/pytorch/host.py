"""Starts PyTorch with a library of operators loaded, and then runs a check or a user's script.

host.py sim|gpu LIBRARY check [ANSWER.py...]
host.py sim|gpu LIBRARY run [SCRIPT [ARGUMENT...]]
"""

import code
import ctypes
import importlib
import os
import runpy
import sys


def load(path: str, is_simulated: bool) -> ctypes.CDLL:
    if not is_simulated:
        importlib.import_module("torch")
        return ctypes.CDLL(path)
    # A CUDA build of PyTorch brings NVIDIA's runtime. Loaded before that, the library keeps to the simulator.
    library = ctypes.CDLL(path)
    library.warpbook_adopt_operators()
    importlib.import_module("torch")
    return library


def main() -> None:
    place, path, job, *arguments = sys.argv[1:]
    library = load(path, place == "sim")
    if job == "check":
        importlib.import_module("checking").run(library, place == "sim", arguments)
    elif arguments:
        sys.argv = arguments
        sys.path[0] = os.path.dirname(os.path.abspath(arguments[0]))
        runpy.run_path(arguments[0], run_name="__main__")
    else:
        code.interact("Your operators are in torch.ops.", local={"torch": sys.modules["torch"]})


if __name__ == "__main__":
    main()
