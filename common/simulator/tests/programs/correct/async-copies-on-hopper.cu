// expect: none
// flags: --card h100
// For Hopper, cuda::memcpy_async makes bulk copies.
#include "async-copies.cu"
