// The subcommands of `warpbook`. Each returns the exit code, or throws Error for exit code 2.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "authoring/book_test_run.hpp"
#include "authoring/new_exercise.hpp"
#include "book/copy.hpp"
#include "judge/request.hpp"
#include "report/terminal/console.hpp"

namespace warpbook::cli {

using report::document_for;
using report::say;
using report::StatusLine;
using report::Stream;

using Words = std::vector<std::string>;

// The exit codes that Meson takes for SKIP and ERROR.
inline constexpr int meson_skip = 77;
inline constexpr int meson_error = 99;

// As they were typed.
struct PageOptions {
    std::optional<std::string> file{};
    std::optional<std::string> launch{};
    std::optional<std::string> block{};
};

struct CheckOptions {
    Words exercises{};
    bool solution = false;
    std::string file{};
    std::string json{};
    PageOptions page{};
    std::optional<std::string> picture{};
    std::string card = report::default_card;
    bool skips_estimates = false;
    bool meson = false;  // Meson's exit codes, which tell an untouched starter from a wrong answer.
    bool watching = false;
    bool steps = false;
    judge::Request request{};
};

int check(CheckOptions options);
int watch(CheckOptions options);
int bench(CheckOptions options, const std::string& matrix);
int run(const Words& words);
int exec(const Words& words);
int grade(const Words& words);
int init(const std::string& folder, const book::CopyOptions& options);
int author_new(const authoring::ExerciseWish& wish);
int author_test(const authoring::BookTestOptions& options);
int calibrate(std::string file);
int doctor();
int list(const Words& exercises);
int route(const Words& name);
int hint(const std::string& exercise);
int reset(const Words& exercises);
int fingerprint(const Words& exercises);

}  // namespace warpbook::cli
