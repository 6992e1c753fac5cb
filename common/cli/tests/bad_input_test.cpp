// Each gets a short true message, none passes by accident, and none harms the learner's file.
#include <algorithm>
#include <csignal>

#include "base/installation.hpp"
#include "base/strings.hpp"
#include "cli/tests/sandbox.hpp"

using namespace warpbook;
using namespace cli::testing;

namespace {

constexpr const char* right_body = "if (i < n) sum[i] = a[i] + b[i];";

std::string right_answer() {
    return answer("ragged_tail");
}

std::string after_host_code(const std::string& code) {
    return "#include <unistd.h>\n" + answer("ragged_tail", right_body, code);
}

void check_failure(const Reply& reply, const std::string& words) {
    CHECK_REPLY(reply, 1, words);
    CHECK_MESSAGE(std::ranges::count(reply.text, '\n') <= 30, reply.text);
}

}  // namespace

TEST_SUITE_BEGIN("bad-input");

TEST_CASE_FIXTURE(Sandbox, "an empty or deleted file") {
    check_failure(check_answer(""), "The file is empty");
    check_failure(check_answer("// nothing\n"), "The function ragged_tail is missing");
    fs::remove(root() / second_file);
    const Reply reply = warpbook({"check", "ragged_tail"});
    check_failure(reply, "The file is missing");
    CHECK(reply.says("warpbook reset ragged_tail"));
}

TEST_CASE_FIXTURE(Sandbox, "a changed signature") {
    for (const auto& [old_text, new_text] : {std::pair{"ragged_tail(const float* a", "ragged_tail(float* a"},
                                             {"void ragged_tail", "int ragged_tail"},
                                             {"void ragged_tail", "__global__ void ragged_tail"},
                                             {"void ragged_tail", "static void ragged_tail"}}) {
        const Reply reply = check_answer(replaced(right_answer(), old_text, new_text));
        check_failure(reply, "The signature of ragged_tail has changed " + std::string(second_file) + ":8");
        CHECK(reply.says("void ragged_tail(const float* a, const float* b, float* sum, int n);"));
    }
}

TEST_CASE_FIXTURE(Sandbox, "an added main") {
    CHECK_REPLY(check_answer(right_answer() + "int main() { return 1; }"), 0,
                "line 12: Your main() was set aside");
    check_failure(check_answer(answer("ragged_tail", "") + "int main() {}"), "main() was set aside");
}

TEST_CASE_FIXTURE(Sandbox, "a compile error") {
    const Reply reply = check_answer(answer("ragged_tail", "int j = i\n    sum[j] = 0;"));
    check_failure(reply, "nvcc says: expected a \";\" It is probably missing from the end of line 5.");
    CHECK_FALSE(reply.says("source.cu"));
    check_failure(check_answer("#include \"gone.h\"\n"),
                  "1 | #include \"gone.h\" nvcc says: gone.h: No such file");
}

TEST_CASE_FIXTURE(Sandbox, "an endless loop on the host or the device") {
    check_failure(check_answer(after_host_code("for (volatile int k = 0; k < 1;) {}"),
                               {"--time-limit", "1", "--json", "out.json"}),
                  "ragged_tail.cu:10");
    CHECK(contains(read("out.json"), R"("kind": "timeout")"));
    check_failure(check_answer(answer("ragged_tail", "for (int k = 0; k < n; k += 0) sum[0] = 0;"),
                               {"--json", "out.json"}),
                  "ragged_tail.cu:5");
    CHECK(contains(read("out.json"), R"("kind": "timeout")"));
}

TEST_CASE_FIXTURE(Sandbox, "a flood of output") {
    const Reply reply = check_answer(after_host_code(R"(for (;;) std::printf("%1000d\n", n);)"));
    check_failure(reply, "Too much output");
    CHECK(reply.text.size() < 3000);
}

TEST_CASE_FIXTURE(Sandbox, "exit(0), also before the check begins") {
    check_failure(check_answer(after_host_code("exit(0);")),
                  "The answer ended the program, with n = 0 " + std::string(second_file) + ":10");
    check_failure(check_answer(right_answer() + "static int early = (exit(0), 0);"),
                  "The answer ended the program");
}

TEST_CASE_FIXTURE(Sandbox, "an error that only CUDA_CHECK has seen, as on a GPU") {
    fs::copy(installation().source_root / "chapters/cuda_check.hpp", root() / "chapters");
    const auto checking = [&](const std::string& error) {
        return check_answer("#include \"cuda_check.hpp\"\n" +
                            answer("ragged_tail", right_body, "CUDA_CHECK(" + error + ");"));
    };
    check_failure(checking("cudaErrorMemoryAllocation"),
                  "CUDA_CHECK stopped the program, with n = 0 " + std::string(second_file) + ":10");
    check_failure(checking("cudaErrorLaunchOutOfResources"), "need more registers");
}

TEST_CASE_FIXTURE(Sandbox, "a file in another encoding") {
    std::string utf16 = "\xFF\xFE";
    for (const char letter : replaced(right_answer(), "\n", "\r\n")) utf16 += {letter, '\0'};
    CHECK_REPLY(check_answer(utf16), 0, "read as UTF-16");
    // nvcc by itself would take the comment's last byte for a backslash, and drop the line after it.
    CHECK_REPLY(check_answer(answer("ragged_tail", "// \xA6\xA8\xA5\x5C\n" + std::string(right_body))), 0,
                "is not UTF-8, so it was read as");
}

TEST_CASE_FIXTURE(Sandbox, "a character that only looks right") {
    check_failure(check_answer(after_host_code("std::puts(“hello”);")),
                  "A curly quote in the code " + std::string(second_file) + ":10");
    check_failure(check_answer(replaced(right_answer(), "ragged_tail", "ragged_tail\u200B")),
                  "A zero-width character");
}

TEST_CASE_FIXTURE(Sandbox, "Ctrl-C") {
    const fs::path marker = root() / "running";
    const std::string text =
        after_host_code("FILE* f = fopen(\"" + marker.string() +
                        R"(", "w"); fprintf(f, "%d", getpid()); fclose(f); sleep(600);)");
    write(second_file, text);
    Background check(*this, {"check", "ragged_tail"});
    REQUIRE(eventually([&] { return !read(marker).empty(); }));
    check.send(SIGINT);
    CHECK_REPLY(check.finish(), 128 + SIGINT, "Interrupted.");
    CHECK(::kill(std::stoi(read(marker)), 0) != 0);
    CHECK(read(second_file) == text);
    CHECK_REPLY(warpbook({"list"}), 0, "0 of 2 done");
}

TEST_SUITE_END();
