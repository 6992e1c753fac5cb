// The tool, the book and the cache are apart: which book is used, whose checks, and what each may do to the
// others.
#include "base/installation.hpp"
#include "base/strings.hpp"
#include "cli/tests/sandbox.hpp"
#include "toolchain/compilers.hpp"

namespace warpbook::cli::testing {
namespace {

TEST_SUITE_BEGIN("book");

TEST_CASE_FIXTURE(Sandbox, "the book is the one around the working folder, or else the tool's own") {
    const auto list_in = [&](const fs::path& folder) {
        return other_program({"sh", "-c", R"(cd "$0" && unset WARPBOOK_BOOK && "$WARPBOOK" doctor)", folder});
    };
    CHECK_REPLY(list_in("solutions/02-indexing"), 0, "book " + root().string() + " ok");
    CHECK_REPLY(list_in("/"), 0, "book " + installation().source_root.string() + " ok");
}

TEST_CASE_FIXTURE(Sandbox, "a book's own check judges it, and a pass under an older one keeps its tick") {
    const std::string note = "not checked since";
    CHECK_REPLY(check_answer(answer("ragged_tail")), 0, "passed");
    CHECK_FALSE(warpbook({"list"}).says(note));

    const fs::path header = "chapters/03-bounds-checks/exercises.hpp";
    write(header, read(header) + "// New words.\n");
    CHECK_REPLY(warpbook({"list"}), 0, "✓ ragged_tail " + note);
    CHECK_REPLY(warpbook({"check", "ragged_tail"}), 0, "1 of 2 done");
    CHECK_FALSE(warpbook({"list"}).says(note));

    write("checks/03-bounds-checks/support/word.cpp", "const char* word() { return \"Stricter.\"; }\n");
    write("checks/03-bounds-checks/support/word_test.cpp", "#error A test is no support code.\n");
    CHECK_REPLY(warpbook({"check", "ragged_tail"}), 2, "ragged_tail.cpp is missing");
    write("checks/03-bounds-checks/ragged_tail.cpp",
          "#include \"harness/harness.hpp\"\nconst char* word();\nTEST_CASE(\"a\") { "
          "warpbook::harness::expect(false, word()); }\n");
    CHECK_REPLY(warpbook({"list"}), 0, "✓ ragged_tail " + note);
    CHECK_REPLY(warpbook({"check", "ragged_tail"}), 1, "Stricter.");
    CHECK_REPLY(warpbook({"list"}), 0, "0 of 2 done");
}

TEST_CASE_FIXTURE(Sandbox, "progress that release 0.1 stored is read whole") {
    const std::string stored =
        "warpbook progress 1\nhints 03-bounds-checks/ragged_tail 1\npassed 02-indexing/global_index "
        "af63dc4c8601ec8c\n";
    write(".warpbook/progress", stored);
    write(first_file, "a");
    const Reply listed = warpbook({"list"});
    CHECK_REPLY(listed, 0, "✓ global_index not checked since");
    CHECK(listed.says("1 of 2 done"));
    CHECK_REPLY(warpbook({"hint"}), 0, "Hint 2 of 2 03-bounds-checks/ragged_tail");
    CHECK(read(".warpbook/progress") == replaced(stored, "ragged_tail 1", "ragged_tail 2"));
}

TEST_CASE_FIXTURE(Sandbox, "a learner's copy from release 0.1 is judged by the tool's checks") {
    write("checks/meson.build", "");
    write("checks/03-bounds-checks/ragged_tail.cpp", "#include \"simulator/probe.hpp\"\n");
    CHECK_REPLY(check_answer(answer("ragged_tail")), 0, "passed");
}

TEST_CASE_FIXTURE(Sandbox, "a toolkit of another major version is refused") {
    const int other = toolchain::compilers().cuda_version / 1000 == 12 ? 13 : 12;
    write("nvcc", "#!/bin/sh\necho 'Cuda compilation tools, release " + std::to_string(other) + ".4, V'\n");
    fs::permissions(root() / "nvcc", fs::perms::owner_all);
    write(second_file, answer("ragged_tail"));
    CHECK_REPLY(other_program({"sh", "-c", R"(NVCC=./nvcc "$WARPBOOK" check ragged_tail)"}), 2,
                "is CUDA " + std::to_string(other) + ".4. This warpbook was built for CUDA");
}

TEST_CASE_FIXTURE(Sandbox, "an answer that the card is too old for keeps the simulator's verdict") {
    // The mock card is sm_75, and this instruction came with sm_80.
    const std::string text = answer(
        "ragged_tail", "const int one = __reduce_min_sync(~0U, 1); if (i < n) sum[i] = one * a[i] + b[i];");
    gpu = "ready";
    CHECK_REPLY(check_answer(text), 0, "This answer uses something that the card lacks.");
    CHECK_REPLY(check_answer(text, {"--on", "gpu"}), 2, "the card lacks");
    CHECK_REPLY(check_answer(answer("ragged_tail", "oops();")), 1, "\"oops\" is undefined");
}

TEST_CASE_FIXTURE(Sandbox, "a division by zero on the host is named without the processor's help") {
    CHECK_REPLY(check_answer(answer("ragged_tail", "", "const int blocks = 256 / n;")), 1,
                "ragged_tail.cu:9");
    CHECK_REPLY(warpbook({"check", "ragged_tail"}), 1, "divided an integer by zero");
}

TEST_SUITE_END();

}  // namespace
}  // namespace warpbook::cli::testing
