// cuFFT: where each layout puts its elements, and the statuses for bad arguments.
#include <cufft.h>

#include <cmath>
#include <vector>

#include "../show.hpp"
#include "../topics.hpp"

namespace {

constexpr int room = 128;  // Real numbers in each buffer.
constexpr int untouched = 777;

template <class Real>
struct Buffer {
    explicit Buffer(bool scattered) {
        std::vector<Real> values(room, untouched);
        for (unsigned i = 0; scattered && i < room; ++i)
            values[i] = static_cast<int>((i + 1) * 2654435761U >> 13 & 15) - 7;
        cudaMalloc(&data, room * sizeof(Real));
        cudaMemcpy(data, values.data(), room * sizeof(Real), cudaMemcpyHostToDevice);
    }
    Buffer(const Buffer&) = delete;
    ~Buffer() { cudaFree(data); }

    template <class T>
    operator T*() const {
        return reinterpret_cast<T*>(data);
    }

    // To a tenth, up to the last one that was written. With `period`, only the first `used` of each so many.
    void show(int count = room, int period = 1, int used = 1) const {
        std::vector<Real> values(count);
        cudaMemcpy(values.data(), data, count * sizeof(Real), cudaMemcpyDeviceToHost);
        while (!values.empty() && values.back() == untouched) values.pop_back();
        for (int i = 0; i < static_cast<int>(values.size()); ++i) {
            if (i % period >= used) continue;
            values[i] == untouched ? std::printf(" _")
                                   : std::printf(" %g", std::round(values[i] * 10.0) / 10 + 0.0);
        }
        std::printf("\n");
    }

    Real* data = nullptr;
};

cufftHandle plan;

// A plan, one transform from x to y or in place, and what that leaves in `shown`.
#define SHOW_FFT(Real, planning, transform, shown) \
    do {                                           \
        const Buffer<Real> x(true), y(false);      \
        show_key(#planning ", " #transform);       \
        const cufftResult planned = planning;      \
        std::printf(" %d", planned);               \
        if (planned == CUFFT_SUCCESS) {            \
            std::printf(" %d:", transform);        \
            cufftDestroy(plan);                    \
        }                                          \
        shown;                                     \
    } while (false)

#define SHOW_PLAN(...)                                    \
    do {                                                  \
        show_key(#__VA_ARGS__);                           \
        const cufftResult planned = __VA_ARGS__;          \
        std::printf(" %d\n", planned);                    \
        if (planned == CUFFT_SUCCESS) cufftDestroy(plan); \
    } while (false)

// Only the spectrum of something real has a defined way back. This puts one into `spectrum`.
cufftResult there_and_back(cufftResult planned, cufftHandle& forward, float* signal, cufftComplex* spectrum,
                           float* result) {
    if (planned != CUFFT_SUCCESS) return planned;
    cufftExecR2C(forward, signal, spectrum);
    cufftDestroy(forward);
    return cufftExecC2R(plan, spectrum, result);
}

void basic_layouts() {
    section("basic layouts");
    SHOW_FFT(float, cufftPlan1d(&plan, 1, CUFFT_C2C, 2), cufftExecC2C(plan, x, y, CUFFT_FORWARD), y.show());
    SHOW_FFT(float, cufftPlan1d(&plan, 8, CUFFT_C2C, 1), cufftExecC2C(plan, x, y, CUFFT_FORWARD), y.show());
    SHOW_FFT(float, cufftPlan1d(&plan, 7, CUFFT_C2C, 2), cufftExecC2C(plan, x, x, CUFFT_INVERSE), x.show(30));
    SHOW_FFT(double, cufftPlan1d(&plan, 37, CUFFT_Z2Z, 1), cufftExecZ2Z(plan, x, y, CUFFT_FORWARD), y.show());
    SHOW_FFT(float, cufftPlan2d(&plan, 3, 4, CUFFT_C2C), cufftExecC2C(plan, x, y, CUFFT_FORWARD), y.show());
    SHOW_FFT(float, cufftPlan3d(&plan, 2, 3, 4, CUFFT_C2C), cufftExecC2C(plan, x, y, CUFFT_INVERSE),
             y.show());
    SHOW_FFT(float, cufftPlan1d(&plan, 1, CUFFT_R2C, 2), cufftExecR2C(plan, x, y), y.show());
    SHOW_FFT(float, cufftPlan1d(&plan, 6, CUFFT_R2C, 2), cufftExecR2C(plan, x, y), y.show());
    SHOW_FFT(float, cufftPlan1d(&plan, 5, CUFFT_R2C, 2), cufftExecR2C(plan, x, y), y.show());
    SHOW_FFT(float, cufftPlan1d(&plan, 6, CUFFT_R2C, 2), cufftExecR2C(plan, x, x), x.show(18));
    SHOW_FFT(float, cufftPlan1d(&plan, 5, CUFFT_R2C, 2), cufftExecR2C(plan, x, x), x.show(14));
    SHOW_FFT(float, cufftPlan2d(&plan, 3, 4, CUFFT_R2C), cufftExecR2C(plan, x, y), y.show());
    SHOW_FFT(float, cufftPlan2d(&plan, 4, 3, CUFFT_R2C), cufftExecR2C(plan, x, x), x.show(18));
    SHOW_FFT(float, cufftPlan2d(&plan, 4, 1, CUFFT_R2C), cufftExecR2C(plan, x, y), y.show());
    SHOW_FFT(float, cufftPlan2d(&plan, 1, 4, CUFFT_R2C), cufftExecR2C(plan, x, y), y.show());
    SHOW_FFT(double, cufftPlan3d(&plan, 2, 3, 4, CUFFT_D2Z), cufftExecD2Z(plan, x, x), x.show(38));
    SHOW_FFT(float, cufftPlan2d(&plan, 3, 4, CUFFT_R2C), cufftExecR2C(plan, x, y), x.show(12));

    section("back to real numbers");
    cufftHandle f = 0;
    const Buffer<float> z(false);
    SHOW_FFT(float, cufftPlan1d(&plan, 6, CUFFT_C2R, 2),
             there_and_back(cufftPlan1d(&f, 6, CUFFT_R2C, 2), f, x, z, y), y.show());
    SHOW_FFT(float, cufftPlan1d(&plan, 5, CUFFT_C2R, 2),
             there_and_back(cufftPlan1d(&f, 5, CUFFT_R2C, 2), f, x, y, y), y.show(12, 6, 5));
    SHOW_FFT(float, cufftPlan2d(&plan, 4, 5, CUFFT_C2R),
             there_and_back(cufftPlan2d(&f, 4, 5, CUFFT_R2C), f, x, z, y), y.show());
    SHOW_FFT(float, cufftPlan2d(&plan, 3, 4, CUFFT_C2R),
             there_and_back(cufftPlan2d(&f, 3, 4, CUFFT_R2C), f, x, x, x), x.show(18, 6, 4));
}

void advanced_layouts() {
    section("advanced layouts");
    int n[] = {3, 4}, wide[] = {3, 6}, half[] = {3, 3}, loose[] = {0, 5}, one[] = {1};
    SHOW_FFT(float, cufftPlanMany(&plan, 1, n, nullptr, 2, 9, nullptr, 3, 1, CUFFT_C2C, 2),
             cufftExecC2C(plan, x, y, CUFFT_FORWARD), y.show());
    SHOW_FFT(float, cufftPlanMany(&plan, 1, n, n, 2, 1, n, 1, 4, CUFFT_C2C, 2),
             cufftExecC2C(plan, x, y, CUFFT_FORWARD), y.show());
    SHOW_FFT(float, cufftPlanMany(&plan, 1, n, one, 2, 1, one, 2, 1, CUFFT_C2C, 2),
             cufftExecC2C(plan, x, x, CUFFT_FORWARD), x.show(14));
    SHOW_FFT(float, cufftPlanMany(&plan, 1, n, n, 2, 1, nullptr, 2, 1, CUFFT_C2C, 2),
             cufftExecC2C(plan, x, y, CUFFT_FORWARD), y.show());
    SHOW_FFT(float, cufftPlanMany(&plan, 1, n, nullptr, 2, 1, n, 2, 1, CUFFT_C2C, 2),
             cufftExecC2C(plan, x, y, CUFFT_FORWARD), y.show());
    SHOW_FFT(float, cufftPlanMany(&plan, 1, n, n, 1, 1, n, 1, 3, CUFFT_C2C, 2),
             cufftExecC2C(plan, x, y, CUFFT_FORWARD), y.show());
    SHOW_FFT(float, cufftPlanMany(&plan, 2, n, wide, 1, 20, loose, 2, 1, CUFFT_C2C, 2),
             cufftExecC2C(plan, x, y, CUFFT_FORWARD), y.show());
    SHOW_FFT(float, cufftPlanMany(&plan, 2, n, wide, 1, 20, n, 1, 12, CUFFT_R2C, 2), cufftExecR2C(plan, x, y),
             y.show());
    SHOW_FFT(float, cufftPlanMany(&plan, 2, n, wide, 1, 18, half, 1, 9, CUFFT_R2C, 2),
             cufftExecR2C(plan, x, x), x.show(38));
    SHOW_FFT(float, cufftPlanMany(&plan, 2, n, nullptr, 1, 0, nullptr, 1, 0, CUFFT_R2C, 2),
             cufftExecR2C(plan, x, x), x.show(38));
}

void bad_plans() {
    section("plans");
    int n[] = {3, 4, 2, 2}, narrow[] = {3, 2}, none[] = {3, 0};
    SHOW_PLAN(cufftPlan1d(&plan, 0, CUFFT_C2C, 1));
    SHOW_PLAN(cufftPlan1d(&plan, -4, CUFFT_C2C, 1));
    SHOW_PLAN(cufftPlan1d(&plan, 4, CUFFT_C2C, 0));
    SHOW_PLAN(cufftPlan1d(&plan, 4, CUFFT_C2C, -1));
    SHOW_PLAN(cufftPlan1d(&plan, 4, static_cast<cufftType>(1), 1));
    SHOW_PLAN(cufftPlan3d(&plan, 0, 4, 4, CUFFT_R2C));
    SHOW_PLAN(cufftPlanMany(&plan, 0, n, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1));
    SHOW_PLAN(cufftPlanMany(&plan, 4, n, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1));
    SHOW_PLAN(cufftPlanMany(&plan, 2, n, nullptr, 0, 0, nullptr, 0, 0, CUFFT_C2C, 2));
    SHOW_PLAN(cufftPlanMany(&plan, 2, n, nullptr, 1, 12, n, 1, 12, CUFFT_C2C, 2));
    SHOW_PLAN(cufftPlanMany(&plan, 2, n, n, 1, 12, nullptr, 1, 12, CUFFT_C2C, 2));
    SHOW_PLAN(cufftPlanMany(&plan, 1, n, nullptr, 1, 0, n, 1, 3, CUFFT_C2C, 2));
    SHOW_PLAN(cufftPlanMany(&plan, 1, n, n, 1, 0, n, 1, 0, CUFFT_C2C, 1));
    SHOW_PLAN(cufftPlanMany(&plan, 2, n, n, 0, 12, n, 1, 12, CUFFT_C2C, 1));
    SHOW_PLAN(cufftPlanMany(&plan, 2, n, n, 1, 12, n, -1, 12, CUFFT_C2C, 1));
    SHOW_PLAN(cufftPlanMany(&plan, 2, n, n, 1, 0, n, 1, 0, CUFFT_C2C, 1));
    SHOW_PLAN(cufftPlanMany(&plan, 2, n, n, 1, 0, n, 1, 12, CUFFT_C2C, 2));
    SHOW_PLAN(cufftPlanMany(&plan, 2, n, n, 1, -12, n, 1, 12, CUFFT_C2C, 2));
    SHOW_PLAN(cufftPlanMany(&plan, 2, n, narrow, 1, 12, n, 1, 12, CUFFT_C2C, 1));
    SHOW_PLAN(cufftPlanMany(&plan, 2, n, n, 1, 12, narrow, 1, 12, CUFFT_R2C, 1));
    SHOW_PLAN(cufftPlanMany(&plan, 2, n, n, 1, 12, none, 1, 12, CUFFT_C2C, 1));
}

void life_of_a_plan() {
    section("life of a plan");
    const Buffer<float> x(true), y(false);
    size_t bytes = 0;
    SHOW(cufftCreate(&plan));
    SHOW(plan > 0);
    SHOW(cufftSetStream(plan, nullptr));
    SHOW(cufftGetSize(plan, &bytes));
    SHOW(cufftExecC2C(plan, x, y, CUFFT_FORWARD));
    SHOW(cufftGetSize1d(plan, 8, CUFFT_C2C, 1, &bytes));
    SHOW(cufftMakePlan1d(plan, 8, CUFFT_C2C, 1, nullptr));
    SHOW(cufftMakePlan1d(plan, 8, CUFFT_C2C, 1, &bytes));
    SHOW(cufftGetSize(plan, &bytes));
    SHOW(cufftExecC2C(plan, x, y, CUFFT_FORWARD));
    SHOW(cufftMakePlan1d(plan, 4, CUFFT_C2C, 1, &bytes));
    SHOW(cufftDestroy(plan));
    SHOW(cufftExecC2C(plan, x, y, CUFFT_FORWARD));
    SHOW(cufftSetStream(plan, nullptr));
    SHOW(cufftDestroy(plan));
    SHOW(cufftDestroy(0));
    SHOW(cufftExecC2C(12345, x, y, CUFFT_FORWARD));
    SHOW(cufftEstimate2d(8, 8, CUFFT_R2C, &bytes));
    SHOW(cufftEstimate1d(0, CUFFT_R2C, 1, &bytes));

    section("work area");
    SHOW(cufftCreate(&plan));
    SHOW(cufftSetAutoAllocation(plan, 0));
    SHOW(cufftMakePlan1d(plan, 4099, CUFFT_C2C, 1, &bytes));
    cufftComplex* data = nullptr;
    void* area = nullptr;
    cudaMalloc(&data, 4099 * sizeof *data);
    cudaMemset(data, 0, 4099 * sizeof *data);
    cudaMalloc(&area, bytes);
    SHOW(bytes > 0);
    SHOW(cufftExecC2C(plan, data, data, CUFFT_FORWARD));
    SHOW(cufftSetWorkArea(plan, area));
    SHOW(cufftExecC2C(plan, data, data, CUFFT_FORWARD));
    SHOW(cufftDestroy(plan));
    cudaFree(data);
    cudaFree(area);
}

void bad_transforms() {
    section("transforms");
    const auto end = [] { show_result(cudaDeviceSynchronize()); };
    SHOW_FFT(float, cufftPlan1d(&plan, 8, CUFFT_C2C, 1), cufftExecC2C(plan, x, y, 0), end());
    SHOW_FFT(float, cufftPlan1d(&plan, 8, CUFFT_C2C, 1), cufftExecC2C(plan, x, y, 2), end());
    SHOW_FFT(float, cufftPlan1d(&plan, 8, CUFFT_R2C, 1), cufftExecR2C(plan, x.data + 1, y), end());
    SHOW_FFT(float, cufftPlan1d(&plan, 7, CUFFT_R2C, 1), cufftExecR2C(plan, x.data + 1, y), end());
    SHOW_FFT(float, cufftPlan1d(&plan, 8, CUFFT_C2R, 1), cufftExecC2R(plan, x, y.data + 1), end());
    SHOW_FFT(float, cufftPlan1d(&plan, 8, CUFFT_C2C, 1), cufftExecR2C(plan, x, y), end());
    SHOW_FFT(float, cufftPlan1d(&plan, 8, CUFFT_R2C, 1), cufftExecC2R(plan, x, y), end());
    SHOW_FFT(float, cufftPlan2d(&plan, 4, 4, CUFFT_R2C), cufftExecC2R(plan, x, y), end());
    SHOW_FFT(float, cufftPlan1d(&plan, 8, CUFFT_C2R, 1), cufftExecR2C(plan, x, y), end());
    SHOW_FFT(float, cufftPlan1d(&plan, 8, CUFFT_R2C, 1), cufftExecC2C(plan, x, y, CUFFT_FORWARD), end());
    SHOW_FFT(double, cufftPlan1d(&plan, 8, CUFFT_C2C, 1), cufftExecZ2Z(plan, x, y, CUFFT_FORWARD), end());
    SHOW_FFT(double, cufftPlan1d(&plan, 8, CUFFT_D2Z, 1), cufftExecR2C(plan, x, y), end());
}

}  // namespace

void topic::cufft() {
    basic_layouts();
    advanced_layouts();
    life_of_a_plan();
    bad_plans();
    bad_transforms();
}
