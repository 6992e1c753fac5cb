// The bytes that one operation in a stream read and wrote.
#pragma once

#include <array>
#include <map>
#include <optional>

#include "simulator/machine/memory/region.hpp"

namespace warpbook::simulator::detectors {

// A set of offsets, as runs.
class Ranges {
public:
    struct Run {
        std::uint64_t begin = 0;
        std::uint64_t end = 0;

        bool operator==(const Run&) const = default;
    };

    bool operator==(const Ranges&) const = default;
    bool empty() const { return runs_.empty(); }
    std::uint64_t size() const;
    const std::vector<Run>& runs() const { return runs_; }

    // Quickest in rising order.
    void add(std::uint64_t begin, std::uint64_t end);
    // The first run that lies in both.
    std::optional<Run> common(const Ranges& other) const;
    std::optional<Run> common(Run run) const;

private:
    std::vector<Run> runs_;
};

// How an operation touched one region. Volatile accesses count as atomic: those may overlap each other.
struct Touches {
    std::array<Ranges, 3> ranges{};  // By Direction.
    std::uint64_t access_bytes = 1;
    // For a host that watches a flag in a kernel, and so only in memory that the host can reach.
    Ranges flags{};     // Its atomic and volatile writes.
    Ranges unfenced{};  // Its plain writes that no fence follows.
    bool has_fence = false;

    bool operator==(const Touches&) const = default;
    Ranges& operator[](Direction direction) { return ranges[static_cast<int>(direction)]; }
    const Ranges& operator[](Direction direction) const { return ranges[static_cast<int>(direction)]; }
};

struct ByIndex {
    bool operator()(const machine::Region* one, const machine::Region* other) const {
        return one->index < other->index;
    }
};

using Footprint = std::map<const machine::Region*, Touches, ByIndex>;

// The one before a launch that may start early.
struct EarlierKernel {
    std::string what{};  // "the kernel scale"
    machine::HostStack issued_at{};
    Footprint footprint{};
};

// As if one operation had done both.
void add_footprint(Footprint& to, const Footprint& more);

}  // namespace warpbook::simulator::detectors
