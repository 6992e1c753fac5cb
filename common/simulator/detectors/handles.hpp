// Streams, events, graphs and libraries' handles that are live, so that those which pile up can be named.
#pragma once

#include <map>
#include <optional>

#include "simulator/detectors/operation.hpp"
#include "simulator/wording/sources.hpp"

namespace warpbook::simulator::detectors {

struct HandleKind {
    const char* noun;           // "stream"
    const char* destroyer;      // "cudaStreamDestroy"
    bool holds_memory = false;  // As a library's handles and descriptors do.
};

class Handles {
public:
    // `variable` is where the program keeps the handle.
    Creation created(const void* handle, HandleKind kind, const machine::HostStack& stack,
                     const void* variable);
    void destroyed(const void* handle);

    // A line that has left three or more behind, or any that holds memory. While the program still runs they
    // may be a pool that it keeps, so then they count only if one has overwritten another.
    std::optional<report::Finding> find_leak(Sources& sources, bool program_has_ended) const;

private:
    struct Live {
        HandleKind kind;
        machine::HostStack stack;
        const void* variable;
    };

    std::map<const void*, Live> live_;
    std::map<const void*, std::uint32_t> live_by_call_;
};

}  // namespace warpbook::simulator::detectors
