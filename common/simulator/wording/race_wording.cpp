#include "simulator/wording/race_wording.hpp"

#include <fmt/format.h>

namespace warpbook::simulator::detectors {
namespace {

const char* verb(const Race::Party& party) {
    if (party.direction == Direction::atomic) return "updates";
    if (party.via == Via::async_copy) return party.direction == Direction::load ? "copies" : "copies into";
    return party.direction == Direction::load ? "reads" : "writes";
}

// Empty unless an asynchronous copy or a tile is involved, and matters.
std::string special_remedy(const Race& race) {
    const auto involves = [&](Via via) { return race.earlier.via == via || race.later.via == via; };
    const bool one_warp =
        race.earlier.thread.number / machine::warp_size == race.later.thread.number / machine::warp_size;
    if (race.earlier.thread.block != race.later.thread.block) return {};
    if (race.place.space == Space::shared && involves(Via::async_copy)) {
        if (race.earlier.via == race.later.via && race.earlier.site == race.later.site) return {};
        if (!race.earlier.awaited || race.later.direction != Direction::load) return refill_advice;
        return "A wait covers only the thread's own copies. Put a __syncthreads() after the wait, so that "
               "everybody's have landed before anybody reads.";
    }
    if (!involves(Via::tile)) return {};
    if (one_warp && race.earlier.via == Via::tile) {
        return "Each lane moves a part of the tile, and need not be done when another lane goes on. A "
               "__syncwarp() between the two would order them.";
    }
    if (race.earlier.via == race.later.via && race.earlier.direction == race.later.direction)
        return "Each warp needs a tile of its own to store to: check the pointer and the leading dimension.";
    return "A __syncthreads() between the two would order them.";
}

std::string remedy(const Race& race, bool on_one_line) {
    if (std::string special = special_remedy(race); !special.empty()) return special;
    const machine::Thread one = race.earlier.thread;
    const machine::Thread other = race.later.thread;
    const bool both_write =
        race.earlier.direction == Direction::store && race.later.direction == Direction::store;
    if (race.is_update) {
        return "Both can read the old value before either has written the new one, and then an update is "
               "lost. If each thread should have an element of its own, check the index, the guard and the "
               "stride. If they are meant to share it, use an atomic such as atomicAdd.";
    }
    const bool one_is_atomic =
        race.earlier.direction == Direction::atomic || race.later.direction == Direction::atomic;
    if (one_is_atomic && on_one_line) {
        return "An atomic is safe only beside other atomics, and this line also uses the place in the "
               "ordinary way. "
               "The atomic stores its result itself: there is no need to assign it.";
    }
    if (both_write && on_one_line) {
        return "Which value stays is a matter of luck. If each thread should have an element of its own, "
               "check the index.";
    }
    if (one.block != other.block) {
        return "They are in different blocks, and __syncthreads() orders only the threads of one block. "
               "Write to a "
               "separate buffer, or do the second step in a second launch. (A flag orders them only if "
               "__threadfence() "
               "comes before it is set.)";
    }
    std::string advice = "A __syncthreads() between the two would order them.";
    if (on_one_line && race.earlier.direction == Direction::load) {
        advice = "Let every thread read into a variable first, then __syncthreads(), then write.";
    } else if (on_one_line) {
        advice =
            "In a loop, end each round with a __syncthreads(), outside any if. Where threads overwrite what "
            "others "
            "read in the same round, another belongs between the reads and the writes.";
    }
    if (one.number / machine::warp_size == other.number / machine::warp_size) {
        advice += " Even the threads of one warp need not run in step";
        advice += race.later.strength == machine::Strength::volatile_ ? ", volatile or not" : "";
        advice += ". If no other warp is involved, __syncwarp() will do.";
    }
    if (race.place.space == Space::global)
        advice += " If other blocks use these elements too, no barrier helps: write to a separate buffer.";
    return advice;
}

}  // namespace

std::string party_name(const Inquiry& inquiry, machine::Thread thread, Via via) {
    return via == Via::tile ? warp_name(thread, inquiry.launch.configuration.grid) : inquiry.thread(thread);
}

report::Finding explain_race(const Inquiry& inquiry, const Race& race) {
    const report::Position here = inquiry.position(race.later.site);
    const report::Position there = inquiry.position(race.earlier.site);
    const Buffer buffer(inquiry.sources, race.place, race.bytes);
    report::Finding finding{
        report::Kind::race,
        race.place.space == Space::shared ? "Race in shared memory" : "Race in global memory", here,
        fmt::format("{} {} {} here, and {} {} it {}. Nothing says which comes first.\n{}",
                    capitalized(party_name(inquiry, race.later.thread, race.later.via)), verb(race.later),
                    buffer.element(race.place.offset),
                    party_name(inquiry, race.earlier.thread, race.earlier.via), verb(race.earlier),
                    here == there ? "on the same line" : "at " + line_name(there, here),
                    remedy(race, here == there))};
    if (here == there && machine::volume(inquiry.launch.configuration.block) == 1) {
        finding.message +=
            "\nEach block has just one thread, so threadIdx.x is always 0. In <<<blocks, threads>>>, the "
            "blocks come first.";
    }
    if (here != there)
        finding.related = {
            {there, fmt::format("the {} {} it here", race.earlier.via == Via::tile ? "warp" : "other thread",
                                verb(race.earlier))}};
    return finding;
}

}  // namespace warpbook::simulator::detectors
