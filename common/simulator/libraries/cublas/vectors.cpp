// Level 1, but for the rotations.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "simulator/libraries/cublas/cublas.hpp"

namespace warpbook::simulator::libraries::cublas {
namespace {

double magnitude(double value) {
    return std::abs(value);
}

// From 1, as in Fortran; the first of equals.
double place_of_largest(const Values& x) {
    return static_cast<double>(std::ranges::max_element(x, {}, magnitude) - x.begin() + 1);
}

double place_of_smallest(const Values& x) {
    return static_cast<double>(std::ranges::min_element(x, {}, magnitude) - x.begin() + 1);
}

double sum_of_magnitudes(const Values& x) {
    return std::transform_reduce(x.begin(), x.end(), 0.0, std::plus{}, magnitude);
}

double length_of(const Values& x) {
    long double squares = 0;  // Its range holds the square of any double.
    for (const long double value : x) squares += value * value;
    return static_cast<double>(std::sqrt(squares));
}

template <double (*reduction)(const Values&)>
cublasStatus_t reduce(const char* name, cublasHandle_t handle, int n, Pointer x, int incx, Pointer result) {
    return enter(name, handle, [&](LibraryCall& call, const Handle& self) {
        const Array array = strided("x", x, incx > 0 ? n : 0, incx);
        call.submit_for_result(self, "result", result, [array](Access& access) {
            return array.empty() ? 0 : reduction(access.read(array));
        });
    });
}

cublasStatus_t dot(const char* name, cublasHandle_t handle, int n, Pointer x, int incx, Pointer y, int incy,
                   Pointer result) {
    const VectorPair pair(n, x, incx, y, incy);
    return enter(name, handle, [&](LibraryCall& call, const Handle& self) {
        call.submit_for_result(self, "result", result, [pair](Access& access) {
            const Values x = access.read(pair.x);
            const Values y = access.read(pair.y);
            return std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
        });
    });
}

cublasStatus_t axpy(const char* name, cublasHandle_t handle, int n, Pointer alpha, Pointer x, int incx,
                    Pointer y, int incy) {
    const VectorPair pair(n, x, incx, y, incy);
    return enter(name, handle, [&](LibraryCall& call, const Handle& self) {
        if (pair.x.empty()) return;
        call.submit(self, [pair, scalar = call.scalar(self, "alpha", alpha)](Access& access) {
            const double factor = access.read(scalar);
            if (factor == 0) return;
            const Values x = access.read(pair.x);
            Values y = access.read(pair.y);
            add_scaled(y, factor, x);
            access.write(pair.y, y);
        });
    });
}

cublasStatus_t scale(const char* name, cublasHandle_t handle, int n, Pointer alpha, Pointer x, int incx) {
    return enter(name, handle, [&](LibraryCall& call, const Handle& self) {
        if (n <= 0 || incx <= 0) return;
        call.submit(self, [array = strided("x", x, n, incx),
                           scalar = call.scalar(self, "alpha", alpha)](Access& access) {
            const double factor = access.read(scalar);
            Values values = access.read(array);
            for (double& value : values) value *= factor;
            access.write(array, values);
        });
    });
}

template <void (Access::*how)(const Array&, const Array&)>
cublasStatus_t move_elements(const char* name, cublasHandle_t handle, int n, Pointer x, int incx, Pointer y,
                             int incy) {
    const VectorPair pair(n, x, incx, y, incy);
    return enter(name, handle, [&](LibraryCall& call, const Handle& self) {
        if (!pair.x.empty()) call.submit(self, [pair](Access& access) { (access.*how)(pair.x, pair.y); });
    });
}

}  // namespace

WARPBOOK_FORWARD(cublasIsamax, reduce<place_of_largest>);
WARPBOOK_FORWARD(cublasIdamax, reduce<place_of_largest>);
WARPBOOK_FORWARD(cublasIsamin, reduce<place_of_smallest>);
WARPBOOK_FORWARD(cublasIdamin, reduce<place_of_smallest>);
WARPBOOK_FORWARD(cublasSasum, reduce<sum_of_magnitudes>);
WARPBOOK_FORWARD(cublasDasum, reduce<sum_of_magnitudes>);
WARPBOOK_FORWARD(cublasSnrm2, reduce<length_of>);
WARPBOOK_FORWARD(cublasDnrm2, reduce<length_of>);
WARPBOOK_FORWARD(cublasSdot, dot);
WARPBOOK_FORWARD(cublasDdot, dot);
WARPBOOK_FORWARD(cublasSaxpy, axpy);
WARPBOOK_FORWARD(cublasDaxpy, axpy);
WARPBOOK_FORWARD(cublasSscal, scale);
WARPBOOK_FORWARD(cublasDscal, scale);
WARPBOOK_FORWARD(cublasScopy, move_elements<&Access::copy>);
WARPBOOK_FORWARD(cublasDcopy, move_elements<&Access::copy>);
WARPBOOK_FORWARD(cublasSswap, move_elements<&Access::swap>);
WARPBOOK_FORWARD(cublasDswap, move_elements<&Access::swap>);

}  // namespace warpbook::simulator::libraries::cublas
