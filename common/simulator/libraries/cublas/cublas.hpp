// What cuBLAS's entry points share.
#pragma once

#include <cublas_v2.h>

#include "simulator/libraries/library_call.hpp"

namespace warpbook::simulator::libraries::cublas {

struct Handle : HandleState {
    static constexpr ObjectKind kind{"cuBLAS handle", "cublasCreate", "cublasDestroy", "handle"};

    // Kept only to be asked for: they change nothing here.
    cublasMath_t math = CUBLAS_DEFAULT_MATH;
    cublasAtomicsMode_t atomics = CUBLAS_ATOMICS_NOT_ALLOWED;
};

// The x and y of a level 1 routine.
struct VectorPair {
    VectorPair(int n, Pointer x, int incx, Pointer y, int incy)
        : x(strided("x", x, n, incx)), y(strided("y", y, n, incy)) {}

    Array x;
    Array y;
};

// `name` is the one that programs write, without _v2.
cublasStatus_t enter(const char* name, const std::function<void(LibraryCall&)>& body,
                     runtime::Needs needs = runtime::Needs::context);
cublasStatus_t enter(const char* name, cublasHandle_t handle,
                     const std::function<void(LibraryCall&, Handle&)>& body,
                     runtime::Needs needs = runtime::Needs::context);

}  // namespace warpbook::simulator::libraries::cublas
