#!/usr/bin/env bash
# Copies what a check compiles against into include/, so that it is the edition that the harness was built from.
#
#   gather_headers.sh STAMP DEPFILE COMPILER...      run in the build folder
set -euo pipefail
common=$(realpath --relative-to . "$(dirname "$0")/..")
doctest=$("${@:3}" -x c++ -fsyntax-only -H - <<<'#include <doctest/doctest.h>' 2>&1 | sed -n 's/^\. //p')
files=("$common"/{base,formats/*,harness,report/record,simulator/interface}/*.hpp)
files+=("$common"/harness/{buffers,compare,problems,rules,session,timing}/*.hpp "$common/harness/session/octave_bridge.cpp")
# The support for MEX files and for operators needs Octave's or PyTorch's headers, and so is compiled as a check is.
mapfile -t -O "${#files[@]}" files < <(find "$common"/{mex,pytorch} -type f -not -path '*/tests/*' -not -name '*.pyc')
rm -rf include/{mex,pytorch}
for file in "${files[@]}"; do install -D -m 644 "$file" "include/${file#"$common"/}"; done
install -D -m 644 "$doctest" include/doctest/doctest.h
echo "$1:" "${files[@]// /\\ }" "${doctest// /\\ }" >"$2"
touch "$1"
