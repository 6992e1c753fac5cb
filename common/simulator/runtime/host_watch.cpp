#include "simulator/runtime/host_watch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "simulator/detectors/undefined_values.hpp"
#include "simulator/interface/probe.hpp"
#include "simulator/machine/addresses.hpp"
#include "simulator/runtime/host/heap.hpp"

namespace warpbook::simulator::runtime {
namespace {

using detectors::Buffer;
using report::Kind;

constexpr std::size_t most_undefined_runs = 1024;
constexpr std::uint64_t widest_value = 16;

const char* verb(HostWatch::Use use) {
    return use == HostWatch::Use::unknown ? "used" : use == HostWatch::Use::write ? "wrote" : "read";
}

}  // namespace

std::optional<report::Finding> HostWatch::accessed(std::uint64_t address, std::uint64_t bytes, Use use) {
    const Direction direction = use == Use::write ? Direction::store : Direction::load;
    if (machine::addresses::is_device(address)) return explain_device_pointer(address, bytes, use);
    const machine::Region* region = device_.memory.near(address);
    if (!region) {
        const bool looks = use == Use::read || use == Use::compare;
        return looks ? look_at_undefined(address, bytes, use == Use::compare) : std::nullopt;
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

    const Buffer buffer(sources_, *region, bytes <= widest_value ? bytes : 1);
    const std::uint64_t first_bad =
        bytes > widest_value && region->holds(address, 1) ? region->bytes : offset;
    const std::string access =
        fmt::format("The host {} {}", verb(use), buffer.element(static_cast<std::int64_t>(first_bad)));
    const report::Position here = sources_.position(detectors::current_host_stack());
    if (region->freed) {
        return report::Finding{Kind::use_after_free, "Use after free", here,
                               fmt::format("{}, but {} had already been freed.", access, buffer.name()),
                               buffer.history()};
    }
    return report::Finding{
        Kind::out_of_bounds, direction == Direction::load ? "Out-of-bounds read" : "Out-of-bounds write",
        here, fmt::format("{}, but {} has only {}.", access, buffer.name(), buffer.size()), buffer.history()};
}

detectors::Footprint HostWatch::footprint_of(const std::function<void()>& function) {
    in_stream_.emplace();
    function();
    return std::exchange(in_stream_, std::nullopt).value_or(detectors::Footprint{});
}

void HostWatch::received_undefined(std::uint64_t address, std::uint64_t bytes, machine::Mark mark) {
    if (undefined_.size() < most_undefined_runs)
        undefined_[address] = {address + bytes, device_.origins[mark]};
}

report::Finding HostWatch::explain_copied(const machine::Origin& origin,
                                          const machine::Region* destination) const {
    const std::string consequence = "is copied into " + (destination ? Buffer(sources_, *destination).name()
                                                                     : "a result that the host reads");
    return detectors::explain_undefined(sources_, origin,
                                        sources_.position(origin.program->lines(origin.site)), consequence);
}

std::uint64_t HostWatch::start() const {
    return std::min(device_.memory.host_visible_start(),
                    undefined_.empty() ? ~0UL : undefined_.begin()->first);
}

std::uint64_t HostWatch::end() const {
    return std::max(device_.memory.host_visible_end(),
                    undefined_.empty() ? 0 : undefined_.rbegin()->second.end);
}

void HostWatch::label(HostBuffer buffer) {
    const std::uint64_t address = buffer.address;
    labels_.erase(labels_.lower_bound(address), labels_.lower_bound(address + buffer.bytes));
    if (const auto block = heap::block_at(address)) labels_[address] = {std::move(buffer), block->number};
}

std::optional<HostBuffer> HostWatch::buffer_at(std::uint64_t address) const {
    const auto block = heap::block_at(address);
    if (!block) return std::nullopt;
    if (const auto after = labels_.upper_bound(address); after != labels_.begin()) {
        const auto& [buffer, number] = std::prev(after)->second;
        if (number == block->number && address <= buffer.address + buffer.bytes) return buffer;
    }
    return HostBuffer{block->address, block->bytes};
}

report::Finding HostWatch::explain_device_pointer(std::uint64_t address, std::uint64_t bytes, Use use) const {
    report::Finding finding{Kind::device_pointer, "Device pointer on the host",
                            sources_.position(detectors::current_host_stack())};
    std::string what = "through a pointer";
    if (const machine::Region* region = device_.memory.near(address)) {
        const Buffer buffer(sources_, *region, bytes <= widest_value ? bytes : 1);
        what = buffer.element(static_cast<std::int64_t>(address - region->address));
        finding.related = buffer.history();
    }
    finding.message = fmt::format(
        "Code on the host {} {}, which is in the GPU's memory. Only kernels can do that; the host moves data "
        "there and back with cudaMemcpy.",
        verb(use), what);
    return finding;
}

std::optional<report::Finding> HostWatch::look_at_undefined(std::uint64_t address, std::uint64_t bytes,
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
        finding = explain_copied(run.origin, nullptr);
    undefined_.erase(std::prev(after));
    return finding;
}

}  // namespace warpbook::simulator::runtime
