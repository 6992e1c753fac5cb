// The approximate instructions, each with the error that the PTX ISA gives for it.
#include "../topics.hpp"
#include "forms.cuh"

#define SINGLE(mode)                                                                     \
    APPROXIMATE(32, arguments_f32, "f32 ulp 1", "rcp.approx" mode " d, a");              \
    APPROXIMATE(32, arguments_f32, "f32 relative 2^-23", "sqrt.approx" mode " d, a");    \
    APPROXIMATE(32, arguments_f32, "f32 relative 2^-22.9", "rsqrt.approx" mode " d, a"); \
    APPROXIMATE(32, quotients, "f32 ulp 2", "div.approx" mode " d, a, b");               \
    APPROXIMATE(32, quotients, "f32 ulp 2", "div.full" mode " d, a, b");                 \
    APPROXIMATE(32, angles, "f32 absolute 2^-20.5", "sin.approx" mode " d, a");          \
    APPROXIMATE(32, angles, "f32 absolute 2^-20.5", "cos.approx" mode " d, a");          \
    APPROXIMATE(32, wide_angles, "f32 absolute 2^-14.7", "sin.approx" mode " d, a");     \
    APPROXIMATE(32, wide_angles, "f32 absolute 2^-14.7", "cos.approx" mode " d, a");     \
    APPROXIMATE(32, near_one, "f32 absolute 2^-22", "lg2.approx" mode " d, a");          \
    APPROXIMATE(32, far_from_one, "f32 relative 2^-22", "lg2.approx" mode " d, a");      \
    APPROXIMATE(32, arguments_f32, "f32 ulp 2", "ex2.approx" mode " d, a")

namespace {

struct Approximations {
    static __host__ __device__ void list(Forms& forms) {
        SINGLE(".f32");
        SINGLE(".ftz.f32");
        APPROXIMATE(32, arguments_f32, "f32 relative 2^-11", "tanh.approx.f32 d, a");
        APPROXIMATE(16, values_f16, "f16 relative 2^-9.9", "ex2.approx.f16 d, a");
        APPROXIMATE(32, values_f16x2, "f16x2 relative 2^-9.9", "ex2.approx.f16x2 d, a");
        APPROXIMATE(16, values_f16, "f16 absolute 2^-10.987", "tanh.approx.f16 d, a");
        APPROXIMATE(32, values_f16x2, "f16x2 absolute 2^-10.987", "tanh.approx.f16x2 d, a");
        // The ISA gives no bound for these. The first two use only the 20 fraction bits of the upper word;
        // the third has the bound of the library's rsqrt.
        APPROXIMATE(64, arguments_f64, "f64 relative 2^-20", "rcp.approx.ftz.f64 d, a");
        APPROXIMATE(64, arguments_f64, "f64 relative 2^-20", "rsqrt.approx.ftz.f64 d, a");
        APPROXIMATE(64, arguments_f64, "f64 ulp 1", "rsqrt.approx.f64 d, a");
    }
};

}  // namespace

void topic::approximate() {
    print_forms<Approximations>();
}
