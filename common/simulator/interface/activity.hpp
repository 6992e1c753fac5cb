// What the simulator counted while a program ran. It is a model of the PTX: the assembler later merges
// loads and adds spills, so rules should rest on bytes and elements, not on instructions.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "report/record/diagram.hpp"
#include "report/record/finding.hpp"

namespace warpbook::simulator {

enum class Space : std::uint8_t { global, shared, local, constant };
enum class Direction : std::uint8_t { load, store, atomic };
// An asynchronous copy is a load and a store. A tile is a whole warp's, moved for the tensor cores by WMMA or
// ldmatrix in pieces of up to 16 bytes a lane. A bulk copy is one thread's, and is counted as if a warp's
// lanes each took 16 bytes of it.
enum class Via : std::uint8_t { registers, async_copy, tile, bulk_copy };

constexpr report::Verb verb_of(Direction direction) {
    if (direction == Direction::load) return report::Verb::read;
    return direction == Direction::store ? report::Verb::write : report::Verb::atomic;
}

// All that one load, store or atomic instruction did to one buffer during one launch.
struct AccessCount {
    report::Position where{};
    Space space = Space::global;
    Direction direction = Direction::load;
    std::string buffer{};              // Its name, where it has one.
    std::uint64_t buffer_address = 0;  // Of its first byte, for global and constant memory.
    int bytes_per_lane = 0;
    std::uint64_t requests = 0;  // One for each warp that ran the instruction.
    std::uint64_t lanes = 0;     // One for each thread that ran it.
    // 32-byte sectors (global), passes through the banks (shared) or distinct addresses (constant), and the
    // fewest in which the same bytes could have been moved.
    std::uint64_t transactions = 0;
    std::uint64_t ideal_transactions = 0;
    report::AccessPattern worst{};  // The request furthest from its ideal.
    Via via = Via::registers;
};

// One conditional branch during one launch.
struct BranchCount {
    report::Position where{};
    std::uint64_t executions = 0;  // By warps.
    std::uint64_t divergent = 0;   // Those in which the warp's lanes went different ways.
};

struct LaunchCount {
    std::string kernel{};  // Demangled, without parameters: "add_kernel".
    report::Position where{};
    bool from_library = false;  // The kernel is defined in a system header, as CUB's are.
    int device = 0;
    std::array<unsigned, 3> grid{};
    std::array<unsigned, 3> block{};
    std::uint64_t static_shared_bytes = 0;
    std::uint64_t dynamic_shared_bytes = 0;
    std::vector<AccessCount> accesses{};
    std::vector<BranchCount> branches{};
    std::uint64_t warp_instructions = 0;
    std::uint64_t barriers = 0;          // Completed, summed over blocks.
    std::uint64_t warp_collectives = 0;  // Shuffles, votes and warp reductions, by warps.
    // Floating-point multiplications by threads, fused with an addition or not, and those of tensor cores.
    std::uint64_t multiply_adds = 0;
    std::uint64_t tensor_multiply_adds = 0;
    // On Hopper: the multiply-adds that are wgmma's, threads' accesses to another block's shared memory, and
    // the warps that both started a bulk copy into shared memory and multiplied.
    std::uint64_t warpgroup_multiply_adds = 0;
    std::uint64_t remote_accesses = 0;
    std::uint64_t warps_that_load_and_multiply = 0;
    // Signs of double buffering: the bytes loaded from global memory between two barriers between which the
    // block also loaded from shared memory, and the requests for shared memory that warps made while an
    // asynchronous copy of theirs had not been waited for.
    std::uint64_t bytes_fetched_beside_shared_loads = 0;
    std::uint64_t shared_loads_during_copies = 0;
    // How the work on global memory was shared out. Atomics count as writes.
    std::uint64_t threads_that_read = 0;
    std::uint64_t threads_that_wrote = 0;
    std::uint64_t most_bytes_read_by_a_thread = 0;
    std::uint64_t most_bytes_written_by_a_thread = 0;
    bool has_finding = false;
    bool cut_short = false;  // It ended before all its threads had.
    // After Probe::map_touches: for the first few launches since counting began, and one with a finding.
    bool mapped = false;
    std::vector<report::TouchMap> maps{};
    std::uint64_t maps_left_out = 0;
    // In a whole program, only some launches are counted, and only the start of a long one.
    std::int64_t number = 0;  // From 1.
    bool is_chosen = false;   // By the user.
    bool is_partial = false;

    // After Probe::follow_values: each distinct 32-bit word that passed through global or constant memory, by
    // whether the launch loaded it before it stored it.
    std::vector<std::uint32_t> words_loaded_first{};
    std::vector<std::uint32_t> words_stored_first{};
    bool lists_all_words = true;  // A long launch lists only its first.
};

// One runtime call other than a launch.
struct CallCount {
    enum class Transfer { none, to_device, to_host, on_device, on_host };

    std::string function{};  // "cudaMemcpy"
    report::Position where{};
    Transfer transfer = Transfer::none;
    std::uint64_t bytes = 0;  // Allocated, copied, set or prefetched.
};

// Something that was put into a stream, or a call in which the host waited or read the time.
struct Step {
    enum class Kind : std::uint8_t {
        kernel,
        upload,
        download,
        fill_or_copy,  // Within one side.
        host_function,
        marker,  // Takes its turn in a stream, and no time.
        event_record,
        event_wait,
        graph_launch,  // The graph's nodes follow as steps of their own.
        host_wait,     // Every later step comes after it.
        elapsed_time,  // Its edges are the start event's record and the stop event's.
    };
    enum class StreamKind : std::uint8_t { none, legacy, blocking, non_blocking, per_thread, graph_branch };
    enum class Cause : std::uint8_t { same_stream, default_stream, event, graph, host };

    // A step's place in its stream, or in its branch of a graph. Steps of the host have none.
    struct Id {
        std::uint32_t lane = 0;
        std::uint32_t turn = 0;  // From 1.

        bool operator==(const Id&) const = default;
    };
    struct Edge {
        Id from{};
        Cause cause = Cause::same_stream;
    };

    Kind kind = Kind::marker;
    std::string what{};  // "the kernel scale", "cudaMemcpyAsync"
    report::Position where{};
    Id id{};
    std::vector<Edge> after{};  // May name steps from before counting began.
    // The stream that it is in or waits for.
    StreamKind stream_kind = StreamKind::none;
    std::uint64_t stream_handle = 0;
    std::string stream{};  // "copy", "default stream"
    // Those copied or set; for a kernel the larger of the distinct bytes read and written. Those, and the
    // labelled buffers that a kernel touches, are known only for unoptimised code.
    std::uint64_t bytes = 0;
    std::vector<std::string> reads{};
    std::vector<std::string> writes{};
    bool pageable = false;
    bool synchronous = false;       // A copy without Async in its name.
    int device = 0;                 // That its stream belongs to.
    std::uint64_t host_thread = 0;  // Tells the threads that issue steps apart.
    // After Probe::follow_values: the size of the unlabelled managed and pinned allocations that the host has
    // changed since the step before.
    std::uint64_t bytes_rewritten_by_host = 0;
    // In a whole program that is drawn, an estimate of when it would run on a GPU, or the host would wait.
    double begin_seconds = 0;
    double end_seconds = 0;
};

// Between host and device.
inline bool is_transfer(const Step& step) {
    return step.kind == Step::Kind::upload || step.kind == Step::Kind::download;
}

// It takes time on the device.
inline bool is_work(const Step& step) {
    return is_transfer(step) || step.kind == Step::Kind::kernel || step.kind == Step::Kind::fill_or_copy;
}

struct Activity {
    std::vector<LaunchCount> launches{};
    std::vector<CallCount> calls{};
    std::vector<Step> steps{};  // In the order of issue.
    // After Probe::map_touches: a few blocks of unoptimised code, to step through.
    std::vector<std::shared_ptr<const report::Trace>> traces{};
};

}  // namespace warpbook::simulator
