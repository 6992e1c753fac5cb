// Finds the line in the user's own files for a place in a kernel or a call on the host.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "report/record/finding.hpp"
#include "simulator/machine/decoding/program.hpp"

namespace warpbook::simulator::wording {

// The calls in the user's code that led here, each as its file and the address there after the call. In a
// signal handler, `interrupted` is the instruction at which the signal came.
machine::HostStack current_host_stack(const void* interrupted = nullptr);

class Sources {
public:
    // Nothing in `system_folders` is the user's.
    Sources(std::vector<std::string> system_folders, std::string addr2line);

    // Line 0 if none of the lines is the user's.
    report::Position position(std::span<const machine::SourceLine> lines) const;
    report::Position position(const machine::HostStack& stack);
    // Looks many stacks up at once, since each look-up starts a process.
    void prepare(std::span<const machine::HostStack> stacks);

    // Empty if the file cannot be read.
    static std::string text_at(const report::Position& where);

    // The variable that the allocating line stores the pointer in, if the line shows one.
    std::string name_of_allocation(const machine::HostStack& stack);

private:
    void look_up(std::size_t image, const std::vector<void*>& calls);
    bool is_users(std::string_view file) const;

    std::vector<std::string> system_folders_;
    std::string addr2line_;
    std::map<void*, report::Position> host_positions_;
};

// "d_in" for `CHECK(cudaMalloc((void**)&d_in, bytes));`. Empty if the line is not of such a shape.
std::string allocated_name(std::string_view line);
// Likewise "streams[2]" for `CHECK(cudaStreamCreate(&streams[i]));` and the ordinal 2.
std::string created_name(std::string_view line, std::string_view function, std::uint32_t ordinal);

}  // namespace warpbook::simulator::wording
