#include <doctest/doctest.h>

#include <array>
#include <ostream>

#include "base/strings.hpp"
#include "grader/scoring/score.hpp"
#include "grader/tests/samples.hpp"

using namespace warpbook;
using namespace grader;
using namespace samples;
using namespace std::chrono_literals;
using report::Kind;

namespace {

std::string total_of(const std::string& rubric, const std::vector<report::Result>& results) {
    return spelled(score_of(student("1", "Student A", results), rubric_from(rubric), Platform::plain).total);
}

report::Result at_share(double share) {
    report::Result result = passed;
    result.timings = {{.role = report::Timing::Role::kernel, .median_ms = 1},
                      {.role = report::Timing::Role::yardstick, .median_ms = share}};
    return result;
}

}  // namespace

TEST_CASE("without a rubric each exercise is worth a point") {
    CHECK(read_rubric("", sample_book(), {}).max_score() == 3);
    CHECK(read_rubric("", sample_book(), {"02", "add"}).exercises() ==
          std::vector<std::string>{"01-first/add", "02-second/transpose"});
    CHECK_FALSE(read_rubric("", sample_book(), {}).needs_gpu());
}

TEST_CASE("an exercise's points overrule its chapter's, and --only narrows the list") {
    const std::string text = "seed = 42\n[points]\n\"01/add\" = 0.1\n01 = 0.2\n";
    CHECK(rubric_from(text).max_score() == 0.3);
    CHECK(rubric_from(text).seed == "42");
    CHECK(rubric_from("[points]\nscale = 3").max_score() == 3);
    CHECK(rubric_from(text, {"scale"}).max_score() == 0.2);
    CHECK(contains(refusal_of([&] { rubric_from(text, {"02"}); }), "gives it no points"));
}

TEST_CASE("a rubric from Notepad reads the same") {
    CHECK(rubric_from("\xEF\xBB\xBF[points]\r\nadd = 2\r\n").max_score() == 2);
    CHECK(rubric_from("title = \"\xDC"
                      "bung\"")
              .title == "Übung");
    std::string wide = "\xFF\xFE";
    for (const char letter : std::string("[points]\r\nadd = 2")) wide += {letter, '\0'};
    CHECK(rubric_from(wide).max_score() == 2);
}

TEST_CASE("a faulty rubric is refused with its line and the remedy") {
    const std::vector<std::array<std::string, 3>> cases{
        {"[points]\nadd = 0,5", ":2:", "decimal point"},
        {"[points]\n01/add = 1", ":2:", "in quotes"},
        {"title = “One”", ":1:", "plain quotes"},
        {"[partial]\nrule = 50%", ":2:", "\"50%\""},
        {"[partial]\nrule = 50", ":2:", "from 0 to 1"},
        {"[partial]\nraces = 0.5", ":2:", "race, barrier"},
        {"[point]\nadd = 1", ":1:", "`point` is not known"},
        {"points = 3", ":1:", "must be a section"},
        {"[points]", ":1:", "No exercise is listed"},
        {"[points]\nadd = 1\nseed = \"x\"", ":3:", "above the first"},
        {"[points]\n\nsum = 1", ":3:", "No exercise or chapter"},
        {"[points]\nadd = -1", ":2:", "from 0"},
        {"[points]\nadd = nan", ":2:", "from 0"},
        {"[points]\nadd = true", ":2:", "must be a number"},
        {"[points]\n\"01/add\" = 2\nadd = 1", ":3:", "Line 2 is about 01-first/add too"},
        {"[speed]\nadd = 1", ":2:", "yardstick"},
        {"[points]\nadd = 1\n[speed]\n02 = 1", ":4:", "under [points] too"},
        {"[speed]\ntranspose = { share = 0.5 }", ":2:", "needs `points`"},
        {"[late]\nat_most = 0.5", ":1:", "needs `per_day`"},
        {"[late]\nper_day = 0.1\ndue = \"01/02/2027\"", ":3:", "2027-03-01"},
        {"[late]\nper_day = 0.1\ndue = \"2027-02-30\"", ":3:", "2027-03-01"},
        {"[late]\nper_day = 0.1\n[late.days]\nstudent.a = 1", ":4:", "id in quotes"},
    };
    for (const auto& one : cases) {
        const std::string message = refusal_of([&] { rubric_from(one[0]); });
        CHECK_MESSAGE(contains(message, "rubric.toml" + one[1]), message);
        CHECK_MESSAGE(contains(message, one[2]), message);
    }
    CHECK(contains(refusal_of([] { read_rubric("absent.toml", sample_book(), {}); }), "No such file"));
    CHECK(contains(refusal_of([] { read_rubric(".", sample_book(), {}); }), "Is a directory"));
    CHECK(contains(refusal_of([] { rubric_from(""); }), "is empty"));
    CHECK(contains(refusal_of([] { rubric_from(std::string(2 << 20, '#')); }), "larger than 1 MiB"));
}

TEST_CASE("the first finding's kind decides partial credit, which a starter never gets") {
    const std::string text = "[points]\n01 = 3\n[partial]\nrule = \"50%\"\nleak = 0.333";
    CHECK(total_of(text, {failed(Kind::rule), failed(Kind::leak)}) == "2.5");
    report::Result starter = failed(Kind::rule);
    starter.status = report::Status::not_started;
    CHECK(total_of(text, {starter, failed(Kind::race)}) == "0");
}

TEST_CASE("what is not judged leaves no total, unless it is worth nothing") {
    CHECK(total_of("[points]\n01 = 1", {passed, not_judged}) == "not judged");
    CHECK(total_of("[points]\nadd = 1\n\"01/scale\" = 0", {passed, not_judged}) == "1");
}

TEST_CASE("speed points grow with the share of the yardstick, for a pass alone") {
    const std::string text = "[partial]\nrule = \"100%\"\n[speed]\n02 = 2";
    CHECK(rubric_from(text).needs_gpu());
    CHECK_FALSE(rubric_from(text, {"01"}).needs_gpu());
    CHECK(total_of(text, {missing, missing, at_share(0.9)}) == "3");
    CHECK(total_of(text, {missing, missing, at_share(0.2)}) == "1.5");
    CHECK(total_of(text, {missing, missing, failed(Kind::rule)}) == "1");
    CHECK(total_of(text, {missing, missing, passed}) == "not judged");
    CHECK(total_of("[speed]\n02 = { points = 2, share = \"40%\" }", {missing, missing, at_share(0.2)}) ==
          "2");
}

TEST_CASE("each begun day takes its part, up to the limit") {
    const std::chrono::sys_seconds five_pm = std::chrono::sys_days{2027y / 3 / 1} + 17h;
    Student late = student("7", "Student A", {passed});
    const auto total = [&](const std::string& more, Platform platform, std::chrono::seconds after) {
        late.submitted_at = five_pm + after;
        const Rubric rubric =
            rubric_from("[points]\nadd = 10\n[late]\nper_day = 0.1\nat_most = 0.25\n" + more);
        return spelled(score_of(late, rubric, platform).total);
    };
    const std::string due = "due = 2027-03-01T17:00:00-05:30\n";
    CHECK(total(due, Platform::gradescope, 330min) == "10");
    CHECK(total(due, Platform::gradescope, 330min + 1s) == "9");
    CHECK(total(due, Platform::blackboard, 24h + 1s) == "8");
    CHECK(total(due, Platform::blackboard, 500h) == "7.5");
    CHECK(total(due, Platform::blackboard, -500h) == "10");
    CHECK(total(due + "[late.days]\n7 = 0", Platform::blackboard, 500h) == "10");
    CHECK(total("due = \"2027-03-01 17:00\"", Platform::blackboard, 59s) == "10");
    CHECK(total("due = 2027-03-01", Platform::blackboard, 7h - 1s) == "10");
    CHECK(total("due = 2027-03-01", Platform::blackboard, 7h) == "9");
    late.marked_late = true;
    CHECK(total("", Platform::canvas, 0s) == "9");
}

TEST_CASE("a late rule that cannot be applied is refused") {
    const Rubric undated = rubric_from("[late]\nper_day = 0.1");
    const Rubric zoneless = rubric_from("[late]\nper_day = 0.1\ndue = 2027-03-01");
    CHECK_THROWS_AS(check_lateness(undated, Platform::blackboard), Error);
    CHECK_THROWS_AS(check_lateness(zoneless, Platform::gradescope), Error);
    CHECK(check_lateness(zoneless, Platform::blackboard).empty());
    CHECK(contains(check_lateness(zoneless, Platform::moodle), "[late.days]"));
}
