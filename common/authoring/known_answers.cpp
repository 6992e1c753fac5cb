#include "authoring/known_answers.hpp"

#include <toml++/toml.h>

#include <algorithm>

#include "base/errors.hpp"
#include "report/record/finding.hpp"
#include "toolchain/source.hpp"

namespace warpbook::authoring {
namespace {

namespace fs = std::filesystem;

// A misspelt `says` would otherwise be a test that asserts nothing.
void allow_only(const toml::table& table, std::initializer_list<std::string_view> keys) {
    for (const auto& [key, value] : table) {
        if (std::ranges::count(keys, key.str()) == 0)
            throw Error("unknown key `" + std::string(key.str()) + "`");
    }
}

std::vector<const toml::table*> tables_at(const toml::table& table, const std::string& key) {
    std::vector<const toml::table*> tables;
    if (!table.contains(key)) return tables;
    if (!table[key].is_array_of_tables()) throw Error("`" + key + "` must be a list of tables");
    for (const toml::node& node : *table[key].as_array()) tables.push_back(node.as_table());
    return tables;
}

std::string text_at(const toml::table& table, const std::string& key) {
    if (auto text = table[key].value<std::string>()) return *text;
    throw Error("`" + key + "` is missing");
}

std::string kind_at(const toml::table& table, const std::string& key) {
    std::string kind = text_at(table, key);
    if (!report::kind_named(kind)) throw Error("\"" + kind + "\" is no kind of finding");
    return kind;
}

std::string source_of(const toml::table& answer, const std::string& solution) {
    std::string source = answer["source"].value_or(solution);
    for (const toml::table* edit : tables_at(answer, "edits")) {
        allow_only(*edit, {"old", "new"});
        const std::string old = text_at(*edit, "old");
        const std::size_t at = source.find(old);
        if (at == std::string::npos) throw Error("\"" + old + "\" does not occur");
        if (source.find(old, at + 1) != std::string::npos)
            throw Error("\"" + old + "\" occurs more than once");
        source.replace(at, old.size(), text_at(*edit, "new"));
    }
    if (source == solution) throw Error("it is the solution itself");
    return source;
}

KnownAnswer answer_of(const toml::table& table, const std::string& solution, bool is_wrong) {
    const std::string name = text_at(table, "name");
    try {
        if (!is_wrong) {
            allow_only(table, {"name", "edits", "source"});
            return {name, source_of(table, solution)};
        }
        allow_only(table, {"name", "edits", "source", "finding", "line", "says", "simulator_only"});
        return {name,
                source_of(table, solution),
                {kind_at(table, "finding"), table["line"].value_or(""), table["says"].value_or(""),
                 table["simulator_only"].value_or(false)}};
    } catch (const Error& error) {
        throw Error("in \"" + name + "\": " + error.what());
    }
}

}  // namespace

KnownAnswers read_known_answers(const book::Exercise& exercise) {
    const fs::path path = exercise.root / "checks" / exercise.chapter / "answers" / (exercise.name + ".toml");
    std::string solution = read_required_file(exercise.solution());
    if (!fs::exists(path)) return {.starter = {any_finding}};
    const std::string text = read_required_file(path);
    std::erase(solution, '\r');
    try {
        const toml::table file = toml::parse(text);
        allow_only(file, {"starter", "wrong", "right"});
        KnownAnswers answers{.starter = {kind_at(file, "starter")}};
        for (const toml::table* table : tables_at(file, "wrong"))
            answers.wrong.push_back(answer_of(*table, solution, true));
        for (const toml::table* table : tables_at(file, "right"))
            answers.right.push_back(answer_of(*table, solution, false));
        return answers;
    } catch (const toml::parse_error& error) {
        throw Error(shown(path) + ":" + std::to_string(error.source().begin.line) + ": " +
                    std::string(error.description()));
    } catch (const Error& error) {
        throw Error(shown(path) + ": " + error.what());
    }
}

bool starter_is_untouched(const book::Exercise& exercise) {
    try {
        return book::fingerprint_of(toolchain::read_source(exercise.file(), exercise.name).text) ==
               exercise.fingerprint;
    } catch (const std::runtime_error&) {
        return false;
    }
}

bool is_handout(const book::Exercise& exercise) {
    return !fs::exists(exercise.root / "solutions");
}

}  // namespace warpbook::authoring
