// `check` and `watch`, from the saved file to the verdict.
#include <fstream>

#include "base/strings.hpp"
#include "cli/tests/sandbox.hpp"

using namespace warpbook;
using namespace cli::testing;

TEST_SUITE_BEGIN("quick");

TEST_CASE_FIXTURE(Sandbox, "check leads from the first starter to the end of the book") {
    const Reply untouched = warpbook({"check"});
    CHECK_REPLY(untouched, 1, "○ 02-indexing/global_index is not started 0 of 2 done Add two vectors.");
    CHECK(untouched.says("Next: read the lesson, chapters/02-indexing/README.md, then edit " +
                         std::string(first_file)));
    CHECK(warpbook({"check", "--meson", "global_index"}).exit_code == 77);

    write(first_file, answer("global_index"));
    const Reply passed = warpbook({"check"});
    CHECK_REPLY(passed, 0, "✓ 02-indexing/global_index passed 1 of 2 done Each thread has one element.");
    CHECK(passed.says("CPU reference"));
    CHECK(passed.says("chapters/03-bounds-checks/README.md"));

    write(second_file, answer("ragged_tail", "sum[i] = a[i] + b[i];"));
    CHECK_REPLY(warpbook({"check", "--json", "out.json"}), 1,
                "with n = 1 " + std::string(second_file) + ":5 5 | sum[i] = a[i] + b[i];");
    CHECK(contains(read("out.json"), R"("kind": "out-of-bounds")"));

    write(second_file, answer("ragged_tail"));
    CHECK_REPLY(warpbook({"check"}), 0, "Every exercise is done.");
    CHECK_REPLY(warpbook({"check"}), 0, "Every exercise is done.");
}

TEST_SUITE_END();
TEST_SUITE_BEGIN("check");

TEST_CASE_FIXTURE(Sandbox, "--solution and --file leave no trace of progress") {
    write("solutions/03-bounds-checks/ragged_tail_tuned.cu", answer("ragged_tail"));
    const Reply solutions = warpbook({"check", "--solution"});
    CHECK_REPLY(solutions, 0, "✓ 03-bounds-checks/ragged_tail (tuned) solution CPU estimate 02/global_index");
    CHECK(solutions.says("3 passed."));

    write("hand in/a$b (1).cu.txt", answer("ragged_tail"));
    CHECK_REPLY(warpbook({"check", "ragged_tail", "--file", "hand in/a$b (1).cu.txt"}), 0, "passed");
    CHECK_FALSE(fs::exists(root() / ".warpbook"));
}

TEST_CASE_FIXTURE(Sandbox, "an answer may have a __device__ lambda") {
    const std::string text = R"(#include "exercises.hpp"
template <class F> __global__ void each(int n, F f) {
    if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < n) f(i);
}
void ragged_tail(const float* a, const float* b, float* sum, int n) {
    each<<<n / 256 + 1, 256>>>(n, [=] __device__(int i) { sum[i] = a[i] + b[i]; });
})";
    CHECK_REPLY(check_answer(text), 0, "passed");
}

TEST_CASE_FIXTURE(Sandbox, "one file that does not compile does not disturb another") {
    write(first_file, "this is not C++");
    write(second_file, answer("ragged_tail"));
    CHECK_REPLY(warpbook({"check", "02", "03"}), 1, "1 passed, 1 failed.");
}

TEST_CASE_FIXTURE(Sandbox, "what the answer printed is shown under its verdict, harmlessly") {
    const Reply reply = check_answer(answer("ragged_tail", "", R"(std::printf("\033[2JPASS %d\n", n);)"));
    CHECK_REPLY(reply, 1, "It printed: │ <U+001B>[2JPASS 0");
    CHECK_FALSE(reply.says("\033"));
}

TEST_CASE_FIXTURE(Sandbox, "a variable that was never set is the root cause of a wrong result") {
    const std::string text =
        answer("ragged_tail", "if (i < n) sum[i] = a[i] + b[i];", "int count; n = count % 1;");
    CHECK_REPLY(check_answer(text, {"--json", "out.json"}), 1, "ragged_tail.cu:9");
    const std::string json = read("out.json");
    CHECK(json.find(R"("kind": "uninitialized")") < json.find(R"("kind": "wrong-result")"));
}

TEST_CASE_FIXTURE(Sandbox, "a call that the simulator lacks is neither a pass nor a failure") {
    const std::string text =
        answer("ragged_tail", "if (i < n) sum[i] = a[i] + b[i];", "cudaGraphicsUnregisterResource(nullptr);");
    CHECK_REPLY(check_answer(text), 2, "ragged_tail.cu:9");
    CHECK_REPLY(check_answer(text, {"--meson"}), 99, "cudaGraphicsUnregisterResource");
}

TEST_CASE_FIXTURE(Sandbox, "a GPU that cannot be used is explained, and the simulator's verdict stands") {
    const std::string right = answer("ragged_tail");
    gpu = "old-driver";
    CHECK_REPLY(check_answer(right), 0,
                "The GPU was not used, so this verdict is the simulator's alone. Its driver");
    CHECK_REPLY(check_answer(right, {"--on", "gpu"}), 2, "Update the driver");
    CHECK_FALSE(check_answer(right, {"--on", "sim"}).says("GPU was not used"));

    // The mock satisfies the probe but not NVIDIA's runtime, so the third run starts and then gives up.
    gpu = "ready";
    CHECK_REPLY(check_answer(right), 0, "The GPU was not used");
    CHECK_REPLY(check_answer(right, {"--on", "gpu"}), 2, "The GPU cannot be used.");
    CHECK_REPLY(check_answer(answer("ragged_tail", "sum[i] = a[i] + b[i];")), 1, "Out-of-bounds");
}

TEST_CASE_FIXTURE(Sandbox, "on a card that is no Hopper, an exercise for one gets the simulator's verdict") {
    const fs::path list = fs::path(second_file).parent_path() / "exercises.toml";
    write(list, "hopper = true\n" + read(list));
    gpu = "ready";
    CHECK_REPLY(check_answer(answer("ragged_tail")), 0, "This exercise runs only on Hopper");
    CHECK_REPLY(check_answer(answer("ragged_tail", "sum[i] = a[i] + b[i];")), 1, "Out-of-bounds");
}

TEST_CASE_FIXTURE(Sandbox, "watch follows saves of every kind and moves on after a pass") {
    Background watch(*this, {"watch"});
    REQUIRE(watch.comes_to_say("Watching 02-indexing/global_index."));

    // In place, on a file system that keeps the size and the time as they were.
    const auto saved = fs::last_write_time(root() / first_file);
    std::ofstream(root() / first_file) << replaced(starter("global_index"), "// TODO", "oops();");
    fs::last_write_time(root() / first_file, saved);
    REQUIRE(watch.comes_to_say("\"oops\" is undefined"));
    REQUIRE(watch.comes_to_say("Watching 02-indexing/global_index."));

    // As vim does: the old file is moved away first.
    fs::rename(root() / first_file, root() / "backup~");
    write(first_file, answer("global_index"));
    REQUIRE(watch.comes_to_say("Watching 03-bounds-checks/ragged_tail."));

    write(second_file, answer("ragged_tail"));
    REQUIRE(watch.comes_to_say("Every exercise is done."));
    const Reply reply = watch.finish();
    CHECK(reply.exit_code == 0);
    CHECK_FALSE(reply.says("missing"));
}

TEST_SUITE_END();
