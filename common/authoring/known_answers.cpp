#include "authoring/known_answers.hpp"

#include "book/finding_pattern.hpp"
#include "toolchain/source.hpp"

namespace warpbook::authoring {
namespace {

using formats::TomlTable;

std::string source_of(const TomlTable& answer, const std::string& solution) {
    const std::string place = "in \"" + answer.required_text("name") + "\": ";
    std::string source = answer.find<std::string>("source").value_or(solution);
    for (const TomlTable& edit : answer.tables("edits", {"old", "new"})) {
        const std::string old = edit.required_text("old");
        const std::size_t at = source.find(old);
        const auto refuse = [&](const char* fault) { edit.refuse("old", joined({place, old, fault}, "\"")); };
        if (at == nowhere) refuse(" does not occur");
        if (source.find(old, at + 1) != nowhere) refuse(" occurs more than once");
        source.replace(at, old.size(), edit.required_text("new"));
    }
    if (source == solution) answer.refuse("name", place + "it is the solution itself");
    return source;
}

}  // namespace

KnownAnswers read_known_answers(const book::Exercise& exercise) {
    const fs::path path = exercise.root / "checks" / exercise.chapter / "answers" / (exercise.name + ".toml");
    std::string solution = read_required_file(exercise.solution());
    if (!fs::exists(path)) return {.starter = {any_finding}};
    std::erase(solution, '\r');

    const TomlTable file(path, {"starter", "wrong", "right"});
    KnownAnswers answers{.starter = {book::kind_or_cause_in(file, "starter")}};
    for (const TomlTable& table : file.tables(
             "wrong", {"name", "edits", "source", "cause", "finding", "line", "says", "simulator_only"})) {
        answers.wrong.push_back({table.text("name"),
                                 source_of(table, solution),
                                 {book::kind_or_cause_in(table), table.text("line"), table.text("says"),
                                  table.flag("simulator_only")}});
    }
    for (const TomlTable& table : file.tables("right", {"name", "edits", "source"}))
        answers.right.push_back({table.text("name"), source_of(table, solution)});
    return answers;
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
