// Shared memory that an engine, or another block, uses at the wrong time.
#include <fmt/format.h>

#include "base/words.hpp"
#include "simulator/wording/buffer.hpp"
#include "simulator/wording/hopper_findings.hpp"

namespace warpbook::simulator::wording {
namespace {

using UseKind = MemoryUse::Kind;

// "thread 5 of block 0 reads"
std::string clause_for(const FindingContext& context, const MemoryUse& use) {
    switch (use.kind) {
        case UseKind::read: return context.thread(use.thread) + " reads";
        case UseKind::write: return context.thread(use.thread) + " writes";
        case UseKind::copy_in: return "a copy that " + context.thread(use.thread) + " starts writes";
        case UseKind::copy_out: return "a copy that " + context.thread(use.thread) + " starts reads";
        default: return "a product that " + context.warp(use.thread) + " starts reads";
    }
}

std::string swizzle_name(int bytes) {
    return bytes == machine::chunk_bytes ? "no swizzle" : fmt::format("the {}-byte swizzle", bytes);
}

const char* advice_on_store(bool is_committed) {
    return is_committed ? "The thread that started the copy must wait until it has read its tile, with "
                          "cp.async.bulk.wait_group.read."
                        : "The copy was never committed, and a wait covers only those that were. Add "
                          "cp.async.bulk.commit_group, "
                          "and then wait.";
}

std::string advice_on_change(const EngineRace& race) {
    if (race.later.kind == UseKind::copy_in) return advice_on_store(race.is_committed);
    if (race.earlier.kind == UseKind::write) return "Put a proxy fence and then a barrier after the writes.";
    return fmt::format(
        "If the write must come first, put a proxy fence and then a barrier after it. If it must come "
        "second, wait for the {} "
        "and then pass a barrier before it.",
        race.earlier.kind == UseKind::product ? "batch" : "copy");
}

// Both uses are in the message, and the finding is at the one that is more likely to need a change.
class RaceWording {
public:
    RaceWording(const FindingContext& context, const EngineRace& race) : context_(context), race_(race) {}

    report::Finding at(const MemoryUse& blamed, report::Cause cause, std::string title,
                       std::string_view rest) const {
        const MemoryUse& other = &blamed == &race_.earlier ? race_.later : race_.earlier;
        const report::Position here = context_.position(blamed.site);
        const report::Position there = context_.position(other.site);
        report::Finding finding{
            cause, std::move(title), here,
            fmt::format("Here {} {}, and {} {} it.{}", clause_for(context_, blamed), memory(),
                        here == there ? "on the same line" : "at " + line_name(there, here),
                        clause_for(context_, other), rest)};
        if (is_within_warp())
            finding.message +=
                " This holds within a warp too, whose threads can run apart. There, __syncwarp() is barrier "
                "enough.";
        if (here != there) finding.related = {{there, "the other use"}};
        return finding;
    }

private:
    // One thread uses the memory, and another of its warp starts a copy.
    bool is_within_warp() const {
        const auto& [first, second] = std::tie(race_.earlier, race_.later);
        const auto is_copy = [](const MemoryUse& use) {
            return use.kind == UseKind::copy_in || use.kind == UseKind::copy_out;
        };
        return race_.mistake != EngineRace::Mistake::no_proxy_fence && first.kind <= UseKind::write &&
               is_copy(second) && first.thread != second.thread &&
               first.thread.block == second.thread.block &&
               first.thread.number / machine::warp_size == second.thread.number / machine::warp_size;
    }

    // An element of a struct that holds all of a block's tiles would say nothing.
    std::string memory() const {
        const Buffer buffer(context_.sources, race_.place, 1);
        const std::uint64_t element_bytes = race_.place.shape.element_bytes;
        if (element_bytes > 1 && element_bytes <= machine::chunk_bytes)
            return buffer.element(race_.place.offset / element_bytes * element_bytes);
        return fmt::format("byte {} of `{}`", grouped(race_.place.offset), buffer.name());
    }

    const FindingContext& context_;
    const EngineRace& race_;
};

report::Finding explain_wrong_phase(const FindingContext& context, const EngineRace& race,
                                    const MemoryUse& copy, const MemoryUse& user) {
    const report::Position here = context.position(race.wait_site);
    const report::Position copied = context.position(copy.site);
    const report::Position used = context.position(user.site);
    return {"barrier/wrong-phase",
            "A wait is for the wrong phase",
            here,
            fmt::format("{} passed this wait at once, and used the tile at {}. But the copy at {} belongs to "
                        "phase {} of the barrier, "
                        "and this wait was for an {} phase.\nA barrier's first phase is 0, and each use of "
                        "that barrier is the next. "
                        "Wait with the parity of the phase that brings the tile.",
                        capitalized(context.warp(user.thread)), line_name(used, here),
                        line_name(copied, here), race.phase, race.phase % 2 == 0 ? "odd" : "even"),
            {{copied, "the copy"}, {used, "used here"}}};
}

}  // namespace

report::Finding explain_engine_race(const FindingContext& context, const EngineRace& race) {
    using enum EngineRace::Mistake;
    const RaceWording wording(context, race);
    const bool copy_is_first = race.earlier.kind == UseKind::copy_in;
    const MemoryUse& copy = copy_is_first ? race.earlier : race.later;
    const MemoryUse& user = copy_is_first ? race.later : race.earlier;
    switch (race.mistake) {
        case too_many_bytes: return explain_byte_count(context, race.barrier);
        case wrong_phase: return explain_wrong_phase(context, race, copy, user);
        case not_awaited:
            return wording.at(user, "race/bulk-copy-not-awaited", "A tile is used before it has come",
                              " Nothing waits for that copy first.\nA copy ends with a phase of its barrier. "
                              "Every thread that uses "
                              "the tile must wait for that phase, at that barrier.");
        case early_refill:
            return wording.at(
                copy, "race/stage-refilled", "A tile is refilled while it is in use",
                fmt::format(" Nothing says that the old tile is finished with.\nStart the next copy into a "
                            "tile only when "
                            "all its users have said so, at a barrier.{}",
                            user.kind == UseKind::product ? " A warpgroup has finished only after the wait "
                                                            "for its batch, not when it starts the products."
                                                          : ""));
        case no_proxy_fence:
            return wording.at(race.later, "race/missing-proxy-fence", "A proxy fence is missing",
                              " The write comes first, but copies and wgmma reach shared memory by another "
                              "path than threads do, and "
                              "may overtake it. A barrier does not prevent that.\nEach thread that writes "
                              "needs a fence.proxy.async "
                              "after its last write, and before the barrier.");
        case other_swizzle:
            return wording.at(race.later, "api-misuse/swizzle-mismatch", "A descriptor does not fit its tile",
                              fmt::format(" The descriptor says {}, but the tensor map has {}. So the "
                                          "product takes the elements in "
                                          "the wrong order.\nGive both the same swizzle.",
                                          swizzle_name(race.later.swizzle_bytes),
                                          swizzle_name(race.earlier.swizzle_bytes)));
        default: break;
    }
    const bool writes_first = race.earlier.kind == UseKind::write;
    return wording.at(writes_first ? race.earlier : race.later, "race/changed-while-read",
                      "A tile changes while it is being read",
                      " Nothing says which comes first.\n" + advice_on_change(race));
}

report::Finding explain_use_before_start(const FindingContext& context, const MemoryUse& use,
                                         std::uint64_t block) {
    return {"race/block-not-started", "Another block may not have started", context.position(use.site),
            fmt::format("Here {} the shared memory of block {}. Nothing says that this block has started, or "
                        "has made its memory ready.\n"
                        "Call cluster.sync() before the first use of another block's memory. __syncthreads() "
                        "is for one block only.",
                        clause_for(context, use), index_in(block, context.launch.configuration.grid))};
}

report::Finding explain_use_after_exit(const FindingContext& context, const MemoryUse& use,
                                       std::uint64_t block, bool is_committed) {
    const char* const advice =
        use.thread.block != block
            ? "Call cluster.sync() after the last use of another block's memory, before any block ends."
        : use.kind == UseKind::copy_out ? advice_on_store(is_committed)
                                        : "Wait for every copy that is started, or do not start this one.";
    return {
        "race/block-exits-early", "A block ends while its shared memory is in use",
        context.position(use.site),
        fmt::format("Here {} the shared memory of block {}, which can end without waiting for that. Its "
                    "memory then goes to another block.\n{}",
                    clause_for(context, use), index_in(block, context.launch.configuration.grid), advice)};
}

}  // namespace warpbook::simulator::wording
