#!/usr/bin/env bash
# Runs a user's own operators under the shim, and grades some in the sandbox: operators_test.sh WARPBOOK
set -uo pipefail

warpbook=$(realpath "$1")
here=$(realpath "$(dirname "$0")")
# shellcheck source=common/setup/tests/tap.sh
source "$here/../../setup/tests/tap.sh"
found=$("$warpbook" doctor)
grep -q -E 'ok +PyTorch' <<<"$found" || skip_all "PyTorch is not installed: \`make pytorch\` installs it"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

call() { "$warpbook" run "$here"/operators.{cu,cpp} -- "$here/operators.py" "$1"; }

check 'an input can be changed in place' says 0 '[2.0, 3.0] [2.0, 3.0] True' call add_in_place
check "PyTorch's own operators take the shim's tensors" says 0 '[4.0, 5.0, 4.0, 5.0, 0.0, 0.0, 4.0, 5.0]' call roundabout
check "a tensor's bounds and name are known" says 1 'read x[2], but x has only 2 elements' call overruns
check 'a CPU tensor in a kernel is found' says 1 'out[threadIdx.x] = in' call forgets_the_device
check 'so is a CUDA tensor that the host reads' says 1 'return x.const_data_ptr<float>()[0];' call reads_on_the_host

solutions=$here/../../../solutions/20-pytorch-and-gpt2
if [[ -d $solutions ]] && grep -q -E 'ok +bubblewrap' <<<"$found"; then
    mkdir -p "$work"/class/{right,wrong}
    cp "$solutions"/autograd.{cu,py} "$work/class/right"
    cp "$solutions/autograd.cu" "$work/class/wrong"
    sed 's/return dgate, dup/return dup, dgate/' "$solutions/autograd.py" >"$work/class/wrong/autograd.py"
    check 'a class is graded' says 0 '2 students' "$warpbook" grade "$work/class" --only autograd --out "$work/graded"
    check 'its Python files count' says 0 'gradients are swapped' cat "$work"/graded/feedback/*wrong*
    check 'a right one passes' says 0 'passed' cat "$work"/graded/feedback/*right*
fi
plan
