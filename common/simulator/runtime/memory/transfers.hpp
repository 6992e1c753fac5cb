// Copies and fills of one, two or three dimensions, as work for a stream.
#pragma once

#include "simulator/runtime/call.hpp"
#include "simulator/wording/copies.hpp"

namespace warpbook::simulator::runtime {

using wording::Box;
using wording::Placement;

enum class Issue : std::uint8_t { synchronous, asynchronous };

struct Transfer {
    Work work{};
    // Whether the call returns only when the work is complete, as NVIDIA's "API synchronization behavior"
    // has it. A cudaMemcpy from pageable memory waits for what came before, but not for itself.
    enum class Blocks : std::uint8_t {
        not_at_all,
        until_started,
        until_complete
    } blocks = Blocks::not_at_all;
    // The devices whose own memory it writes and reads.
    std::optional<int> to_device{};
    std::optional<int> from_device{};
};

// These refuse what a GPU refuses. The box must not be empty.
Transfer prepare_copy(Call& call, Placement to, Placement from, Box box, cudaMemcpyKind kind, Issue issue);
Transfer prepare_fill(Call& call, Placement to, std::uint32_t value, Box box, Issue issue,
                      unsigned value_bytes = 1);

void submit_transfer(Call& call, Stream& stream, const Transfer& transfer);

// Both steps at once, for any box.
void copy(Call& call, Placement to, Placement from, Box box, cudaMemcpyKind kind, cudaStream_t stream,
          Issue issue);
void fill(Call& call, Placement to, int value, Box box, cudaStream_t stream, Issue issue);

}  // namespace warpbook::simulator::runtime
