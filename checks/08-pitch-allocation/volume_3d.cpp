// volume_3d takes a packed volume through memory from cudaMalloc3D, and adds up its slices there.
#include "exercises.hpp"
#include "pitch_rules.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

namespace {

struct Problem {
    Volume size;
    BufferOf<int> volume =
        in_out("volume", size, random_values<int>(Extent(size).elements(), 1, 9999), on_host);

    void answer() const { volume_3d(volume.host_pointer(), size.width, size.height, size.depth); }
    std::vector<int> expected() const {
        return reference::running_totals(volume.host(), size.width, size.height);
    }
};

}  // namespace

TEST_CASE("adds up volumes of every size") {
    for (const Volume size : awkward_volumes({.least = 1})) {
        const Problem problem{size};
        problem.answer();
        expect_equal(problem.volume, problem.expected());
    }
}

TEST_CASE("uses a pitched volume and 3D copies") {
    // Rows of more than 512 bytes, so that the pitch is not the smallest one.
    for (const Volume size : each_volume({{131, 5, 9}})) {
        const Problem problem{size};
        const auto run = observe([&] { problem.answer(); });
        expect_equal(problem.volume, problem.expected());
        rule::written_by_kernel(run, problem.volume);
        rule::work_is_shared(run, problem.volume);
        rule::calls(run, "cudaMalloc3D");
        rule::few_copies(run);
        rule::copies_both_ways_with(run, "cudaMemcpy3D");
    }
}

TEST_CASE("copes with the largest sizes") {
    constexpr Volume tall{1, 65'535, 2};
    for (const Volume size : large_case(tall, case_name(tall))) {
        const Problem problem{size};
        problem.answer();
        expect_equal(problem.volume, problem.expected());
    }
    for (const Volume size : huge_volumes({{65'535, 1, 2}, {1, 2, 65'535}, {16'384, 16'384, 4}})) {
        const auto volume = huge_output<int>("volume", size, Memory::host);
        volume_3d(volume.host_pointer(), size.width, size.height, size.depth);
    }
}
