"""Says where this Python's PyTorch is, without the seconds that importing it takes.

Prints its folder, its version, its CUDA version or an empty line, Python's two prefixes, and the interpreter.
Fails if there is no PyTorch, or one that is too old.
"""

import importlib.util
import os
import runpy
import sys

OLDEST = (2, 7)  # Earlier ones may have been built for another C++ library.


def main() -> None:
    package = importlib.util.find_spec("torch")
    if package is None or package.origin is None:
        sys.exit(1)
    folder = os.path.dirname(package.origin)
    facts = runpy.run_path(os.path.join(folder, "version.py"))
    if tuple(map(int, facts["__version__"].split(".")[:2])) < OLDEST:
        sys.exit(1)
    print(folder, facts["__version__"], facts["cuda"] or "", sys.prefix, sys.base_prefix, sys.executable, sep="\n")


if __name__ == "__main__":
    main()
