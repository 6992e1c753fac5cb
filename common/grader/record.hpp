// What is known about a class once its answers are judged. Scores and every output are made from this alone.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "report/record/result.hpp"

namespace warpbook::grader {

// Where the submissions were downloaded from.
enum class Platform { plain, canvas, moodle, blackboard, gradescope };

// What a student handed in for one exercise, and its verdict.
struct Attempt {
    std::string uploaded_as{};              // The file's path in the upload; empty if there is none.
    std::filesystem::path source{};         // Its text as UTF-8, in the work folder; empty if there is none.
    std::vector<std::string> notes{};       // What was done to the file, in sentences for the student.
    report::Result result{};                // `not_started` if there is no file.
    std::vector<std::string> companions{};  // The student's other files for it, beside `source`.
    const report::Result* starter = nullptr;  // The untouched starter's verdict, if there is partial credit.
};

struct Student {
    // Unique in the class, and what the platform's gradebook knows the student by: Canvas's user id, Moodle's
    // participant number, Blackboard's user name, Gradescope's sid, or else the folder's name.
    std::string id{};
    std::string name{};
    bool marked_late = false;
    std::optional<std::chrono::sys_seconds>
        submitted_at{};                // Where the platform says; UTC if it names no zone.
    std::optional<int> days_late{};    // As the platform counts them.
    std::string group{};               // Its name, if the upload is a group's.
    std::string download_name{};       // Of the upload: a file's, or a folder's with a slash.
    std::string problem{};             // Why nothing in the upload could be graded.
    std::vector<std::string> notes{};  // About the upload as a whole.
    std::vector<Attempt> attempts{};   // One for each graded exercise, in the book's order.
};

struct Class {
    Platform platform = Platform::plain;
    std::vector<std::string> exercises{};  // Their ids.
    std::vector<std::string> notes{};      // For the instructor.
    bool has_times = false;                // Moodle's worksheet says who was late.
};

}  // namespace warpbook::grader
