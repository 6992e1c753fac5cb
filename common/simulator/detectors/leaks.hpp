// Allocations that were never freed, and handles that were never destroyed.
#pragma once

#include <functional>

#include "simulator/wording/host_findings.hpp"

namespace warpbook::simulator::detectors {

using wording::HandleKind;

// The line that leaked the most often. Labelled allocations are a test harness's own, and do not count.
std::optional<report::Finding> find_memory_leak(wording::Sources& sources, machine::Memory& memory,
                                                const std::function<bool(const machine::Region&)>& is_pooled);

// The streams, events, graphs and libraries' handles that have not been destroyed.
class LiveHandles {
public:
    // `variable` is where the program keeps the handle.
    wording::Creation created(const void* handle, HandleKind kind, const machine::HostStack& stack,
                              const void* variable);
    void destroyed(const void* handle);

    // A line that has left three or more behind, or any that holds memory. While the program still runs they
    // may be a pool that it keeps, so then they count only if one has overwritten another.
    std::optional<report::Finding> find_leak(wording::Sources& sources, bool program_has_ended) const;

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
