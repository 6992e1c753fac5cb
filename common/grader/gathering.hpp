// Who is graded, and on what: a download, the uploads that --student has added, and the rubric's overrides.
#pragma once

#include "grader/class_record/class_record.hpp"
#include "grader/grade.hpp"
#include "grader/intake/class_list.hpp"

namespace warpbook::grader {

// For a run that adds a student: what it is not told, it takes from the run that graded the class.
void recall_terms(GradeOptions& options);

class Gathering {
public:
    // Reads the submissions. The work folder's class stays as it was until `keep`.
    Gathering(const GradeOptions& options, const Rubric& rubric, const Matcher& matcher, const Store& store);

    Platform platform() const { return intake_.platform; }

    // Whether Moodle's worksheet says who was late.
    bool has_times() const;

    // Records what was read, and returns the whole class.
    Intake keep() &&;

private:
    void add_overridden();

    const GradeOptions& options_;
    const Rubric& rubric_;
    const Store& store_;
    ClassRecord record_;
    Intake intake_;
    bool is_recorded_ = false;
    std::optional<Upload> added_;
    ClassList listed_;
};

}  // namespace warpbook::grader
