#include "authoring/known_answers.hpp"

#include "book/finding_pattern.hpp"
#include "judge/answer_text.hpp"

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

KnownAnswer answer_in(const TomlTable& table, const book::Exercise& exercise, ExpectedVerdict expected) {
    Companions companions{table.find<std::string>("file").value_or(exercise.name + ".cu")};
    for (const fs::path& file : exercise.files(exercise.solution())) {
        // The chapter's own file is found anyway, and in its place it is compiled only once.
        if (file.parent_path() == exercise.folder() && file.filename() != companions.file) continue;
        std::erase(companions.others[file.filename()] = read_required_file(file), '\r');
    }
    const auto edited = companions.others.extract(companions.file);
    if (edited.empty()) table.refuse("file", "the exercise has no file \"" + companions.file + "\"");
    return {table.text("name"), source_of(table, edited.mapped()), std::move(expected),
            std::move(companions)};
}

}  // namespace

KnownAnswers read_known_answers(const book::Exercise& exercise) {
    const fs::path path = exercise.root / "checks" / exercise.chapter / "answers" / (exercise.name + ".toml");
    read_required_file(exercise.solution());
    if (!fs::exists(path)) return {.starter = {any_finding}};

    const TomlTable file(path, {"starter", "wrong", "right"});
    KnownAnswers answers{.starter = {book::kind_or_cause_in(file, "starter")}};
    for (const TomlTable& table : file.tables("wrong", {"name", "edits", "source", "cause", "finding", "line",
                                                        "says", "simulator_only", "file"})) {
        answers.wrong.push_back(answer_in(table, exercise,
                                          {book::kind_or_cause_in(table), table.text("line"),
                                           table.text("says"), table.flag("simulator_only")}));
    }
    for (const TomlTable& table : file.tables("right", {"name", "edits", "source", "file"}))
        answers.right.push_back(answer_in(table, exercise, {}));
    return answers;
}

bool starter_is_untouched(const book::Exercise& exercise) {
    return judge::present_fingerprint(exercise) == exercise.fingerprint;
}

bool is_handout(const book::Exercise& exercise) {
    return !fs::exists(exercise.root / "solutions");
}

}  // namespace warpbook::authoring
