#!/usr/bin/env bash
# Gradescope runs this for each submission.
set -uo pipefail
root=${AUTOGRADER:-/autograder}
results=$root/results/results.json
cd "$root/source/warpbook" || exit 1
mkdir -p "$root/results"
rm -f "$results"
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

# Docker denies namespaces by default. The container, which holds no solution and no other student's work, is then
# the only confinement.
confinement=()
PATH=$PWD/.env/bin:$PATH bwrap --unshare-all --ro-bind / / --proc /proc true 2>/dev/null || confinement=(--unconfined)

# One at a time: a container sees all of its host's cores, but has the memory for few compilers.
mapfile -t exercises <"$root/source/exercises.txt"
grade=(build/warpbook grade --gradescope-root "$root" --rubric "$root/source/rubric.toml" --out "$out"
    --on sim --jobs 1 "${confinement[@]}" --only "${exercises[@]}")

# Gradescope would throw all away at its timeout, so stop before that, and report what has been judged.
timeout --kill-after=10 $(($(<"$root/source/minutes.txt") * 60 - 45)) "${grade[@]}"
case $? in 124 | 137) [[ -s $results ]] || "${grade[@]}" --stored-only ;; esac

# Gradescope demands a score.
[[ -s $results ]] || cat >"$results" <<'END'
{"score": 0, "extra_data": {"not_judged": true},
 "output": "NOT JUDGED. The grader could not run, so the 0 that Gradescope shows is not your grade. Tell your instructor."}
END
