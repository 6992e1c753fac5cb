#include "cli/progress.hpp"

#include "base/errors.hpp"
#include "base/strings.hpp"

namespace warpbook::cli {
namespace {

constexpr std::string_view first_line = "warpbook progress 1";

}  // namespace

Progress::Progress(fs::path folder) : folder_(std::move(folder)) {
    load();
}

void Progress::load() {
    values_.clear();
    const std::string text = read_file(folder_ / "progress").value_or("");
    const auto lines = split(text, '\n');
    if (lines.empty()) return;
    if (trimmed(lines.front()) != first_line) {
        throw Error(shown(folder_ / "progress") +
                    " is damaged, or comes from a newer Warpbook. Update Warpbook, or delete that "
                    "file: your answers stay, and `make` checks them again.");
    }
    for (std::size_t index = 1; index < lines.size(); ++index) {
        const std::string_view line = trimmed(lines[index]);
        const std::size_t space = line.find(' ', line.find(' ') + 1);
        if (space != std::string_view::npos)
            values_[std::string(line.substr(0, space))] = line.substr(space + 1);
    }
}

std::string Progress::get(const std::string& field, const std::string& exercise) const {
    const auto found = values_.find(field + " " + exercise);
    return found != values_.end() ? found->second : "";
}

void Progress::set(const std::string& field, const std::string& exercise, const std::string& value) {
    if (get(field, exercise) == value) return;
    const Descriptor lock = lock_file(folder_ / "lock");
    load();
    values_[field + " " + exercise] = value;

    std::string text = std::string(first_line) + '\n';
    for (const auto& [key, stored] : values_) {
        if (!stored.empty()) text.append(key).append(" ").append(stored).append("\n");
    }
    write_file(folder_ / "progress", text);
}

}  // namespace warpbook::cli
