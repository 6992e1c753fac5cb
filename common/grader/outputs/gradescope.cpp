#include "grader/outputs/gradescope.hpp"

#include <nlohmann/json.hpp>

#include "grader/outputs/feedback.hpp"
#include "report/terminal/terminal.hpp"

namespace warpbook::grader {

using Json = nlohmann::json;

GradescopeMetadata read_gradescope_metadata(const std::filesystem::path& root) {
    const Json all = Json::parse(read_file(root / "submission_metadata.json").value_or(""), nullptr, false);
    const auto first_of = [&](std::initializer_list<const char*> places) {
        for (const char* place : places) {
            const Json::json_pointer pointer(place);
            if (all.contains(pointer) && all[pointer].is_string() && !all[pointer].get<std::string>().empty())
                return all[pointer].get<std::string>();
        }
        return std::string();
    };
    return {first_of({"/users/0/sid", "/users/0/email"}), read_moment(first_of({"/created_at"})),
            read_moment(first_of({"/users/0/assignment/due_date", "/assignment/due_date"}))};
}

void write_gradescope_results(const std::filesystem::path& root, const Student& student, const Score& score) {
    report::Document overview;
    if (!score.total) {
        overview.paragraph(
            "NOT JUDGED IN FULL. The number that Gradescope shows counts only the exercises that were "
            "judged, and is not your grade. Submit again, and tell your instructor if this message stays.",
            report::Style::plain, 0);
        overview.gap();
    }
    write_overview(overview, student, score);
    Json results{{"output", report::text_of(overview)},
                 {"output_format", "text"},
                 {"test_output_format", "text"},
                 {"tests", Json::array()}};
    results["score"] = score.so_far;
    if (!score.total) results["extra_data"] = {{"not_judged", true}};

    for (std::size_t index = 0; index < score.marks.size(); ++index) {
        const Attempt& attempt = student.attempts[index];
        const Mark& mark = score.marks[index];
        report::Document verdict;
        write_attempt(verdict, attempt, mark, Audience::student);
        Json test{{"name", attempt.result.exercise + (mark.points ? "" : " (not judged)")},
                  {"output", report::text_of(verdict)},
                  {"visibility", "visible"}};
        if (mark.points) {
            test["score"] = *mark.points;
            test["max_score"] = mark.most;
            test["status"] = attempt.result.status == report::Status::passed ? "passed" : "failed";
        }
        results["tests"].push_back(std::move(test));
    }
    write_file(root / "results/results.json",
               results.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

}  // namespace warpbook::grader
