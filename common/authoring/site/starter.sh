# shellcheck shell=bash
# The site shows starters, whatever has been done to their files since.

# Prints the starter of the exercise's file $1: the copy that warpbook keeps, or else the file as it was committed
# with its fingerprint. Fails if $1 is no exercise's, or if there is neither.
starter_of() {
    local list=${1%/*}/exercises.toml name=${1##*/} fingerprint part copy commit
    [[ -f $list ]] || return 1
    fingerprint=$(awk -v file="$name" '
        function finish() { if (is_its) print fingerprint; is_its = 0 }
        /^\[\[exercise/ { finish() }
        /^fingerprint = / { split($0, words, "\""); fingerprint = words[2] }
        /^name = / { split($0, words, "\""); if (words[2] ".cu" == file) is_its = 1 }
        /^files = / && index($0, "\"" file "\"") { is_its = 1 }
        END { finish() }' "$list" | head -n 1)
    [[ -n $fingerprint ]] || return 1
    for part in ${fingerprint//-/ }; do
        copy=.warpbook/starters/${name%.*}-$part.${name##*.}
        [[ ! -f $copy ]] || { cat "$copy" && return; }
    done
    commit=$(git log -1 --format=%H -S "$fingerprint" -- "$list" 2>/dev/null) && [[ -n $commit ]] &&
        git cat-file blob "$commit:./$1"
}
