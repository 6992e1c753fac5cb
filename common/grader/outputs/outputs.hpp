// Writes all that an instructor takes away, one student at a time.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "grader/record.hpp"
#include "grader/scoring/rubric.hpp"
#include "grader/user_file.hpp"
#include "report/terminal/terminal.hpp"

namespace warpbook::grader {

struct OutputOptions {
    std::filesystem::path folder{};           // --out
    UserSheet gradebook{};                    // --gradebook
    std::string column{};                     // --column
    std::filesystem::path gradescope_root{};  // --gradescope-root
};

struct Summary {
    std::string text{};    // For the terminal.
    bool complete = true;  // Every student has a score: nothing was left "not judged".
};

// Everything throws Error. Until `close`, an earlier run's files stay as they are.
class Outputs {
public:
    // Refuses a gradebook that cannot be filled in, and a folder where a file of the user's is in the way.
    Outputs(const Class& the_class, Rubric rubric, OutputOptions options);
    Outputs(const Outputs&) = delete;
    Outputs& operator=(const Outputs&) = delete;
    ~Outputs();

    // In the order in which they are to be listed, from one thread. The attempts' sources must still exist.
    void add(const Student& student);

    // For what the instructor should know that came up after the start.
    void note(std::string sentence);

    Summary close(report::Terminal terminal);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace warpbook::grader
