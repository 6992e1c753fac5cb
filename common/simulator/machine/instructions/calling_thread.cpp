#include "simulator/machine/instructions/calling_thread.hpp"

#include "simulator/machine/instructions/access/targets.hpp"
#include "simulator/machine/instructions/arithmetic/non_finite.hpp"

namespace warpbook::simulator::machine {

std::uint64_t CallingThread::argument(std::size_t position) const {
    if (op_.in.size() > 0)
        return warp_.registers.read(op_.in[static_cast<int>(position)].row, lane_, 8).value;
    if (position >= arguments_.size()) return 0;
    return warp_.registers.read(arguments_[position].first, lane_, arguments_[position].count > 1 ? 8 : 4)
        .value;
}

Extent CallingThread::extent(std::size_t position) const {
    Extent extent{};
    for (int axis = 0; position < arguments_.size() && axis < std::min(3, arguments_[position].count); ++axis)
        extent[axis] = warp_.registers[arguments_[position].first + axis][lane_];
    return extent;
}

void CallingThread::set_result(std::uint64_t result) const {
    for (const Operand& out : op_.out) warp_.registers.write(out.row, lane_, out.bytes, {result});
}

std::uint64_t CallingThread::load(std::uint64_t address, int bytes) const {
    PerLane<std::uint64_t> addresses;
    addresses.fill(address);
    Targets targets(warp_, op_, lane_bit(lane_), Direction::load, bytes, addresses);
    const Target* target = targets.next();
    if (!target) return 0;
    const Datum datum = read_target(warp_, op_, *target, lane_, bytes);
    if (datum.worst_mark() != defined) warp_.report_undefined(datum.worst_mark(), Use::print, op_, lane_);
    // Text that is printed is an input like any other, but only a worker's footprint lists it.
    if (!warp_.launch.worker) warp_.launch.go_beyond_memory();
    if (warp_.launch.worker && target->region) targets.announce();
    return datum.value;
}

void CallingThread::store(std::uint64_t address, int bytes, std::uint64_t value) const {
    PerLane<std::uint64_t> addresses;
    addresses.fill(address);
    Targets targets(warp_, op_, lane_bit(lane_), Direction::store, bytes, addresses);
    if (const Target* target = targets.next())
        targets.announce(write_target(warp_, *target, lane_, bytes, {value}) ? lane_bit(lane_) : 0);
}

std::string CallingThread::text(std::uint64_t address, std::size_t most) const {
    std::string text;
    while (text.size() < most) {
        const auto character = static_cast<char>(load(address + text.size(), 1));
        if (character == '\0') break;
        text += character;
    }
    return text;
}

std::uint64_t CallingThread::allocate(std::uint64_t bytes) const {
    warp_.launch.go_beyond_memory();
    warp_.launch.require_real_run();
    Device& device = warp_.launch.device;
    if (device.heap_in_use > device.heap_limit || bytes > device.heap_limit - device.heap_in_use) {
        device.refused_by_heap = bytes;
        return 0;
    }
    device.heap_in_use += bytes;
    return device.memory.allocate(Region::Kind::heap, bytes).address;
}

void CallingThread::release(std::uint64_t address) const {
    if (address == 0) return;
    warp_.launch.go_beyond_memory();
    warp_.launch.require_real_run();
    Device& device = warp_.launch.device;
    Region* region = device.memory.near(address);
    if (!region || region->kind != Region::Kind::heap || region->address != address || region->freed)
        warp_.halt(Halt::bad_free, op_, lane_bit(lane_));
    device.heap_in_use -= region->bytes;
    device.memory.release(*region);
}

void CallingThread::misprinted(std::string_view conversion) const {
    warp_.launch.announce_suspicion(&Observer::misprinted, site(), thread(), conversion);
}

double CallingThread::printed(double value) const {
    if (!std::isfinite(value) && warp_.launch.non_finite) warp_.launch.non_finite->printed(thread(), value);
    return value;
}

}  // namespace warpbook::simulator::machine
