// Answers, and classes made of them, for the grader's tests and its benchmark.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/process.hpp"

namespace warpbook::grader::testing {

// By path. One that ends in a slash is a folder, and content that starts with "-> " makes a link.
using Files = std::map<std::string, std::string>;

enum class Format { zip, tar_gz, seven_zip };

std::string packed(const Files& files, Format format = Format::zip);
void lay_out(const fs::path& folder, const Files& files);

// An answer to ragged_tail, right unless a part is changed.
struct Addition {
    std::string top{};                                        // Line 3.
    std::string kernel = "if (i < n) sum[i] = a[i] + b[i];";  // Line 6.
    std::string before{};                                     // Line 10.
    std::string launch = "add<<<(n + 255) / 256, 256>>>(a, b, sum, n);";

    std::string text() const;
};

std::string as_utf16(const std::string& ascii);

// What grades.json says of one exercise.
struct Verdict {
    std::string status{};
    std::string kind{};  // Of the first finding.
    int line = 0;
    std::string json{};  // All of it.

    // "passed", or "failed: race".
    std::string summary() const { return kind.empty() ? status : status + ": " + kind; }
};

// By student id.
std::map<std::string, std::vector<Verdict>> verdicts_in(const fs::path& out);

}  // namespace warpbook::grader::testing
