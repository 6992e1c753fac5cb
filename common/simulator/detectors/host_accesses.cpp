#include "simulator/detectors/host_accesses.hpp"

#include <algorithm>

#include "simulator/interface/probe.hpp"
#include "simulator/machine/memory/addresses.hpp"
#include "simulator/wording/kernel_findings.hpp"

namespace warpbook::simulator::detectors {
namespace {

constexpr std::size_t most_undefined_runs = 1024;
constexpr std::size_t most_held_reads = 64;

thread_local Footprint* in_stream = nullptr;  // In a thread that runs a stream's host function.

}  // namespace

std::optional<report::Finding> HostAccesses::accessed(std::uint64_t address, std::uint64_t bytes,
                                                      HostUse use) {
    const Direction direction = use == HostUse::write ? Direction::store : Direction::load;
    const machine::Region* region = memory_.near(address);
    if (machine::addresses::is_device(address))
        return wording::explain_device_pointer(sources_, {address, bytes, use}, region);
    if (!region) {
        const bool looks = use == HostUse::read || use == HostUse::compare;
        return looks ? look_at_undefined(address, bytes, use == HostUse::compare) : std::nullopt;
    }
    const std::uint64_t offset = address - region->address;
    // Registered memory may be part of something larger.
    const bool within = !region->freed &&
                        (region->kind == machine::Region::Kind::registered || region->holds(address, bytes));
    if (within) return check_order(*region, {offset, offset + bytes}, direction);
    return wording::explain_freed_or_outside(sources_, {address, bytes, use}, *region);
}

std::optional<report::Finding> HostAccesses::check_order(const machine::Region& region, Ranges::Run bytes,
                                                         Direction direction) {
    if (in_stream) {
        (*in_stream)[&region][direction].add(bytes.begin, bytes.end);
        return std::nullopt;
    }
    auto finding = order_.host_accessed(region, bytes, direction);
    if (!finding || direction != Direction::load || held_.size() == most_held_reads ||
        order_.host_accessed(region, bytes, direction, true))
        return finding;
    held_.push_back({std::this_thread::get_id(), &region, bytes.begin, std::move(*finding)});
    return std::nullopt;
}

std::optional<report::Finding> HostAccesses::accessed_atomically(const machine::Region& region,
                                                                 Ranges::Run bytes, Direction direction) {
    if (in_stream)
        return check_order(region, bytes, direction == Direction::load ? direction : Direction::atomic);
    if (direction == Direction::atomic) {
        std::erase_if(held_, [&](const HeldRead& read) {
            return read.region == &region && read.offset == bytes.begin;
        });
    }
    return order_.host_accessed(region, bytes, direction == Direction::load ? direction : Direction::store,
                                true);
}

std::vector<report::Finding> HostAccesses::take_held(bool of_all_threads) {
    std::vector<report::Finding> findings;
    std::erase_if(held_, [&](const HeldRead& read) {
        const bool is_due = of_all_threads || read.thread == std::this_thread::get_id();
        if (is_due) findings.push_back(read.finding);
        return is_due;
    });
    return findings;
}

Footprint HostAccesses::footprint_of(const std::function<void()>& function) {
    Footprint footprint;
    in_stream = &footprint;
    function();
    in_stream = nullptr;
    return footprint;
}

void HostAccesses::received_undefined(std::uint64_t address, std::uint64_t bytes,
                                      const machine::Origin& origin) {
    if (undefined_.size() < most_undefined_runs) undefined_[address] = {address + bytes, origin};
}

std::uint64_t HostAccesses::start() const {
    return std::min(memory_.host_visible_start(), undefined_.empty() ? ~0UL : undefined_.begin()->first);
}

std::uint64_t HostAccesses::end() const {
    return std::max(memory_.host_visible_end(), undefined_.empty() ? 0 : undefined_.rbegin()->second.end);
}

std::optional<report::Finding> HostAccesses::look_at_undefined(std::uint64_t address, std::uint64_t bytes,
                                                               bool any_part) {
    const auto after = undefined_.lower_bound(address + (any_part ? bytes : 1));
    if (after == undefined_.begin()) return std::nullopt;
    const auto& [begin, run] = *std::prev(after);
    if (run.end < address + (any_part ? 1 : bytes)) return std::nullopt;
    // The host may have overwritten them since.
    const auto* first = reinterpret_cast<const std::uint8_t*>(std::max(begin, address));
    const auto* last = reinterpret_cast<const std::uint8_t*>(std::min(run.end, address + bytes));
    std::optional<report::Finding> finding;
    if (std::all_of(first, last, [](std::uint8_t byte) { return byte == unwritten_byte; }))
        finding = wording::explain_undefined_result(sources_, run.origin, nullptr);
    undefined_.erase(std::prev(after));
    return finding;
}

}  // namespace warpbook::simulator::detectors
