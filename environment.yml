# What `make` takes from conda-forge into .env. It leaves out the CUDA Toolkit if the machine has one that will do.
name: warpbook
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-version>=12.4,<14
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-cccl
  - cuda-gdb
  - cuda-sanitizer-api
  - libcublas-dev
  - libcusparse-dev
  - libcufft-dev
  - gxx>=11
  - binutils
  - meson>=1.0
  - ninja
  - doctest>=2.4
  - fmt>=9
  - nlohmann_json
  - cli11
  - tomlplusplus
  - libarchive
  - libiconv
  - libpng>=1.6.31
  - libjpeg-turbo
  - libutf8proc
  - uchardet  # Not for Arm, where `make` leaves it out.
  - yaml-cpp
  - bubblewrap
