#include "grader/outputs/feedback_archive.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "grader/intake/canvas_names.hpp"
#include "grader/intake/gradebook_layout.hpp"
#include "grader/outputs/feedback.hpp"
#include "grader/outputs/labels.hpp"

namespace warpbook::grader {
namespace {

// These two return nothing for a student whom the platform cannot be told of.
std::string name_for_moodle(const Student& student) {
    const std::string& name = student.download_name;
    const std::size_t plugin = name.find("assignsubmission_");
    if (plugin != nowhere) {
        const bool is_folder = name.ends_with('/');
        return name.substr(0, plugin) +
               (!is_folder             ? "assignsubmission_file_"
                : name.ends_with("_/") ? "assignsubmission_file_/"
                                       : "assignsubmission_file/") +
               "feedback.txt";
    }
    if (!is_number(student.id)) return "";
    return replaced(replaced(one_line(student.name), "_", " "), "/", " ") + "_" + student.id +
           "_assignsubmission_file_feedback.txt";
}

// Canvas takes the first two numbers in a name for the user's and the attachment's, so team_1 becomes team-1.
std::string name_for_canvas(const Student& student) {
    std::string name = student.download_name;
    const std::optional<Label> label =
        canvas_label(name, {{student.id, student.name}, {student.id, student.group}});
    if (!label || name.ends_with('/')) return "";
    if (name.starts_with(label->person.name))
        std::replace(name.begin(), name.begin() + std::ssize(label->person.name), '_', '-');
    if (!is_cuda_name(name) && !name.ends_with(".txt")) name += ".txt";
    return name;
}

}  // namespace

void FeedbackArchive::add(const Student& student, const Score& score, const Rubric& rubric) {
    const std::string name =
        platform_ == Platform::moodle ? name_for_moodle(student) : name_for_canvas(student);
    const bool is_shared = !student.group.empty();
    if (name.empty() || (is_shared && (score.is_overridden || !score.comment.empty())))
        left_out_.push_back(label_of(student.id, student.name));
    if (name.empty() || !written_.insert(name).second) return;
    if (!is_shared) return zip_.add(name, feedback_for(student, score, rubric));
    Student group = student;
    group.name = student.group;
    Rubric shared = rubric;
    shared.overrides.clear();
    shared.comments.clear();
    const Score groups = score_of(group, shared, platform_);
    group.id.clear();
    zip_.add(name, feedback_for(group, groups, shared));
}

std::vector<std::string> FeedbackArchive::close() {
    zip_.close();
    return std::move(left_out_);
}

}  // namespace warpbook::grader
