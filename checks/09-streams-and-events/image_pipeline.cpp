// image_pipeline takes any number of frames through two slots, and reuses a slot only once it is free.
#include <array>

#include "exercises.hpp"
#include "harness/callers_stream.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

namespace {

constexpr Placement pageable{.memory = Memory::host};

struct SlotMemory {
    Shape shape;
    std::string name;
    CallersStream stream{cudaStreamNonBlocking, name + ".stream"};
    BufferOf<float> upload = workspace<float>(name + ".upload", shape, pinned);
    BufferOf<float> download = workspace<float>(name + ".download", shape, pinned);
    BufferOf<float> image =
        workspace<float>(name + ".image", shape, {.pitch = pitch_for<float>(shape.width)});

    Slot slot() const {
        return {stream.get(), upload.host_pointer(), download.host_pointer(), image.device(), image.pitch()};
    }
};

struct Problem {
    Shape shape;
    int count;
    Volume film{shape.width, shape.height, count};
    BufferOf<const float> frames = input<float>("frames", film, pageable);
    BufferOf<float> negatives = output<float>("negatives", film, pageable);
    SlotMemory first{shape, "slots[0]"};
    SlotMemory second{shape, "slots[1]"};

    void answer() const { answer(0, count); }

    void answer(int first_frame, int frame_count) const {
        const std::array<Slot, slot_count> slots{first.slot(), second.slot()};
        const std::int64_t skipped = first_frame * Extent(shape).elements();
        image_pipeline(frames.host_pointer() + skipped, negatives.host_pointer() + skipped, frame_count,
                       shape.width, shape.height, slots.data());
    }

    std::vector<float> expected() const { return reference::negatives(frames.host()); }
};

}  // namespace

TEST_CASE("develops films of every length") {
    for (const Shape shape : each_shape({{3, 2}, {129, 9}})) {
        for (const int count : each("count", {1, 2, 3, 4, 7})) {
            const Problem problem{shape, count};
            problem.answer();
            expect_equal(problem.negatives, problem.expected());
        }
    }
}

TEST_CASE("keeps two frames on their way") {
    for (const Shape shape : each_shape({{70, 45}})) {
        for (const int count : each("count", {6})) {
            const Problem problem{shape, count};
            const auto run = observe([&] { problem.answer(); });
            expect_equal(problem.negatives, problem.expected());
            rule::written_by_kernel(run, problem.negatives);
            for (const char* allocation : {"cudaMalloc", "cudaHostAlloc", "cudaHostRegister"}) {
                rule::never_calls(run, allocation, "The slots have all the memory that you need.");
            }
            rule::asynchronous_pinned_transfers(
                run, "Each frame goes through its slot's `upload` and `download`.");
            rule::overlaps(run, 1.2,
                           "With only two slots some waits must come earlier, so make each as late as it can "
                           "be: wait for one slot, when you need it again, and collect its frame then.");
            rule::finished_on_return(run);
            show_timeline(run);
        }
    }
}

TEST_CASE("copes with the largest sizes") {
    // The host copies each frame, so these are not the very largest.
    constexpr Limits side{.most = longest_picture_side};
    for (const Shape shape : huge_shapes(side, side, 1 << 22)) {
        const auto frames = huge_buffer<const float>("frames", shape, Memory::host);
        const auto negatives = huge_buffer<float>("negatives", shape, Memory::host);
        const auto upload = huge_buffer<float>("slots[0].upload", shape, Memory::pinned);
        const auto download = huge_output<float>("slots[0].download", shape, Memory::pinned);
        const auto image = huge_buffer<float>("slots[0].image", shape);
        // With one frame, either slot will do.
        const Slot slot{nullptr, upload.host_pointer(), download.host_pointer(), image.device(),
                        image.pitch()};
        image_pipeline(frames.host_pointer(), negatives.host_pointer(), 1, shape.width, shape.height,
                       std::array{slot, slot}.data());
    }
}

TEST_CASE("is timed") {
    constexpr int count = 32;
    for (const Shape shape : timed_shape(6 * sizeof(float), {720, 576}, 1 << 15)) {
        const Case film(text("count = ", count));
        const Problem problem{shape, count};
        const Benchmark bench;
        const auto expected = bench.cpu([&] { return problem.expected(); });
        const auto verify = [&] { expect_equal(problem.negatives, expected); };
        const auto one_by_one = [&] {
            for (int frame = 0; frame < count; ++frame) problem.answer(frame, 1);
        };
        bench.kernel([&] { problem.answer(); }, verify, "your pipeline");
        bench.yardstick("one frame at a time", one_by_one, verify);
    }
}
