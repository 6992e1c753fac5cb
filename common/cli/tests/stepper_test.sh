#!/usr/bin/env bash
# Has `run`, `exec` and `check` draw programs, and steps through the pages in a real browser: stepper_test.sh WARPBOOK
# What a program prints is JavaScript, so that the browser's test can hold the page to the run's own values.
set -uo pipefail

warpbook=$(realpath "$1")
here=$(realpath "$(dirname "$0")")
# shellcheck source=common/setup/tests/tap.sh
source "$here/../../setup/tests/tap.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$here"/stepper/* "$work"
cd "$work" || exit 1

# look PAGE
look() {
    cat "$1.out" "$here/stepper_test.js" >"$1.js"
    bash "$here/../../report/tests/browser.sh" "$1.js" "$1.html" light 1400 "$1.html" dark 360 >"$1.tap"
    grep -v '^1\.\.' "$1.tap"
    count=$((count + $(grep -vc '^1\.\.' "$1.tap")))
}

# draw PAGE 'FLAGS FOR THE PAGE' ARGUMENTS...
draw() {
    local page=$1 flags
    read -ra flags <<<"$2"
    "$warpbook" run "${@:3}" --json plain.json >plain.out 2>plain.err
    echo "// $?" >>plain.out
    "$warpbook" run "${@:3}" --json drawn.json --html "$page.html" "${flags[@]}" >"$page.out" 2>drawn.err
    echo "// $?" >>"$page.out"
    check "$page: the output and the exit code are as without a page" cmp plain.out "$page.out"
    check "$page: so is the verdict" cmp plain.json drawn.json
    look "$page"
}

draw product '--block 2,1' product.cu -DN=24 -DRACE=0
draw race '' product.cu -DN=8 -DRACE=1
draw branch '--launch 3 --block 3' branch.cu
draw blocks '' blocks.cu
draw turns '' turns.cu
draw timed '' timed.cu
draw profile '' timed.cu --profile --unchecked

"$warpbook" exec --html exec.html -- sh -c 'nvcc blocks.cu -o blocks && ./blocks' >exec.out 2>/dev/null
look exec
WARPBOOK_BOOK=$here/../../.. "$warpbook" check bug_barrier --on sim --file barrier.cu --html barrier.html >&2
: >barrier.out
look barrier

run() { "$warpbook" run branch.cu "$@"; }
for block in x -1 1,2,3,4 '1,' 99999999999; do
    check "--block $block is refused" says 2 "--block needs a block's index" run --html a.html --block "$block"
done
check '--launch counts from 1' says 2 'counted from 1' run --html a.html --launch 0
check 'a choice needs a page' says 2 'needs --html' run --block 1
check 'a block outside the grid is named' says 0 'The launch has 5 blocks' run --html a.html --block 5
check 'so is a launch that never came' says 0 'the run made 3 launches' run --html a.html --launch 4
check 'a source file is not overwritten' says 2 'would overwrite' run --html blocks.cu
echo '<p>data' >input.html
check "nor is the program's input" says 2 'would overwrite' run --html input.html -- input.html
check 'and both are as they were' eval "cmp blocks.cu '$here/stepper/blocks.cu' && grep -q data input.html"
plan
