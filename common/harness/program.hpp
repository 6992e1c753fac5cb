// For an exercise whose answer is a whole program, with its own `main`.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/rules.hpp"

// Tells the static objects of the check and the answer from those of the libraries.
extern "C" [[gnu::visibility("hidden")]] void* __dso_handle;  // NOLINT(bugprone-reserved-identifier)

namespace warpbook::harness {

// The content of checks/CHAPTER/data/NAME/FILE or, in a hidden case, also of hidden/data/NAME/FILE.
std::string data_file(std::string_view name);

struct ProgramCase {
    std::vector<std::string> arguments{};
    std::vector<std::pair<std::string, std::string>>
        files{};                                      // Names and contents. Its folder holds only these.
    std::string input{};                              // Its standard input.
    int exit_code = 0;                                // The one that it must end with.
    std::function<void(const Observation&)> rules{};  // Applies rules to all that it did.
};

// What a program left behind.
struct ProgramRun {
    std::string command{};  // As the verdict names it.
    std::string folder{};
    std::string output{};  // Its standard output.
};

namespace detail {
ProgramRun run_program(const ProgramCase& program, void* module);
bool add_data_file(const char* name, const char* bytes, unsigned long size);
}  // namespace detail

// Runs the answer's `main` in a new process and a new folder, with every detector on.
inline ProgramRun run_program(const ProgramCase& program) {
    return detail::run_program(program, static_cast<void*>(&__dso_handle));
}

// A number may be off by `absolute`, plus `relative` times the expected number.
struct Closeness {
    double absolute = 0;
    double relative = 0;
};

// These compare line by line and word by word. Blank lines and the amount of space do not count, and nor does
// a number's spelling. A `*` in the expected text stands for any one word or number, such as a time.
void expect_output(const ProgramRun& run, std::string_view expected, Closeness closeness = {});
void expect_file(const ProgramRun& run, const std::string& name, std::string_view expected,
                 Closeness closeness = {});

namespace rule {

// Kernels read at least half of `input_bytes`, many threads shared that work, and a result came back.
void done_on_gpu(const Observation& run, std::uint64_t input_bytes, std::string_view advice = {});

}  // namespace rule
}  // namespace warpbook::harness
