// The devices' global and constant memory, and the host memory that they can reach.
#pragma once

#include <array>
#include <deque>
#include <map>

#include "simulator/machine/memory/addresses.hpp"
#include "simulator/machine/memory/region.hpp"

namespace warpbook::simulator::machine {

inline constexpr int device_count = 2;

class Memory {
public:
    // The device that new regions belong to.
    int device() const { return device_; }
    void use_device(int device) { device_ = device; }

    // Unwritten memory. Throws std::bad_alloc.
    Region& allocate(Region::Kind kind, std::uint64_t bytes);
    // From now on, new host-visible memory holds zeros and counts as written.
    void stop_poisoning() { poisons_ = false; }
    // From now on, new memory is laid out for a program that touches most of it.
    void expect_full_use() { expects_full_use_ = true; }
    // Makes the host's own memory reachable, as cudaHostRegister does.
    Region& register_host(void* start, std::uint64_t bytes);
    // The region stays known, so that a later use can be told from a wild pointer.
    void release(Region& region);
    // Allocates released device memory again, unwritten and at its old address, as a graph does.
    void reallocate(Region& region);

    // The region that an address lies in or near, freed or not.
    Region* near(std::uint64_t address) {
        if (!addresses::is_device(address)) return near_host_address(address);
        const std::uint64_t slot = addresses::device_slot(address);
        return slot < by_slot_.size() ? by_slot_[slot] : nullptr;
    }
    // The first and one past the last host address that `near` knows.
    std::uint64_t host_visible_start() const { return host_start_; }
    std::uint64_t host_visible_end() const { return host_end_; }

    std::deque<Region>& regions() { return regions_; }
    std::uint64_t bytes_in_use(int device) const { return device_bytes_[device]; }

private:
    struct HostRange {
        std::uint64_t end = 0;
        Region* region = nullptr;
    };

    Region* near_host_address(std::uint64_t address);
    Region& add(Region region);
    void add_host_range(Region& region, std::uint64_t margin);

    std::deque<Region> regions_;
    std::vector<Region*> by_slot_;  // Null for those that the host can reach.
    std::map<std::uint64_t, HostRange> host_visible_;
    std::uint64_t host_start_ = ~0ULL;
    std::uint64_t host_end_ = 0;
    std::array<std::uint64_t, device_count> device_bytes_{};
    int device_ = 0;
    bool poisons_ = true;
    bool expects_full_use_ = false;
};

}  // namespace warpbook::simulator::machine
