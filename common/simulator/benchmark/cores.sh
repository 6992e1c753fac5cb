#!/usr/bin/env bash
# How long workloads.cu takes in the simulator, as a multiple of plain loops on one core, and the memory of each worker.
# Each time is the median of five, and the last column is the geometric mean.
#
#   common/simulator/benchmark/cores.sh [WARPBOOK]
set -euo pipefail
warpbook=$(realpath "${1:-build/warpbook}")
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

medians() { for _ in 1 2 3 4 5; do "$@" 2>/dev/null; done | sort -k1,1 -k2g | awk 'NR % 5 == 3'; }
row() {
    medians env WARPBOOK_JOBS="$1" "$warpbook" run workloads.cu "${@:2}" | join "$work/plain" - |
        awk -v name="$*" '{ row = row sprintf("  %s %.1f", $1, $3 / $2); logs += log($3 / $2) }
                          END { printf "cores %-16s%s  mean %.1f\n", name, row, exp(logs / NR) }'
}

"${CXX:-c++}" -x c++ -O2 workloads.cu -o "$work/loops"
medians "$work/loops" >"$work/plain"
for cores in $(printf '%s\n' 1 2 "$(nproc)" | sort -nu); do
    row "$cores"
    row "$cores" --unchecked
done
for mebibytes in 16 256; do
    for cores in 2 16; do
        peak=$(WARPBOOK_JOBS=$cores "$warpbook" run memory_use.cu -- floats $mebibytes 2>/dev/null)
        echo "Peak memory with $cores workers on $mebibytes MiB: $peak MiB"
    done
done
