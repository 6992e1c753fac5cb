#!/usr/bin/env bash
# Sets estimates beside measurements, for docs/estimates.md. Run it at the top of a book whose starters are untouched.
#   compare.sh measure FOLDER         on the GPU
#   compare.sh estimate FOLDER CARD   anywhere; it then writes the manual's figures
set -euo pipefail

folder=$2
kernels=$(dirname "$0")/ordinary_kernels.cu
mkdir -p "$folder"
if [[ $1 == measure ]]; then
    nvcc -O3 -arch=native "$kernels" -o "$folder/ordinary"
    "$folder/ordinary" 15 >"$folder/measured.txt"
    rm "$folder/ordinary"
    exec build/warpbook bench --solution --steps --json "$folder/bench.json"
fi

build/warpbook run "$kernels" --unchecked --card "$3" >"$folder/estimated.txt"
build/warpbook check --solution --on sim --card "$3" --json "$folder/solutions.json"
mapfile -t starters < <(awk -F '"' '/^name = / { name = $2 } /^slow_starter = true/ { print name }' chapters/*/exercises.toml)
# They fail, by their rules.
build/warpbook check "${starters[@]}" --on sim --profile --card "$3" --json "$folder/starters.json" >/dev/null || true
ninja -C build common/authoring/figures/figures
build/common/authoring/figures/figures estimates "$folder"
