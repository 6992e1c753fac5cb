# On GitHub, this checks your answers after each push. It needs no GPU.
name: check

on: [push, workflow_dispatch]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - name: Keep the compilers for the next push
        uses: actions/cache@v4
        with:
          path: |
            .env*
            .cache/environments
          key: warpbook-${{ hashFiles('environment.yml', 'common/setup/needs.txt') }}
      - name: Install and build
        run: |
          make list SETUP=conda
          if grep -q -E '^mex *= *true' chapters/*/exercises.toml; then make octave; fi
          if grep -q -E '^pytorch *= *true' chapters/*/exercises.toml; then make pytorch; fi
      - name: Check the answers
        run: build/warpbook check --on sim chapters/*/exercises.toml
