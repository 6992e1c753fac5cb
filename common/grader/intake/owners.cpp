#include "grader/intake/owners.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/strings.hpp"
#include "base/unicode.hpp"
#include "grader/intake/canvas_names.hpp"

namespace warpbook::grader {
namespace {

using Row = ClassList::Row;
using Rows = std::vector<const Row*>;

std::string name_in_download(const Upload& upload) {
    return upload.download_name.empty() ? upload.owner : upload.download_name;
}

[[noreturn]] void refuse_owners(const std::vector<std::string>& uploads, const std::string& why) {
    constexpr std::size_t most = 10;
    std::string message = "Nobody was graded, because it is not known whose work this is:";
    for (std::size_t index = 0; index < std::min(uploads.size(), most); ++index)
        message += "\n    " + uploads[index];
    if (uploads.size() > most) message += fmt::format("\n    and {} more", uploads.size() - most);
    throw Error(message + "\n" + why);
}

// For a folder or a clone. GitHub spells "Team One" as team-one.
std::string as_slug(std::string_view name) {
    std::string slug = as_in_a_file_name(name);
    std::ranges::replace(slug, ' ', '-');
    return slug;
}

// A list's students by id, and its groups and users by the names that their uploads have.
class Directory {
public:
    explicit Directory(ClassList list) : list_(std::move(list)) {
        for (const Row& row : list_.rows) {
            if (by_id_.emplace(folded(row.id), &row).second || student(row.id)->group != row.group) {
                if (!row.group.empty()) groups_[as_slug(row.group)].push_back(&row);
            }
            if (!row.user.empty()) users_[as_slug(row.user)].push_back(&row);
        }
    }
    Directory(const Directory&) = delete;
    Directory& operator=(const Directory&) = delete;

    const ClassList& list() const { return list_; }

    const Row* student(const std::string& id) const {
        const auto found = by_id_.find(folded(id));
        return found != by_id_.end() ? found->second : nullptr;
    }

    Rows group(const std::string& name) const { return rows_in(groups_, name, &Row::group); }

    // The student with the rest of their group.
    Rows with_group(const Row& row) const {
        if (row.group.empty()) return {&row};
        Rows members = groups_.at(as_slug(row.group));
        std::erase_if(members, [&](const Row* member) { return member->group != row.group; });
        return members;
    }

    // Whoever is meant by a group's name, a user name or an id.
    Rows owners_of(const std::string& name) const {
        if (Rows members = group(name); !members.empty()) return members;
        const Rows users = rows_in(users_, name, &Row::id);
        const Row* row = users.empty() ? student(name) : users.front();
        return row != nullptr ? with_group(*row) : Rows{};
    }

private:
    Rows rows_in(const std::map<std::string, Rows>& by_slug, const std::string& name,
                 std::string Row::*identity) const {
        const auto found = by_slug.find(as_slug(name));
        if (found == by_slug.end()) return {};
        const std::string& first = found->second.front()->*identity;
        for (const Row* row : found->second) {
            if (row->*identity != first)
                refuse_owners({name}, fmt::format("In {}, that could be \"{}\" or \"{}\".", shown(list_.file),
                                                  first, row->*identity));
        }
        return found->second;
    }

    ClassList list_;
    std::map<std::string, const Row*> by_id_;
    std::map<std::string, Rows> groups_;
    std::map<std::string, Rows> users_;
};

void give_to(Upload& upload, const Rows& rows) {
    const Person sender = upload.people.at(0);
    upload.people.clear();
    for (const Row* row : rows)
        upload.people.push_back({row->id, row->name.empty() && row->id == sender.id && rows.size() == 1
                                              ? sender.name
                                              : row->name});
    upload.group = rows.front()->group;
}

void require_one_upload_each(const Intake& intake, const ClassList& list) {
    std::map<std::string, const Upload*> by_id;
    for (const Upload& upload : intake.uploads) {
        for (const Person& person : upload.people) {
            const auto [other, is_first] = by_id.emplace(person.id, &upload);
            if (is_first) continue;
            throw Error(fmt::format(
                "Nobody was graded, because by {} the student {} has two uploads:\n    {}\n    {}\nMove the "
                "one that does not count out of the download.{}",
                shown(list.file), person.id, name_in_download(*other->second), name_in_download(upload),
                upload.group.empty() ? "" : " If this is no group assignment, remove the column of groups."));
        }
    }
}

// With blind marking the name is Moodle's word for a participant, as in the first column.
bool is_participants_own(const Upload& upload, const Row* row) {
    const std::string& name = upload.people.at(0).name;
    return row != nullptr &&
           (names_agree(name, row->name) || (!row->cells.empty() && names_agree(name, row->cells[0])));
}

// In another language, the column of groups is the one that has the names which are not participants'.
ClassList with_groups_found(ClassList worksheet, const Intake& intake) {
    if (worksheet.has_groups() || worksheet.rows.empty()) return worksheet;
    const Directory directory(worksheet);
    std::set<std::string> strangers;
    for (const Upload& upload : intake.uploads) {
        if (!is_participants_own(upload, directory.student(upload.people.at(0).id)))
            strangers.insert(as_slug(upload.people[0].name));
    }
    for (std::size_t column = 2; column < worksheet.rows[0].cells.size(); ++column) {
        const auto names_one = [&](const Row& row) {
            return row.cells[column] != row.name && strangers.contains(as_slug(row.cells[column]));
        };
        if (std::ranges::none_of(worksheet.rows, names_one)) continue;
        for (Row& row : worksheet.rows) row.group = row.cells[column];
        break;
    }
    return worksheet;
}

// The number in a group's upload is the group's own, and can be some participant's too.
void settle_moodle(Intake& intake, const Directory& directory) {
    const ClassList& list = directory.list();
    const bool has_groups = list.has_groups();
    std::vector<std::string> unknown;
    std::vector<std::string> doubtful;
    std::size_t from_moodle = 0;
    for (Upload& upload : intake.uploads) {
        if (!contains(upload.download_name, "assignsubmission_")) continue;
        ++from_moodle;
        const Person sender = upload.people.at(0);
        const Row* row = directory.student(sender.id);
        if (const Rows members = directory.group(sender.name); !members.empty()) {
            give_to(upload, members);
        } else if (is_participants_own(upload, row)) {
            continue;
        } else if (has_groups || sender.id.empty()) {
            unknown.push_back(upload.download_name);
        } else if ((row != nullptr && !row->name.empty()) || sounds_like_a_group(sender.name)) {
            doubtful.push_back(
                upload.download_name +
                (row != nullptr ? fmt::format(", but participant {} is {}", row->id, row->name) : ""));
        }
    }
    if (2 * doubtful.size() >= from_moodle) unknown.insert(unknown.end(), doubtful.begin(), doubtful.end());
    if (!unknown.empty()) {
        refuse_owners(
            unknown,
            has_groups
                ? fmt::format("{} has no group or participant of that name. Download the worksheet and the "
                              "submissions again, from the same assignment.",
                              shown(list.file))
                : "In a group assignment the number is the group's, and only the grading worksheet says who "
                  "belongs. Give this assignment's worksheet, with its Group column, with --gradebook.");
    }
    if (!doubtful.empty())
        intake.notes.push_back("Look at whose work these are before you upload: " + joined(doubtful, "; ") +
                               ".");
    if (list.rows.empty())
        intake.notes.emplace_back(
            "The ids are the numbers in Moodle's download. In a group assignment those are not students': "
            "give the worksheet with --gradebook then.");
    if (has_groups) require_one_upload_each(intake, list);
}

// A group's upload has the id of one member.
void settle_canvas(Intake& intake, const Directory& gradebook, const Directory& roster) {
    std::vector<std::string> without_members;
    for (Upload& upload : intake.uploads) {
        Person& sender = upload.people.at(0);
        const Row* member = roster.student(sender.id);
        const Row* row = gradebook.student(sender.id);
        if (member != nullptr && !member->group.empty()) {
            give_to(upload, roster.with_group(*member));
        } else if (sounds_like_a_group(sender.name) &&
                   !(row != nullptr && is_canvas_spelling(sender.name, row->name))) {
            without_members.push_back(sender.name);
            if (row != nullptr) sender.name = row->name;
        }
    }
    if (without_members.empty()) return;
    intake.notes.push_back(
        "Canvas's download names one member of each group, and only that one was graded for " +
        joined(without_members, ", ") +
        ". For the others, give Canvas's export of the groups with --roster.");
}

// The start that most of the names have before a known one: "homework-2-" for clones such as homework-2-ada.
std::string commonest_prefix(const Intake& intake, const Directory& roster) {
    std::map<std::string, int> counts{{"", 0}};
    for (const Upload& upload : intake.uploads) {
        const std::string& name = upload.owner;
        for (std::size_t at = 0; at < name.size(); ++at) {
            if ((at == 0 || name[at - 1] == '-' || name[at - 1] == '_') &&
                !roster.owners_of(name.substr(at)).empty())
                ++counts[name.substr(0, at)];
        }
    }
    return std::ranges::max_element(counts, {}, &decltype(counts)::value_type::second)->first;
}

void settle_by_roster(Intake& intake, const Directory& roster) {
    const std::string prefix = commonest_prefix(intake, roster);
    std::vector<std::string> unknown;
    for (Upload& upload : intake.uploads) {
        Rows owners =
            upload.owner.starts_with(prefix) ? roster.owners_of(upload.owner.substr(prefix.size())) : Rows{};
        if (owners.empty() && intake.platform == Platform::blackboard)
            owners = roster.owners_of(upload.people.at(0).id);
        if (owners.empty()) owners = roster.owners_of(upload.owner);
        if (!owners.empty()) {
            give_to(upload, owners);
        } else if (intake.platform == Platform::plain) {
            unknown.push_back(name_in_download(upload));
        }
    }
    if (!unknown.empty())
        refuse_owners(unknown, "Add a row for each to " + shown(roster.list().file) +
                                   ", or move it out of the download.");
}

}  // namespace

void settle_owners(Intake& intake, const ClassList& gradebook, const ClassList& roster) {
    if (intake.platform == Platform::moodle) {
        settle_moodle(intake, Directory(roster.has_groups() ? roster : with_groups_found(gradebook, intake)));
    } else if (intake.platform == Platform::canvas) {
        settle_canvas(intake, Directory(gradebook), Directory(roster));
    } else if (intake.platform == Platform::gradescope && !roster.rows.empty()) {
        throw Error("Gradescope's download says itself who is in each group, so leave out --roster.");
    } else if (!roster.rows.empty()) {
        settle_by_roster(intake, Directory(roster));
    }
    if (!roster.rows.empty()) require_one_upload_each(intake, roster);
}

}  // namespace warpbook::grader
