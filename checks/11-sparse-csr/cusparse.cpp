#include "support/handle.hpp"
#include "support/spmv.hpp"

using namespace sparse;

namespace {

constexpr int from_one = 1;

void multiply(const Handle& handle, const Spmv& product) {
    library_spmv(handle.get(), product.a.device(), product.x.device(), product.y.device());
}

void expect_handle_kept(const Observation& run) {
    if (!run.unoptimised) return;
    const auto calls = [&](std::string_view function) {
        return std::ranges::count(run.unoptimised->calls, function,
                                  &warpbook::simulator::CallCount::function);
    };
    if (calls("cusparseDestroy") <= calls("cusparseCreate")) return;
    Session::current().fail({.cause = "api-misuse/callers-handle-destroyed",
                             .title = "The handle was destroyed",
                             .message = "library_spmv destroys the handle, which is the caller's and is "
                                        "still needed. Destroy only what you made."});
}

}  // namespace

TEST_CASE("multiplies one-based matrices of every shape, by the library") {
    for (const Matrix& matrix : awkward_matrices({.without_entries = false})) {
        const Handle handle;
        const Spmv product(matrix, from_one);
        const auto run = observe([&] { multiply(handle, product); });
        expect_handle_kept(run);
        product.expect_product();
        rule::computed_by(run, "SpMV");
    }
}

TEST_CASE("is timed") {
    for (const int height : timed_length(68, 1 << 23, 1 << 18)) {
        const Handle handle;
        const Spmv product(banded(height), from_one);
        product.time([&] { multiply(handle, product); });
    }
}
