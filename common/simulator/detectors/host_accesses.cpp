#include "simulator/detectors/host_accesses.hpp"

#include <algorithm>
#include <utility>

#include "simulator/interface/probe.hpp"
#include "simulator/machine/memory/addresses.hpp"
#include "simulator/wording/kernel_findings.hpp"

namespace warpbook::simulator::detectors {
namespace {

constexpr std::size_t most_undefined_runs = 1024;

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
    if (within && in_stream_) {
        (*in_stream_)[region][direction].add(offset, offset + bytes);
        return std::nullopt;
    }
    if (within) return order_.host_accessed(*region, {offset, offset + bytes}, direction);
    return wording::explain_freed_or_outside(sources_, {address, bytes, use}, *region);
}

Footprint HostAccesses::footprint_of(const std::function<void()>& function) {
    in_stream_.emplace();
    function();
    return std::exchange(in_stream_, std::nullopt).value_or(Footprint{});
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
