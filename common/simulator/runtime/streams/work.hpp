// Something to do in a stream: a launch, a copy, an allocation, a host function.
#pragma once

#include <functional>

#include "simulator/detectors/footprint.hpp"
#include "simulator/runtime/timing/stream_clock.hpp"
#include "simulator/wording/operations.hpp"

namespace warpbook::simulator::runtime {

class Call;

struct Effect {
    detectors::Footprint footprint{};
    std::optional<report::Finding> finding{};
    // Set if the work cannot finish yet, since it waits for the host. It takes the work up again.
    std::function<Effect(Call&)> rest{};
    bool talked_to_host = false;
    std::uint64_t bytes_rewritten_by_host = 0;  // As Step has them.
    Duration duration{};                        // Estimated, where the footprint does not tell it.
};

// It owns all that it needs, so that a graph can keep it and run it again.
struct Work {
    std::string what{};  // "the kernel scale"
    std::function<Effect(Call&)> run{};
    Step::Kind kind = Step::Kind::kernel;
    // Of a copy or a fill.
    std::uint64_t bytes = 0;
    bool pageable = false;
    bool synchronous = false;
    bool is_fill = false;
    // For a library's routine: the function that chooses its stream.
    const char* stream_setter = nullptr;
    wording::MemoryRole role = wording::MemoryRole::use;
    machine::Region* memory = nullptr;  // That it allocates or frees.
    bool may_be_overlapped = false;     // A kernel that the next one need not wait for, if it starts early.
};

// It runs in a thread of its own, as with a GPU, since it may wait for the thread that issues it.
Work host_function(std::function<void()> function);

}  // namespace warpbook::simulator::runtime
