// Runs every program of one folder in programs/. Its first line lists the findings that count as right, and
// the first finding must be on a line that ends in `<-- here`. `wrong-result` means exit code 1 without a
// finding, and `none` exit code 0. A line `// says: TEXT` gives part of the message, and `// cause: ID` the
// cause. `nan` is `wrong-result` with a remark on such a line, which `says` then describes. `// flags: WORDS`
// gives more flags. With -DFIXED each is correct.
#include <doctest/doctest.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "base/parallel.hpp"
#include "base/process.hpp"
#include "base/strings.hpp"

namespace warpbook::toolchain {
namespace {

struct Verdict {
    int exit_code = 0;
    std::string kind{};  // Empty for no finding.
    std::string cause{};
    int line = 0;
    std::string message{};
    std::string output{};
    int non_finite_line = 0;  // Of the first remark on a NaN or an infinity.
};

struct Program {
    fs::path path{};
    std::set<std::string> kinds{};
    std::set<int> lines{};
    std::string says{};
    std::string cause{};
    Arguments flags{};
    bool has_fix = false;
    std::vector<Verdict> verdicts{};
    Verdict on_one_core{};
    Verdict fixed{};
};

Program read_program(const fs::path& path) {
    Program program{path};
    std::ifstream file(path);
    int number = 0;
    for (std::string line; std::getline(file, line);) {
        if (++number == 1) {
            std::istringstream words(line.substr(line.find(':') + 1));
            program.kinds.insert(std::istream_iterator<std::string>(words), {});
        }
        if (line.ends_with("<-- here")) program.lines.insert(number);
        if (line.starts_with("// says: ")) program.says = line.substr(line.find(':') + 2);
        if (line.starts_with("// cause: ")) program.cause = line.substr(line.find(':') + 2);
        if (line.starts_with("// flags: ")) {
            std::istringstream words(line.substr(line.find(':') + 1));
            program.flags.assign(std::istream_iterator<std::string>(words), {});
        }
        program.has_fix |= line.find("FIXED") != std::string::npos;
    }
    return program;
}

Verdict judge(const Program& program, const Arguments& flags, const char* cores = "8") {
    const fs::path& source = program.path;
    const fs::path report = fs::path(PROGRAMS_BUILD) / (source.stem().string() + ".json");
    fs::remove(report);
    Arguments arguments{WARPBOOK_COMMAND, "run", source, "--json", report};
    append(arguments, program.flags);
    append(arguments, flags);
    const Outcome outcome = run_process({.arguments = arguments, .environment = {{"WARPBOOK_JOBS", cores}}});
    Verdict verdict{.exit_code = outcome.exit_code, .output = outcome.output.text};
    const auto json = nlohmann::json::parse(std::ifstream(report));
    for (const auto& remark : json.at("remarks")) {
        const std::string text = remark.at("text");
        if (verdict.non_finite_line != 0 || (!contains(text, "NaN") && !contains(text, "infinity"))) continue;
        verdict.non_finite_line = remark.at("line");
        verdict.message = text;
    }
    const auto& findings = json.at("findings");
    if (findings.empty()) return verdict;
    verdict.kind = findings[0].at("kind");
    verdict.cause = findings[0].at("cause");
    verdict.line = findings[0].at("line");
    verdict.message = findings[0].at("message");
    return verdict;
}

void check_program(const Program& program) {
    const Verdict& verdict = program.verdicts.front();
    INFO(program.path.string(), "\n", verdict.output, program.fixed.output);
    CHECK(program.fixed.exit_code == 0);
    CHECK(program.fixed.kind.empty());
    if (verdict.kind.empty() && program.kinds.contains("nan")) {
        CHECK(verdict.exit_code == 1);
        CHECK(program.lines.contains(verdict.non_finite_line));
        CHECK(contains(verdict.message, program.says));
        CHECK(program.fixed.non_finite_line == 0);
    } else if (verdict.kind.empty()) {
        CHECK(program.kinds.contains(verdict.exit_code == 0   ? "none"
                                     : verdict.exit_code == 1 ? "wrong-result"
                                                              : "?"));
    } else {
        CHECK(verdict.exit_code == 1);
        CHECK(program.kinds.contains(verdict.kind));
        if (!program.cause.empty()) CHECK(verdict.cause == program.cause);
        CHECK(program.lines.contains(verdict.line));
        CHECK(verdict.message.find(program.says) != std::string::npos);
    }
    const Verdict& alone = program.on_one_core;
    CHECK(std::tie(alone.exit_code, alone.cause, alone.line, alone.message) ==
          std::tie(verdict.exit_code, verdict.cause, verdict.line, verdict.message));
    for (const Verdict& again : program.verdicts) CHECK(again.output == verdict.output);
}

void check_folder(const char* folder, int runs) {
    std::vector<Program> programs;
    for (const auto& entry : fs::recursive_directory_iterator(fs::path(PROGRAMS_SOURCE) / folder)) {
        if (entry.path().extension() == ".cu") programs.push_back(read_program(entry.path()));
    }
    REQUIRE(!programs.empty());
    for_each_in_parallel(programs.size(), [&](std::size_t index) {
        Program& program = programs[index];
        if (program.has_fix) program.fixed = judge(program, {"-DFIXED"});
        // First, since a slow compile prints its progress, which no later run would.
        program.on_one_core = judge(program, {}, "1");
        for (int run = 0; run < runs; ++run) program.verdicts.push_back(judge(program, {}));
    });
    for (const Program& program : programs) check_program(program);
}

TEST_CASE("kernels") {
    check_folder("kernels", 1);
}

TEST_CASE("libraries") {
    check_folder("libraries", 1);
}

TEST_CASE("streams-and-pitch") {
    check_folder("streams-and-pitch", 20);
}

TEST_CASE("devices-and-pools") {
    check_folder("devices-and-pools", 1);
}

TEST_CASE("correct") {
    check_folder("correct", 1);
}

}  // namespace
}  // namespace warpbook::toolchain
