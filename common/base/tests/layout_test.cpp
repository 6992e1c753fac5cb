// Holds the source tree to the shape that docs/architecture.md describes. It runs in common/.
#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <ostream>

#include "base/files.hpp"
#include "base/strings.hpp"

namespace warpbook {
namespace {

// What each part may include besides itself, and with it whatever those may.
const std::map<std::string, std::vector<std::string>> may_include{
    {"base", {}},
    {"formats", {"base"}},
    {"report/record", {"base"}},
    {"report/document", {"report/record"}},
    {"report/terminal", {"report/document"}},
    {"report/html", {"report/document"}},
    {"simulator/interface", {"report/record"}},
    {"simulator/pch", {"simulator/machine"}},
    {"simulator/ptx", {"base"}},
    {"simulator/machine", {"simulator/ptx", "simulator/interface"}},
    {"simulator/wording", {"simulator/machine"}},
    {"simulator/detectors", {"simulator/wording"}},
    {"simulator/counters", {"simulator/wording", "simulator/estimate"}},
    {"simulator/tracing", {"simulator/wording"}},
    {"simulator/estimate", {"simulator/machine"}},
    {"simulator/runtime",
     {"simulator/detectors", "simulator/counters", "simulator/tracing", "simulator/estimate"}},
    {"simulator/libraries", {"simulator/runtime"}},
    {"harness", {"formats", "simulator/interface"}},
    {"mex", {"simulator/interface"}},
    {"pytorch", {"simulator/interface"}},
    {"book", {"formats", "report/record"}},
    {"toolchain", {"formats", "simulator/interface"}},
    {"judge", {"book", "toolchain", "report/terminal", "report/html"}},
    {"grader", {"judge"}},
    {"authoring", {"judge"}},
    {"cli", {"grader", "authoring"}},
};

// Empty for a header that is included by its bare name, and so lies beside the file.
std::string part_of(std::string_view path) {
    for (const auto& [part, below] : may_include) {
        if (path.starts_with(part + "/")) return part;
    }
    return "";
}

bool reaches(const std::string& from, const std::string& to) {
    return from == to || std::ranges::any_of(may_include.at(from),
                                             [&](const std::string& next) { return reaches(next, to); });
}

bool is_cpp(const fs::path& file) {
    return file.extension() == ".cpp" || file.extension() == ".hpp";
}

TEST_CASE("includes point one way") {
    constexpr std::string_view include = "#include \"";
    int includes = 0;
    for (const fs::path& file : fs::recursive_directory_iterator(".")) {
        const std::string path = file.lexically_normal();
        if (!is_cpp(file) || contains(path, "/tests/")) continue;
        REQUIRE_MESSAGE(!part_of(path).empty(), path, " lies in no part that this test knows");
        const std::string text = read_required_file(file);
        for (const std::string_view line : split(text, '\n')) {
            if (!line.starts_with(include)) continue;
            const std::string part = part_of(line.substr(include.size()));
            const bool is_allowed = part.empty() ? !contains(line, "/") : reaches(part_of(path), part);
            CHECK_MESSAGE(is_allowed, path, " may not have ", std::string(line));
            ++includes;
        }
    }
    CHECK(includes > 0);
}

TEST_CASE("a folder can be taken in at a glance") {
    std::map<std::string, int> sources;
    for (const fs::path& file : fs::recursive_directory_iterator(".")) {
        if (is_cpp(file) || file.extension() == ".cu" || file.extension() == ".cuh")
            ++sources[file.parent_path()];
    }
    for (const auto& folder : sources) CHECK_MESSAGE(folder.second <= 32, folder.first, " wants subfolders");
}

}  // namespace
}  // namespace warpbook
