#include <algorithm>
#include <string_view>

#include "exercises.hpp"
#include "reductions.hpp"
#include "reference.hpp"

using namespace reductions;

namespace {

void done_by_library(const Observation& run, std::string_view function) {
    if (!run.optimised) return;
    const auto& launches = run.optimised->launches;
    if (std::none_of(launches.begin(), launches.end(),
                     [](const LaunchCount& launch) { return launch.from_library; })) {
        rule::broken({"rule/library-not-used", "The library did not do the work"},
                     text("The result is right, but ", function, " launched no kernel of Thrust's or CUB's."),
                     launches.empty() ? warpbook::report::Position{} : launches.front().where);
    }
}

}  // namespace

TEST_CASE("library_reduce gives the dot product") {
    for (const int n : each("n", {0, 1, 257, 10'007})) {
        const auto a = input("a", exact_values(n));
        const auto b = input("b", exact_values(n));
        float result = 0.0f;
        const auto run = observe([&] { result = library_reduce(a.device(), b.device(), n); });
        expect(n != 1 || result == 0.0f || result != static_cast<float>(static_cast<int>(result)),
               text("library_reduce returned ", result, " instead of ", reference::dot(a.host(), b.host()),
                    ". Thrust adds in the type of the starting value: is that an int?"));
        expect_equal("the result of library_reduce", result, reference::dot(a.host(), b.host()));
        if (n > 1) done_by_library(run, "library_reduce");
    }
}

TEST_CASE("library_scan gives the prefix sum") {
    for (const int n : each("n", {0, 1, 257, 10'007})) {
        const auto in = input<int>("in", n);
        const auto out = output<int>("out", n);
        const auto run = observe([&] { library_scan(in.device(), out.device(), n); });
        if (n > 0 && run.unoptimised) {
            expect(
                !run.unoptimised->launches.empty(),
                "library_scan launched no kernel, so out was never written. Given a null pointer for its "
                "scratch memory, CUB only reports how many bytes it needs; allocate them and call it again.");
        }
        expect_equal(out, reference::prefix_sum(in.host()));
        if (n > 1) done_by_library(run, "library_scan");
    }
}
