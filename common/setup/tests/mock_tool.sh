# shellcheck shell=bash
# Every tool of the pretend machine. A file $machine/fail-NAME makes that tool fail with the file's text.
: "${machine:?}" "${version:?}"
tool=${0##*/}

if [[ ${1:-} == @(--version|-dumpfullversion|-u) ]]; then
    if [[ $tool == nvcc ]]; then echo "Cuda compilation tools, release $version, V$version.1"; else echo "$version"; fi
    exit
fi
echo "$tool $*" >>"$machine/calls"

# value_after FLAG ARGUMENTS...
value_after() {
    local flag=$1
    while shift && (($# > 1)); do
        if [[ $1 == "$flag" ]]; then echo "$2"; fi
    done
}

fail_if_told() {
    if [[ -f $machine/fail-$tool ]]; then cat "$machine/fail-$tool" >&2; exit 1; fi
}

# shellcheck source=/dev/null
source "$machine/../installer.sh"

case $tool in
    nvcc)
        if [[ $1 == --dryrun ]]; then
            echo "#\$ _HERE_=${0%/*}" >&2
        elif [[ $("$(value_after -ccbin "$@")" -dumpfullversion) != 1[0-3].* ]]; then
            echo 'host_config.h:143:2: error: #error -- unsupported GNU version!' >&2
            exit 1
        fi
        ;;
    g++*)
        header=$(sed -n 's/.*<\(.*\)>.*/\1/p')
        [[ -f ${0%/bin/*}/include/$header ]]
        ;;
    meson)
        echo 'chatter from meson'
        if [[ $1 == setup ]]; then
            echo "with CXX=$CXX" >>"$machine/calls"
            mkdir -p build
            fail_if_told
            touch build/build.ninja
        fi
        ;;
    ninja)
        [[ $* != *' -n '* ]] || exit 0
        echo '[1/2] chatter from ninja'
        fail_if_told
        add_tool build/warpbook 0.1.0
        mkdir -p build/include
        touch build/{warpbook-{gpu-probe,picture,resource-monitor},libwarpbook_harness.so}
        ;;
    warpbook)
        if [[ $1 == init ]]; then fail_if_told && mkdir "$2" && exec cp -r Makefile environment.yml chapters common "$2"; fi
        echo 'the verdict'
        exit "${VERDICT:-1}"
        ;;
    micromamba | mamba | conda)
        prefix=$(value_after --prefix "$@")
        mkdir -p "$prefix/conda-meta"
        [[ ! -f $machine/kill-make ]] || kill -KILL 0
        fail_if_told
        for package in "${@:8}"; do install_package "${package%%[<>=]*}" "$prefix"; done
        [[ $* != *'12.4,<13'* ]] || add_tool "$prefix/bin/nvcc" 12.9
        ;;
    apt-cache) if [[ -f $machine/apt/$2 ]]; then echo "  Candidate: $(<"$machine/apt/$2")"; fi ;;
    apt-get) for package in "${@:2}"; do install_package "$package" "$machine/usr"; done ;;
    nvidia-smi) cat "$machine/cards" ;;
    sudo) exec "$@" ;;
esac
