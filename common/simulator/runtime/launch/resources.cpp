#include "simulator/runtime/launch/resources.hpp"

#include <algorithm>
#include <fstream>
#include <sstream>

#include "simulator/interface/settings.hpp"

namespace warpbook::simulator::runtime {

using machine::lasting_name;

ResourceTable::ResourceTable(const std::string& path) {
    std::ifstream file(path);
    add(file);
}

void ResourceTable::add(std::istream& text) {
    bool is_code = false;
    for (std::string part; std::getline(text, part, settings::code_separator); is_code = !is_code) {
        if (is_code) {
            optimised_code_.push_back(std::move(part));
        } else {
            add_figures(part);
        }
    }
}

void ResourceTable::add_figures(const std::string& text) {
    std::istringstream lines(text);
    machine::Resources read;
    for (std::string symbol; lines >> symbol >> read.registers >> read.frame_bytes >> read.calls_of_itself;) {
        has_frames_ = has_frames_ || read.registers == 0;
        // Two files, or two cards, may have the name. The least accuses nobody wrongly.
        machine::Resources& least = by_name_.try_emplace(lasting_name(symbol), read).first->second;
        least = {std::min(least.registers, read.registers), std::min(least.frame_bytes, read.frame_bytes),
                 std::min(least.calls_of_itself, read.calls_of_itself)};
    }
}

std::optional<machine::Resources> ResourceTable::find(std::string_view symbol) const {
    const auto found = by_name_.find(lasting_name(symbol));
    return found == by_name_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace warpbook::simulator::runtime
