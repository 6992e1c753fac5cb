// A class in a temporary folder, graded by the real program.
#pragma once

#include <algorithm>

#include "base/installation.hpp"
#include "grader/tests/fixtures.hpp"
#include "grader/tests/says.hpp"

namespace warpbook::grader::testing {

struct ClassRig {
    // In the folder `root`, on its class/ and into its graded/.
    Command command(const Arguments& flags) const {
        Arguments arguments{installation().command(), "grade", "class", "--out", out(), "--on", device};
        if (std::ranges::count(flags, "--only") == 0) append(arguments, {"--only", "ragged_tail"});
        append(arguments, flags);
        return {.arguments = arguments, .environment = environment, .folder = root};
    }

    // Returns what it printed.
    std::string grade(const Arguments& flags = {}, int exit_code = 0) const {
        const Outcome outcome = run_process(command(flags));
        REQUIRE_MESSAGE(outcome.exit_code == exit_code, outcome.output.text);
        return outcome.output.text;
    }

    void hand_in(const std::string& student, const std::string& text,
                 const std::string& name = "ragged_tail.cu") const {
        write_file(root / "class" / student / name, text);
    }

    Verdict verdict(const std::string& student, std::size_t exercise = 0) const {
        return verdicts_in(out()).at(student).at(exercise);
    }

    fs::path out() const { return root / "graded"; }

    ScratchFolder scratch;
    fs::path root = scratch.path() / "week 3, $HOME 100%";
    std::string device = "sim";
    std::vector<std::pair<std::string, std::string>> environment{};
};

// It fails at the first compile, which is the cheapest verdict.
inline std::string broken_answer(const std::string& words) {
    return "#error " + words + "\n";
}

}  // namespace warpbook::grader::testing

#define CHECK_VERDICT(student, expected) \
    CHECK_MESSAGE(verdict(student).summary() == (expected), verdict(student).json)
