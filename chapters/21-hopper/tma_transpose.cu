// Transpose a matrix. Let the tensor memory accelerator make every access to global memory, so that the
// kernel needs no bounds check.
#include "exercises.hpp"

void tma_transpose(const float* in, float* out, int rows, int columns) {
    // TODO
}
