// pointer_mode finds a peak with cuBLAS and scales by it, in the caller's stream, without the host.
#include "blas.hpp"
#include "exercises.hpp"
#include "harness/callers_stream.hpp"
#include "reference.hpp"

using namespace blas;

namespace {

// The other samples are at most 100 in magnitude.
std::vector<float> samples_with_peak(int n, int at, float value) {
    std::vector<float> samples = distinct_values<float>(n);
    samples[at] = value;
    return samples;
}

struct Problem {
    int n;
    int at;
    float loudest = -125.0f;
    float level = 0.5f;
    CallersStream stream{};
    CallersHandle handle{};
    BufferOf<float> samples = in_out("samples", samples_with_peak(n, at, loudest));
    BufferOf<int> peak = output<int>("peak", 1);
    BufferOf<float> factor = workspace<float>("factor", 1);

    void answer() const {
        pointer_mode(handle.get(), samples.device(), n, level, peak.device(), factor.device(), stream.get());
    }

    void verify() const {
        expect_equal(
            peak, reference::peak(samples.host()),
            {{"This index is one-based: cublasIsamax counts from 1, as Fortran does. Subtract 1, and "
              "store the result in *peak.",
              at + 1}});
        const auto times = [&](float by) { return reference::scaled(samples.host(), by); };
        const float next = samples.host()[std::min(at + 1, n - 1)];
        expect_close(
            samples, reference::normalised(samples.host(), level), roundings(4),
            {{"The factor comes from the sample after the peak. The index from cublasIsamax is one-based: "
              "subtract 1 before you use it.",
              times(level / std::abs(next))},
             {"Every sign is flipped. The peak is negative here: divide by its magnitude.",
              times(level / loudest)},
             {"The samples were multiplied by `level` alone. Divide it by the peak's magnitude.",
              times(level)},
             {"The peak's magnitude is now 1, not `level`.", times(1 / std::abs(loudest))},
             {"The factor is upside down: it should be `level` over the peak's magnitude.",
              times(std::abs(loudest) / level)}});
    }

    void check() const {
        const auto run = observe_borrower([&] { answer(); });
        verify();
        rule::computed_by(run, "amax", "Find the peak with cublasIsamax.");
        rule::no_host_wait(run,
                           "In device pointer mode, cuBLAS writes its result to device memory and reads its "
                           "scalars from there, so the host need not see either.");
        rule::ordered_in_stream(run, stream.get(),
                                "cuBLAS works in the stream that cublasSetStream gave its handle.");
        rule::work_is_shared(run, samples, 8, "Let cublasSscal do the scaling.");

        cublasPointerMode_t mode = CUBLAS_POINTER_MODE_HOST;
        blas::require(cublasGetPointerMode(handle.get(), &mode));
        if (mode != CUBLAS_POINTER_MODE_HOST) {
            rule::broken(
                {"rule/pointer-mode-not-restored", "The handle is left in device pointer mode"},
                "The result is right, but the caller's next call with `&alpha` would fail: the handle "
                "keeps its mode. Set it back to CUBLAS_POINTER_MODE_HOST before you return.");
        }
    }
};

}  // namespace

// In the middle first, so that an index that is off by one is still inside the array and can be named.
TEST_CASE("finds a negative peak in the middle") {
    for (const int n : each("n", {5})) Problem{n, 2}.check();
}

TEST_CASE("finds a peak at either end of recordings of every length") {
    for (const int n : each("n", {1, 2, 33, 1025, 5003})) {
        for (const int at : each("the peak at index", {0, n - 1}))
            Problem{n, at, at == 0 ? 160.0f : -250.0f, 3.0f}.check();
    }
}

TEST_CASE("is timed") {
    for (const int n : timed_length(sizeof(float))) {
        const Problem problem{n, n / 3};
        const Benchmark bench({.bytes = 3.0 * sizeof(float) * n});
        const auto expected =
            bench.cpu([&] { return reference::normalised(problem.samples.host(), problem.level); });
        bench.kernel([&] { problem.answer(); },
                     [&] { expect_close(problem.samples, expected, roundings(4)); }, "pointer_mode");
        bench.device_copy();
    }
}
