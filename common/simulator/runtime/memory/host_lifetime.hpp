// A graph keeps the addresses of a copy, not its data. This notices when the host's memory at one is gone.
#pragma once

#include <thread>

#include "simulator/runtime/memory/transfers.hpp"

namespace warpbook::simulator::runtime {

class HostLifetime {
public:
    // Notes what lies at the address now, if that is a local variable or a heap block.
    HostLifetime(const Call& call, std::uint64_t address, Direction direction);

    // Fails the call if a graph is being launched, and that memory is no longer there.
    void require_alive(const Call& call) const;

private:
    std::uint64_t address_;
    Direction direction_;
    std::optional<std::uint64_t> block_;
    std::optional<wording::HostVariable> variable_;
    std::thread::id thread_ = std::this_thread::get_id();
};

}  // namespace warpbook::simulator::runtime
