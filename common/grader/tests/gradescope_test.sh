#!/usr/bin/env bash
# Runs the bundle's scripts in a folder laid out as Gradescope's is. `make` is a stand-in that links to this build.
# shellcheck source=common/grader/tests/support.sh
source "$(dirname "$0")/support.sh"
command -v unzip >/dev/null || skip_all 'unzip is not installed'
cd "$work" || exit 1

export AUTOGRADER=$work/autograder
results=$AUTOGRADER/results/results.json
mkdir -p tools "$AUTOGRADER/submission"

# add_tool NAME LINE
add_tool() { printf '#!/bin/sh\n%s\n' "$2" >"tools/$1" && chmod +x "tools/$1"; }
add_tool make "mkdir build && ln -s '$warpbook' build/warpbook"
add_tool micromamba 'exit 1'

on_gradescope() { (cd "$AUTOGRADER" && PATH=$work/tools:$PATH WARPBOOK_BOOK=$AUTOGRADER/source/warpbook "$@"); }
has_no_answers() { ! unzip -Z1 out/gradescope.zip | grep -E '/(solutions?|answers|example)/'; }
has_score() { holds "$results" "  \"score\": $1," && grep -q "^  \"score\": $1," "$results"; }
is_not_judged() { holds "$results" 'NOT JUDGED' && holds "$results" '"not_judged": true' && grep -q -E '^(\{|  )"score": 0' "$results"; }

check 'a bundle that may take too long says so' says 0 'may NOT fit the timeout of 10 minutes' \
    "$warpbook" grade --gradescope-bundle --only 01 02 03 --out out
check 'and has a private seed' grep -q -E '^seed = "[0-9a-f]{16}"$' <(unzip -p out/gradescope.zip rubric.toml)
check 'the bundle is written' says 0 'which fits' "$warpbook" grade --gradescope-bundle --rubric "$example/rubric.toml" --out out
check 'it gives no answer away' has_no_answers
unzip -q out/gradescope.zip -d "$AUTOGRADER/source"
cp "$AUTOGRADER/source/run_autograder" "$AUTOGRADER"
check 'setup.sh succeeds' on_gradescope source/setup.sh

echo '{"created_at": "2027-03-01T17:00:01.5-08:00", "assignment": {"due_date": "2027-03-01T17:00:00.0-08:00"}}' \
    >"$AUTOGRADER/submission_metadata.json"
on_gradescope ./run_autograder >&2
check 'an empty submission scores 0' has_score 0.0

# As in Docker.
add_tool bwrap 'echo "bwrap: No permissions to create new namespace" >&2; exit 1'
cp "$example"/submissions/*101*/reverse.cu "$AUTOGRADER/submission"
on_gradescope ./run_autograder >&2
check 'without namespaces, an answer gets its points less a day' has_score 5.4
check 'and its verdict' holds "$results" '06-shared-memory/reverse passed'

add_tool timeout 'exit 124'
on_gradescope ./run_autograder >&2
check 'when time runs out, the results are valid and say so' is_not_judged
check 'with the cause' holds "$results" 'time ran out'

rm "$AUTOGRADER/source/warpbook/build/warpbook" tools/timeout
on_gradescope ./run_autograder >&2
check 'so they do with a broken grader' is_not_judged
