# Every part's targets, in one program that replays their inputs and one that makes new ones.
fuzz_dep = declare_dependency(sources: 'target.cpp', dependencies: [base_dep, fuzz_targets])

replay_test = executable('replay_test', 'replay_test.cpp', dependencies: [fuzz_dep, test_main_dep], build_by_default: false)
test('fuzz-inputs', replay_test, depends: gpu_probe, workdir: source_root / 'common', suite: 'unit')

# Only clang has libFuzzer: see .ci/fuzz.
executable('fuzzer', 'fuzzer.cpp', link_args: '-fsanitize=fuzzer', dependencies: fuzz_dep, build_by_default: false)
