#include "grader/intake/intake.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/encoding.hpp"
#include "base/errors.hpp"
#include "base/strings.hpp"
#include "grader/intake/rosters.hpp"

namespace warpbook::grader {
namespace {

// Hands each entry of a download to its owner's sifter.
class Desk {
public:
    Desk(Arrangement arrangement, const Sifter::Setting& setting)
        : arrangement_(std::move(arrangement)), setting_(setting) {
        intake_.platform = arrangement_.platform;
        if (arrangement_.is_one_upload)
            pile_for({.owner = arrangement_.name, .person = {arrangement_.name, arrangement_.name}});
        if (arrangement_.platform == Platform::plain && !arrangement_.wrapper.empty()) {
            intake_.notes.push_back("The students were taken from inside " +
                                    joined(arrangement_.wrapper, "/") + "/.");
        }
    }

    bool take(const Entry& entry) {
        const auto [wrapper_end, top] = std::ranges::mismatch(arrangement_.wrapper, entry.path);
        if (top == entry.path.end()) return true;
        if (is_litter(*top)) return false;
        if (wrapper_end != arrangement_.wrapper.end()) return leave_aside(entry);

        const bool is_folder = top + 1 != entry.path.end() || entry.type == Entry::Type::folder;
        const Label label = arrangement_.label_of(*top, is_folder, setting_.matcher);
        if (label.role == Label::Role::upload) {
            Names path(top + 1, entry.path.end());
            if (!label.file.empty()) path.insert(path.begin(), label.file);
            // A link among the uploads is the instructor's, but one within an upload is the student's.
            const bool is_students_link = entry.is_behind_link && arrangement_.is_one_upload;
            return pile_for(label).sifter.take(is_students_link ? Entry{.type = Entry::Type::link} : entry,
                                               path, label);
        }
        if (label.role == Label::Role::aside || is_folder || entry.type != Entry::Type::file)
            return leave_aside(entry);
        if (label.role == Label::Role::receipt) {
            take_receipt(entry, label);
        } else {
            take_roster(entry);
        }
        return false;
    }

    Intake finish() && {
        for (auto pile = piles_.begin(); pile != piles_.end(); pile = piles_.erase(pile)) {
            const Submission& submission = pile->second.submission;
            Upload& upload = intake_.uploads.emplace_back(std::move(pile->second.sifter).finish());
            upload.people = submission.people;
            if (submission.created_at) upload.submitted_at = submission.created_at;
            if (upload.people.size() > 1) {
                upload.notes.push_back(
                    fmt::format("This is the upload of a group of {}.", upload.people.size()));
            }
            for (Person& person : upload.people) settle(person, pile->first, pile->second.is_confirmed);
        }
        if (unconfirmed_ > 0) {
            intake_.notes.push_back(fmt::format(
                "For {} of the uploads, {}, so the id comes from the file's name.", unconfirmed_,
                arrangement_.platform == Platform::blackboard ? "there is no receipt"
                                                              : "submission_metadata.yml names nobody"));
        }
        if (!aside_.empty())
            intake_.notes.push_back("Not taken for submissions: " + joined(aside_, ", ") + ".");
        return std::move(intake_);
    }

private:
    struct Pile {
        Sifter sifter;
        Submission submission;
        bool is_confirmed = false;  // By a receipt or a roster.
    };

    Pile& pile_for(const Label& label) {
        if (const auto known = piles_.find(label.owner); known != piles_.end()) return known->second;
        return piles_.emplace(label.owner, Pile{{setting_, label.owner}, {{label.person}}}).first->second;
    }

    bool leave_aside(const Entry& entry) {
        aside_.push_back(joined(entry.path, "/"));
        return false;
    }

    void take_receipt(const Entry& entry, const Label& label) {
        Pile& pile = pile_for(label);
        pile.sifter.take(entry, {}, label);
        if (const std::optional<Person> person = read_receipt(entry)) {
            pile.submission.people = {*person};
            pile.is_confirmed = true;
        }
    }

    void take_roster(const Entry& entry) {
        for (auto& [folder, submission] : read_gradescope_roster(entry)) {
            if (submission.people.empty()) continue;
            Pile& pile = pile_for({.owner = folder});
            pile.submission = std::move(submission);
            pile.is_confirmed = true;
        }
    }

    // Gives the person a name, and an id that nobody else has.
    void settle(Person& person, const std::string& owner, bool is_confirmed) {
        const bool needs_confirming =
            arrangement_.platform == Platform::blackboard || arrangement_.platform == Platform::gradescope;
        if (needs_confirming && !is_confirmed) ++unconfirmed_;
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

    Arrangement arrangement_;
    const Sifter::Setting& setting_;
    std::map<std::string, Pile> piles_;
    std::vector<std::string> aside_;
    std::set<std::string> ids_;
    int unconfirmed_ = 0;
    Intake intake_;
};

}  // namespace

Intake take_in(const Download& download, const Sifter::Setting& setting) {
    std::error_code error;
    const fs::path path = fs::canonical(download.path, error);
    if (error) throw Error(fmt::format("Cannot read {}: {}.", download.path.string(), error.message()));
    const std::string name = decode_name(path.filename().native());
    const bool is_archive = !fs::is_directory(path);
    const auto walk = [&](const Visitor& visit) {
        is_archive ? walk_archive(path, name, visit) : walk_folder(path, download.except, visit);
    };
    try {
        Desk desk(download.is_one_upload ? Arrangement{.is_one_upload = true, .name = name}
                                         : recognise_arrangement(name, is_archive, walk, setting.matcher),
                  setting);
        walk([&](const Entry& entry) { return desk.take(entry); });
        return std::move(desk).finish();
    } catch (const Unreadable& cause) {
        throw Error(
            fmt::format("{} {}. Give the class's folder or archive, and download it again if need be.",
                        download.path.string(), cause.what()));
    }
}

}  // namespace warpbook::grader
