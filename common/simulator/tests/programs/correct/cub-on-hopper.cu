// expect: none
// flags: --card h100
// CUB takes other paths for Hopper.
#include "cub.cu"
