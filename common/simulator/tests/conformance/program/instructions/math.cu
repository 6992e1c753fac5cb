// The math library, each function with the error that the CUDA C++ Programming Guide gives for it.
#include "../topics.hpp"
#include "forms.cuh"

#define OF_ONE(name, single_ulp, double_ulp)                              \
    EXPRESSION(float, arguments_f32, "f32 ulp " #single_ulp, name##f(a)); \
    EXPRESSION(double, arguments_f64, "f64 ulp " #double_ulp, name(a))

#define OF_TWO(name, single_ulp, double_ulp)                                      \
    EXPRESSION(float, argument_pairs_f32, "f32 ulp " #single_ulp, name##f(a, b)); \
    EXPRESSION(double, argument_pairs_f64, "f64 ulp " #double_ulp, name(a, b))

namespace {

struct Elementary {
    static __host__ __device__ void list(Forms& forms) {
        OF_ONE(sqrt, 0, 0);
        OF_ONE(rsqrt, 2, 1);
        OF_ONE(cbrt, 1, 1);
        OF_ONE(exp, 2, 1);
        OF_ONE(exp2, 2, 1);
        OF_ONE(exp10, 2, 1);
        OF_ONE(expm1, 1, 1);
        OF_ONE(log, 1, 1);
        OF_ONE(log2, 1, 1);
        OF_ONE(log10, 2, 1);
        OF_ONE(log1p, 1, 1);
        OF_TWO(pow, 4, 2);
        OF_TWO(hypot, 3, 2);
        OF_ONE(erf, 2, 2);
        OF_ONE(erfc, 4, 5);
        OF_ONE(tgamma, 5, 10);
    }
};

struct Trigonometric {
    static __host__ __device__ void list(Forms& forms) {
        OF_ONE(sin, 2, 2);
        OF_ONE(cos, 2, 2);
        OF_ONE(tan, 4, 2);
        OF_ONE(sinpi, 1, 2);
        OF_ONE(asin, 2, 2);
        OF_ONE(acos, 2, 2);
        OF_ONE(atan, 2, 2);
        OF_TWO(atan2, 3, 2);
        OF_ONE(sinh, 3, 2);
        OF_ONE(cosh, 2, 1);
        OF_ONE(tanh, 2, 1);
    }
};

struct Exact {
    static __host__ __device__ void list(Forms& forms) {
        OF_ONE(round, 0, 0);
        OF_ONE(logb, 0, 0);
        OF_TWO(fmod, 0, 0);
        OF_TWO(remainder, 0, 0);
        OF_TWO(fdim, 0, 0);
        OF_TWO(nextafter, 0, 0);
        EXPRESSION(float, arguments_f32, "f32 ulp 0", ldexpf(a, -130));
        EXPRESSION(double, arguments_f64, "f64 ulp 0", ldexp(a, 1000));
        EXPRESSION(float, arguments_f32, "", ilogbf(a));
    }
};

}  // namespace

void topic::math() {
    print_forms<Elementary>();
    print_forms<Trigonometric>();
    print_forms<Exact>();
}
