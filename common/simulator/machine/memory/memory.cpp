#include "simulator/machine/memory/memory.hpp"

#include <algorithm>

namespace warpbook::simulator::machine {
namespace {

constexpr std::uint64_t host_margin = 16 << 20;
// Writing the pattern touches every page, so larger host-visible allocations get it page by page.
constexpr std::uint64_t largest_poisoned = 128 << 20;
constexpr std::uint64_t largest_in_huge_pages = 1 << 30;

}  // namespace

Region& Memory::allocate(Region::Kind kind, std::uint64_t bytes) {
    Region fresh{.kind = kind, .bytes = bytes};
    if (!fresh.host_visible()) {
        fresh.owned_data = zeroed_pages(bytes);
        fresh.data = fresh.owned_data.get();
        fresh.address = addresses::of_device_slot(regions_.size());
        Region& region = add(std::move(fresh));
        device_bytes_[device_] += bytes;
        return region;
    }
    fresh.data = guarded_pages(bytes, host_margin);
    fresh.address = reinterpret_cast<std::uint64_t>(fresh.data);
    Region& region = add(std::move(fresh));
    if (!poisons_) {
        region.assumed_written = true;
    } else if (bytes <= largest_poisoned) {
        region.poison(0, bytes);
    } else {
        keep_pages_apart(region.data, bytes);
        region.fresh_pages.assign((bytes + page_bytes() - 1) / page_bytes(), 1);
    }
    add_host_range(region, host_margin);
    return region;
}

Region& Memory::register_host(void* start, std::uint64_t bytes) {
    Region& region = add({.kind = Region::Kind::registered,
                          .address = reinterpret_cast<std::uint64_t>(start),
                          .bytes = bytes,
                          .data = static_cast<std::uint8_t*>(start),
                          .assumed_written = true});
    add_host_range(region, 0);
    return region;
}

void Memory::release(Region& region) {
    if (region.kind == Region::Kind::registered) {
        host_visible_.erase(region.allocation);
    } else if (region.host_visible()) {
        retire_pages(reinterpret_cast<std::uint8_t*>(region.allocation), region.allocation_bytes);
    } else {
        device_bytes_[region.device] -= region.allocation_bytes;
    }
    region.freed = true;
    region.owned_data.reset();
    region.owned_marks.reset();
    region.data = region.marks = nullptr;
}

void Memory::reallocate(Region& region) {
    region.owned_data = zeroed_pages(region.bytes);
    region.owned_marks = zeroed_pages(region.bytes);
    region.data = region.owned_data.get();
    region.marks = region.owned_marks.get();
    region.freed = region.freed_in_stream = false;
    region.freed_at.clear();
    device_bytes_[region.device] += region.allocation_bytes;
}

Region* Memory::near_host_address(std::uint64_t address) {
    const auto after = host_visible_.upper_bound(address);
    if (after == host_visible_.begin()) return nullptr;
    const HostRange& range = std::prev(after)->second;
    return address < range.end ? range.region : nullptr;
}

Region& Memory::add(Region region) {
    region.owned_marks = zeroed_pages(region.bytes);
    region.marks = region.owned_marks.get();
    region.device = device_;
    region.index = regions_.size();
    region.allocation = region.address;
    region.allocation_bytes = region.bytes;
    if (expects_full_use_ && region.bytes <= largest_in_huge_pages) {
        prefer_huge_pages(region.owned_data);
        prefer_huge_pages(region.owned_marks);
    }
    Region& added = regions_.emplace_back(std::move(region));
    by_slot_.push_back(added.host_visible() ? nullptr : &added);
    return added;
}

void Memory::add_host_range(Region& region, std::uint64_t margin) {
    const std::uint64_t start = region.address - margin;
    const std::uint64_t end = region.address + region.bytes + margin;
    host_visible_[start] = {end, &region};
    host_start_ = std::min(host_start_, start);
    host_end_ = std::max(host_end_, end);
}

}  // namespace warpbook::simulator::machine
