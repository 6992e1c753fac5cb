#include "grader/intake/download_layout.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <regex>
#include <utility>

#include "base/errors.hpp"
#include "base/words.hpp"
#include "grader/intake/canvas_names.hpp"
#include "grader/intake/rosters.hpp"

namespace warpbook::grader {
namespace {

using Role = Label::Role;

// The names in one folder, and whether each is a folder's.
using Listing = std::map<std::string, bool>;

// The default group has no number.
std::optional<Label> moodle_label(const std::string& name, const KnownNames&) {
    static const std::regex pattern(R"((.*?)_(?:(\d*)_)?assignsubmission_[a-z]+(?:_(.*))?)");
    std::smatch parts;
    if (!std::regex_match(name, parts, pattern)) return std::nullopt;
    return Label{
        .owner = parts.length(2) > 0 ? parts[2] : parts[1], .person = {parts[2], parts[1]}, .file = parts[3]};
}

// Both the assignment's title and the user name may hold underscores, so only the receipt says for sure where
// one ends. The word "attempt" is in the site's language.
std::optional<Label> blackboard_label(const std::string& name, const KnownNames&) {
    static const std::regex pattern(R"((.+?_([^_]+))_[^_]+_(\d{4}(?:-\d\d){5})(?:\.txt|_(.+)))");
    std::smatch parts;
    if (!std::regex_match(name, parts, pattern)) return std::nullopt;
    return Label{.role = parts[4].matched ? Role::upload : Role::receipt,
                 .owner = parts[1],
                 .person = {parts[2], parts[2]},
                 .attempt = read_timestamp(parts[3]),
                 .file = parts[4]};
}

std::optional<Label> gradescope_label(const std::string& name, const KnownNames&) {
    static const std::regex pattern(R"(submission_\d+)");
    if (name == "submission_metadata.yml") return Label{.role = Role::roster};
    if (!std::regex_match(name, pattern)) return std::nullopt;
    return Label{.owner = name, .person = {name, name}};
}

struct Naming {
    Platform platform;
    std::optional<Label> (*read)(const std::string& name, const KnownNames& known);
};

// Canvas comes last, since other platforms' names can fit its pattern.
constexpr std::array<Naming, 4> namings{{{Platform::moodle, moodle_label},
                                         {Platform::blackboard, blackboard_label},
                                         {Platform::gradescope, gradescope_label},
                                         {Platform::canvas, canvas_label}}};

// What an instructor keeps beside the submissions.
bool is_aside(const std::string& name, bool is_folder) {
    static const std::regex pattern(
        R"(readme.*|index\.html|.*\.(csv|tsv|xlsx?|ods|toml|json|ya?ml|md|log|sh))", std::regex::icase);
    return !is_folder && std::regex_match(name, pattern);
}

bool fits(const Naming& naming, const Listing& listing) {
    std::map<std::string, std::string> names_by_owner;
    std::size_t fitting = 0;
    std::size_t others = 0;
    for (const auto& [name, is_folder] : listing) {
        const std::optional<Label> label = naming.read(name, {});
        if (!label) {
            others += is_aside(name, is_folder) ? 0 : 1;
            continue;
        }
        // In "smith_2026_1_work.zip" and "jones_2026_1_work.zip" the number is no user id.
        const auto known = names_by_owner.emplace(label->owner, label->person.name).first;
        if (naming.platform == Platform::canvas && known->second != label->person.name) return false;
        ++fitting;
    }
    return fitting > 0 && fitting >= others;
}

// Whether these are one student's files, and not a class's.
bool is_inside_an_upload(const Listing& listing, const Matcher& matcher) {
    return std::ranges::any_of(listing, [&](const auto& item) {
        const auto& [name, is_folder] = item;
        if (is_folder) return name == "chapters" || matcher.is_chapter(name);
        return is_cuda_name(name) && matcher.by_name({name}).strength == MatchStrength::has_name;
    });
}

std::size_t count_uploads(const Listing& listing) {
    return std::ranges::count_if(listing,
                                 [](const auto& item) { return !is_aside(item.first, item.second); });
}

// The top of the download, and below it the content of each folder that stands alone in the one above.
std::vector<Listing> list_top(const std::function<void(const formats::EntryVisitor&)>& walk) {
    std::vector<Listing> levels(1);
    std::size_t first_with_several = std::string::npos;
    walk([&](const formats::FileEntry& entry) {
        for (std::size_t depth = 0; depth < entry.path.size(); ++depth) {
            const std::string& name = entry.path[depth];
            const bool is_folder =
                depth + 1 < entry.path.size() || entry.type == formats::FileEntry::Type::folder;
            if (is_system_clutter(name)) return false;
            if (depth == levels.size()) levels.emplace_back();
            const auto [item, is_added] = levels[depth].emplace(name, is_folder);
            // An archive can hold a file and a folder of one name. The folder counts.
            const bool is_new = is_added || (is_folder && !std::exchange(item->second, true));
            if (levels[depth].size() > most_names_in_a_download) {
                throw Error("The download has more than " + grouped(most_names_in_a_download) +
                            " files or folders side by side. Grade it in parts.");
            }
            if (is_new && depth < first_with_several && count_uploads(levels[depth]) > 1) {
                first_with_several = depth;
                levels.resize(depth + 1);
            }
            if (depth == first_with_several) return false;
        }
        return true;
    });
    return levels;
}

}  // namespace

Label DownloadLayout::label_of(const std::string& top_name, bool is_folder, const Matcher& matcher) const {
    const auto labelled = [](const std::string& student, const std::string& file) {
        // A browser calls a second download of ada.zip "ada (1).zip".
        static const std::regex later_copy(R"((.+?) ?\((\d{1,2})\))");
        if (std::smatch parts; std::regex_match(student, parts, later_copy))
            return Label{.owner = parts[1],
                         .person = {parts[1], parts[1]},
                         .attachment = std::stoi(parts[2]),
                         .file = file};
        return Label{.owner = student, .person = {student, student}, .file = file};
    };
    if (is_one_upload) return {.owner = name, .person = {name, name}, .file = top_name};
    for (const Naming& naming : namings) {
        if (naming.platform != platform) continue;
        if (const std::optional<Label> label = naming.read(top_name, known)) return *label;
    }
    if (is_folder) return labelled(top_name, "");
    if (is_aside(top_name, false)) return {.role = Role::aside};
    if (const std::optional<std::string> stem = formats::archive_stem(top_name))
        return labelled(*stem, top_name);
    const std::string student = matcher.by_name({top_name}).rest;
    return labelled(student.empty() ? name : student, top_name);
}

DownloadLayout recognise_layout(const std::string& name, bool is_archive,
                                const std::function<void(const formats::EntryVisitor&)>& walk,
                                const Matcher& matcher) {
    const std::vector<Listing> levels = list_top(walk);
    const auto wrapper_of = [&](std::size_t depth) {
        Names wrapper;
        for (std::size_t above = 0; above < depth; ++above) {
            wrapper.push_back(std::ranges::find(levels[above], true, &Listing::value_type::second)->first);
        }
        return wrapper;
    };

    DownloadLayout layout{.name = formats::archive_stem(name).value_or(name)};
    std::size_t depth = 0;
    for (; depth < levels.size(); ++depth) {
        for (const Naming& naming : namings) {
            if (fits(naming, levels[depth])) return {naming.platform, wrapper_of(depth), false, layout.name};
        }
        if (is_inside_an_upload(levels[depth], matcher)) break;
    }

    const auto is_students = [&](const auto& item) {
        return (item.second && !matcher.is_chapter(item.first)) || formats::archive_stem(item.first);
    };
    const auto students_in = [&](const Listing& listing) {
        return std::ranges::count_if(listing, is_students);
    };
    if (count_uploads(levels[0]) == 0) throw Error(name + " holds no submissions.");
    const Listing& last = levels.back();
    // Side by side lie several students' folders or archives, or their files as in alice_ragged_tail.cu.
    const bool has_class =
        depth == levels.size()
            ? students_in(last) > 1 || (is_archive && count_uploads(last) > 1)
            : depth + 1 == levels.size() && !last.contains("chapters") && students_in(last) > 2;
    if (has_class) {
        layout.wrapper = wrapper_of(levels.size() - 1);
    } else if (depth == 0) {
        layout.is_one_upload = levels[0].contains("chapters") || students_in(levels[0]) == 0;
    } else if (is_archive && depth > 1) {
        layout.wrapper = wrapper_of(1);
    }
    return layout;
}

}  // namespace warpbook::grader
