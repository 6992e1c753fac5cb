// The subcommands of `warpbook`. Each returns the exit code, or throws Error for exit code 2.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "authoring/proof.hpp"
#include "book/copy.hpp"
#include "report/terminal/console.hpp"

namespace warpbook::cli {

using report::Activity;
using report::page_for;
using report::say;
using report::Stream;

using Words = std::vector<std::string>;

// The exit codes that Meson takes for SKIP and ERROR.
inline constexpr int meson_skip = 77;
inline constexpr int meson_error = 99;

struct CheckOptions {
    Words exercises{};
    bool solution = false;
    std::string file{};
    std::string on{};  // "sim", "gpu", or empty to use a GPU if there is one.
    std::string json{};
    std::optional<std::string> html{};
    std::optional<std::string> picture{};
    int time_limit = 20;
    bool meson = false;  // Meson's exit codes, which tell an untouched starter from a wrong answer.
    bool watching = false;
    bool timing = false;  // The command is `bench`.
    bool steps = false;
};

int check(const CheckOptions& options);
int watch(const CheckOptions& options);
int bench(CheckOptions options, const std::string& matrix);
int run(const Words& words);
int grade(const Words& words);
int init(const std::string& folder, const book::CopyOptions& options);
int author_new(const std::string& id);
int author_test(const authoring::ProofOptions& options);
int doctor();
int list(const Words& exercises);
int hint(const std::string& exercise);
int reset(const Words& exercises);
int fingerprint(const Words& exercises);

}  // namespace warpbook::cli
