// Shared memory that is used while an asynchronous copy may still be writing it.
#include <fmt/format.h>

#include "simulator/machine/block.hpp"
#include "simulator/wording/race_wording.hpp"

namespace warpbook::simulator::detectors {
namespace {

class CopiesInFlight final : public Detector {
public:
    using Detector::Detector;

    void block_started(const machine::Block& block) override {
        if (block.seat() >= seats_.size()) seats_.resize(block.seat() + 1);
        seats_[block.seat()] = {};
    }

    void barrier_passed(const machine::Block& block) override { ++seats_[block.seat()].barriers; }

    void accessed(const machine::Access& access) override {
        Seat& seat = seats_[access.warp->block.seat()];
        const bool starts = access.via == Via::async_copy;
        if (found_ || (seat.words_in_flight == 0 && !starts) || !access.region->is_shared()) return;
        // A store of what is on its way anyhow does no harm.
        const machine::Mask suspects = access.direction == Direction::store ? access.changed : access.lanes;
        for_each_word(access, [&](Word& word, int lane, std::uint64_t offset) {
            if (word.in_flight && machine::has_lane(suspects, lane) && !found_)
                report(access, lane, offset, word);
            if (!starts) return;
            seat.words_in_flight += word.in_flight ? 0 : 1;
            word = {seat.barriers, static_cast<std::uint16_t>(access.warp->thread(lane).number), true,
                    word.filled};
        });
    }

    void copy_landed(const machine::Access& access) override {
        for_each_word(access, [&](Word& word, int, std::uint64_t) {
            seats_[access.warp->block.seat()].words_in_flight -= word.in_flight ? 1 : 0;
            word.in_flight = false;
            word.filled = true;
        });
    }

private:
    // The narrowest copy.
    static constexpr int word_bytes = 4;

    struct Word {
        std::uint32_t barriers = 0;  // That the block had passed when the latest copy started,
        std::uint16_t thread = 0;    // and whose it is.
        bool in_flight = false;
        bool filled = false;  // By an earlier copy.
    };

    struct Seat {
        std::vector<std::vector<Word>> arrays{};
        std::uint64_t words_in_flight = 0;
        std::uint32_t barriers = 0;
    };

    template <class Visit>
    void for_each_word(const machine::Access& access, Visit visit) {
        auto& arrays = seats_[access.warp->block.seat()].arrays;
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

        const report::Position here = inquiry_.position(access.site);
        const report::Position there = inquiry_.position(copy->site);
        const machine::Region& region = *access.region;
        const Buffer buffer(inquiry_.sources, {Space::shared, nullptr, region.shape, region.bytes},
                            std::min(access.bytes, word_bytes));
        const bool reads = access.direction == Direction::load;
        const bool own = owner == user && access.via != Via::tile;
        const bool refills =
            owner != user && word.filled && word.barriers == seats_[access.warp->block.seat()].barriers;
        report::Finding finding{
            report::Kind::race,
            reads ? "Read of a copy that is still in flight" : "Write to where a copy is still in flight",
            here,
            fmt::format(
                "{} {} {} here, while the asynchronous copy that {} started {} may still be writing it.\n",
                capitalized(party_name(inquiry_, user, access.via)), reads ? "reads" : "writes",
                buffer.element(static_cast<std::int64_t>(offset)), own ? "it" : inquiry_.thread(owner),
                here == there ? "on the same line" : "at " + line_name(there, here))};
        if (here != there) finding.related = {{there, "the copy starts here"}};
        if (refills) {
            finding.message += refill_advice;
        } else {
            finding.message += missing_wait(copies, *copy, owner_lane, own, finding);
        }
        inquiry_.add(std::move(finding), {copy->site, access.site});
    }

    std::string missing_wait(const machine::AsyncCopies& copies, const machine::AsyncCopies::Copy& copy,
                             int lane, bool own, report::Finding& finding) const {
        if (machine::has_lane(copy.awaited, lane))
            return "The copy is tied to a barrier or a pipeline. Wait on that before you use the data.";
        const auto* wait = copies.wait_since(copy, lane);
        if (!wait) {
            return own ? "A copy lands some time after it starts. Before you use the data, call "
                         "__pipeline_commit() and then __pipeline_wait_prior(0)."
                       : "A copy lands some time after it starts, and __syncthreads() does not wait for it. "
                         "Each "
                         "thread must first wait for its own copies, with __pipeline_commit() and "
                         "__pipeline_wait_prior(); then comes __syncthreads(), and only then the use.";
        }
        const report::Position where = inquiry_.position(wait->site);
        finding.related.push_back({where, "this wait does not cover it"});
        const std::string name = line_name(where, finding.where);
        if (!copies.is_committed(copy, lane)) {
            return fmt::format(
                "The wait at {} covers only copies that have been committed. Call "
                "__pipeline_commit() between the copy and the wait.",
                name);
        }
        return fmt::format(
            "The wait at {} leaves the newest {} in flight, and this copy is among those. Check its number, "
            "and "
            "which stage is used. A round that has nothing left to copy must still commit, or wait with 0.",
            name,
            wait->groups_left == 1 ? "batch of copies"
                                   : fmt::format("{} batches of copies", wait->groups_left));
    }

    std::vector<Seat> seats_;
    bool found_ = false;
};

}  // namespace

std::unique_ptr<Detector> detect_copies_in_flight(Inquiry& inquiry) {
    return std::make_unique<CopiesInFlight>(inquiry);
}

}  // namespace warpbook::simulator::detectors
