#include "book/starter.hpp"

#include "base/encoding.hpp"
#include "base/errors.hpp"
#include "base/process.hpp"
#include "base/strings.hpp"

namespace warpbook::book {
namespace {

// Empty if git fails or is not installed.
std::string ask_git(const fs::path& folder, Arguments arguments) {
    arguments.insert(arguments.begin(), "git");
    try {
        const Outcome outcome =
            run_process({.arguments = arguments, .folder = folder, .limits = {.wall_seconds = 60}});
        return outcome.exit_code == 0 ? outcome.output.text : "";
    } catch (const Error&) {
        return "";
    }
}

}  // namespace

bool StarterFile::matches(std::string_view bytes) const {
    const std::optional<Decoded> decoded = decode_text(bytes);
    return decoded && fingerprint_of(decoded->text) == fingerprint;
}

std::optional<std::string> StarterFile::find() const {
    for (const fs::path& place : {path, copy}) {
        if (auto bytes = read_file(place); bytes && matches(*bytes)) return bytes;
    }
    // The learner may have committed answers, so the newest version need not be the starter.
    const std::string name = "./" + path.filename().string();
    const std::string commits =
        ask_git(path.parent_path(), {"log", "--all", "--full-history", "--format=%H", "--", name});
    for (const std::string_view commit : split(commits, '\n')) {
        std::string bytes =
            ask_git(path.parent_path(), {"cat-file", "blob", std::string(commit) + ":" + name});
        if (matches(bytes)) return bytes;
    }
    return std::nullopt;
}

std::vector<StarterFile> starter_files(const Exercise& exercise) {
    const std::vector<std::string_view> fingerprints = split(exercise.fingerprint, '-');
    std::vector<StarterFile> files;
    for (const fs::path& path : exercise.files()) {
        const std::string fingerprint(files.size() < fingerprints.size() ? fingerprints[files.size()] : "");
        const std::string copy = path.stem().string() + "-" + fingerprint + path.extension().string();
        files.push_back({path, fingerprint, exercise.root / ".warpbook/starters" / copy});
    }
    return files;
}

void keep_starter(const Exercise& exercise) {
    for (const StarterFile& file : starter_files(exercise)) {
        if (!stamp_of(file.copy).empty() || !fs::is_regular_file(file.path)) continue;
        if (const auto bytes = read_file(file.path); bytes && file.matches(*bytes))
            write_file(file.copy, *bytes);
    }
}

bool write_starter(const Exercise& exercise, const fs::path& folder) {
    bool is_whole = true;
    for (const StarterFile& file : starter_files(exercise)) {
        const std::optional<std::string> bytes = file.find();
        if (bytes) write_file(folder / file.path.filename(), *bytes);
        is_whole = is_whole && bytes;
    }
    return is_whole;
}

}  // namespace warpbook::book
