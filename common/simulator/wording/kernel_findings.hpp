// The findings about what a kernel did. A detector hands over the facts, and gets the cause and the words.
#pragma once

#include "report/record/channel.hpp"
#include "simulator/wording/finding_context.hpp"

namespace warpbook::simulator::wording {

// kernel/bad_addresses.cpp

// The launch's argument that holds a host pointer.
struct PointerArgument {
    std::size_t number = 0;  // From 1.
    bool is_struct = false;
    bool is_symbol = false;  // The host's address of a __device__ or __constant__ variable.
};

// For a fault in or near known memory.
report::Finding explain_bad_access(const FindingContext& context, const machine::Fault& fault);
report::Finding explain_wild_pointer(const FindingContext& context, const machine::Fault& fault,
                                     bool is_null);
// For a null pointer, after a malloc in a kernel has failed.
report::Finding explain_full_heap(const FindingContext& context, const machine::Fault& fault);
report::Finding explain_host_pointer(const FindingContext& context, const machine::Fault& fault,
                                     const std::optional<PointerArgument>& argument);
// A further paragraph, for an out-of-bounds access that this many threads made.
std::string explain_other_threads(const FindingContext& context, const machine::Fault& first,
                                  std::uint64_t threads);

// kernel/bad_waits.cpp

report::Finding explain_differing_barriers(const FindingContext& context,
                                           std::span<const machine::Waiting> waiting);
report::Finding explain_lane_not_in_mask(const FindingContext& context, machine::Site site,
                                         machine::Thread thread, machine::Mask members);
report::Finding explain_absent_lanes(const FindingContext& context, const machine::Waiting& stuck,
                                     machine::Mask members, const machine::Waiting& absent);

// kernel/races.cpp

struct Race {
    struct Party {
        machine::Thread thread{};
        machine::Site site = 0;
        Direction direction = Direction::load;
        machine::Strength strength = machine::Strength::plain;
        Via via = Via::registers;
        bool awaited = false;  // An asynchronous copy that its thread has waited for.
        machine::Scope scope = machine::Scope::device;
    };

    // What a flag or lock between the two threads lacks, if there is one.
    enum class Gap : std::uint8_t { unknown, fence_scope, acquiring_fence, barrier_before_flag };

    Party earlier{};  // As the simulator happened to run them.
    Party later{};
    machine::Place place{};
    int bytes = 0;
    bool is_update = false;  // Both threads read the value and write it back.
    Gap gap = Gap::unknown;
};

// An access to shared memory that an asynchronous copy may still be writing.
struct CopyInFlight {
    enum class Mistake : std::uint8_t { early_refill, barrier_not_awaited, no_wait, no_commit, lax_wait };

    Race::Party user{};
    machine::Thread owner{};  // The thread that started the copy.
    machine::Site copy_site = 0;
    machine::Place place{};
    int bytes = 0;
    Mistake mistake = Mistake::no_wait;
    std::optional<machine::Site> wait_site{};  // A wait that does not cover the copy.
    std::uint64_t groups_left = 0;             // Those that this wait leaves in flight.
};

report::Finding explain_race(const FindingContext& context, const Race& race);
// Both threads have taken the lock with the store at the site.
report::Finding explain_volatile_lock(const FindingContext& context, machine::Site site,
                                      machine::Thread first, machine::Thread second);
report::Finding explain_copy_in_flight(const FindingContext& context, const CopyInFlight& copy);
// The earlier party started the copy, and the later one writes.
report::Finding explain_overwritten_source(const FindingContext& context, const Race& race);
report::Remark remark_on_shortcut(const FindingContext& context, machine::Site read);
report::Remark remark_on_forgotten_accesses(const FindingContext& context);

// kernel/subscripts.cpp

struct SubscriptText;

// Where an access went whose index had wrapped round, and how many bytes that index counts at a time.
struct WrappedIndex {
    machine::Place place{};
    std::int64_t scale = 1;
};

report::Finding explain_subscript(const FindingContext& context, machine::Site site, machine::Thread thread,
                                  const machine::Subscript& subscript, std::int64_t index,
                                  const SubscriptText& text);
report::Finding explain_wrapped_index(const FindingContext& context, const machine::Fault& fault,
                                      const WrappedIndex& wrapped);

// kernel/tiles.cpp: the tensor cores' tiles, and the arguments of asynchronous copies.

inline constexpr const char* copy_alignment_advice =
    "That goes for both ends of an asynchronous copy. Where the length of a row does not allow it, copy 4 "
    "bytes at a time.";

// In unoptimised code <cuda_pipeline.h> checks a copy's arguments itself. Nothing for any other assertion.
std::optional<report::Finding> explain_refused_copy(const FindingContext& context, machine::Site site,
                                                    machine::Thread thread, std::string_view condition);
// The fault has a tile and a place.
report::Finding explain_tile_fault(const FindingContext& context, const machine::Fault& fault);
// For a tile or an asynchronous copy in a kind of memory where it cannot be.
report::Finding explain_wrong_space(const FindingContext& context, const machine::Fault& fault);
report::Finding explain_incomplete_warp(const FindingContext& context, const machine::Waiting& present,
                                        const std::optional<machine::Waiting>& elsewhere);
report::Finding explain_differing_tiles(const FindingContext& context, machine::Site site,
                                        machine::Thread thread, bool in_stride);

// kernel/undefined_values.cpp

report::Finding explain_undefined_use(const FindingContext& context, const machine::Origin& origin,
                                      machine::Site site, machine::Use use);
// A kernel only copied the value: into `destination`, or if that is null, into something that the host reads.
report::Finding explain_undefined_result(Sources& sources, const machine::Origin& origin,
                                         const machine::Region* destination);

// textures.cpp
report::Finding explain_texture_mistake(const FindingContext& context, machine::Site site,
                                        machine::Thread thread, const machine::TextureMistake& mistake);

}  // namespace warpbook::simulator::wording
