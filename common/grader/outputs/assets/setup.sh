#!/usr/bin/env bash
# Gradescope runs this once, as root, to make the image in which every submission is then graded.
set -euo pipefail
source=${AUTOGRADER:-/autograder}/source
cd "$source/warpbook"

has() { command -v "$1" >/dev/null; }

# Ubuntu's own CUDA Toolkit is too old, so `make` is to take it from conda-forge.
if ! has make || ! has micromamba; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends make curl bzip2 ca-certificates
    curl --fail --location https://micro.mamba.pm/api/micromamba/linux-"$(uname -m | sed s/x86_64/64/)"/latest |
        tar --extract --bzip2 --directory /usr/local bin/micromamba
fi

make list >/dev/null
mapfile -t exercises <"$source/exercises.txt"
for exercise in "${exercises[@]}"; do
    if grep -q -E '^mex *= *true' "chapters/${exercise%/*}/exercises.toml"; then make octave; fi
    if grep -q -E '^pytorch *= *true' "chapters/${exercise%/*}/exercises.toml"; then make pytorch; fi
done
build/warpbook grade --prepare --rubric "$source/rubric.toml" --only "${exercises[@]}"
