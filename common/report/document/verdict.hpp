// The verdict as a learner reads it: where, who, what and why.
#pragma once

#include <string>

#include "report/document/document.hpp"
#include "report/record/result.hpp"

namespace warpbook::report {

// What the book adds to a result. Each part may be empty.
struct Guidance {
    std::string progress{};       // "9 of 83 done"
    std::string task{};           // Shown for an untouched starter.
    std::string why{};            // Shown after a pass.
    std::string mistakes_page{};  // The path of docs/mistakes.md, as the reader should see it.
};

// The sign and the name: the first line of a verdict.
Line headline(Status status, const std::string& name);

void write_verdict(Document& document, const Result& result, const Guidance& guidance);

// The verdict on a program with its own `main`, whose output has already been seen.
void write_program_verdict(Document& document, const Result& result, const std::string& mistakes_page);

}  // namespace warpbook::report
