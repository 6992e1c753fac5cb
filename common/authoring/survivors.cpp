#include "authoring/survivors.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "formats/toml_table.hpp"

namespace warpbook::authoring {
namespace {

void excuse_listed(std::vector<BookMutant>& mutants, const fs::path& list) {
    if (!fs::exists(list)) return;
    const formats::TomlTable file(list, {excuses.begin(), excuses.end()});
    for (const std::string_view excuse : excuses) {
        for (const formats::TomlTable& group : file.tables(std::string(excuse), {"reason", "mutants"})) {
            if (group.text("reason").empty() || group.texts("mutants").empty())
                group.refuse("reason", "each table must have a `reason` and its `mutants`");
            for (const std::string& name : group.texts("mutants")) {
                const auto found = std::ranges::find(mutants, name, &BookMutant::name);
                if (found == mutants.end()) group.refuse("mutants", "there is no mutant \"" + name + "\"");
                if (!found->excuse.empty()) group.refuse("mutants", "\"" + name + "\" is listed twice");
                found->excuse = excuse;
            }
        }
    }
}

std::string column_of(const BookMutant& mutant, MutantOutcome outcome) {
    if (outcome == MutantOutcome::killed) return "fail";
    return outcome == MutantOutcome::survived && !mutant.excuse.empty() ? mutant.excuse : "unsettled";
}

}  // namespace

std::vector<BookMutant> chapter_mutants(const book::Book& book, const std::string& chapter) {
    std::vector<BookMutant> mutants;
    for (const book::Exercise* exercise : book.find(chapter)) {
        for (const fs::path& solution : {exercise->solution(), exercise->tuned_solution()}) {
            std::string source = read_file(solution).value_or("");
            std::erase(source, '\r');
            for (const Mutant& mutant : sample_of(mutants_of(source), most_by_one_operator))
                mutants.push_back({exercise, solution, mutant});
        }
    }
    excuse_listed(mutants, book.root / "checks" / chapter / "answers" / "mutants.toml");
    return mutants;
}

MutantOutcome fate_in(const std::string& json) {
    const auto record = nlohmann::json::parse(json, nullptr, false);
    if (!record.contains("results") || record["results"].size() != 1) return MutantOutcome::not_judged;
    const nlohmann::json& result = record["results"][0];
    const std::string status = result.value("status", "");
    if (status == "passed") return MutantOutcome::survived;
    if (status != "failed") return MutantOutcome::not_judged;
    return result.at("findings").at(0).value("kind", "") == "compile-error" ? MutantOutcome::not_compiled
                                                                            : MutantOutcome::killed;
}

std::string fate_fault(const BookMutant& mutant, MutantOutcome outcome) {
    if (outcome == MutantOutcome::not_compiled) return "it does not compile, so it tests nothing";
    if (outcome == MutantOutcome::not_judged) return "it was not judged";
    if (outcome == MutantOutcome::survived && mutant.excuse.empty())
        return "it passes: mend the check, or say why in the chapter's answers/mutants.toml";
    if (outcome == MutantOutcome::killed && !mutant.excuse.empty())
        return "it fails, but is listed as " + mutant.excuse;
    return {};
}

std::string count_table(const std::vector<BookMutant>& mutants, const std::vector<MutantOutcome>& fates) {
    std::map<std::string, std::map<std::string, int>> rows;  // "all" sorts after the chapters' numbers.
    for (std::size_t index = 0; index < mutants.size(); ++index) {
        for (const std::string& row : {mutants[index].exercise->chapter, std::string("all")}) {
            ++rows[row]["mutants"];
            ++rows[row][column_of(mutants[index], fates[index])];
        }
    }
    std::vector<std::string> columns{"mutants", "fail"};
    columns.insert(columns.end(), excuses.begin(), excuses.end());
    columns.emplace_back("unsettled");

    std::string table = "| chapter |";
    for (const std::string& column : columns) table += " " + column + " |";
    table += "\n|---|" + repeated("--:|", std::ssize(columns)) + "\n";
    for (auto& [chapter, counts] : rows) {
        table += "| " + chapter + " |";
        for (const std::string& column : columns) table += " " + std::to_string(counts[column]) + " |";
        table += '\n';
    }
    return table;
}

}  // namespace warpbook::authoring
