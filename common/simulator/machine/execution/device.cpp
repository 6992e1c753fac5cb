#include "simulator/machine/execution/device.hpp"

#include <algorithm>

namespace warpbook::simulator::machine {

// The registers lie in four parts. A warp takes its own from one of them, eight for each thread at a time.
int threads_with_room_for(int registers) {
    constexpr int parts = 4;
    constexpr int unit = 8;
    const int per_warp = (std::max(registers, 1) + unit - 1) / unit * unit * warp_size;
    return limits::registers_per_multiprocessor / parts / per_warp * parts * warp_size;
}

int Model::resident_blocks_per_multiprocessor(std::uint64_t threads, std::uint64_t shared_bytes,
                                              int registers) const {
    constexpr std::uint64_t shared_unit = 128;
    if (threads == 0 || threads > limits::threads_per_block) return 0;
    const std::uint64_t warps = (threads + warp_size - 1) / warp_size;
    const std::uint64_t units =
        (shared_bytes + limits::shared_bytes_reserved + shared_unit - 1) / shared_unit;
    const int room = std::min(threads_per_multiprocessor, threads_with_room_for(registers));
    const auto by_threads = static_cast<int>(room / warp_size / warps);
    const auto by_memory = static_cast<int>(shared_bytes_per_multiprocessor / shared_unit / units);
    return std::min({blocks_per_multiprocessor, by_threads, by_memory});
}

std::optional<Mark> Origins::known(const Program& program, Site site, int variant) const {
    const auto found = by_site_.find({&program, site, variant});
    if (found == by_site_.end() || origins_[found->second].launch != launch_) return std::nullopt;
    return mark_of_origin(found->second);
}

Mark Origins::add(Origin origin) {
    const auto [found, added] = by_site_.try_emplace({origin.program, origin.site, origin.variant});
    if (added) {
        found->second = last_ = last_ % (origin_count - 1) + 1;
        const Origin& oldest = origins_[last_].origin;
        by_site_.erase({oldest.program, oldest.site, oldest.variant});
    }
    origins_[found->second] = {std::move(origin), launch_};
    return mark_of_origin(found->second);
}

}  // namespace warpbook::simulator::machine
