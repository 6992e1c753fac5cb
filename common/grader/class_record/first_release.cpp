#include "grader/class_record/first_release.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "base/strings.hpp"
#include "grader/outputs/labels.hpp"

namespace warpbook::grader {
namespace {

using Json = nlohmann::json;

// Without the verdicts, which are most of the file.
Json grades_in(const fs::path& out) {
    std::ifstream file(out / "grades.json");
    const auto is_wanted = [](int, Json::parse_event_t event, const Json& parsed) {
        return event != Json::parse_event_t::key ||
               (parsed != "findings" && parsed != "output" && parsed != "timings" && parsed != "counters");
    };
    Json all = Json::parse(file, is_wanted, false);
    return all.is_object() && all.contains("students") && fs::exists(out / ".work/format") ? all
                                                                                           : Json::object();
}

[[noreturn]] void refuse_to_add(const fs::path& out, const std::string& why) {
    throw Error("Nothing was changed. The class in " + shown(out) + " was graded by an earlier release, " +
                why);
}

}  // namespace

std::vector<std::string> exercises_graded_in(const fs::path& out) {
    return grades_in(out).value("exercises", std::vector<std::string>{});
}

Intake class_from_grades(const Store& store, const Rubric& rubric, const Terms& terms) {
    const fs::path out = store.folder().parent_path();
    const Json grades = grades_in(out);
    if (grades.empty() || grades.at("students").empty()) return {};
    if (grades.at("exercises") != rubric.exercises() ||
        grades["students"][0].at("max_score") != rubric.max_score() ||
        (terms.rubric.empty() && !grades.value("title", "").empty()))
        refuse_to_add(out, "on other terms. Give the same --rubric and --only as then.");
    if (terms.gradebook.empty() &&
        contains(read_file(out / ".outputs/grades.txt").value_or(""), " gradebook."))
        refuse_to_add(out, "with a gradebook. Give the same --gradebook as then.");

    Intake intake;
    FileNames names;
    for (const Json& student : grades.at("students")) {
        const Person person{student.at("id"), student.at("name"), student.at("days_late").get<int>()};
        const fs::path sources = out / "sources/students" / names.next({person.id, person.name});
        Upload& upload = intake.uploads.emplace_back(Upload{.folder = folder_for(person.id),
                                                            .people = {person},
                                                            .problem = student.at("problem"),
                                                            .notes = student.at("notes")});
        for (std::size_t index = 0; index < rubric.items.size(); ++index) {
            const Json& result = student.at("results").at(index);
            ChosenFile file{.uploaded_as = result.at("uploaded_as"),
                            .notes = result.at("notes"),
                            .is_starter = result.at("status") == "not-started",
                            .folder = upload.folder};
            if (file.uploaded_as.empty() && !file.is_starter)
                upload.fault = "Part of the download could not be read.";
            if (file.uploaded_as.empty()) continue;
            const book::Exercise& exercise = rubric.items[index].exercise;
            const fs::path copy = answer_path(store.answers(), upload.folder, exercise);
            std::optional<std::string> text = read_file(copy);
            if (!text) text = read_file(sources / (exercise.id() + ".cu"));
            if (text) write_file(copy, *text);
            if (!text && !file.is_starter)
                refuse_to_add(out, "and the answer of " + person.id +
                                       " is no longer there. Grade the download again first.");
            file.digest = digest_of(text.value_or(""));
            upload.answers.emplace(index, std::move(file));
        }
    }
    return intake;
}

}  // namespace warpbook::grader
