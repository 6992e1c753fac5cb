# shellcheck shell=bash
# Looks for each thing in needs.txt. Afterwards a name is a key of either `found` or `trouble`.

names=() missing=()
declare -A looked_for minimum need apt_packages found trouble
while read -r name fields; do
    read -r "looked_for[$name]" "minimum[$name]" "need[$name]" "apt_packages[$name]" <<<"$fields"
    [[ ${need[$name]} != x86_64 ]] || need[$name]=$([[ $HOSTTYPE == x86_64 ]] && echo required || echo optional)
    names+=("$name")
done < <(grep -v '^#' common/setup/needs.txt)

first_version() { grep -E -o '[0-9]+(\.[0-9]+)+' | sed -n 1p; }
is_new_enough() { [[ ${minimum[$1]} == - ]] || at_least "$2" "${minimum[$1]}"; }
newest_accepted_gcc() { sed -n '/^#if __GNUC__ > /{s/[^>]*> \([0-9]*\).*/\1/p;q}' "$cuda_root/include/crt/host_config.h" 2>/dev/null || true; }

# CUDA 13 needs driver 580, and compute capability 7.5. What is too old even for CUDA 12 has no say.
newest_cuda_for_card() {
    { nvidia-smi --query-gpu=compute_cap,driver_version --format=csv,noheader 2>/dev/null || true; } |
        awk -F ', ' '$1 + 0 >= 5 && $2 + 0 >= 525 && ($1 + 0 < 7.5 || $2 + 0 < 580) { old = 1 } END { print old ? 12 : 13 }'
}

# A toolkit that does not fit the card still serves the simulator, if no other is to be had.
survey_toolkit() {
    if find_toolkit "$(newest_cuda_for_card)" || { [[ -n ${NVCC:-} || $(route) != conda ]] && find_toolkit 13; }; then
        found[nvcc]="$cuda_version, $nvcc"
    else
        trouble[nvcc]=$toolkit_trouble
    fi
}

compiler_candidates() {
    [[ -z $environment ]] || { echo "$environment/bin/g++" && return; }
    local chosen=${CXX:-g++}
    { printf '%s\n' "${chosen#ccache }" g++ && compgen -c g++- | grep -E '^g\+\+-[0-9]+$' | sort -rV; } |
        while read -r name; do type -aP "$name" || true; done | awk '!seen[$0]++'
}

# Only trying tells: a g++ that nvcc accepts may come with a C library that it does not.
survey_compiler() {
    local version said objection first=
    while IFS= read -r cxx; do
        version=$("$cxx" -dumpfullversion 2>/dev/null | first_version) || continue
        if ! is_new_enough g++ "$version"; then
            objection="Warpbook needs ${minimum[g++]} or newer"
        elif [[ -z $nvcc ]] || said=$("$nvcc" -ccbin "$cxx" -std=c++20 -arch=compute_80 -ptx common/setup/probe.cu -o /dev/null 2>&1); then
            found[g++]="$version, $cxx" && return
        elif [[ $said == *'unsupported GNU version'* ]]; then
            objection="CUDA $cuda_version accepts none newer than $(newest_accepted_gcc)"
        else
            objection="nvcc fails with it: $(grep -E -m 1 'error|fatal' <<<"$said" || echo "${said%%$'\n'*}")"
        fi
        first=${first:-"$cxx is $version, and $objection"}
    done < <(compiler_candidates)
    cxx='' trouble[g++]=${first:-not found}
}

# The environment's g++ sees only the environment's libraries, so the system's pkg-config is not asked about them.
survey_one() {
    local wanted=${looked_for[$1]} version='' place
    unset "found[$1]" "trouble[$1]"
    if [[ $wanted != *.h* ]]; then
        place=$(type -P "$wanted") || { trouble[$1]='not found' && return; }
        version=$("$place" --version 2>&1 | first_version) || { trouble[$1]="$place does not run" && return; }
    elif [[ -n $environment ]] || ! version=$(pkg-config --modversion "$1" 2>/dev/null); then
        printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$wanted" | "${cxx:-g++}" -E -x c++ - &>/dev/null ||
            { trouble[$1]='not found' && return; }
    fi
    if [[ -z $version ]] || is_new_enough "$1" "$version"; then
        found[$1]=${version:+$version, }${place:-$wanted}
    else
        trouble[$1]="${place:-it} is $version, and Warpbook needs ${minimum[$1]} or newer"
    fi
}

# Also lists in `missing` the required things that are in trouble.
survey() {
    local name
    found=() trouble=() missing=()
    survey_toolkit
    survey_compiler
    for name in "${names[@]}"; do
        [[ ${looked_for[$name]} == - || ${need[$name]} == extra ]] || survey_one "$name"
        [[ -z ${trouble[$name]:-} || ${need[$name]} != required ]] || missing+=("$name")
    done
}

describe() { for name in "$@"; do printf '  %-14s %s\n' "$name" "${found[$name]:-${trouble[$name]:-}}"; done; }
