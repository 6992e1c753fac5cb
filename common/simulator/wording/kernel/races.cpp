// Races: both threads, both lines, and what would order them.
#include <fmt/format.h>

#include "simulator/wording/buffer.hpp"
#include "simulator/wording/kernel/race_remedies.hpp"

namespace warpbook::simulator::wording {
namespace {

constexpr const char* refill_advice =
    "If the copy refills a buffer that is still in use, a __syncthreads() belongs between the last use and "
    "the copy. If its data is what the other thread needs, each thread must wait for its copies, and then "
    "pass a __syncthreads().";

// A thread, or for a tile its warp.
std::string party_name(const FindingContext& context, const Race::Party& party) {
    return party.via == Via::tile ? context.warp(party.thread) : context.thread(party.thread);
}

// "on the same line", "at line 7"
std::string other_line(const report::Position& there, const report::Position& here) {
    return here == there ? "on the same line" : "at " + line_name(there, here);
}

const char* verb(const Race::Party& party) {
    if (party.direction == Direction::atomic) return "updates";
    if (party.via == Via::async_copy || party.via == Via::bulk_copy)
        return party.direction == Direction::load ? "copies" : "copies into";
    return party.direction == Direction::load ? "reads" : "writes";
}

// Nothing unless an asynchronous copy or a tile is involved, and matters.
std::optional<Explanation> special_remedy(const Race& race) {
    const auto involves = [&](Via via) { return race.earlier.via == via || race.later.via == via; };
    const bool one_warp =
        race.earlier.thread.number / machine::warp_size == race.later.thread.number / machine::warp_size;
    if (race.earlier.thread.block != race.later.thread.block) return std::nullopt;
    if (race.place.space == Space::shared && involves(Via::async_copy)) {
        if (race.earlier.via == race.later.via && race.earlier.site == race.later.site) return std::nullopt;
        if (!race.earlier.awaited || race.later.direction != Direction::load)
            return Explanation{"race/async-copy-early-refill", refill_advice};
        return Explanation{"race/missing-barrier",
                           "A wait covers only the thread's own copies. Put a __syncthreads() after the "
                           "wait, so that everybody's have landed before anybody reads."};
    }
    if (!involves(Via::tile)) return std::nullopt;
    if (one_warp && race.earlier.via == Via::tile) {
        return Explanation{"race/missing-syncwarp",
                           "Each lane moves a part of the tile, and need not be done when another lane goes "
                           "on. A __syncwarp() between the two would order them."};
    }
    if (race.earlier.via == race.later.via && race.earlier.direction == race.later.direction)
        return Explanation{
            "race/same-tile-stored",
            "Each warp needs a tile of its own to store to: check the pointer and the leading dimension."};
    return Explanation{"race/missing-barrier", "A __syncthreads() between the two would order them."};
}

Explanation race_remedy(const Race& race, bool on_one_line, bool several_blocks) {
    if (const auto special = special_remedy(race)) return *special;
    if (const auto handoff = remedy_for_handoff(race)) return *handoff;
    const machine::Thread one = race.earlier.thread;
    const machine::Thread other = race.later.thread;
    const bool both_write =
        race.earlier.direction == Direction::store && race.later.direction == Direction::store;
    if (race.is_update) {
        return {"race/lost-update",
                "Both can read the old value before either has written the new one, and then an update is "
                "lost. If each thread should have an element of its own, check the index, the guard and the "
                "stride. If they are meant to share it, use an atomic such as atomicAdd."};
    }
    const bool one_is_atomic =
        race.earlier.direction == Direction::atomic || race.later.direction == Direction::atomic;
    if (one_is_atomic && on_one_line) {
        return {"race/atomic-and-plain-access",
                "An atomic is safe only beside other atomics, and this line also uses the place in the "
                "ordinary way. The atomic stores its result itself: there is no need to assign it."};
    }
    if (both_write && on_one_line) {
        return {"race/same-element-written",
                "Which value stays is a matter of luck. If each thread should have an element of its own, "
                "check the index."};
    }
    if (race.place.space == Space::global && several_blocks && one_is_atomic &&
        (race.earlier.direction == Direction::load || race.later.direction == Direction::load)) {
        return {
            "race/read-beside-atomic",
            "An ordinary read may see the value before or after any other thread's atomic. For the value "
            "just before your own atomic, use what that returns. For the final value, read it in a second "
            "launch, or after a __syncthreads() if only this block uses the place. (A flag orders two blocks "
            "only if __threadfence() comes before it is set.)"};
    }
    if (one.block != other.block) {
        return {"race/between-blocks",
                "They are in different blocks, and __syncthreads() orders only the threads of one block. "
                "Write to a separate buffer, or do the second step in a second launch. (A flag orders them "
                "only if __threadfence() comes before it is set.)"};
    }
    Explanation advice{"race/missing-barrier", "A __syncthreads() between the two would order them."};
    if (on_one_line && race.earlier.direction == Direction::load) {
        advice = {"race/update-in-place",
                  "Let every thread read into a variable first, then __syncthreads(), then write."};
    } else if (on_one_line) {
        advice = {"race/missing-barrier-in-loop",
                  "In a loop, end each round with a __syncthreads(), outside any if. Where threads overwrite "
                  "what others read in the same round, another belongs between the reads and the writes."};
    }
    if (one.number / machine::warp_size == other.number / machine::warp_size) {
        advice.text += " Even the threads of one warp need not run in step";
        advice.text += race.later.strength == machine::Strength::volatile_ ? ", volatile or not" : "";
        advice.text += ". If no other warp is involved, __syncwarp() will do.";
    }
    if (race.place.space == Space::global)
        advice.text +=
            " If other blocks use these elements too, no barrier helps: write to a separate buffer.";
    return advice;
}

// `wait` names the line of the wait that does not help, if there is one.
Explanation copy_remedy(const CopyInFlight& copy, bool own, const std::string& wait) {
    using enum CopyInFlight::Mistake;
    switch (copy.mistake) {
        case early_refill: return {"race/async-copy-early-refill", refill_advice};
        case barrier_not_awaited:
            return {"race/async-copy-missing-wait",
                    "The copy is tied to a barrier or a pipeline. Wait on that before you use the data."};
        case no_commit:
            return {"race/async-copy-missing-commit",
                    fmt::format("The wait at {} covers only copies that have been committed. Call "
                                "__pipeline_commit() between the copy and the wait.",
                                wait)};
        case lax_wait:
            return {
                "race/async-copy-wrong-wait-count",
                fmt::format("The wait at {} leaves the newest {} in flight, and this copy is among those. "
                            "Check its number, and which stage is used. A round that has nothing left to "
                            "copy must still commit, or wait with 0.",
                            wait,
                            copy.groups_left == 1 ? "batch of copies"
                                                  : fmt::format("{} batches of copies", copy.groups_left))};
        default:
            return {"race/async-copy-missing-wait",
                    own ? "A copy lands some time after it starts. Before you use the data, call "
                          "__pipeline_commit() and then __pipeline_wait_prior(0)."
                        : "A copy lands some time after it starts, and __syncthreads() does not wait for it. "
                          "Each thread must first wait for its own copies, with __pipeline_commit() and "
                          "__pipeline_wait_prior(); then comes __syncthreads(), and only then the use."};
    }
}

}  // namespace

report::Finding explain_race(const FindingContext& context, const Race& race) {
    const report::Position here = context.position(race.later.site);
    const report::Position there = context.position(race.earlier.site);
    const Buffer buffer(context.sources, race.place, race.bytes);
    std::vector<report::Related> calls;
    const bool is_across_cluster =
        race.place.space == Space::shared && race.earlier.thread.block != race.later.thread.block;
    const auto for_calls = is_across_cluster
                               ? Explanation{"race/cluster",
                                             "__syncthreads() is for one block only. Put a cluster.sync() "
                                             "between the two, or use atomics on both sides."}
                               : remedy_for_calls(context, race, calls);
    const auto [cause, remedy] =
        for_calls ? *for_calls
                  : race_remedy(race, here == there, machine::volume(context.launch.configuration.grid) > 1);
    report::Finding finding{
        cause, race.place.space == Space::shared ? "Race in shared memory" : "Race in global memory", here,
        fmt::format("{} {} {} here, and {} {} it {}. Nothing says which comes first.\n{}",
                    capitalized(party_name(context, race.later)), verb(race.later),
                    buffer.element(race.place.offset), party_name(context, race.earlier), verb(race.earlier),
                    other_line(there, here), remedy)};
    const bool about_indices = !for_calls && !remedy_for_handoff(race);
    if (about_indices && here == there && machine::volume(context.launch.configuration.block) == 1) {
        finding.cause = "race/one-thread-per-block";
        finding.message +=
            "\nEach block has just one thread, so threadIdx.x is always 0. In <<<blocks, threads>>>, the "
            "blocks come first.";
    }
    if (here != there)
        finding.related = {
            {there, fmt::format("the {} {} it here", race.earlier.via == Via::tile ? "warp" : "other thread",
                                verb(race.earlier))}};
    finding.related.insert(finding.related.end(), calls.begin(), calls.end());
    return finding;
}

report::Finding explain_copy_in_flight(const FindingContext& context, const CopyInFlight& copy) {
    const report::Position here = context.position(copy.user.site);
    const report::Position there = context.position(copy.copy_site);
    const report::Position wait = copy.wait_site ? context.position(*copy.wait_site) : report::Position{};
    const bool reads = copy.user.direction == Direction::load;
    const bool own = copy.owner == copy.user.thread && copy.user.via != Via::tile;
    const auto [cause, remedy] = copy_remedy(copy, own, line_name(wait, here));
    report::Finding finding{
        cause, reads ? "Read of a copy that is still in flight" : "Write to where a copy is still in flight",
        here,
        fmt::format(
            "{} {} {} here, while the asynchronous copy that {} started {} may still be writing it.\n{}",
            capitalized(party_name(context, copy.user)), reads ? "reads" : "writes",
            Buffer(context.sources, copy.place, copy.bytes).element(copy.place.offset),
            own ? "it" : context.thread(copy.owner), other_line(there, here), remedy)};
    if (here != there) finding.related = {{there, "the copy starts here"}};
    if (copy.wait_site) finding.related.push_back({wait, "this wait does not cover it"});
    return finding;
}

report::Finding explain_overwritten_source(const FindingContext& context, const Race& race) {
    const report::Position here = context.position(race.later.site);
    const report::Position there = context.position(race.earlier.site);
    const bool own = race.earlier.thread == race.later.thread;
    report::Finding finding{
        "race/async-copy-source-overwritten", "Write to the source of a copy that is still in flight", here,
        fmt::format(
            "{} {} {} here, while the asynchronous copy that {} started {} may still be reading it.\n"
            "A copy reads its source at any time until it has been waited for. Wait for it{} before you "
            "change the source.",
            capitalized(context.thread(race.later.thread)), verb(race.later),
            Buffer(context.sources, race.place, race.bytes).element(race.place.offset),
            own ? "it" : context.thread(race.earlier.thread), other_line(there, here),
            own ? "" : ", and then pass a __syncthreads(),")};
    if (here != there) finding.related = {{there, "the copy starts here"}};
    return finding;
}

report::Finding explain_volatile_lock(const FindingContext& context, machine::Site site,
                                      machine::Thread first, machine::Thread second) {
    return {
        "race/volatile-lock", "A lock that two threads can take at once", context.position(site),
        fmt::format(
            "{} and {} each wait until this word is free, and then write to it here. That is two steps, so "
            "both can find it free before either has written.\n"
            "Take the lock in one step: while (atomicCAS(&lock, 0, 1) != 0) {{}}, and then __threadfence().",
            capitalized(context.thread(first)), context.thread(second))};
}

report::Remark remark_on_shortcut(const FindingContext& context, machine::Site read) {
    return {context.position(read),
            "This ordinary read races with other threads' atomics. Its value only decides whether to try an "
            "atomic, so an old value does no harm. Strictly, it should be a relaxed load through "
            "cuda::atomic_ref."};
}

report::Remark remark_on_forgotten_accesses(const FindingContext& context) {
    return {
        context.launch_position(),
        "This launch was too large to remember all its accesses, so a race between an early one and a late "
        "one was not looked for. Run it with a smaller size too.",
        report::unchecked_topic};
}

}  // namespace warpbook::simulator::wording
