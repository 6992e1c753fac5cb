// Shared memory that is used while an asynchronous copy may still be writing it.
#include "simulator/detectors/detector.hpp"
#include "simulator/machine/execution/block.hpp"
#include "simulator/wording/kernel_findings.hpp"

namespace warpbook::simulator::detectors {
namespace {

class CopiesInFlight final : public Detector {
public:
    using Detector::Detector;
    static bool applies_to(const RuntimeFacts& facts) { return !facts.optimised; }

    void block_started(const machine::Block& block) override {
        if (block.resident_index() >= blocks_.size()) blocks_.resize(block.resident_index() + 1);
        blocks_[block.resident_index()] = {};
    }

    void barrier_passed(const machine::Block& block) override { ++blocks_[block.resident_index()].barriers; }

    void accessed(const machine::Access& access) override {
        BlockCopies& state = blocks_[access.warp->block.resident_index()];
        const bool starts = access.via == Via::async_copy;
        if (found_ || (state.words_in_flight == 0 && !starts) || access.region->block != &access.warp->block)
            return;
        // A store of the value that the copy brings does no harm.
        const machine::Mask suspects = access.direction == Direction::store ? access.changed : access.lanes;
        for_each_word(access, [&](Word& word, int lane, std::uint64_t offset) {
            if (word.in_flight && machine::has_lane(suspects, lane) && !found_)
                report(access, lane, offset, word);
            if (!starts) return;
            state.words_in_flight += word.in_flight ? 0 : 1;
            word = {state.barriers, static_cast<std::uint16_t>(access.warp->thread(lane).number), true,
                    word.filled};
        });
    }

    void copy_landed(const machine::Access& access) override {
        for_each_word(access, [&](Word& word, int, std::uint64_t) {
            blocks_[access.warp->block.resident_index()].words_in_flight -= word.in_flight ? 1 : 0;
            word.in_flight = false;
            word.filled = true;
        });
    }

private:
    // The narrowest copy.
    static constexpr int word_bytes = 4;

    struct Word {
        std::uint32_t barriers = 0;  // How many the block had passed when the latest copy started.
        std::uint16_t thread = 0;    // The one that started it.
        bool in_flight = false;
        bool filled = false;  // By an earlier copy.
    };

    struct BlockCopies {
        std::vector<std::vector<Word>> arrays{};
        std::uint64_t words_in_flight = 0;
        std::uint32_t barriers = 0;
    };

    template <class Visit>
    void for_each_word(const machine::Access& access, Visit visit) {
        auto& arrays = blocks_[access.warp->block.resident_index()].arrays;
        if (access.region->index >= arrays.size()) arrays.resize(access.region->index + 1);
        std::vector<Word>& words = arrays[access.region->index];
        words.resize(access.region->bytes / word_bytes + 1);
        for (const int lane : machine::Lanes(access.lanes)) {
            const std::uint64_t start = (*access.offsets)[lane];
            for (std::uint64_t offset = start; offset < start + access.bytes; offset += word_bytes)
                visit(words[offset / word_bytes], lane, offset);
        }
    }

    void report(const machine::Access& access, int lane, std::uint64_t offset, const Word& word) {
        const machine::Thread user = access.warp->thread(lane);
        const machine::Thread owner{user.block, word.thread};
        const auto owner_lane = static_cast<int>(owner.number % machine::warp_size);
        const machine::AsyncCopies& copies =
            access.warp->block.warp(owner.number / machine::warp_size).copies;
        const auto* copy = copies.in_flight(owner_lane, access.region, offset);
        if (!copy) return;
        found_ = true;

        using Mistake = wording::CopyInFlight::Mistake;
        const machine::Region& region = *access.region;
        wording::CopyInFlight facts{
            .user = {user, access.site, access.direction, access.strength, access.via},
            .owner = owner,
            .copy_site = copy->site,
            .place = {Space::shared, nullptr, region.shape, region.bytes, static_cast<std::int64_t>(offset)},
            .bytes = std::min(access.bytes, word_bytes)};
        if (owner != user && word.filled &&
            word.barriers == blocks_[access.warp->block.resident_index()].barriers) {
            facts.mistake = Mistake::early_refill;
        } else if (machine::has_lane(copy->awaited, owner_lane)) {
            facts.mistake = Mistake::barrier_not_awaited;
        } else if (const auto* wait = copies.wait_since(*copy, owner_lane)) {
            facts.mistake = copies.is_committed(*copy, owner_lane) ? Mistake::lax_wait : Mistake::no_commit;
            facts.wait_site = wait->site;
            facts.groups_left = wait->groups_left;
        }
        detection_.add(wording::explain_copy_in_flight(context_, facts),
                       {{copy->site, owner}, {access.site, user}});
    }

    std::vector<BlockCopies> blocks_;
    bool found_ = false;
};

// Before the race detector, since a copy in flight is also a race, and this finding says more.
const Registration<CopiesInFlight> copies_in_flight{50};

}  // namespace
}  // namespace warpbook::simulator::detectors
