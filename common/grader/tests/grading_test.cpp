// The program as a whole: messy answers, resuming, and refusals.
#include <csignal>
#include <future>

#include "base/installation.hpp"
#include "base/interrupt.hpp"
#include "grader/tests/class_rig.hpp"

using namespace warpbook;
using namespace grader::testing;

namespace {

int stored_verdicts(const fs::path& out) {
    int count = 0;
    std::error_code error;
    for (const fs::path& file : fs::recursive_directory_iterator(out / ".work/verdicts", error))
        count += file.extension() == ".ragged_tail" ? 1 : 0;
    return count;
}

}  // namespace

TEST_SUITE_BEGIN("grading");

TEST_CASE_FIXTURE(ClassRig, "answers are judged as students saved them") {
    // The comment ends in 功, whose second byte is a backslash, which nvcc takes to join the next line to it.
    hand_in("messy", Addition{.top = "int main() {}", .before = "// \xA6\xA8\xA5\x5C"}.text(), "a$b.CU.txt");
    hand_in("wrong", as_utf16(Addition{.kernel = "sum[i] = a[i] + b[i];"}.text()));
    hand_in("pasted", Addition{.kernel = "if (i < n) sum[i] = a[i] + b[i]；"}.text());
    hand_in("hangs", Addition{.before = "for (volatile int k = 0; k < 1;) {}"}.text());
    hand_in(
        "greedy",
        Addition{.before = "for (int k = 0; k < 2048; ++k) memset(new char[1 << 20], 1, 1 << 20); sleep(5);"}
            .text());
    hand_in("document", packed({{"word/document.xml", ""}}));
    hand_in("absent", "", "essay.pdf");
    grade({"--time-limit", "3", "--memory-limit", "512"});

    CHECK_VERDICT("messy", "passed");
    CHECK_SAYS(verdict("messy").json, "is not UTF-8, so it was read as");
    CHECK_SAYS(verdict("messy").json, "main() was set aside");
    CHECK_VERDICT("wrong", "failed: out-of-bounds");
    CHECK(verdict("wrong").line == 6);
    CHECK_SAYS(verdict("pasted").json, "full-width character");
    CHECK_VERDICT("hangs", "failed: timeout");
    CHECK(verdict("hangs").line == 10);
    CHECK_SAYS(verdict("greedy").json, "more than 512 MiB of memory");
    CHECK_SAYS(verdict("document").json, "not plain text");
    CHECK_VERDICT("absent", "not-started");
    CHECK_FALSE(contains(read_file(out() / "grades.json").value_or(""), scratch.path().native()));
}

TEST_CASE_FIXTURE(ClassRig, "MEX files are judged in a confined Octave" * doctest::test_suite("mex")) {
    const fs::path solution = installation().source_root / "solutions/15-matlab-mex/gateway.cu";
    const std::string right = read_file(solution).value_or("");
    // Octave's own file functions must see no more than the answer's do.
    const std::string peek = "if (exist('" + solution.string() + "', 'file')) error('seen'); end";
    hand_in("right", replaced(right, "start_gpu();", "mexEvalString(\"" + peek + "\");"), "gateway.cu");
    hand_in("wrong", replaced(right, "if (i < n) ", ""), "gateway.cu");
    grade({"--only", "gateway"});

    CHECK_VERDICT("right", "passed");
    CHECK_VERDICT("wrong", "failed: out-of-bounds");
    CHECK(verdict("wrong").line == 10);
}

TEST_CASE_FIXTURE(ClassRig, "a killed run resumes, and a rerun judges only what changed") {
    for (const char* student : {"ada", "bob"}) hand_in(student, broken_answer(student));
    hand_in("cy", Addition{.before = "sleep(3);", .launch = ""}.text());
    Command killed = command({"--jobs", "1"});
    killed.arguments.insert(killed.arguments.begin(), {"sh", "-c", "echo $$ > pid; exec \"$@\"", "sh"});
    auto first = std::async(std::launch::async, run_process, killed);
    while (stored_verdicts(out()) < 2 &&
           first.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
    }
    CHECK_SAYS(grade({}, 2), "Another `warpbook grade` is at work");
    ::kill(std::stoi(read_file(root / "pid").value_or("")), SIGKILL);
    REQUIRE(first.get().signal == SIGKILL);

    CHECK_SAYS(grade(), "1 answer to judge in the simulator, 2 judged before.");
    const auto grades = read_file(out() / "grades.json");
    CHECK(verdicts_in(out()).size() == 3);
    CHECK_SAYS(grade(), "0 answers to judge");
    CHECK(read_file(out() / "grades.json") == grades);

    fs::remove_all(root / "class/cy");
    hand_in("bob", broken_answer("second try"));
    CHECK_SAYS(grade(), "1 answer to judge");
    CHECK_SAYS(verdict("bob").json, "second try");
    CHECK(verdicts_in(out()).size() == 2);

    write_file(root / "rubric.toml", "seed = \"another\"\n");
    CHECK_SAYS(grade({"--rubric", "rubric.toml"}), "2 answers to judge");
}

TEST_CASE_FIXTURE(ClassRig, "a fault of the machine is no zero, and is tried again") {
    hand_in("ada", Addition{.top = "#include <csignal>", .before = "raise(SIGKILL);"}.text());
    grade({}, 2);
    CHECK_VERDICT("ada", "not-judged");
    CHECK_SAYS(grade({}, 2), "1 answer to judge");
}

TEST_CASE_FIXTURE(ClassRig, "nor is a GPU that fails") {
    // The mock driver answers the first questions, and is no use to NVIDIA's runtime after that.
    const fs::path mock_driver = installation().build_root / "common/toolchain/tests";
    environment = {{"LD_LIBRARY_PATH", mock_driver}, {"MOCK_GPU", "ready"}};
    hand_in("ada", Addition{}.text());
    device = "gpu";
    const std::string said = grade({}, 2);
    CHECK_SAYS(said, "1 answer to judge on the GPU");
    CHECK_SAYS(said, "Nobody was graded");
    CHECK_SAYS(said, "The GPU cannot be used");
    CHECK_SAYS(said, "cudaError");
    CHECK_FALSE(fs::exists(out() / "grades.json"));
}

TEST_SUITE_END();
TEST_SUITE_BEGIN("refusals");

TEST_CASE_FIXTURE(ClassRig, "a machine that allows no sandbox gets the remedy, and no grades") {
    hand_in("ada", broken_answer(""));
    // A mock that fails as bubblewrap does under Ubuntu's AppArmor profile.
    write_file(root / "bin/bwrap",
               "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2\nexit 1\n");
    fs::permissions(root / "bin/bwrap", fs::perms::owner_all);
    environment = {{"PATH", (root / "bin").string() + ":" + std::getenv("PATH")}};
    const std::string said = grade({}, 2);
    CHECK_SAYS(said, "setting up uid map");
    CHECK_SAYS(said, "--unconfined");
    CHECK_FALSE(fs::exists(out() / "grades.json"));
}

TEST_CASE_FIXTURE(ClassRig, "a work folder that is not this release's is left alone") {
    hand_in("ada", broken_answer(""));
    write_file(out() / ".work/answers/mine.txt", "mine");
    CHECK_SAYS(grade({}, 2), "is not the grader's");
    write_file(out() / ".work/format", "warpbook-grading 2\n");
    CHECK_SAYS(grade({}, 2), "a later release");
    CHECK(fs::exists(out() / ".work/answers/mine.txt"));
}

TEST_CASE_FIXTURE(ClassRig, "a mistake in the command is named") {
    fs::create_directories(root);
    CHECK_SAYS(grade({}, 2), "There is no file or folder class.");
    CHECK_SAYS(grade({"--only", "nonesuch"}, 2), "No exercise or chapter is called");
    CHECK_SAYS(grade({"--sbatch=--time=5"}, 2), "--slurm");
    write_file(root / "class", "words");
    CHECK_SAYS(grade({}, 2), "class is cut short, or is not an archive.");
}

TEST_SUITE_END();
