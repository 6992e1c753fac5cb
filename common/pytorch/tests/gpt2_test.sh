#!/usr/bin/env bash
# Holds the solution of gpt2, with the real weights, to the library `transformers`: gpt2_test.sh WARPBOOK
set -uo pipefail

here=$(realpath "$(dirname "$0")")
# shellcheck source=common/setup/tests/tap.sh
source "$here/../../setup/tests/tap.sh"
[[ -d $here/../../../solutions ]] || skip_all 'this copy has no solutions'
for python in $(type -aP python3); do
    if "$python" -B -c 'import importlib.util as u; exit(not (u.find_spec("transformers") and u.find_spec("torch")))'; then
        PATH=$(dirname "$(realpath "$1")"):$PATH exec "$python" -B "$here/gpt2_test.py"
    fi
done
skip_all 'no python3 on PATH has PyTorch and transformers'
