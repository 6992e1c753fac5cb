#include "simulator/wording/kernel/race_remedies.hpp"

#include <algorithm>

namespace warpbook::simulator::wording {
namespace {

// Whether a loop of the function holds both ops.
bool share_a_loop(const machine::Function& function, std::uint32_t one, std::uint32_t other) {
    const auto& code = function.code;
    const auto [low, high] = std::minmax(code[one].rank, code[other].rank);
    return std::ranges::any_of(code, [&, low = low, high = high](const machine::Op& op) {
        return op.flow == machine::Flow::branch && op.rank >= high && code[op.jump_to].rank <= low;
    });
}

// The two calls, if the accesses were made by different calls of one function.
std::optional<std::pair<machine::Site, machine::Site>> separate_calls(const machine::Program& program,
                                                                      const Race& race) {
    const machine::Frame& first = program.frame_of(race.earlier.site);
    const machine::Frame& second = program.frame_of(race.later.site);
    if (!first.caller || !second.caller || first.function != second.function) return std::nullopt;
    const std::pair calls{first.caller->first_site + first.called_at,
                          second.caller->first_site + second.called_at};
    // The result of one call is read while the next call's first step overwrites it.
    const bool later_writes = race.later.direction != Direction::load;
    if (later_writes == (race.earlier.direction != Direction::load)) return std::nullopt;
    const std::uint32_t read =
        later_writes ? race.earlier.site - first.first_site : race.later.site - second.first_site;
    const std::uint32_t write =
        later_writes ? race.later.site - second.first_site : race.earlier.site - first.first_site;
    if (&first != &second) return calls;
    // By one call in a loop: that shows if a barrier separates the two within the call.
    const auto& code = first.function->code;
    const bool separated = std::ranges::any_of(code, [&](const machine::Op& op) {
        return op.flow == machine::Flow::barrier && op.rank > code[write].rank && op.rank < code[read].rank;
    });
    const bool repeats = later_writes && separated && !share_a_loop(*first.function, read, write);
    return repeats ? std::optional(calls) : std::nullopt;
}

}  // namespace

std::optional<Explanation> remedy_for_calls(const FindingContext& context, const Race& race,
                                            std::vector<report::Related>& related) {
    const machine::Program& program = context.launch.program;
    // Whether both accesses are in a library's code, as far as `depth` calls out.
    const auto in_library = [&](std::size_t depth) {
        return std::ranges::all_of(std::array{race.earlier.site, race.later.site}, [&](machine::Site site) {
            const auto lines = program.lines(site);
            return !lines.empty() &&
                   context.sources.position(std::span(lines).first(std::min(depth, lines.size()))).line == 0;
        });
    };
    if (in_library(SIZE_MAX)) {
        return Explanation{
            "race/inside-library-call",
            "These are threads of the library's own kernel, so the mistake is in this call's "
            "arguments. Most often the output overlaps the input, which few algorithms allow: "
            "give it a buffer of its own. Check too that the temporary storage overlaps neither, "
            "and that no two elements are sent to the same place."};
    }
    if (race.place.space != Space::shared || race.earlier.via != Via::registers ||
        race.later.via != Via::registers)
        return std::nullopt;
    const bool plain = race.earlier.strength != machine::Strength::atomic &&
                       race.later.strength != machine::Strength::atomic;
    if (plain && in_library(1)) {
        return Explanation{
            "race/shared-storage-reused",
            "Both are inside calls to a library that use the same shared storage. Such a call "
            "may return while other threads are still in it, so put a __syncthreads() between "
            "one call and the next, also in a loop. Warps that call at the same time each need "
            "storage of their own."};
    }
    const auto calls = separate_calls(program, race);
    if (!calls) return std::nullopt;
    const report::Position first = context.position(calls->first);
    const report::Position second = context.position(calls->second);
    if (first != second) related.push_back({first, "one call"});
    related.push_back({second, first != second ? "the other call" : "the function is called again here"});
    return Explanation{"race/shared-storage-reused",
                       "They are in two calls of this function, which use the same shared memory: one thread "
                       "has started the next call while the other is still in the one before. Put a "
                       "__syncthreads() between the calls."};
}

std::optional<Explanation> remedy_for_handoff(const Race& race) {
    using machine::Strength;
    const bool one_block = race.earlier.thread.block == race.later.thread.block;
    const bool both_strong =
        race.earlier.strength != Strength::plain && race.later.strength != Strength::plain;
    if (!one_block && both_strong &&
        (race.earlier.scope == machine::Scope::block || race.later.scope == machine::Scope::block)) {
        return Explanation{
            "race/block-scope-atomic",
            "An atomic of block scope, such as atomicAdd_block, is atomic only among the threads "
            "of one block, and these are in different blocks. Leave out the _block, or use "
            "cuda::thread_scope_device."};
    }
    switch (race.gap) {
        case Race::Gap::fence_scope:
            return Explanation{"race/block-scope-fence",
                               "A flag or lock lies between them, but its fence has block scope, as "
                               "__threadfence_block() has, and promises nothing to another block. Use "
                               "__threadfence()."};
        case Race::Gap::acquiring_fence:
            return Explanation{
                "race/missing-acquire",
                "A lock or flag lies between them, but the thread that waited for it may still see old "
                "data. Put a __threadfence() after the wait, as well as before the flag is set or the "
                "lock given up. With cuda::atomic, read it with memory_order_acquire."};
        case Race::Gap::barrier_before_flag:
            return Explanation{
                "race/flag-before-barrier",
                "One thread sets a flag for its whole block, but a fence does not wait for the "
                "block's other threads. First __syncthreads(), then __threadfence(), and only "
                "then set the flag."};
        case Race::Gap::unknown: break;
    }
    const bool is_volatile =
        race.earlier.strength == Strength::volatile_ || race.later.strength == Strength::volatile_;
    if (!is_volatile || !both_strong) return std::nullopt;
    if (race.is_update) {
        return Explanation{
            "race/volatile-update",
            "volatile does not make an update atomic: both can read the old value before either "
            "has written the new one, and then an update is lost. Use an atomic such as atomicAdd."};
    }
    if (race.earlier.direction != Direction::load && race.later.direction != Direction::load) {
        return Explanation{
            "race/volatile-overwritten",
            "volatile does not order them, so which value stays is a matter of luck. To combine "
            "values, use an atomic such as atomicAdd or atomicMax. Under a lock, put a "
            "__threadfence() after taking it and before giving it up."};
    }
    if (one_block) return std::nullopt;
    return Explanation{
        "race/volatile-without-fence",
        "volatile does not order them. If a flag or a counter says that the data is ready, put a "
        "__threadfence() between writing the data and setting the flag. Otherwise do the second "
        "step in a second launch."};
}

}  // namespace warpbook::simulator::wording
