#include <string_view>

#include "exercises.hpp"
#include "reductions.hpp"
#include "reference.hpp"

using namespace reductions;

namespace {

void done_by_library(const Observation& run, std::string_view function, int n) {
    if (!run.optimised) return;
    const auto& launches = run.optimised->launches;
    std::uint64_t loaded = 0;
    for (const LaunchCount& launch : launches) {
        for (const auto& access : launch.accesses) {
            if (launch.from_library && access.space == Space::global && access.direction == Direction::load)
                loaded += access.lanes * access.bytes_per_lane;
        }
    }
    if (loaded >= n * sizeof(int) / 2) return;
    rule::broken({"rule/library-not-used", "The library did not do the work"},
                 text("The result is right, but ", function,
                      loaded == 0 ? " launched no kernel of Thrust's or CUB's."
                                  : " left only a small part of the data to Thrust or CUB."),
                 launches.empty() ? warpbook::report::Position{} : launches.front().where);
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
        if (n > 1) done_by_library(run, "library_reduce", n);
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
        if (n > 1) done_by_library(run, "library_scan", n);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int n : huge_lengths()) {
        const auto in = huge_input<int>("in", n);
        const auto out = huge_output<int>("out", n);
        library_scan(in.device(), out.device(), n);
    }
}
