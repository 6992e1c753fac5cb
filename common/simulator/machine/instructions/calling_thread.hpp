// One thread's view of a call of a function that the device provides.
#pragma once

#include "simulator/machine/execution/warp.hpp"

namespace warpbook::simulator::machine {

class CallingThread {
public:
    static constexpr std::size_t longest_text = 1 << 16;

    // Without `arguments`, the op's inputs are those.
    CallingThread(Warp& warp, const Op& op, int lane, std::span<const RowRange> arguments = {})
        : warp_(warp), op_(op), lane_(lane), arguments_(arguments) {}

    Site site() const { return warp_.site(op_); }
    Thread thread() const { return warp_.thread(lane_); }
    const Frame& frame() const { return warp_.frame(); }

    // 0 for one that was not passed.
    std::uint64_t argument(std::size_t position) const;
    Extent extent(std::size_t position) const;
    void set_result(std::uint64_t result) const;

    // A bad address fails the launch.
    std::uint64_t load(std::uint64_t address, int bytes) const;
    void store(std::uint64_t address, int bytes, std::uint64_t value) const;
    std::string text(std::uint64_t address, std::size_t most = longest_text) const;

    // In the device's heap. The address is 0 if there is no room.
    std::uint64_t allocate(std::uint64_t bytes) const;
    void release(std::uint64_t address) const;

    void misprinted(std::string_view conversion) const;
    double printed(double value) const;

private:
    Warp& warp_;
    const Op& op_;
    int lane_;
    std::span<const RowRange> arguments_;
};

}  // namespace warpbook::simulator::machine
