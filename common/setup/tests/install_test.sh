#!/usr/bin/env bash
# What is missing, and only that, is installed: with conda, with apt, or by the user.
# shellcheck source=common/setup/tests/mock_machine.sh
source "$(dirname "$0")/mock_machine.sh"

lack_meson_and_have() {
    rm "$machine/usr/bin/meson"
    add_tool "$machine/usr/bin/$1" 2.0
}

test_complete_machine_installs_nothing() {
    add_tool "$machine/usr/bin/micromamba" 2.0
    add_apt
    run make
    expect succeeded
    expect not called micromamba
    expect not called apt-get
}

test_conda_comes_before_apt_and_brings_all_but_the_toolkit() {
    lack_meson_and_have conda
    add_apt meson=1.0.1-5
    run make
    expect succeeded
    expect called '--channel conda-forge gxx>=11,<14 binutils meson>=1.0'
    expect called "with CXX='$(realpath "$checkout/.env")/bin/g++'"
    expect not called cuda-nvcc
    expect not called apt-get
    run build/meson test
    expect called 'meson test'
}

test_bare_machine_gets_all_that_a_learner_needs() {
    rm -r "$machine/cuda" "${machine:?}/usr"
    add_tool "$machine/usr/bin/micromamba" 2.0
    run make
    expect succeeded
    expect test "$(sed -n 's/^micromamba.*conda-forge //p' "$machine/calls" | tr ' ' '\n')" = \
        "$(sed -n '/^dependencies/,$ s/^  - //p' "$checkout/environment.yml")"
    expect called "-Dnvcc=$(realpath "$checkout/.env")/bin/nvcc"
}

test_micromamba_is_found_where_its_installer_puts_it() {
    rm "$machine/usr/bin/meson"
    add_tool "$machine/elsewhere/micromamba" 2.0
    run env "MAMBA_EXE=$machine/elsewhere/micromamba" make
    expect succeeded
    rm "$checkout/.env"
    add_tool "$machine/home/.local/bin/micromamba" 2.0
    run make
    expect succeeded
    expect called 'micromamba create'
}

test_route_can_be_chosen_and_is_kept() {
    add_tool "$machine/usr/bin/micromamba" 2.0
    run make
    run make SETUP=conda
    expect called "with CXX='$checkout/.cache/environments/"
    expect grep -q -F "exec $machine/usr/bin/meson" "$checkout/build/meson"
    run make next SETUP=conda
    expect not called 'meson setup'
    run make SETUP=apt
    expect called "with CXX='$machine/usr/bin/g++'"
    run make
    expect not called 'meson setup'
    run make SETUP=pip
    expect said 'must be conda or apt'
}

test_environment_is_replaced_whole_or_not_at_all() {
    lack_meson_and_have micromamba
    run make
    local first
    first=$(realpath "$checkout/.env")
    rm "$first/include/archive.h" "$checkout/build/setup-state.txt"
    echo 'error: no solution' >"$machine/fail-micromamba"
    run make
    expect not succeeded
    expect test "$checkout/.env" -ef "$first" -a -x "$checkout/build/warpbook"
    rm "$machine/fail-micromamba"
    run make
    expect succeeded
    expect not called 'micromamba install'
    expect test "$(echo "$checkout"/.cache/environments/*)" = "$(realpath "$checkout/.env")" -a ! -e "$first"
}

test_environment_that_is_a_folder_is_replaced() {
    lack_meson_and_have micromamba
    mkdir -p "$checkout/.env/conda-meta"
    echo "$checkout/.env" >"$checkout/.env/.finished"
    run make
    expect succeeded
    expect test -L "$checkout/.env"
}

test_killed_installation_is_made_again() {
    lack_meson_and_have micromamba
    touch "$machine/kill-make"
    run "$(type -P setsid)" --wait make
    expect not succeeded
    rm "$machine/kill-make"
    run make
    expect succeeded
}

test_conda_brings_a_compiler_that_nvcc_accepts() {
    add_tool "$machine/usr/bin/g++" 15.1.0
    add_tool "$machine/usr/bin/mamba" 2.0
    run make
    expect succeeded
    expect called 'gxx>=11,<14'
    expect called 'fmt>=9'
    expect not called cuda-nvcc
}

test_interrupted_environment_is_made_again() {
    lack_meson_and_have micromamba
    echo 'error libmamba Download failed' >"$machine/fail-micromamba"
    run make
    expect not succeeded
    expect said 'Download failed'
    rm "$machine/fail-micromamba"
    run make
    expect succeeded
    expect called 'micromamba create'
}

test_moved_environment_is_made_again() {
    lack_meson_and_have micromamba
    run make
    mv "$checkout" "$machine/moved"
    checkout=$machine/moved
    run make
    expect succeeded
    expect called "create --yes --prefix $machine/moved/.cache/environments/"
}

test_environment_keeps_out_of_a_path_with_spaces() {
    lack_meson_and_have micromamba
    mv "$checkout" "$machine/Ada's book"
    checkout="$machine/Ada's book"
    run make
    expect succeeded
    expect called "--prefix $machine/home/.cache/warpbook/environments-"
    expect test -x "$checkout/.env/bin/meson"
}

test_somebody_elses_dot_env_is_left_alone() {
    lack_meson_and_have micromamba
    echo 'COLOUR=green' >"$checkout/.env"
    run make
    expect not succeeded
    expect said 'is something else'
    expect grep -q green "$checkout/.env"
}

test_apt_as_root() {
    rm -r "$machine/usr/include/fmt"
    add_apt libfmt-dev=9.1.0+ds1-2
    add_tool "$machine/usr/bin/id" 0
    run make
    expect succeeded
    expect called 'install --yes --no-remove --no-install-recommends libfmt-dev'
    expect not called sudo
}

test_apt_waits_for_a_yes() {
    rm "$machine/usr/bin/meson"
    add_apt meson=1.0.1-5
    run make
    expect not succeeded
    expect said 'sudo apt-get install --no-install-recommends meson'
    expect not called sudo
    expect not called apt-get
}

test_apt_brings_a_compiler_that_nvcc_accepts() {
    add_tool "$machine/usr/bin/g++" 14.2.0
    add_apt g++=4:14.2.0-1 g++-14=14.2.0-19 g++-13=13.3.0-16
    add_tool "$machine/usr/bin/id" 0
    run make
    expect succeeded
    expect called "with CXX='$machine/usr/bin/g++-13'"
}

test_old_toolkit_from_apt_is_not_installed() {
    rm -r "$machine/cuda"
    add_apt nvidia-cuda-toolkit=11.8.89~11.8.0-5~deb12u1
    add_tool "$machine/usr/bin/id" 0
    run make
    expect not succeeded
    expect said "apt's CUDA Toolkit is 11.8.89"
    expect said micro.mamba.pm
    expect not called apt-get
}

test_installation_that_does_not_help_ends() {
    add_tool "$machine/usr/bin/meson" 0.61.2
    add_apt meson=1.0.1-5
    add_tool "$machine/usr/bin/id" 0
    printf '#!/bin/sh\n' >"$machine/usr/bin/apt-get"
    run make
    expect not succeeded
    expect said 'did not mend this'
    expect said 'is 0.61.2, and Warpbook needs 1.0 or newer'
}

test_bubblewrap_comes_along_with_others_or_when_asked_for() {
    add_apt meson=1.0.1-5 bubblewrap=0.8.0-2
    add_tool "$machine/usr/bin/id" 0
    run make
    expect not called apt-get
    run make bubblewrap
    expect called '--no-install-recommends bubblewrap'
    run make bubblewrap
    expect succeeded
    expect not called apt-get
    rm "$machine/usr/bin/"{meson,bwrap}
    run make
    expect called '--no-install-recommends meson bubblewrap'
}

test_octave_is_installed_only_for_its_chapter() {
    add_apt octave=7.3.0-2 octave-dev=7.3.0-2
    add_tool "$machine/usr/bin/id" 0
    mkdir -p "$checkout/chapters/"{14-plain,15-mex}
    touch "$checkout/chapters/14-plain/exercises.toml"
    echo 'mex = true' >"$checkout/chapters/15-mex/exercises.toml"
    run make 14
    expect not called apt-get
    run make 15 VERDICT=77
    expect succeeded
    expect called '--no-install-recommends octave octave-dev'
    expect called 'check --meson chapters/15-mex'
    run make octave
    expect succeeded
    expect not called apt-get
}

test_octave_from_conda_stands_apart() {
    lack_meson_and_have micromamba
    install_package octave "$machine/usr"
    mkdir "$checkout/chapters/15-mex"
    echo 'mex = true' >"$checkout/chapters/15-mex/exercises.toml"
    run make
    echo 'error: no solution' >"$machine/fail-micromamba"
    run make 15
    expect said 'no solution'
    expect called 'warpbook check'
    rm "$machine/fail-micromamba"
    run make octave
    expect succeeded
    expect test -x "$checkout/.env-octave/bin/mkoctfile" -a ! -e "$checkout/.env/bin/mkoctfile"
    run make
    expect not called micromamba
    expect not called 'meson setup'
}

test_site_needs_mdbook_and_no_build() {
    mkdir -p "$checkout/common/authoring/site"
    echo 'mdbook --version && mkdir -p build/book' >"$checkout/common/authoring/site/build.sh"
    add_apt
    run make book
    expect not succeeded
    expect said 'apt has no mdbook'
    expect said micro.mamba.pm
    expect not called apt-get
    add_tool "$machine/usr/bin/micromamba" 2.0
    run make book
    expect succeeded
    expect called 'conda-forge mdbook>=0.5'
    expect not called meson
    run make
    expect succeeded
    expect test -d "$checkout/build/book"
}

run_tests
