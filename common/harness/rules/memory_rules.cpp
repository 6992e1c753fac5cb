// The rules on how kernels use memory. Each judges totals, so that a halo or a ragged edge is forgiven.
#include "base/words.hpp"
#include "harness/buffers/storage.hpp"
#include "harness/rules.hpp"
#include "harness/rules/activity_facts.hpp"
#include "harness/rules/rule_support.hpp"
#include "harness/text.hpp"

namespace warpbook::harness::rule {
namespace {

using simulator::AccessCount;
using simulator::Direction;
using simulator::Space;

// The most wasteful instruction, if loads or stores as a whole take more than `slack` times their ideal.
const AccessCount* too_wasteful(const Observation& run, Space space, double slack) {
    if (!run.optimised) return nullptr;
    for (const Direction direction : {Direction::load, Direction::store}) {
        const AccessTotal total = total_of(*run.optimised, {.space = space, .direction = direction});
        if (total.transactions > slack * total.ideal_transactions) return total.most_wasteful;
    }
    return nullptr;
}

std::string what_it_does(const AccessCount& access) {
    const bool reads = access.direction == Direction::load;
    if (access.buffer.empty()) return reads ? "reads" : "writes";
    return text(reads ? "reads " : "writes ", access.buffer);
}

}  // namespace

void read_about_once(const Observation& run, const Buffer& input, double times, std::string_view advice) {
    if (!run.optimised) return;
    const Storage& storage = input.storage();
    const AccessTotal loads =
        total_of(*run.optimised, {.direction = Direction::load, .buffer = storage.name()});
    if (loads.bytes <= times * storage.packed_bytes()) return;
    report_breach(
        {{"rule/repeated-reads", "The input is read too often"},
         loads.busiest_line(),
         text("each element of ", storage.name(), " was read from global memory ",
              ratio(loads.bytes, storage.packed_bytes()), " times on average, where ", times, " would do.")},
        advice);
}

void coalesced(const Observation& run, double slack, std::string_view advice) {
    const AccessCount* worst = too_wasteful(run, Space::global, slack);
    if (!worst) return;
    report_breach(
        {{"rule/uncoalesced", "Memory access is not coalesced"},
         worst->where,
         text("when a warp ", what_it_does(*worst), " here it touches ",
              ratio(worst->transactions, worst->requests), " sectors on average, and its bytes would fit in ",
              ratio(worst->ideal_transactions, worst->requests),
              ".\nGlobal memory moves whole sectors of 32 bytes. None of that is wasted when neighbouring "
              "threads use neighbouring elements."),
         {worst->worst}},
        advice);
}

void no_bank_conflicts(const Observation& run, double slack, std::string_view advice) {
    const AccessCount* worst = too_wasteful(run, Space::shared, slack);
    if (!worst) return;
    report_breach(
        {{"rule/bank-conflicts", "Bank conflicts"},
         worst->where,
         text("when a warp ", what_it_does(*worst), " here it takes ",
              ratio(worst->transactions, worst->requests), " passes on average, where ",
              ratio(worst->ideal_transactions, worst->requests),
              " would do.\nShared memory has 32 banks, and each 4-byte word lies in the bank after the last. "
              "Threads that want different words from one bank take turns."),
         {worst->worst}},
        advice);
}

void wide_loads(const Observation& run, int bytes, std::string_view advice) {
    if (!run.optimised) return;
    const AccessTotal all = total_of(*run.optimised, {.direction = Direction::load});
    const AccessTotal wide =
        total_of(*run.optimised, {.direction = Direction::load, .least_bytes_per_lane = bytes});
    if (4 * wide.bytes >= 3 * all.bytes) return;

    // The line to blame is the busiest of the narrow ones.
    const AccessCount* worst = nullptr;
    for (const simulator::LaunchCount& launch : run.optimised->launches) {
        for (const AccessCount& access : launch.accesses) {
            if (access.space == Space::global && access.direction == Direction::load &&
                access.bytes_per_lane < bytes && (!worst || access.lanes > worst->lanes)) {
                worst = &access;
            }
        }
    }
    if (!worst) return;
    report_breach({{"rule/loads-narrow", "The loads are narrow"},
                   worst->where,
                   text(wide.bytes == 0 ? "none" : text("only ", 100 * wide.bytes / all.bytes, "%"),
                        " of the data was loaded ", bytes, " bytes at a time. This line ",
                        what_it_does(*worst), " ", counted(worst->bytes_per_lane, "byte"), " at a time.")},
                  advice);
}

void passes_through_shared_memory(const Observation& run, const Buffer& buffer, std::string_view advice) {
    uses_shared_memory(run, advice);
    if (!run.optimised) return;
    const auto moved = [&](Direction direction) {
        return total_of(*run.optimised, {.space = Space::shared, .direction = direction}).bytes;
    };
    const std::uint64_t passed = std::min(moved(Direction::store), moved(Direction::load));
    const Storage& storage = buffer.storage();
    if (4 * passed >= storage.packed_bytes()) return;
    report_breach({{"rule/shared-memory-not-used", "Shared memory is hardly used"},
                   {},
                   text("only ", passed, " of the ", storage.packed_bytes(), " bytes of ", storage.name(),
                        " went through shared memory, which is what this exercise is about.")},
                  advice);
}

void reads_constant_memory(const Observation& run, std::string_view advice) {
    if (!run.optimised || total_of(*run.optimised, {.space = Space::constant}).lanes > 0) return;
    report_breach({{"rule/constant-memory-not-used", "Constant memory is not used"},
                   {},
                   "no kernel read a __constant__ variable."},
                  advice);
}

void no_local_memory(const Observation& run, std::string_view advice) {
    if (!run.optimised) return;
    const AccessTotal local = total_of(*run.optimised, {.space = Space::local});
    if (local.lanes == 0) return;
    report_breach(
        {{"rule/local-memory", "Local memory is used"},
         local.busiest_line(),
         text("threads moved ", local.bytes,
              " bytes to and from local memory, which is as far away as global memory.\nAn array can live in "
              "registers only if the compiler knows every index. The arguments of a printf go through local "
              "memory too.")},
        advice);
}

void few_atomics(const Observation& run, std::uint64_t at_most, std::string_view advice) {
    if (!run.optimised) return;
    const AccessTotal atomics = total_of(*run.optimised, {.direction = Direction::atomic});
    if (atomics.lanes <= at_most) return;
    report_breach(
        {{"rule/too-many-atomics", "Too many atomics"},
         atomics.busiest_line(),
         text("threads made ", counted(static_cast<std::int64_t>(atomics.lanes), "atomic operation"),
              " on global memory, and this exercise allows ", at_most,
              ". Atomics on one address take turns, so combine values within a block or a warp first.")},
        advice);
}

}  // namespace warpbook::harness::rule
