// Partial credit against the starter, and the instructor's last word.
#include <doctest/doctest.h>

#include <ostream>

#include "base/strings.hpp"
#include "grader/scoring/score.hpp"
#include "grader/tests/samples.hpp"

namespace warpbook::grader::samples {
namespace {

using report::CaseVerdict;
using report::Status;

const CaseVerdict right{.status = Status::passed, .compares = true};
const CaseVerdict keeps_rules{.status = Status::passed};
const CaseVerdict unwritten{
    .status = Status::failed, .cause = "wrong-result/nothing-written", .input = "n = 1"};
const CaseVerdict wrong{.status = Status::failed, .cause = "wrong-result/other", .input = "n = 1"};
const CaseVerdict too_far{.status = Status::failed, .cause = "out-of-bounds/other", .input = "n = 1"};
const CaseVerdict no_blocks{.status = Status::failed, .cause = "launch-config/other", .input = "n = 0"};
const CaseVerdict breach{.status = Status::failed, .cause = "rule/other"};

report::Result with_cases(std::vector<CaseVerdict> cases) {
    report::Result result{.status = Status::failed};
    for (std::size_t index = 0; index < cases.size(); ++index) {
        cases[index].title = std::to_string(index);
        if (cases[index].status == Status::failed)
            result.findings.push_back({.cause = cases[index].cause, .input = cases[index].input});
    }
    result.cases = std::move(cases);
    return result;
}

std::string points_for(const std::string& partial, const report::Result& answer,
                       const report::Result& starter, const std::map<std::string, double>& weights = {}) {
    Student one = student("1", "Student A", {answer});
    one.attempts[0].starter = &starter;
    Rubric rubric = rubric_from("[points]\nadd = 12\n[partial]\n" + partial);
    rubric.items[0].weights = weights;
    return spelled(score_of(one, rubric, Platform::plain).total);
}

TEST_CASE("work that does no better than the starter earns nothing for its kind of mistake") {
    const std::string kinds =
        "out-of-bounds = 0.5\nwrong-result = 0.5\nrule = 0.5\ncompile-error = 0.5\nlaunch-config = 0.25";
    const report::Result starter = with_cases({too_far, too_far});
    CHECK(points_for(kinds, starter, starter) == "0");
    CHECK(points_for(kinds, with_cases({unwritten, keeps_rules}), starter) == "0");
    CHECK(points_for(kinds, failed(report::Kind::compile_error), starter) == "0");
    CHECK(points_for(kinds, with_cases({no_blocks, right}), starter) == "3");
    CHECK(points_for(kinds, with_cases({too_far, right}), starter) == "6");

    const report::Result slow = with_cases({right, breach});
    CHECK(points_for(kinds, slow, slow) == "0");
    CHECK(points_for(kinds, with_cases({wrong, wrong}), slow) == "0");
    CHECK(points_for(kinds, slow, starter) == "6");
    CHECK(points_for(kinds, slow, not_judged) == "not judged");
}

TEST_CASE("credit by cases is the weight gained over the starter") {
    const report::Result starter = with_cases({unwritten, unwritten, unwritten, keeps_rules});
    const report::Result nearly = with_cases({no_blocks, right, right, keeps_rules});
    CHECK(points_for("cases = true", starter, starter) == "0");
    CHECK(points_for("cases = true", nearly, starter) == "8");
    CHECK(points_for("cases = true", nearly, starter, {{"0", 4}}) == "4");
    CHECK(points_for("cases = true", with_cases({no_blocks, right, right, too_far}), starter) == "6");
    CHECK(points_for("cases = true", with_cases({wrong, keeps_rules, keeps_rules, keeps_rules}), starter) ==
          "0");
    CHECK(points_for("cases = true\nlaunch-config = 0.75", nearly, starter) == "9");
    CHECK(points_for("cases = true", with_cases({no_blocks, {}, right, right}), starter) == "not judged");
}

TEST_CASE("an override is the final score") {
    const Rubric rubric = rubric_from(
        "[points]\nadd = 10\n[late]\nper_day = \"１０，５％\"\n[late.days]\nada = 1\n[override]\nAda = "
        "11\n[comment]\nada = \"Well argued.\"");
    const Score score = score_of(student("ada", "", {passed}), rubric, Platform::plain);
    CHECK(score.total == 11);
    CHECK(score.earned == 8.95);
    CHECK(score.comment == "Well argued.");
    CHECK(score_of(student("ada", "", {not_judged}), rubric, Platform::plain).total == 11);
    CHECK(score_of(student("bob", "", {passed}), rubric, Platform::plain).total == 10);
}

TEST_CASE("what could be meant in two ways is refused") {
    for (const char* text : {"[late]\nper_day = 1", "[late]\nper_day = \"1\"",
                             "[late]\nper_day = 0.1\nat_most = 1", "[partial]\nrule = 1.0"})
        CHECK(contains(refusal_of([&] { rubric_from(text); }), "could mean one point"));
    CHECK(contains(refusal_of([] { rubric_from("[override]\nada = \"80%\""); }), "Points must be a number"));
    CHECK(contains(refusal_of([] { rubric_from("[override]\nada.l = 8"); }), "id in quotes"));
    CHECK(contains(refusal_of([] { rubric_from("[weights.add]\nx = 2"); }), "need `cases = true`"));
}

}  // namespace
}  // namespace warpbook::grader::samples
