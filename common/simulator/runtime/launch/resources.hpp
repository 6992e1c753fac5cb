// What the assembler has said of the program's optimised code: see settings::resources.
#pragma once

#include <deque>
#include <istream>
#include <map>
#include <string>

#include "simulator/machine/execution/stack_use.hpp"

namespace warpbook::simulator::runtime {

class ResourceTable {
public:
    // Empty if there is no such file.
    explicit ResourceTable(const std::string& path);

    void add(std::istream& text);

    std::optional<machine::Resources> find(std::string_view symbol) const;
    // Whether any device function needs stack.
    bool has_frames() const { return has_frames_; }
    const std::deque<std::string>& optimised_code() const { return optimised_code_; }

private:
    void add_figures(const std::string& text);

    std::deque<std::string> optimised_code_;
    std::map<std::string, machine::Resources> by_name_;
    bool has_frames_ = false;
};

}  // namespace warpbook::simulator::runtime
