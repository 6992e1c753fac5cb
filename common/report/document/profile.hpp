// A profile as a learner reads it: each kernel's estimated time, what bounds it, and what to do about that.
#pragma once

#include "report/document/document.hpp"
#include "report/record/result.hpp"

namespace warpbook::report {

// Nothing if the result has no profile. `book` is the path to a folder with the lessons, as the reader should
// see it.
void write_profile(Document& document, const Result& result, const std::string& book);

}  // namespace warpbook::report
