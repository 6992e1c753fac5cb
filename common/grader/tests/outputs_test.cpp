#include "grader/outputs/outputs.hpp"

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>
#include <ostream>

#include "base/strings.hpp"
#include "grader/outputs/grades.hpp"
#include "grader/outputs/labels.hpp"
#include "grader/tests/samples.hpp"

using namespace warpbook;
using namespace grader;
using namespace samples;
using report::Kind;

namespace {

struct Grading {
    ScratchFolder scratch{};
    fs::path out = scratch.path() / "graded";
    Rubric rubric = rubric_from("[points]\n01 = 2\n[partial]\nrule = 0.25");
    OutputOptions options{.folder = out};

    Summary run(const std::vector<Student>& students) const {
        Outputs outputs({}, rubric, options);
        for (const Student& one : students) outputs.add(one);
        return outputs.close({.width = 400});
    }

    std::string text_of(const fs::path& name) const { return read_file(out / name).value_or("(absent)"); }
};

const Student student_a = student("1", "Student A", {passed, failed(Kind::rule)});
const Student student_b = student("2", "学生", {not_judged, passed});

}  // namespace

TEST_CASE("every output has the scores, and none has a zero for what was not judged") {
    const Grading grading;
    Student empty = student("3", "Student C", {missing, missing});
    empty.problem = "The upload is empty.";
    const Summary summary = grading.run({student_a, student_b, empty});
    CHECK_FALSE(summary.complete);
    CHECK(summary.text.starts_with("3 students, 2 exercises. The median score is 1.25 of 4."));
    CHECK(contains(summary.text, "says why:\n    学生 (2)\n"));
    CHECK(contains(summary.text, "score 0:\n    Student C (3): The upload is empty.\n"));

    CHECK(grading.text_of("grades.csv") ==
          "\uFEFFid,name,score,max_score,\"01-first/add\",\"01-first/scale\",problem\r\n"
          "\"1\",\"Student A\",2.5,4,2,0.5,\r\n"
          "\"2\",\"学生\",not judged,4,not judged,2,\r\n"
          "\"3\",\"Student C\",0,4,0,0,\"The upload is empty.\"\r\n");

    const auto json = nlohmann::json::parse(grading.text_of("grades.json"));
    const auto& students = json.at("students");
    CHECK(json.at("schema") == 1);
    CHECK(students.at(0).at("score") == 2.5);
    CHECK(students.at(0).at("max_score") == 4);
    CHECK(students.at(0).at("results").at(1).at("exercise") == "01-first/scale");
    CHECK(students.at(0).at("results").at(1).at("findings").at(0).at("kind") == "rule");
    CHECK(students.at(1).at("name") == "学生");
    CHECK(students.at(1).at("score").is_null());
    CHECK(students.at(1).at("results").at(0).at("status") == "not-judged");
    CHECK(students.at(1).at("results").at(0).at("score").is_null());

    CHECK(contains(grading.text_of("feedback/1_Student_A.txt"), "Score: 2.5 of 4 points"));
    CHECK(contains(grading.text_of("feedback/2_学生.txt"), "No score yet"));
    CHECK(contains(grading.text_of("feedback/2_学生.txt"), "The disk is full."));
    CHECK(contains(grading.text_of("feedback/3_Student_C.txt"), "The upload is empty."));
}

TEST_CASE("a mistyped id under [late.days] is pointed out") {
    Grading grading;
    grading.rubric = rubric_from("[points]\n01 = 2\n[late]\nper_day = 0.1\n[late.days]\n1 = 1\n11 = 1");
    CHECK(contains(grading.run({student_a}).text, "rubric:\n    11, under [late.days]\n\n"));
    CHECK(contains(grading.text_of("grades.csv"), "\"Student A\",1.8,4,1,0.2,2,0,"));
}

TEST_CASE("a class of nobody gives valid files") {
    const Grading grading;
    CHECK(grading.run({}).complete);
    CHECK(nlohmann::json::parse(grading.text_of("grades.json")).at("students").empty());
}

TEST_CASE("feedback has the student's own lines and notes, and nothing of the solution or the seed") {
    Grading grading;
    grading.rubric.seed = "the private seed";
    Student prying = student_a;
    prying.notes = {"A zip was opened."};
    prying.attempts[1].notes = {"It was read as GBK."};
    report::Result& result = prying.attempts[1].result;
    result.findings[0].related.push_back({{"solutions/scale.cu", 3}, "and here"});
    result.excerpts.push_back({{"solutions/scale.cu", 3}, "a line of the solution"});
    grading.run({prying});
    for (const char* file : {"feedback/1_Student_A.txt", "class.html"}) {
        for (const char* wanted : {"sum[i] = a[i];", "A zip was opened.", "It was read as GBK.", "keeps 25%"})
            CHECK_MESSAGE(contains(grading.text_of(file), wanted), wanted);
        for (const char* secret : {"a line of the solution", "What the solution does.", "the private seed"})
            CHECK_MESSAGE(!contains(grading.text_of(file), secret), secret);
    }
}

TEST_CASE("no text becomes a formula, another cell or another row") {
    CHECK(text_cell("=1+1") == "\"'=1+1\"");
    CHECK(text_cell("\t@SUM(A1)") == "\"' @SUM(A1)\"");
    CHECK(text_cell("A;-1\r\n\"B\"") == "\"A;'-1  \"\"B\"\"\"");
    CHECK(text_cell("Student-A \xFF") == "\"Student-A \uFFFD\"");
    CHECK(text_cell("دانش\u200Cجو") == "\"دانش\u200Cجو\"");
}

TEST_CASE("each student gets a file name of their own, inside the folder") {
    FileNames names;
    CHECK(names.next({"../a/b."}) == "_._a_b_");
    CHECK(names.next({"a:b"}) == "a_b");
    CHECK(names.next({"A?B"}) == "A_B_2");
    CHECK(names.next({"nul"}) == "_nul");
    CHECK(names.next({"", ""}) == "_");
    CHECK(names.next({"7", repeated("学", 200)}) == "7_" + repeated("学", 40));
}

TEST_CASE("sources are laid out by student, beside the untouched starters") {
    Grading grading;
    const book::Book own = sample_book(grading.scratch.path());
    grading.rubric = read_rubric("", own, {"01"});
    grading.rubric.items[0].exercise.fingerprint = digest_of("// A starter.");
    write_file(own.exercises[0].file(), "// A starter.\n");
    write_file(own.exercises[1].file(), "// The instructor's answer.\n");
    Student one = student("1", "", {passed, missing});
    one.attempts[0].source = grading.scratch.path() / "answer.cu";
    one.attempts[1].source = own.exercises[0].file();
    write_file(one.attempts[0].source, "// An answer.\n");

    CHECK(contains(grading.run({one}).text, "lacks them:\n    01-first/scale\n"));
    CHECK(grading.text_of("sources/students/1/01-first/add.cu") == "// An answer.\n");
    CHECK(grading.text_of("sources/students/1/01-first/scale.cu") == "(absent)");
    CHECK(grading.text_of("sources/starters/01-first/add.cu") == "// A starter.\n");
    CHECK(grading.text_of("sources/starters/01-first/scale.cu") == "(absent)");

    grading.run({});
    CHECK_FALSE(fs::exists(grading.out / "sources/students"));
}

TEST_CASE("a second run leaves nothing stale, and loses nothing of the instructor's") {
    Grading grading;
    grading.options.gradebook = grading.scratch.path() / "export.csv";
    write_file(grading.options.gradebook.path(), "id,grade\n1,\n");
    grading.run({student_a, student_b});
    CHECK(grading.text_of("gradebook.csv") == "id,grade\n1,2.5\n");
    CHECK(read_file(grading.options.gradebook.path()) == "id,grade\n1,\n");

    write_file(grading.out / "feedback/1_Student_A.txt", "With my comments.");
    write_file(grading.out / "feedback/letter.txt", "Mine.");
    grading.options.gradebook = {};
    CHECK(contains(grading.run({student_a}).text, "1 file that you had changed or added moved to"));
    CHECK(grading.text_of("edited-1/feedback/1_Student_A.txt") == "With my comments.");
    CHECK(contains(grading.text_of("feedback/1_Student_A.txt"), "Score"));
    CHECK(grading.text_of("feedback/letter.txt") == "Mine.");
    CHECK(grading.text_of("feedback/2_学生.txt") == "(absent)");
    CHECK(grading.text_of("gradebook.csv") == "(absent)");

    write_file(grading.out / "feedback/1_Student_A.txt", "With more comments.");
    grading.run({student_a});
    grading.run({student_a});
    CHECK(grading.text_of("edited-1/feedback/1_Student_A.txt") == "With my comments.");
    CHECK(grading.text_of("edited-2/feedback/1_Student_A.txt") == "With more comments.");
    CHECK_FALSE(fs::exists(grading.out / "edited-3"));
}

TEST_CASE("a run that does not finish changes nothing") {
    const Grading grading;
    grading.run({student_a});
    const std::string before = grading.text_of("grades.csv");
    Outputs({}, grading.rubric, grading.options).add(student_b);
    CHECK(grading.text_of("grades.csv") == before);
    CHECK(grading.text_of("feedback/2_学生.txt") == "(absent)");
}

TEST_CASE("the instructor's own files in the way stop the run at its start") {
    for (const char* name : {"grades.csv", "sources/mine.cu"}) {
        const Grading grading;
        write_file(grading.out / name, "Mine.");
        CHECK(contains(refusal_of([&] { Outputs({}, grading.rubric, grading.options); }), "is in the way"));
        CHECK(grading.text_of(name) == "Mine.");
    }
}

TEST_CASE("Gradescope gets the score less the penalty for the student's own due date, or word of none") {
    Grading grading;
    grading.rubric = rubric_from("[points]\n01 = 2\n[late]\nper_day = 0.1");
    const fs::path root = grading.options.gradescope_root = grading.scratch.path();
    write_file(root / "submission_metadata.json", R"({"created_at": "2027-03-05T00:00:01.365935-08:00",
        "assignment": {"due_date": "2027-03-01T00:00:00.000000-08:00"},
        "users": [{"sid": null, "assignment": {"due_date": "2027-03-04T08:00:00Z"}}]})");

    grading.run({student_a});
    auto results = nlohmann::json::parse(grading.text_of(root / "results/results.json"));
    CHECK(results.at("score") == 1.6);
    CHECK(contains(results.at("output").get<std::string>(), "2 days late"));
    CHECK(results.at("tests").at(0).at("score") == 2);
    CHECK(results.at("tests").at(1).at("status") == "failed");

    grading.run({student_b});
    results = nlohmann::json::parse(grading.text_of(root / "results/results.json"));
    CHECK(results.at("score").is_number());
    CHECK(results.at("extra_data").at("not_judged") == true);
    CHECK(results.at("output").get<std::string>().starts_with("NOT JUDGED"));
    CHECK_FALSE(results.at("tests").at(0).contains("score"));
}
