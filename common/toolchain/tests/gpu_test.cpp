#include "toolchain/gpu.hpp"

#include <doctest/doctest.h>

#include <cstdlib>
#include <ostream>

#include "base/strings.hpp"
#include "judge/card_limits.hpp"
#include "toolchain/compilers.hpp"

using namespace warpbook;
using toolchain::Gpu;

namespace {

// Meson has put the mock driver on the library path.
Gpu gpu_that_is(const char* state) {
    ::setenv("MOCK_GPU", state, 1);
    return toolchain::find_gpu();
}

}  // namespace

TEST_CASE("a working GPU is found and described") {
    const Gpu gpu = gpu_that_is("ready");
    CHECK(gpu.usable());
    CHECK(gpu.name == "Mock GPU");
    CHECK(gpu.architecture == 75);
    CHECK(gpu.memory_bytes == std::int64_t{16} << 30);
    CHECK(toolchain::version_text(gpu.driver_version) == "13.2");
}

TEST_CASE("every card's architecture is known") {
    const Gpu gpu = gpu_that_is("two-cards");
    CHECK(gpu.architecture == 75);
    CHECK(gpu.architectures == std::vector{75, 85});
}

TEST_CASE("a card is blamed for its limits, and never for a wrong result") {
    const auto excuses = [](int architecture, report::Kind kind, const char* message) {
        return judge::card_limit_behind({.cause = report::Cause::other(kind), .message = message},
                                        {.architectures = {architecture}})
            .has_value();
    };
    using enum report::Kind;
    CHECK(excuses(90, timeout, "CUDA reported cudaErrorLaunchTimeout (the launch timed out)."));
    CHECK(excuses(75, crash, "CUDA reported: invalid argument (cudaErrorInvalidValue)."));
    CHECK_FALSE(excuses(90, crash, "CUDA reported: invalid argument (cudaErrorInvalidValue)."));
    CHECK(excuses(61, timeout, "It was stopped after 120 seconds."));
    CHECK_FALSE(excuses(90, timeout, "It was stopped after 120 seconds."));
    CHECK_FALSE(excuses(61, wrong_result, "sum[0] is 1, and should be 2."));
    CHECK_FALSE(excuses(61, out_of_bounds, "CUDA reported cudaErrorIllegalAddress."));
}

TEST_CASE("a driver without a card is no GPU") {
    CHECK(gpu_that_is("none").state == Gpu::State::absent);
}

TEST_CASE("a GPU that cannot be used comes with the reason") {
    for (const auto& [state, reason] : {std::pair{"old-driver", "runs CUDA up to 11.8"},
                                        {"old-card", "no longer compiles for the Mock GPU (sm_35)"},
                                        {"full", "no free memory"},
                                        {"crash", "crashed"}}) {
        const Gpu gpu = gpu_that_is(state);
        CHECK(gpu.state == Gpu::State::unusable);
        CHECK(gpu.problem.find(reason) != nowhere);
    }
}
