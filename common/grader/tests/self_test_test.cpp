// The grader tests itself before it grades anybody, and opens what an earlier release stored.
#include <nlohmann/json.hpp>

#include "grader/judging/confinement.hpp"
#include "grader/tests/class_rig.hpp"
#include "report/record/result.hpp"

using namespace warpbook;
using namespace grader::testing;

namespace {

// The class lies in a book of one exercise.
struct OwnBook : ClassRig {
    explicit OwnBook(const Arguments& flags = {}) {
        Arguments init{installation().command(), "init", root, "--only", "ragged_tail"};
        append(init, flags);
        REQUIRE(run_process({.arguments = init}).exit_code == 0);
        hand_in("ada", Addition{}.text());
    }

    // A sandbox in which a file is empty.
    void hide_in_sandbox(const fs::path& file) {
        const std::string script =
            "#!/bin/bash\nfor word; do\n  [[ $word == --remount-ro && -z $hidden ]] && hidden=1 "
            "words+=(--ro-bind /dev/null '" +
            file.string() + "')\n  words+=(\"$word\")\ndone\nexec '" + grader::find_bubblewrap()->string() +
            "' \"${words[@]}\"\n";
        write_file(scratch.path() / "bin/bwrap", script);
        fs::permissions(scratch.path() / "bin/bwrap", fs::perms::owner_all);
        environment = {{"PATH", (scratch.path() / "bin").string() + ":" + variable("PATH")}};
    }

    void check_nobody_is_graded(const std::string& words) const {
        CHECK_SAYS(grade({}, 2), words);
        CHECK_FALSE(fs::exists(out() / "grades.json"));
        CHECK_FALSE(fs::exists(out() / ".work/verdicts"));
    }
};

}  // namespace

TEST_SUITE_BEGIN("self-test");

TEST_CASE_FIXTURE(OwnBook, "nobody is graded if the solution does not pass, or the check does not compile") {
    write_file(root / "solutions/03-bounds-checks/ragged_tail.cu",
               Addition{.kernel = "sum[i] = a[i] + b[i];"}.text());
    check_nobody_is_graded(
        "the solution of 03-bounds-checks/ragged_tail does not pass when it is judged as students' answers "
        "would be. Out-of-bounds read");
    write_file(root / "checks/03-bounds-checks/ragged_tail.cpp", "#error unfinished\n");
    check_nobody_is_graded("#error unfinished");
}

TEST_CASE_FIXTURE(OwnBook, "the refusal says how to meet the solution's failure again") {
    const fs::path solution = root / "solutions/03-bounds-checks/ragged_tail.cu";
    write_file(solution, Addition{.kernel = "if (i < n) sum[i] = a[i] + b[i] + 1;"}.text());
    const std::string refusal = grade({}, 2);
    CHECK_SAYS(refusal, "WARPBOOK_SEED");
    CHECK_SAYS(refusal, ".work/seed");

    const std::string seed(trimmed(read_file(out() / ".work/seed").value_or("")));
    REQUIRE_FALSE(seed.empty());
    CHECK_FALSE(contains(refusal, seed));  // On Slurm, students read it.
    const fs::path json = scratch.path() / "result.json";
    run_process({.arguments = {installation().command(), "check", "ragged_tail", "--file", solution, "--on",
                               "sim", "--json", json},
                 .environment = {{"WARPBOOK_SEED", seed}},
                 .folder = root});
    const auto finding = nlohmann::json::parse(*read_file(json)).at("results").at(0).at("findings").at(0);
    const std::string message = finding.at("message");
    CHECK_SAYS(refusal, message.substr(0, message.find('\n')));
}

TEST_CASE("a sandbox that lacks a library gives no zero, with a solution or without") {
    for (const Arguments& flags : {Arguments{}, Arguments{"--no-solutions"}}) {
        OwnBook book(flags);
        book.hide_in_sandbox(installation().harness());
        book.check_nobody_is_graded("Nobody was graded");
        book.environment.clear();
        book.grade();
        CHECK(book.verdict("ada").status == "passed");
    }
}

TEST_CASE_FIXTURE(OwnBook, "a book that a student handed in does not judge its own answers") {
    write_file(root / "checks/03-bounds-checks/ragged_tail.cpp", "#error the student's check\n");
    write_file(root / "chapters/03-bounds-checks/ragged_tail.cu", Addition{.launch = ""}.text());
    fs::remove_all(root / "class");
    const fs::path graded = scratch.path() / "graded";
    const Outcome outcome =
        run_process({.arguments = {installation().command(), "grade", ".", "--student", "ada", "--only",
                                   "ragged_tail", "--on", "sim", "--out", graded},
                     .folder = root});
    REQUIRE_MESSAGE(outcome.exit_code == 0, outcome.output.text);
    CHECK(verdicts_in(graded).at("ada").at(0).summary() == "failed: wrong-result");
}

TEST_CASE_FIXTURE(ClassRig,
                  "a class that release 0.1 graded opens whole, and a zero that it stored is judged again") {
    const fs::path& source = installation().source_root;
    const fs::path released = source / "common/grader/tests/graded-by-0.1";
    const fs::path example = source / "checks/grader/example";
    fs::create_directories(root);
    fs::copy(released, out(), fs::copy_options::recursive);
    fs::copy(example / "submissions", root / "class", fs::copy_options::recursive);

    const fs::path of_101 = out() / ".work/verdicts/101-4568b818181c952f/03-bounds-checks.ragged_tail";
    const std::string failure = *read_file(out() / ".work/verdicts/102-4568b918181c96e2" / of_101.filename());
    const std::string record = failure.substr(failure.find('\n') + 1);
    const std::optional<report::Result> stored = report::read_stored(record);
    REQUIRE(stored);
    CHECK(stored->findings.at(0).kind() == report::Kind::out_of_bounds);
    CHECK(stored->excerpts.at(0).text == "    sum[i] = a[i] + b[i];");

    const std::string pass = *read_file(of_101);
    write_file(of_101, pass.substr(0, pass.find('\n') + 1) + record);
    write_file(out() / "feedback/102_Student_B.txt", "See me.");
    grade({"--only", "ragged_tail", "reverse", "--rubric", example / "rubric.toml", "--gradebook",
           example / "worksheet.csv"});
    for (const char* file : {"grades.csv", "gradebook.csv"})
        CHECK(read_file(out() / file) == read_file(released / file));
    for (const auto& [student, verdicts] : verdicts_in(released)) {
        for (std::size_t index = 0; index < verdicts.size(); ++index)
            CHECK(verdict(student, index).summary() == verdicts[index].summary());
    }
    CHECK(read_file(out() / "edited-1/feedback/102_Student_B.txt") == "See me.");
    CHECK_FALSE(fs::exists(out() / "edited-1/grades.csv"));
}

TEST_SUITE_END();
