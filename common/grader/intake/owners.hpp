// Whose work each upload is: a group's members, and the students behind user names.
#pragma once

#include "grader/intake/class_list.hpp"
#include "grader/intake/intake.hpp"

namespace warpbook::grader {

// Each upload comes with the person that its name suggests. Throws Error where a grade could go to the wrong
// student.
void settle_owners(Intake& intake, const ClassList& gradebook, const ClassList& roster);

}  // namespace warpbook::grader
