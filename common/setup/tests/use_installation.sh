# shellcheck shell=bash
# What a learner and an instructor do with an installed command. It needs tap.sh, $project and $work.

warpbook() { "${as_user[@]}" warpbook "$@"; }
scores_in() { cut -d , -f 1,3 "$1/grades.csv" | tail -n +2 | tr -d '"\r' | paste -s -d ' '; }

# use_installation BIN: PATH has that folder and the programs beside make, less Ninja and Meson.
use_installation() {
    mkdir -p "${work:?}/home/class/"{ada,bob} "$work/path"
    ln -s "$(dirname "$(type -P make)")"/* "$work/path"
    rm -f "$work/path/"{ninja,meson}
    cd "$work/home" || exit
    cp -r "${project:?}/checks/grader/example/"{submissions,rubric.toml} "$project/solutions/01-first-kernel/double_array.cu" .
    cp "$project"/common/simulator/tests/programs/{kernels/synchronisation/first-barrier-missing,libraries/cublas-given-host-vector}.cu .
    as_user=(env -i "HOME=$PWD" "PATH=$1:$work/path" ${CUDA_HOME:+"CUDA_HOME=$CUDA_HOME"})
    mkdir course
    if ((EUID == 0)); then
        chown -R nobody .
        as_user=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups "${as_user[@]}")
    fi

    check '--version' says 0 'warpbook ' warpbook --version
    check 'doctor' says 0 'Everything is installed' warpbook doctor
    check 'run' says 1 'Race in shared memory' warpbook run first-barrier-missing.cu
    check 'run, with cuBLAS' says 1 cublas-given-host-vector.cu: warpbook run cublas-given-host-vector.cu
    check 'grade' says 0 '4 students' warpbook grade submissions --rubric rubric.toml --out graded
    check 'with the right scores' test "$(scores_in graded)" = '101,10 102,2.4 103,0 104,0'
    check 'the installed book is nobody'\''s working copy' says 2 'warpbook init DIR' warpbook check
    check 'init' says 0 'fresh copy' warpbook init 'my book'

    cd 'my book/chapters/01-first-kernel' || exit
    check 'check, in the copy' says 1 "run \`warpbook hint\`" warpbook check
    cat "$work/home/double_array.cu" >double_array.cu
    check 'a pass' says 0 '1 of' warpbook check double_array
    find "$work/home/.cache/warpbook/cache/objects" -name '*.o' -exec truncate --size 100 {} +
    check 'a damaged cache heals' says 0 '1 of' warpbook check double_array

    cd "$work/home/course" || exit
    check 'author new starts a book' says 0 'twice.cu' warpbook author new 01-basics/twice
    cp solutions/01-basics/twice.cu ../class/ada
    sed 's/i < n/i <= n/' solutions/01-basics/twice.cu >../class/bob/twice.cu
    check 'that book is checked' says 1 'is not started' warpbook check
    check 'and graded' says 0 '2 students' warpbook grade ../class --out graded
    check 'rightly' test "$(scores_in graded)" = 'ada,1 bob,0'
}
