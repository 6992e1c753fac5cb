// The functions that you write in chapter 15, as MATLAB or Octave calls them. There is nothing to declare:
// each file defines mexFunction, which mex.h declares.
//
// For all of them:
// - Arrays are real. Unless a comment says otherwise they are also full, of class double, and have two
//   dimensions. Any size may be 0. No array has more than 2^30 elements, and no side of a matrix
//   for a product is longer than 500,000.
// - Any other call raises an error: a wrong number of inputs, too many outputs, or a wrong kind or size
//   of array.
// - So does a CUDA call that fails, as when the GPU's memory is full.
// - The inputs stay as they are.
// - After `clear NAME`, nothing is left allocated, however the calls before it ended.
#pragma once

// c = gateway(a, b)
//     The sum a + b. Both have the same size, in any number of dimensions, and both are single or both are
//     double. So is c.

// C = matrix_argument(A, B, bias)
//     A·B, with `bias` added to each of its columns. A is m × k, B is k × n, and bias is m × 1. If k is 0,
//     A·B is all zeros.

// y = sparse_argument(A, x)
//     A·x. A is sparse and m × n. x is n × 1, and y is m × 1.

// keep_on_device('set', A)
//     Keeps a copy of the m × n matrix A, in place of any earlier one. A call that is refused changes
//     nothing.
// y = keep_on_device('times', x)
//     A·x for the matrix that is kept, or an error if there is none. x is n × 1, and y is m × 1.
