// Global memory that is overwritten while an asynchronous copy may still be reading it.
#include "simulator/detectors/detector.hpp"
#include "simulator/machine/execution/block.hpp"
#include "simulator/wording/kernel_findings.hpp"

namespace warpbook::simulator::detectors {
namespace {

class CopySources final : public Detector {
public:
    using Detector::Detector;
    static bool applies_to(const RuntimeFacts& facts) { return !facts.optimised; }

    void block_started(const machine::Block& block) override {
        if (block.resident_index() >= blocks_.size()) blocks_.resize(block.resident_index() + 1);
        blocks_[block.resident_index()].clear();
    }

    void accessed(const machine::Access& access) override {
        if (found_ || (access.via != Via::async_copy && (access.changed == 0 || access.region->is_shared())))
            return;
        auto& sources = blocks_[access.warp->block.resident_index()];
        if (access.via != Via::async_copy) {
            for (const Source& source : sources) check(source, access);
        } else if (access.direction == Direction::load) {
            sources.push_back(
                {access.warp, access.site, access.region, access.bytes, access.lanes, *access.offsets});
        } else {
            for (auto source = sources.rbegin(); source != sources.rend() && !source->destination; ++source) {
                source->lanes &= access.lanes;
                source->destination = access.region;
                source->destinations = *access.offsets;
            }
        }
    }

    void copy_landed(const machine::Access& access) override {
        auto& sources = blocks_[access.warp->block.resident_index()];
        for (Source& source : sources) {
            if (source.warp == access.warp && source.site == access.site &&
                source.destination == access.region && source.destinations == *access.offsets)
                source.lanes &= ~access.lanes;
        }
        std::erase_if(sources, [](const Source& source) { return source.lanes == 0; });
    }

private:
    struct Source {
        const machine::Warp* warp = nullptr;
        machine::Site site = 0;
        const machine::Region* region = nullptr;
        int bytes = 0;
        machine::Mask lanes = 0;  // Those whose copy is in flight.
        machine::PerLane<std::uint64_t> offsets{};
        // A copy that lands is known by these.
        const machine::Region* destination = nullptr;
        machine::PerLane<std::uint64_t> destinations{};
    };

    void check(const Source& source, const machine::Access& write) {
        if (source.region != write.region) return;
        for (const int lane : machine::Lanes(write.changed)) {
            const std::uint64_t offset = (*write.offsets)[lane];
            const machine::Mask readers = source.lanes & machine::lanes_where([&](int other) {
                                              return offset < source.offsets[other] + source.bytes &&
                                                     source.offsets[other] < offset + write.bytes;
                                          });
            if (readers == 0 || found_) continue;
            found_ = true;
            const wording::Race race{{source.warp->thread(machine::first_lane(readers)), source.site},
                                     {write.warp->thread(lane), write.site, write.direction},
                                     write.place_of(lane),
                                     write.bytes};
            detection_.add_race(wording::explain_overwritten_source(context_, race), race);
        }
    }

    std::vector<std::vector<Source>> blocks_;
    bool found_ = false;
};

const Registration<CopySources> copy_sources{55};

}  // namespace
}  // namespace warpbook::simulator::detectors
