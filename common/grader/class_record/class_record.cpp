#include "grader/class_record/class_record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "base/unicode.hpp"

namespace warpbook::grader {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ChosenFile, uploaded_as, notes, digest, is_text, is_starter, folder,
                                   companions)

namespace {

using Json = nlohmann::json;

constexpr const char* record_name = "class.json";

Json json_in(const fs::path& file) {
    Json all = Json::parse(read_required_file(file), nullptr, false);
    if (!all.is_object())
        throw Error(shown(file) + " is damaged. Remove it, and grade the class's download again.");
    return all;
}

void write_json(const fs::path& file, const Json& all) {
    write_file(file, all.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n');
}

Json record_of(const Upload& upload, const Exercises& graded) {
    Json record{{"folder", upload.folder},   {"download_name", upload.download_name},
                {"group", upload.group},     {"marked_late", upload.marked_late},
                {"problem", upload.problem}, {"fault", upload.fault},
                {"notes", upload.notes},     {"people", Json::array()},
                {"answers", Json::object()}};
    if (upload.submitted_at) record["submitted_at"] = upload.submitted_at->time_since_epoch().count();
    for (const Person& person : upload.people) {
        record["people"].push_back({{"id", person.id}, {"name", person.name}});
        if (person.days_late) record["people"].back()["days_late"] = *person.days_late;
    }
    for (const auto& [exercise, file] : upload.answers) record["answers"][graded.at(exercise)->id()] = file;
    return record;
}

Upload upload_in(const Json& record, const Exercises& graded) {
    Upload upload{.folder = record.at("folder"),
                  .download_name = record.at("download_name"),
                  .group = record.at("group"),
                  .marked_late = record.at("marked_late"),
                  .problem = record.at("problem"),
                  .fault = record.at("fault"),
                  .notes = record.at("notes")};
    if (record.contains("submitted_at"))
        upload.submitted_at.emplace(std::chrono::seconds(record["submitted_at"].get<std::int64_t>()));
    for (const Json& person : record.at("people")) {
        upload.people.push_back({person.at("id"), person.at("name")});
        if (person.contains("days_late")) upload.people.back().days_late = person["days_late"].get<int>();
    }
    for (std::size_t index = 0; index < graded.size(); ++index) {
        if (const auto found = record.at("answers").find(graded[index]->id());
            found != record.at("answers").end())
            upload.answers.emplace(index, found->get<ChosenFile>());
    }
    return upload;
}

auto is_student(const std::string& id) {
    return [id = folded(id)](const Person& person) { return folded(person.id) == id; };
}

// The place of the student's upload; past the end if there is none.
std::size_t upload_with(const Intake& intake, const std::string& id) {
    return std::ranges::find_if(
               intake.uploads,
               [&](const Upload& upload) { return std::ranges::any_of(upload.people, is_student(id)); }) -
           intake.uploads.begin();
}

// Empty for no answer, and for the starter.
std::string work_in(const Intake& intake, const std::string& id, std::size_t exercise) {
    const std::size_t place = upload_with(intake, id);
    if (place == intake.uploads.size()) return "";
    const auto found = intake.uploads[place].answers.find(exercise);
    return found == intake.uploads[place].answers.end() || found->second.is_starter ? ""
                                                                                    : found->second.digest;
}

// An upload that is this student's alone: a member of a group gets a copy of the group's.
Upload& own_upload(Intake& intake, const Person& person) {
    const std::size_t place = upload_with(intake, person.id);
    if (place == intake.uploads.size()) return intake.uploads.emplace_back(Upload{.people = {person}});
    Upload& shared = intake.uploads[place];
    if (shared.people.size() == 1) return shared;
    Upload own = shared;
    std::erase_if(own.people, std::not_fn(is_student(person.id)));
    std::erase_if(shared.people, is_student(person.id));
    own.group.clear();
    own.download_name.clear();
    intake.notes.push_back(
        fmt::format("What was added for {} does not count for the rest of their group. Add it for each "
                    "member who is to have it.",
                    person.id));
    return intake.uploads.emplace_back(std::move(own));
}

void merge(Upload& own, const Upload& added) {
    for (const auto& [exercise, file] : added.answers) {
        if (file.is_starter && own.answers.contains(exercise)) continue;
        own.answers[exercise] = file;
    }
    own.notes.insert(own.notes.end(), added.notes.begin(), added.notes.end());
    if (!added.fault.empty()) own.fault = added.fault;
    if (!own.answers.empty() || !added.problem.empty())
        own.problem = own.answers.empty() ? added.problem : "";
}

}  // namespace

std::optional<Terms> ClassRecord::terms_in(const fs::path& out) {
    const fs::path file = out / ".work" / record_name;
    if (stamp_of(file).empty()) return std::nullopt;
    const Json terms = json_in(file).at("terms");
    return Terms{terms.at("rubric").get<std::string>(),
                 terms.at("gradebook").get<std::string>(),
                 terms.at("column"),
                 terms.at("only"),
                 terms.at("device"),
                 terms.at("cpu_seconds"),
                 terms.at("memory_mib")};
}

void ClassRecord::save(const Intake& download, const Terms& terms) const {
    const auto whole = [](const fs::path& path) { return path.empty() ? "" : fs::absolute(path).string(); };
    Json all{{"platform", download.platform},
             {"notes", download.notes},
             {"exercises", Json::array()},
             {"uploads", Json::array()}};
    all["terms"] = {{"rubric", whole(terms.rubric)}, {"gradebook", whole(terms.gradebook)},
                    {"column", terms.column},        {"only", terms.only},
                    {"device", terms.device},        {"cpu_seconds", terms.cpu_seconds},
                    {"memory_mib", terms.memory_mib}};
    for (const book::Exercise* exercise : graded_) all["exercises"].push_back(exercise->id());
    for (const Upload& upload : download.uploads) all["uploads"].push_back(record_of(upload, graded_));
    write_json(store_.folder() / record_name, all);
}

std::optional<Intake> ClassRecord::load() const {
    if (!fs::exists(store_.folder() / record_name)) return std::nullopt;
    const Json all = json_in(store_.folder() / record_name);
    const std::vector<std::string> read_for = all.at("exercises");
    for (const book::Exercise* exercise : graded_) {
        if (std::ranges::count(read_for, exercise->id()) > 0 || all.at("uploads").empty()) continue;
        throw Error(
            fmt::format("The class in {} was not graded on {}. Grade its download on that first, or give "
                        "--out another folder.",
                        shown(store_.folder().parent_path()), exercise->id()));
    }
    Intake intake{.platform = all.at("platform"), .notes = all.at("notes")};
    for (const Json& record : all.at("uploads")) intake.uploads.push_back(upload_in(record, graded_));
    return intake;
}

fs::path ClassRecord::addition_file(int number) const {
    return store_.folder() / "added" / fmt::format("{}.json", number);
}

void ClassRecord::add(Upload upload, const Intake& download) const {
    // Named by its content, so that the same upload given twice keeps its verdicts.
    const std::string& id = upload.people.at(0).id;
    const std::string folder =
        added_mark +
        folder_for(id + record_of(upload, graded_).dump(-1, ' ', false, Json::error_handler_t::replace));
    const fs::path copies = store_.new_answers() / upload.folder;
    fs::create_directories(store_.answers());
    if (fs::exists(copies) && !fs::exists(store_.answers() / folder))
        fs::rename(copies, store_.answers() / folder);
    fs::remove_all(store_.new_answers());

    Json replaces = Json::object();
    for (auto& [exercise, file] : upload.answers) {
        file.folder = folder;
        replaces[graded_[exercise]->id()] = work_in(download, id, exercise);
    }
    const Json addition{{"upload", record_of(upload, graded_)}, {"replaces", replaces}};
    int number = 1;
    while (fs::exists(addition_file(number))) ++number;
    if (number == 1 || json_in(addition_file(number - 1)) != addition)
        write_json(addition_file(number), addition);
}

void ClassRecord::apply_additions(Intake& intake) const {
    std::vector<Upload> additions;
    for (int number = 1; fs::exists(addition_file(number)); ++number) {
        const Json addition = json_in(addition_file(number));
        Upload& added = additions.emplace_back(upload_in(addition.at("upload"), graded_));
        std::erase_if(added.answers, [&](const auto& answer) {
            const std::string exercise = graded_[answer.first]->id();
            const std::string now = work_in(intake, added.people.at(0).id, answer.first);
            if (now.empty() || now == addition.at("replaces").value(exercise, "")) return false;
            if (now != answer.second.digest) {
                intake.notes.push_back(
                    fmt::format("The download has a new answer by {} to {}. It was graded in place of the "
                                "one that --student added.",
                                added.people[0].id, exercise));
            }
            return true;
        });
    }
    for (const Upload& added : additions) {
        const bool is_known = upload_with(intake, added.people.at(0).id) < intake.uploads.size();
        if (is_known && !added.problem.empty())
            intake.notes.push_back(fmt::format("The upload that was added for {} changed nothing. {}",
                                               added.people[0].id, added.problem));
        if (!is_known || !added.answers.empty()) merge(own_upload(intake, added.people[0]), added);
    }
}

}  // namespace warpbook::grader
