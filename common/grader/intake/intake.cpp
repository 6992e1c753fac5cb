#include "grader/intake/intake.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/encoding.hpp"
#include "base/errors.hpp"
#include "base/strings.hpp"
#include "grader/intake/owners.hpp"
#include "grader/intake/rosters.hpp"

namespace warpbook::grader {
namespace {

// Hands each entry of a download to its owner's AnswerFinder.
class DownloadReader {
public:
    DownloadReader(DownloadLayout layout, const AnswerFinder::Settings& settings)
        : layout_(std::move(layout)), settings_(settings) {
        intake_.platform = layout_.platform;
        if (layout_.is_one_upload)
            upload_for({.owner = layout_.name, .person = {layout_.name, layout_.name}});
        if (layout_.platform == Platform::plain && !layout_.wrapper.empty()) {
            intake_.notes.push_back("The students were taken from inside " + joined(layout_.wrapper, "/") +
                                    "/.");
        }
    }

    bool take(const formats::FileEntry& entry) {
        const auto [wrapper_end, top] = std::ranges::mismatch(layout_.wrapper, entry.path);
        if (top == entry.path.end()) return true;
        if (is_system_clutter(*top)) return false;
        if (wrapper_end != layout_.wrapper.end()) return leave_aside(entry);

        const bool is_folder = top + 1 != entry.path.end() || entry.type == formats::FileEntry::Type::folder;
        const Label label = layout_.label_of(*top, is_folder, settings_.matcher);
        if (label.role == Label::Role::upload) {
            if (!entry.name_encoding.empty()) name_encoding_ = entry.name_encoding;
            Names path(top + 1, entry.path.end());
            if (!label.file.empty()) path.insert(path.begin(), label.file);
            // A link among the uploads is the instructor's, but one within an upload is the student's.
            const bool is_students_link = entry.is_behind_link && layout_.is_one_upload;
            OpenUpload& open = upload_for(label);
            open.names.emplace(label.attachment, is_folder ? *top + "/" : *top);
            return open.finder.take(
                is_students_link ? formats::FileEntry{.type = formats::FileEntry::Type::link} : entry, path,
                label);
        }
        if (label.role == Label::Role::aside || is_folder || entry.type != formats::FileEntry::Type::file)
            return leave_aside(entry);
        if (label.role == Label::Role::receipt) {
            take_receipt(entry, label);
        } else {
            take_roster(entry);
        }
        return false;
    }

    Intake finish(const ClassList& gradebook, const ClassList& roster) && {
        for (auto open = open_uploads_.begin(); open != open_uploads_.end();
             open = open_uploads_.erase(open)) {
            const auto& [finder, submission, is_confirmed, names] = open->second;
            Upload& upload = intake_.uploads.emplace_back(std::move(open->second.finder).finish());
            upload.owner = open->first;
            upload.people = submission.people;
            if (submission.created_at) upload.submitted_at = submission.created_at;
            if (!names.empty()) upload.download_name = names.rbegin()->second;
            if (layout_.platform == Platform::plain && !names.empty() &&
                names.begin()->first != names.rbegin()->first) {
                intake_.notes.push_back(
                    fmt::format("{} was taken for a newer upload by the student of {}. If they are two "
                                "students, rename it.",
                                upload.download_name, names.begin()->second));
            }
            const bool needs_confirming =
                layout_.platform == Platform::blackboard || layout_.platform == Platform::gradescope;
            if (needs_confirming && !is_confirmed) ++unconfirmed_;
        }
        if (!layout_.is_one_upload) settle_owners(intake_, gradebook, roster);
        for (Upload& upload : intake_.uploads) {
            if (upload.people.size() > 1)
                upload.notes.push_back(
                    fmt::format("This is the upload of a group of {}.", upload.people.size()));
            for (Person& person : upload.people) settle(person, upload.owner);
        }
        if (unconfirmed_ > 0) {
            intake_.notes.push_back(fmt::format(
                "For {} of the uploads, {}, so the id comes from the file's name.", unconfirmed_,
                layout_.platform == Platform::blackboard ? "there is no receipt"
                                                         : "submission_metadata.yml names nobody"));
        }
        if (!name_encoding_.empty()) {
            intake_.notes.push_back("Some names of files or folders are not UTF-8, so they were read as " +
                                    name_encoding_ +
                                    ". If students' names look wrong, pack the class again with UTF-8 names, "
                                    "as 7-Zip does in its .7z format.");
        }
        if (!aside_.empty())
            intake_.notes.push_back("Not taken for submissions: " + joined(aside_, ", ") + ".");
        return std::move(intake_);
    }

private:
    struct OpenUpload {
        AnswerFinder finder;
        Submission submission;
        bool is_confirmed = false;                               // By a receipt or a roster.
        std::set<std::pair<std::int64_t, std::string>> names{};  // In the download, the newest last.
    };

    OpenUpload& upload_for(const Label& label) {
        if (const auto known = open_uploads_.find(label.owner); known != open_uploads_.end())
            return known->second;
        return open_uploads_.emplace(label.owner, OpenUpload{{settings_, label.owner}, {{label.person}}})
            .first->second;
    }

    bool leave_aside(const formats::FileEntry& entry) {
        aside_.push_back(joined(entry.path, "/"));
        return false;
    }

    void take_receipt(const formats::FileEntry& entry, const Label& label) {
        OpenUpload& open = upload_for(label);
        open.finder.take(entry, {}, label);
        if (const std::optional<Person> person = read_receipt(entry)) {
            open.submission.people = {*person};
            open.is_confirmed = true;
        }
    }

    void take_roster(const formats::FileEntry& entry) {
        for (auto& [folder, submission] : read_gradescope_roster(entry)) {
            if (submission.people.empty()) continue;
            OpenUpload& open = upload_for({.owner = folder});
            open.submission = std::move(submission);
            open.is_confirmed = true;
        }
    }

    // Gives the person a name, and an id that nobody else has.
    void settle(Person& person, const std::string& owner) {
        if (person.id.empty()) person.id = person.name.empty() ? owner : person.name;
        if (person.name.empty()) person.name = person.id;
        const std::string wanted = person.id;
        for (int number = 2; !ids_.insert(person.id).second; ++number)
            person.id = fmt::format("{} ({})", wanted, number);
        if (person.id != wanted) {
            intake_.notes.push_back(
                fmt::format("Two uploads have the id {}. {} is listed as {}.", wanted, owner, person.id));
        }
    }

    DownloadLayout layout_;
    const AnswerFinder::Settings& settings_;
    std::map<std::string, OpenUpload> open_uploads_;
    std::vector<std::string> aside_;
    std::set<std::string> ids_;
    std::string name_encoding_;
    int unconfirmed_ = 0;
    Intake intake_;
};

}  // namespace

Intake take_in(const Download& download, const AnswerFinder::Settings& settings) {
    std::error_code error;
    const fs::path path = fs::canonical(download.path, error);
    if (error) throw Error(fmt::format("Cannot read {}: {}.", download.path.string(), error.message()));
    const std::string name = decode_text(path.filename().native()).value_or(Decoded{}).text;
    const bool is_archive = !fs::is_directory(path);
    const auto walk = [&](const formats::EntryVisitor& visit) {
        if (is_archive && download.is_one_upload && may_hold_code(name))
            return formats::walk_file(path, name, visit);
        is_archive ? formats::walk_archive(path, name, visit)
                   : formats::walk_folder(path, download.except, visit);
    };
    try {
        DownloadLayout layout = download.is_one_upload
                                    ? DownloadLayout{.is_one_upload = true, .name = name}
                                    : recognise_layout(name, is_archive, walk, settings.matcher);
        const ClassList gradebook = list_in_gradebook(download.gradebook, layout.platform);
        const ClassList roster = read_roster(download.roster, layout.platform);
        for (const ClassList* list : {&gradebook, &roster}) {
            for (const ClassList::Row& row : list->rows) {
                layout.known.emplace(row.id, row.name);
                if (!row.group.empty()) layout.known.emplace(row.id, row.group);
            }
        }
        DownloadReader reader(std::move(layout), settings);
        walk([&](const formats::FileEntry& entry) { return reader.take(entry); });
        return std::move(reader).finish(gradebook, roster);
    } catch (const formats::Unreadable& cause) {
        throw Error(
            fmt::format("{} {}. Give the class's folder or archive, and download it again if need be.",
                        download.path.string(), cause.what()));
    }
}

}  // namespace warpbook::grader
