// Operations that touch the same bytes although no stream, event or wait orders them. The simulator runs each
// operation as it is issued; this judges by what the program guarantees instead.
#pragma once

#include <memory>

#include "simulator/detectors/footprint.hpp"
#include "simulator/wording/host_findings.hpp"

namespace warpbook::simulator::detectors {

using wording::Operation;
using wording::SyncCall;
using wording::VectorClock;

class StreamOrder {
public:
    explicit StreamOrder(wording::Sources& sources) : sources_(sources) {}

    std::optional<report::Finding> issued(const Operation& operation, Footprint&& footprint);
    // The host reads or writes bytes of a region itself.
    std::optional<report::Finding> host_accessed(const machine::Region& region, Ranges::Run bytes,
                                                 Direction direction);
    // The host frees memory without waiting for anything.
    std::optional<report::Finding> host_frees(const machine::Region& region);
    void host_waited(const VectorClock& complete);
    void remember(SyncCall sync_call);
    std::uint64_t next_sequence() { return ++sequence_; }

private:
    struct Pending {
        std::shared_ptr<const Operation> operation;
        Touches touches;
    };

    std::optional<report::Finding> compare(const machine::Region& region, const Pending& earlier,
                                           const Operation& later, const Touches& touches);

    wording::Sources& sources_;
    std::map<const machine::Region*, std::vector<Pending>> pending_;
    wording::SyncCalls sync_calls_;
    std::uint64_t sequence_ = 0;
};

}  // namespace warpbook::simulator::detectors
