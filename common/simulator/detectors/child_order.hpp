// What a kernel launches runs here once the kernel has ended. On a GPU it may start at once, so it must not
// touch what the kernel touches after the launch, or what a launch in another stream touches.
#pragma once

#include <map>

#include "simulator/detectors/footprint.hpp"
#include "simulator/wording/child_launches.hpp"

namespace warpbook::simulator::detectors {

// For each of a kernel's streams, the last of its children that comes before something. Children count
// from 1.
using ChildClock = std::map<std::uint64_t, std::uint32_t>;

class ChildOrder final : public machine::Observer {
public:
    struct Child {
        wording::ChildName name{};
        std::uint64_t stream = 0;
        ChildClock after{};
    };

    explicit ChildOrder(wording::Sources& sources, const machine::Program& parent)
        : sources_(sources), parent_(parent) {}

    // While the parent runs. Returns the child's number.
    std::uint32_t launched(Child child);
    void accessed(const machine::Access& access) override;

    // Afterwards, in the order of their numbers, with all that each and its own children have touched.
    std::optional<report::Finding> finished(std::uint32_t child, const Footprint& footprint);
    // Whether the parent made too many accesses to keep.
    bool has_forgotten() const { return has_forgotten_; }

private:
    struct Touch {
        std::uint64_t end = 0;
        std::uint32_t child = 0;  // The one that made it, or for the parent's, the last that it had launched.
        machine::Site site = 0;
    };

    // The touches of one region in one direction, by their first byte.
    struct Ledger {
        std::multimap<std::uint64_t, Touch> touches{};
        std::uint64_t longest = 0;
    };
    using Ledgers = std::map<const machine::Region*, std::array<Ledger, 3>>;

    // The first touch that conflicts with the footprint, and that `explain` makes a finding of.
    template <class Explain>
    static std::optional<report::Finding> find_conflict(const Ledgers& ledgers, const Footprint& footprint,
                                                        Explain explain);

    wording::Sources& sources_;
    const machine::Program& parent_;
    std::vector<Child> children_;
    Ledgers by_parent_;
    Ledgers by_children_;
    std::size_t parents_touches_ = 0;
    bool has_forgotten_ = false;
};

}  // namespace warpbook::simulator::detectors
