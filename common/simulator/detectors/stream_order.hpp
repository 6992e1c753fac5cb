// Operations that touch the same bytes although no stream, event or wait orders them. The simulator runs each
// operation as it is issued; this judges by what the program guarantees instead.
#pragma once

#include <functional>
#include <memory>

#include "simulator/detectors/footprint.hpp"
#include "simulator/wording/host_findings.hpp"

namespace warpbook::simulator::detectors {

using wording::Operation;
using wording::SyncCall;
using wording::VectorClock;

class StreamOrder {
public:
    // `known` gives what the calling thread knows to be complete.
    StreamOrder(wording::Sources& sources, std::function<const VectorClock&()> known)
        : sources_(sources), known_(std::move(known)) {}

    std::optional<report::Finding> issued(const Operation& operation, Footprint&& footprint);
    // The host reads or writes bytes of a region itself. Volatile counts as atomic.
    std::optional<report::Finding> host_accessed(const machine::Region& region, Ranges::Run bytes,
                                                 Direction direction, bool atomically = false);
    // The host reads these bytes atomically. If they are a kernel's flag, returns all that came before the
    // kernel.
    VectorClock host_polled(const machine::Region& region, Ranges::Run bytes);
    // The host frees memory without waiting for anything.
    std::optional<report::Finding> host_frees(const machine::Region& region);
    // Where there are other threads, those have not waited, so the latest operations are kept for them.
    void host_waited(const VectorClock& complete, bool is_only_thread);
    void remember(SyncCall sync_call);
    std::uint64_t next_sequence() { return ++sequence_; }

private:
    struct Pending {
        std::shared_ptr<Operation> operation;
        Touches touches;
    };

    std::optional<report::Finding> compare(const machine::Region& region, const Pending& earlier,
                                           const Operation& later, const Touches& touches);

    wording::Sources& sources_;
    std::function<const VectorClock&()> known_;
    std::map<const machine::Region*, std::vector<Pending>> pending_;
    wording::SyncCalls sync_calls_;
    std::uint64_t sequence_ = 0;
};

}  // namespace warpbook::simulator::detectors
