// What intake makes of one student's or one group's files.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace warpbook::grader {

using Timestamp = std::optional<std::chrono::sys_seconds>;

struct Person {
    std::string id{};
    std::string name{};
    std::optional<int> days_late{};  // As the platform counts them.
    Timestamp submitted_at{};        // Where it is known for the person, and not only for the upload.
};

// The file that was chosen for an exercise.
struct ChosenFile {
    std::string uploaded_as{};
    std::vector<std::string> notes{};
    std::string digest{};  // Of its copy in the work folder, and of its companions.
    bool is_text = true;
    bool is_starter = false;
    std::string folder{};  // That of the upload which it came in.
    std::vector<std::string>
        companions{};  // Beside the copy: the student's own headers, and a program's files.
};

struct Upload {
    std::string folder{};         // The name of its folders in the work folder; the same in every run.
    std::string owner{};          // What the download knows it by.
    std::string download_name{};  // Of its folder there, with a slash, or of its newest file.
    std::vector<Person> people{};
    std::string group{};  // Its name, if it is a group's.
    bool marked_late = false;
    Timestamp submitted_at{};
    std::string problem{};  // Why it has no answers.
    std::string fault{};    // Why some may be missing, through no fault of the student's.
    std::vector<std::string> notes{};
    std::map<std::size_t, ChosenFile> answers{};  // By the exercise's place among the graded ones.
};

}  // namespace warpbook::grader
