// A user's file, read once. Everything after this works on the text, and the file is never touched again.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "report/record/result.hpp"
#include "toolchain/mistake.hpp"

namespace warpbook::toolchain {

inline constexpr std::uintmax_t largest_source_bytes = 16 << 20;

struct Source {
    std::string name{};      // As the user knows it, for verdicts.
    fs::path path{};         // Absolute.
    std::string text{};      // UTF-8, with LF line ends.
    std::string encoding{};  // What it was read as; empty for UTF-8.

    // The path that compilers and the simulator report: `path`, less what PTX cannot hold.
    std::string compiled_as() const;
};

// Throws Mistake for a file that is missing, too large or not text.
Source read_source(const fs::path& path, const std::string& name);

// Nothing where read_source would throw.
std::optional<Source> try_read_source(const fs::path& path);

// Gives each position in the result the name that the user knows, and adds the text of those lines.
// A confined file could name any file with #line, so then only `sources` are quoted.
void attach_sources(report::Result& result, const std::vector<Source>& sources, bool confined);

}  // namespace warpbook::toolchain
