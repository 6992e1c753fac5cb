// What outlasts a run: the seed, and the uploads that --student adds.
#include "grader/tests/class_rig.hpp"

using namespace warpbook;
using namespace grader::testing;

namespace {

struct LateRig : ClassRig {
    std::string add(const std::string& student, const Files& files, const Arguments& flags = {},
                    int exit_code = 0) const {
        write_file(root / "late.zip", packed(files));
        Arguments arguments{
            installation().command(), "grade", "late.zip", "--student", student, "--out", out()};
        append(arguments, flags);
        const Outcome outcome = run_process({.arguments = arguments, .folder = root});
        REQUIRE_MESSAGE(outcome.exit_code == exit_code, outcome.output.text);
        return outcome.output.text;
    }
};

}  // namespace

TEST_SUITE_BEGIN("additions");

TEST_CASE_FIXTURE(LateRig, "--student adds to the class, until the download has newer work") {
    for (const char* student : {"ada", "bob"})
        hand_in(student, broken_answer(std::string(student) + " in time"));
    grade();
    CHECK_SAYS(add("bob", {{"ragged_tail.cu", broken_answer("bob again")}}),
               "1 answer to judge in the simulator, 1 judged before");
    add("cy", {{"ragged_tail.cu", broken_answer("cy at last")}});
    CHECK_SAYS(add("ada", {{"essay.pdf", ""}}), "added for ada changed nothing");
    CHECK_SAYS(grade(), "0 answers to judge");
    CHECK_SAYS(verdict("ada").json, "ada in time");
    CHECK_SAYS(verdict("bob").json, "bob again");
    CHECK_SAYS(verdict("cy").json, "cy at last");

    hand_in("bob", broken_answer("bob once more"));
    CHECK_SAYS(grade(), "The download has a new answer by bob");
    CHECK_SAYS(verdict("bob").json, "bob once more");
    CHECK_SAYS(add("cy", {{"reverse.cu", "x"}}, {"--only", "reverse"}, 2),
               "was not graded on 06-shared-memory/reverse");
}

TEST_CASE_FIXTURE(LateRig, "also to a class that release 0.1 graded") {
    const fs::path example = installation().source_root / "checks/grader/example";
    fs::create_directories(root);
    fs::copy(installation().source_root / "common/grader/tests/graded-by-0.1", out(),
             fs::copy_options::recursive);
    const Files late{{"ragged_tail.cu", Addition{}.text()}};
    CHECK_SAYS(add("105", late, {}, 2), "Give the same --rubric");
    add("105", late,
        {"--rubric", example / "rubric.toml", "--gradebook", example / "worksheet.csv", "--on", "sim"});
    const std::string grades = read_file(out() / "grades.csv").value_or("");
    for (const char* row : {R"("101","Student A",10,)", R"("102","Student B",2.4,)",
                            R"("103","Student C",0,)", R"("104","Student D",0,)", R"("105","105",4,)"})
        CHECK_SAYS(grades, row);
}

TEST_CASE_FIXTURE(ClassRig, "the default seed is private, and kept") {
    const std::string answer = Addition{.kernel = "if (i < n) sum[i] = a[i];"}.text();
    const auto expected_in = [](const std::string& verdict) {
        return verdict.substr(verdict.find("should be"), 16);
    };
    hand_in("ada", answer);
    grade();
    const std::string first = expected_in(verdict("ada").json);
    const Outcome own = run_process({.arguments = {installation().command(), "check", "--on", "sim", "--file",
                                                   root / "class/ada/ragged_tail.cu"}});
    CHECK(expected_in(own.output.text) != first);
    hand_in("bob", answer + "// The same.\n");
    grade();
    CHECK(expected_in(verdict("bob").json) == first);
}

TEST_CASE_FIXTURE(ClassRig, "a comment on the starter earns nothing, and failing only at n = 0 earns most") {
    hand_in("idle",
            read_required_file(
                installation().source_root /
                "common/grader/tests/graded-by-0.1/sources/starters/03-bounds-checks/ragged_tail.cu") +
                "// Tried.\n");
    hand_in("nearly", replaced(Addition{}.text(), "if (n == 0) return;", ""));
    hand_in("tidy",
            Addition{.top = "#include \"../mine/add.cuh\"", .kernel = "if (i < n) sum[i] = plus(a[i], b[i]);"}
                .text(),
            "src/ragged_tail.cu");
    hand_in("tidy", "__device__ inline float plus(float a, float b) { return a + b; }", "mine/add.cuh");
    write_file(
        root / "rubric.toml",
        "[points]\nragged_tail = 8\n[partial]\nout-of-bounds = 0.5\nwrong-result = 0.5\ncases = true\n");
    grade({"--rubric", "rubric.toml"});
    const std::string grades = read_file(out() / "grades.csv").value_or("");
    for (const char* row : {R"("idle","idle",0,)", R"("nearly","nearly",6,)", R"("tidy","tidy",8,)"})
        CHECK_SAYS(grades, row);
}

TEST_SUITE_END();
