#include "authoring/trial.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/installation.hpp"
#include "base/process.hpp"
#include "base/strings.hpp"
#include "book/needed_files.hpp"

namespace warpbook::authoring {
namespace {

namespace fs = std::filesystem;

Outcome warpbook(const book::Exercise& exercise, Arguments arguments) {
    arguments.insert(arguments.begin(), installation().command());
    // There is a trial on every core already.
    return run_process(
        {.arguments = std::move(arguments),
         .environment = {{"COLUMNS", ""}, {"WARPBOOK_JOBS", "1"}, {"WARPBOOK_BOOK", exercise.root}}});
}

std::string line_of(const std::string& source, int number) {
    std::istringstream lines(source);
    std::string line;
    for (int index = 0; index < number; ++index) {
        if (!std::getline(lines, line)) return {};
    }
    return line;
}

Checked check_file(const book::Exercise& exercise, const fs::path& file, Arguments flags = {}) {
    const ScratchFolder folder;
    const fs::path json = folder.path() / "result.json";
    flags.insert(flags.begin(),
                 {"check", exercise.id(), "--file", file, "--hidden", "--on", "sim", "--json", json});
    const auto outcome = warpbook(exercise, std::move(flags));
    return {outcome.exit_code, read_file(json).value_or(""), outcome.output.text};
}

TestOutcome held_to(const ExpectedVerdict& expected, const Checked& checked, const std::string& source) {
    TestOutcome trial{verdict_faults(checked.json, source, expected), checked.verdict};
    if (trial.faults.empty() && checked.exit_code != (expected.finding.empty() ? 0 : 1))
        trial.faults.push_back("the command exited with " + std::to_string(checked.exit_code));
    return trial;
}

}  // namespace

Faults verdict_faults(const std::string& json, const std::string& source, const ExpectedVerdict& expected) {
    const auto record = nlohmann::json::parse(json, nullptr, false);
    if (!record.contains("results") || record["results"].size() != 1) return {"the command gave no result"};
    const nlohmann::json& result = record["results"][0];
    const std::string status = result.value("status", "");
    if (expected.finding.empty())
        return status == "passed" ? Faults{} : Faults{"it should pass, but is " + status};
    if (result.at("findings").empty()) return {"it should draw " + expected.finding + ", but is " + status};

    Faults faults;
    const nlohmann::json& finding = result["findings"][0];
    if (const std::string kind = finding.value(contains(expected.finding, "/") ? "cause" : "kind", "");
        kind != expected.finding && expected.finding != any_finding) {
        faults.push_back("it should draw " + expected.finding + ", but draws " + kind);
    }
    if (line_of(source, finding.value("line", 0)).find(expected.line) == std::string::npos) {
        faults.push_back("the blamed line should contain \"" + expected.line + "\"");
    }
    if ((finding.value("title", "") + '\n' + finding.value("message", "")).find(expected.says) ==
        std::string::npos) {
        faults.push_back("the verdict should say \"" + expected.says + "\"");
    }
    return faults;
}

fs::path write_answer(const fs::path& folder, const book::Exercise& exercise, const std::string& source,
                      const Companions& companions) {
    const fs::path main = folder / exercise.file().filename();
    write_file(companions.file.empty() ? main : folder / companions.file, source);
    for (const auto& [name, text] : companions.others) write_file(folder / name, text);
    return main;
}

Checked check_answer(const book::Exercise& exercise, const std::string& source,
                     const Companions& companions) {
    std::string all = source;
    for (const auto& [name, text] : companions.others) all.append(name).append(text);
    // Always the same place, since the path is part of what a compiled object is kept by.
    const fs::path folder = installation().writable_folder() / "answers" / digest_of(all);
    Checked checked =
        check_file(exercise, write_answer(folder, exercise, source, companions), {"--no-estimate"});
    for (const std::string& spelling : {folder.string(), shown(folder)})
        checked.verdict = replaced(checked.verdict, spelling, "chapters/" + exercise.chapter);
    return checked;
}

TestOutcome try_file(const book::Exercise& exercise, const fs::path& file, const ExpectedVerdict& expected) {
    return held_to(expected, check_file(exercise, file), read_file(file).value_or(""));
}

TestOutcome try_answer(const book::Exercise& exercise, const std::string& source,
                       const ExpectedVerdict& expected, const Companions& companions) {
    return held_to(expected, check_answer(exercise, source, companions), source);
}

TestOutcome try_examples(const book::Exercise& exercise) {
    // Each program runs alone. MEX files run together, once for each script.
    const std::vector<fs::path> programs = examples_of(exercise, ".cu");
    TestOutcome trial;
    for (const fs::path& file : exercise.is_mex ? examples_of(exercise, ".m") : programs) {
        Arguments arguments{"run", "-I" + exercise.folder().parent_path().string()};
        if (exercise.needs_hopper) arguments.emplace_back("-arch=sm_90a");
        if (exercise.is_mex) {
            arguments.insert(arguments.end(), programs.begin(), programs.end());
            arguments.emplace_back("--");
        }
        arguments.emplace_back(file);
        // An operator has its binding and its script beside it.
        if (const fs::path script = fs::path(file).replace_extension(".py"); fs::exists(script))
            append(arguments, {fs::path(file).replace_extension(".cpp"), "--", script});
        const Outcome outcome = warpbook(exercise, std::move(arguments));
        trial.verdict += outcome.output.text;
        if (outcome.exit_code != 0)
            trial.faults.push_back("`warpbook run` exited with " + std::to_string(outcome.exit_code));
    }
    return trial;
}

std::vector<fs::path> examples_of(const book::Exercise& exercise, std::string_view ending) {
    std::vector<fs::path> examples;
    for (const fs::path& file : fs::directory_iterator(exercise.folder())) {
        if (book::is_example(file) && file.extension() == ending) examples.push_back(file);
    }
    std::ranges::sort(examples);
    return examples;
}

}  // namespace warpbook::authoring
