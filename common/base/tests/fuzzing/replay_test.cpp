// Runs each target on its inputs: the seeds, and all that once broke it.
#include <doctest/doctest.h>

#include <ostream>

#include "base/files.hpp"
#include "base/tests/fuzzing/target.hpp"

using namespace warpbook;

TEST_CASE("every parser withstands its inputs") {
    fuzz::Targets untried = fuzz::all_targets();
    for (const fs::path& input : fs::recursive_directory_iterator(".")) {
        if (input.parent_path().parent_path().filename() != "fuzz-inputs") continue;
        CAPTURE(input);
        const std::string name = input.parent_path().filename();
        CHECK_NOTHROW(fuzz::all_targets().at(name)(read_required_file(input)));
        untried.erase(name);
    }
    CHECK(untried.empty());
}
