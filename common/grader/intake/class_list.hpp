// Who is in the class, and in which group, as a gradebook or a roster says.
#pragma once

#include <string>
#include <vector>

#include "grader/record.hpp"
#include "grader/user_file.hpp"

namespace warpbook::grader {

struct ClassList {
    struct Row {
        std::string id{};
        std::string name{};
        std::string user{};  // The name that their folder or clone has, if it is not the id.
        std::string group{};
        std::vector<std::string> cells{};  // Only in Moodle's worksheet.
    };

    std::filesystem::path file{};
    std::vector<std::string> headings{};  // Of the cells, folded.
    std::vector<Row> rows{};

    bool has_groups() const;
};

// Without rows if there is no such file, or if it is no gradebook for this download.
ClassList list_in_gradebook(const UserSheet& gradebook, Platform download);

// Throws Error if it names nobody.
ClassList read_roster(const UserSheet& roster, Platform download);

// The same for a name and for what a platform makes of it in a file's name.
std::string as_in_a_file_name(std::string_view name);

// Whether two spellings can be one person's: the words of one are all in the other, in any order.
bool names_agree(std::string_view one, std::string_view other);

// "Team 4", "gruppe_b"
bool sounds_like_a_group(std::string_view name);

}  // namespace warpbook::grader
