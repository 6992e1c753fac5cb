#include "authoring/survivors.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "base/strings.hpp"

namespace warpbook::authoring {
namespace {

namespace fs = std::filesystem;

void excuse_group(std::vector<BookMutant>& mutants, std::string_view excuse, const toml::table& group) {
    const toml::array* names = group["mutants"].as_array();
    if (group["reason"].value_or(std::string()).empty() || !names || names->empty() || group.size() != 2)
        throw Error("each table must have a `reason`, its `mutants` and nothing else");
    for (const toml::node& node : *names) {
        const std::string name = node.value_or("");
        const auto found = std::ranges::find(mutants, name, &BookMutant::name);
        if (found == mutants.end()) throw Error("there is no mutant \"" + name + "\"");
        if (!found->excuse.empty()) throw Error("\"" + name + "\" is listed twice");
        found->excuse = excuse;
    }
}

void excuse_listed(std::vector<BookMutant>& mutants, const fs::path& list) {
    try {
        for (const auto& [key, groups] : toml::parse(read_file(list).value_or(""))) {
            if (std::ranges::count(excuses, key.str()) == 0 || !groups.is_array_of_tables())
                throw Error("unknown key `" + std::string(key.str()) + "`");
            for (const toml::node& group : *groups.as_array())
                excuse_group(mutants, key.str(), *group.as_table());
        }
    } catch (const toml::parse_error& error) {
        throw Error(shown(list) + ":" + std::to_string(error.source().begin.line) + ": " +
                    std::string(error.description()));
    } catch (const Error& error) {
        throw Error(shown(list) + ": " + error.what());
    }
}

std::string column_of(const BookMutant& mutant, Fate fate) {
    if (fate == Fate::killed) return "fail";
    return fate == Fate::survived && !mutant.excuse.empty() ? mutant.excuse : "unsettled";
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

Fate fate_in(const std::string& json) {
    const auto record = nlohmann::json::parse(json, nullptr, false);
    if (!record.contains("results") || record["results"].size() != 1) return Fate::not_judged;
    const nlohmann::json& result = record["results"][0];
    const std::string status = result.value("status", "");
    if (status == "passed") return Fate::survived;
    if (status != "failed") return Fate::not_judged;
    return result.at("findings").at(0).value("kind", "") == "compile-error" ? Fate::not_compiled
                                                                            : Fate::killed;
}

std::string fate_fault(const BookMutant& mutant, Fate fate) {
    if (fate == Fate::not_compiled) return "it does not compile, so it tests nothing";
    if (fate == Fate::not_judged) return "it was not judged";
    if (fate == Fate::survived && mutant.excuse.empty())
        return "it passes: mend the check, or say why in the chapter's answers/mutants.toml";
    if (fate == Fate::killed && !mutant.excuse.empty()) return "it fails, but is listed as " + mutant.excuse;
    return {};
}

std::string count_table(const std::vector<BookMutant>& mutants, const std::vector<Fate>& fates) {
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
