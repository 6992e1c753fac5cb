# shellcheck shell=bash
# Environments from conda-forge. Each is made whole under a new name and then linked in, and is never added to.

users_path=$PATH

# micromamba's own installer makes it a function of the shell, and leaves the program off PATH.
find_conda() {
    local name
    for name in micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}" "${HOME:-}/.local/bin/micromamba"; do
        if [[ -n $name ]] && type -P "$name"; then return; fi
    done
    return 1
}

# .finished holds the environment's own path: one that was left unfinished, moved or copied does not count.
is_sound() { [[ -f $1/.finished && $(<"$1/.finished") == "$(realpath "$1")" ]]; }

# Sets `environment` to the real path of .env, or to nothing. The system's Meson and Ninja are kept if they will do,
# so that `meson test` works as typed.
use_environment() {
    environment='' PATH=$users_path
    [[ ${SETUP:-} != apt ]] && is_sound .env || return 0
    environment=$(realpath .env)
    survey_one meson && survey_one ninja
    if [[ -n ${trouble[meson]:-}${trouble[ninja]:-} ]]; then PATH=$environment/bin:$PATH; else PATH=$PATH:$environment/bin; fi
}

# conda's compilers write their own path, unquoted, into their settings, and need a file system that tells upper
# case from lower, which the drives of Windows and macOS do not.
environment_store() {
    local store=$root/.cache/environments plain='^[A-Za-z0-9_./+-]+$'
    [[ $store =~ $plain && ! -e MAKEFILE ]] ||
        store=${XDG_CACHE_HOME:-$HOME/.cache}/warpbook/environments-$(cksum <<<"$root" | cut -d ' ' -f 1)
    [[ $store =~ $plain ]] || fail "conda's packages do not work in $root, nor in $store." \
        'Set XDG_CACHE_HOME to a folder whose path has only letters, digits and -_./ in it, and run make again.'
    mkdir -p "$store" && realpath "$store"
}

# make_environment LINK PACKAGE...
make_environment() {
    local link=$1 conda place other
    [[ -L $link || ! -e $link || -d $link/conda-meta ]] || rmdir "$link" 2>/dev/null ||
        fail "Warpbook keeps what it installs in $link, but $root/$link is something else. Move it away."
    conda=$(find_conda) && place=$(environment_store) || exit
    place=$(mktemp -u "$place/${link#.}.XXXXXX")
    for other in "${place%.*}".*; do [[ $other -ef $link ]] || rm -rf "$other"; done
    echo "Installing with ${conda##*/}, from conda-forge, into $link:" "${@:2}" | fold -s -w 100
    quietly Installing "$conda" create --yes --prefix "$place" --override-channels --channel conda-forge "${@:2}" ||
        fail_with_log "${conda##*/} could not install them." 'Run make to try again.'
    echo "$place" >"$place/.finished"
    [[ -L $link || ! -e $link ]] || mv "$link" "${place%.*}.replaced"
    ln -s -f -n "${place#"$root"/}" "$link"
    for other in "${place%.*}".*; do [[ $other == "$place" ]] || rm -rf "$other"; done
}

listed_packages() {
    sed -n '/^dependencies/,$ s/^ *- \([^[:space:]]*\).*/\1/p' environment.yml |
        if [[ ${need[uchardet]} == required ]]; then cat; else grep -v uchardet; fi
}

# All of them, so that the compiler sees libraries of one origin. Only a toolkit outside .env is kept.
install_with_conda() {
    local packages newest
    if [[ -z $nvcc || $nvcc == "${environment:-/none}"/* ]]; then
        echo 'With the CUDA Toolkit, that is about 1 GB to download.'
        mapfile -t packages < <(listed_packages | sed "/^cuda-version/s/<.*/<$(($(newest_cuda_for_card) + 1))/")
    else
        newest=$(newest_accepted_gcc)
        mapfile -t packages < <(listed_packages | sed -E "/^(cuda-|libcu)/d; /^gxx/s/\$/${newest:+,<$((newest + 1))}/")
    fi
    make_environment .env "${packages[@]}"
    use_environment
}
