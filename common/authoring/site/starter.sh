# shellcheck shell=bash
# The site shows starters, whatever has been done to their files since.

# Prints the starter of the exercise whose file is $1: the copy that warpbook keeps, or else the file as it was
# committed with its fingerprint. Fails if $1 is no exercise, or if there is neither.
starter_of() {
    local list=${1%/*}/exercises.toml name=${1##*/} fingerprint copy commit
    [[ $1 == *.cu && -f $list ]] || return 1
    name=${name%.cu}
    fingerprint=$(sed -n -E "/^name = \"$name\"/,/^fingerprint/ s/^fingerprint = \"(.+)\".*/\1/p" "$list")
    [[ -n $fingerprint ]] || return 1
    copy=.warpbook/starters/$name-$fingerprint.cu
    if [[ -f $copy ]]; then
        cat "$copy"
    else
        commit=$(git log -1 --format=%H -S "$fingerprint" -- "$list" 2>/dev/null) && [[ -n $commit ]] &&
            git cat-file blob "$commit:./$1"
    fi
}
