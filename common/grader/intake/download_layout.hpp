// How a download is laid out, and so whose each file is.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "grader/intake/matching.hpp"
#include "grader/intake/upload.hpp"
#include "grader/record.hpp"

namespace warpbook::grader {

inline constexpr std::size_t most_names_in_a_download = 200'000;

// By a student's id: their name, and their group's.
using KnownNames = std::multimap<std::string, std::string>;

// What the name of a file or folder at the top of a download says.
struct Label {
    enum class Role { upload, receipt, roster, aside };

    Role role = Role::upload;
    std::string owner{};  // The same for all that one student uploaded.
    Person person{};
    bool late = false;
    Timestamp attempt{};
    std::int64_t attachment = 0;  // Canvas numbers them as they come.
    std::string file{};           // The student's own name for it; empty for a folder that is just theirs.
};

struct DownloadLayout {
    Platform platform = Platform::plain;
    Names wrapper{};             // The folders around the students' files.
    bool is_one_upload = false;  // All of it is one student's.
    std::string name{};          // Of the download, for files that name no student.
    KnownNames known{};

    Label label_of(const std::string& top_name, bool is_folder, const Matcher& matcher) const;
};

// Looks at the names that `walk` offers. Throws Error if there are none, or too many.
DownloadLayout recognise_layout(const std::string& name, bool is_archive,
                                const std::function<void(const formats::EntryVisitor&)>& walk,
                                const Matcher& matcher);

}  // namespace warpbook::grader
