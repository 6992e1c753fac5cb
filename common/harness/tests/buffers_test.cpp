#include <algorithm>
#include <cstdint>

#include "fixture.hpp"
#include "harness/session/device.hpp"

TEST_CASE_FIXTURE(Fixture, "every kind of memory holds its values, packed or pitched, and is freed") {
    for (const Memory memory : {Memory::device, Memory::managed, Memory::host, Memory::pinned}) {
        for (const std::size_t pitch : {std::size_t{0}, pitch_for<int>(5)}) {
            const auto values =
                in_out<int>("values", Shape{5, 3}, {.memory = memory, .offset = 1, .pitch = pitch});
            const int* first = memory == Memory::device ? values.device() : values.host_pointer();
            CHECK(reinterpret_cast<std::uintptr_t>(first) % 512 == sizeof(int));
            CHECK(first[values.pitch() / sizeof(int)] == values.host()[5]);
            CHECK(values.result() == values.host());
        }
    }
    CHECK(gpu.allocations == 0);
}

TEST_CASE_FIXTURE(Fixture, "on a GPU, guard zones show a write on either side") {
    for (const int index : {-1, 3, 1000}) {
        const auto out = output<int>("out", 3);
        out.device()[index] = 0;
        CHECK_SAYS(verdict([] { settle(); }), index < 0 ? "before the start of out" : "past the end of out");
        CHECK(finding.kind() == Kind::out_of_bounds);
    }
}

TEST_CASE_FIXTURE(Fixture, "padding must stay as it is") {
    const auto image = output<int>("image", Shape{3, 2}, {.pitch = 32});
    image.device()[10] = 0;
    CHECK(verdict([] { settle(); }) == "passed");
    image.device()[11] = 0;
    CHECK_SAYS(verdict([] { settle(); }), "past the end of row 1 of image");
}

TEST_CASE_FIXTURE(Fixture, "an input must come back unchanged") {
    const auto a = input("a", std::vector{1, 2, 3});
    const_cast<int*>(a.device())[1] = 7;
    CHECK_SAYS(verdict([] { expect_equal("the sum", 6, 6); }), "a[1] was 2 and is now 7");
}

TEST_CASE_FIXTURE(Fixture, "a sparse buffer reaches beyond 2^31 bytes") {
    constexpr std::int64_t far = (std::int64_t{1} << 31) + 5;
    SparseBuffer<unsigned char> video("video", far + 1);
    video.set(far, 42);
    CHECK(video.device()[far] == 42);
    CHECK(video.get(far) == 42);
    CHECK_SAYS(verdict([&] { video.get(far + 1); }), "not judged");
}

TEST_CASE_FIXTURE(Fixture, "CUDA's errors become findings, and a GPU that cannot be used is not judged") {
    gpu.last_error = cudaErrorInvalidValue;
    CHECK_SAYS(verdict([] { settle(); }), "api-misuse");
    gpu.sticky_error = cudaErrorMisalignedAddress;
    CHECK_SAYS(verdict([] { settle(); }), "misaligned");
    gpu.sticky_error = cudaErrorInsufficientDriver;
    CHECK_SAYS(verdict([] { require_usable_gpu(); }), "not judged: Its driver");
    gpu = {.free_bytes = 100};
    CHECK_SAYS(verdict([] { output<int>("out", 1); }), "too little free memory");
}

TEST_CASE_FIXTURE(Fixture, "a provoked error is cleared, and does not excuse the next") {
    CHECK(verdict([] { provoke(Kind::api_misuse, [] { gpu.last_error = cudaErrorInvalidValue; }); }) ==
          "passed");
    gpu.last_error = cudaErrorInvalidValue;
    CHECK_SAYS(verdict([] { settle(); }), "api-misuse");
}

TEST_CASE_FIXTURE(Fixture, "a check's own mistakes are never the learner's") {
    const char* blame = "not judged: The exercise's check is at fault";
    CHECK_SAYS(verdict([] { input("a", 3, std::vector{1}); }), blame);
    CHECK_SAYS(verdict([] { output<int>("a", Shape{3, 2}, {.pitch = 8}); }), blame);
    CHECK_SAYS(verdict([] { output<int>("a", 1).host_pointer(); }), blame);
    CHECK_SAYS(verdict([] { expect_equal(output<int>("a", 2), 1); }), blame);
    CHECK_SAYS(verdict([] { save_picture("a", {2, 1}, std::vector<float>(2)); }), blame);
}

TEST_CASE_FIXTURE(Fixture, "what an answer prints can be captured") {
    CHECK(printed([] { std::printf("%d apples", 3); }) == "3 apples");
    CHECK(printed_to_stderr([] { std::fputs("no pears", stderr); }) == "no pears");
}
