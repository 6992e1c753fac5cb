#!/usr/bin/env bash
# What the Makefile's goals do: `make.sh GOAL`, or `make.sh chapter NN`.
set -euo pipefail

[[ $(uname -s) == Linux ]] || { echo 'Warpbook runs on Linux. docs/installing.md has the ways for Windows and macOS.' >&2 && exit 1; }
cd -P "$(dirname "${BASH_SOURCE[0]}")/../.."
root=$PWD
unset MAKEFLAGS MAKELEVEL

source common/setup/say.sh
source common/setup/toolkit.sh
source common/setup/survey.sh
source common/setup/conda.sh
source common/setup/apt.sh
source common/setup/install.sh
source common/setup/python.sh
source common/setup/build.sh
source common/setup/distribute.sh
[[ ${SETUP:-} =~ ^(conda|apt|)$ ]] || fail "SETUP is '$SETUP', and must be conda or apt."

# Without Octave or PyTorch the other exercises are still judged, and a verdict says what is missing.
extras_for() {
    if grep -q -s -E '^mex *= *true' "$@"; then (exclusively provide octave) || true; fi
    if grep -q -s -E '^pytorch *= *true' "$@"; then (exclusively provide_pytorch) || true; fi
}

# An exercise that is not started is no failure. 3, 03 and 03-bounds-checks all name one chapter.
check_chapter() {
    local wanted=${1%/} list
    [[ $wanted != [0-9] ]] || wanted=0$wanted
    for list in chapters/{"$wanted","$wanted"-*}/exercises.toml; do
        [[ -f $list ]] || continue
        prepare
        extras_for "$list"
        build/warpbook check --meson "${list%/*}" || case $? in 77) ;; 1) return 1 ;; *) return 2 ;; esac
        return
    done
    fail "There is no goal or chapter called '$1'. \`make help\` lists the goals, \`make list\` the chapters."
}

case ${1:-next} in
    next) prepare; build/warpbook check || (($? == 1)) || exit 2 ;; # A wrong answer is the normal state of a workbook.
    watch | hint | list) prepare; exec build/warpbook "$1" ;;
    chapter) check_chapter "$2" ;;
    solutions) prepare; extras_for chapters/*/exercises.toml; exec build/warpbook check --solution ;;
    bench) prepare; extras_for chapters/*/exercises.toml; exec build/warpbook bench --solution ;;
    test) prepare; exec meson test -C build --print-errorlogs --suite=unit --suite=book ;;
    test-all) prepare; exec meson test -C build --print-errorlogs --suite=unit --suite=book --suite=slow ;;
    figures)
        prepare
        read -r -a runs <<<"${FROM:-}" # Files of `warpbook bench --json` that are to become the book's data.
        ninja -C build common/authoring/figures/figures >&2
        exec build/common/authoring/figures/figures write "${runs[@]}"
        ;;
    book)
        environment=''; exclusively provide mdbook '>=0.5,<0.6'
        bash common/authoring/site/build.sh build/book
        echo "Open this file in a browser: $root/build/book/index.html"
        ;;
    octave | bubblewrap) prepare; exclusively provide "$1"; echo "$1 is installed." ;;
    pytorch) prepare; exclusively provide_pytorch; echo 'PyTorch is installed.' ;;
    gpt2) prepare; generate_text ;;
    install) install_into_prefix ;;
    package) SETUP=conda; prepare; make_package ;;
    dist) prepare; make_dist ;;
    doctor) use_environment; doctor ;;
    clean) rm -rf build ;;
    help) cat common/setup/help.txt ;;
    *) cat common/setup/help.txt >&2; exit 2 ;;
esac
