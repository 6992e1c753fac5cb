#include "book/starter.hpp"

#include "base/encoding.hpp"
#include "base/errors.hpp"
#include "base/process.hpp"
#include "base/strings.hpp"

namespace warpbook::book {
namespace {

bool is_starter(const std::string& bytes, const Exercise& exercise) {
    const std::optional<Decoded> decoded = decode_text(bytes);
    return decoded && fingerprint_of(decoded->text) == exercise.fingerprint;
}

// Empty if git fails or is not installed.
std::string ask_git(const Exercise& exercise, Arguments arguments) {
    arguments.insert(arguments.begin(), "git");
    try {
        const Outcome outcome = run_process(
            {.arguments = arguments, .folder = exercise.folder(), .limits = {.wall_seconds = 60}});
        return outcome.exit_code == 0 ? outcome.output.text : "";
    } catch (const Error&) {
        return "";
    }
}

}  // namespace

fs::path starter_copy(const Exercise& exercise) {
    return exercise.root / ".warpbook/starters" / (exercise.name + "-" + exercise.fingerprint + ".cu");
}

std::optional<std::string> find_starter(const Exercise& exercise) {
    for (const fs::path& path : {exercise.file(), starter_copy(exercise)}) {
        if (auto bytes = read_file(path); bytes && is_starter(*bytes, exercise)) return bytes;
    }
    // The learner may have committed answers, so the newest version need not be the starter.
    const std::string name = "./" + exercise.name + ".cu";
    const std::string commits =
        ask_git(exercise, {"log", "--all", "--full-history", "--format=%H", "--", name});
    for (const std::string_view commit : split(commits, '\n')) {
        std::string bytes = ask_git(exercise, {"cat-file", "blob", std::string(commit) + ":" + name});
        if (is_starter(bytes, exercise)) return bytes;
    }
    return std::nullopt;
}

}  // namespace warpbook::book
