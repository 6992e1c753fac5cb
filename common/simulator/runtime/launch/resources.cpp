#include "simulator/runtime/launch/resources.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <memory>

namespace warpbook::simulator::runtime {
namespace {

// The symbol of what is private to a file has a hash in it, which differs from one compile to the next.
std::string lasting_name(std::string_view symbol) {
    if (symbol.starts_with("__nv_static_")) symbol.remove_prefix(symbol.find("__Z") + 1);
    const std::unique_ptr<char, void (*)(void*)> demangled(
        symbol.starts_with("_Z") ? abi::__cxa_demangle(std::string(symbol).c_str(), nullptr, nullptr, nullptr)
                                 : nullptr,
        std::free);
    std::string name(demangled ? demangled.get() : symbol);
    for (std::size_t at = 0; demangled && (at = name.find("_INTERNAL_")) != std::string::npos;)
        name.erase(at, std::min(name.find("::", at), name.size()) + 2 - at);
    return name;
}

}  // namespace

ResourceTable::ResourceTable(const std::string& path) {
    std::ifstream file(path);
    add(file);
}

void ResourceTable::add(std::istream& lines) {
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
