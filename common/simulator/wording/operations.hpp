// Operations in streams, and the calls that order them: the facts behind a stream-order finding.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "simulator/machine/memory/region.hpp"

namespace warpbook::simulator::wording {

// How many operations of each stream are known to be complete.
class VectorClock {
public:
    std::uint32_t operator[](std::uint32_t stream) const {
        return stream < counts_.size() ? counts_[stream] : 0;
    }
    void advance(std::uint32_t stream) {
        if (stream >= counts_.size()) counts_.resize(stream + 1);
        ++counts_[stream];
    }
    void retreat(std::uint32_t stream) { --counts_[stream]; }
    void join(const VectorClock& other) {
        counts_.resize(std::max(counts_.size(), other.counts_.size()));
        for (std::uint32_t stream = 0; stream < other.counts_.size(); ++stream)
            counts_[stream] = std::max(counts_[stream], other[stream]);
    }
    bool includes(const VectorClock& other) const {
        for (std::uint32_t stream = 0; stream < other.counts_.size(); ++stream) {
            if (other[stream] > (*this)[stream]) return false;
        }
        return true;
    }
    bool includes(Step::Id step) const { return (*this)[step.lane] >= step.turn; }

private:
    std::vector<std::uint32_t> counts_;
};

// The call that made a stream or an event.
struct Creation {
    machine::HostStack stack{};
    std::uint32_t ordinal = 0;  // How many others from the same call were live.
    std::string label{};        // A harness's name for it.
};

struct StreamName {
    using Kind = Step::StreamKind;

    std::uint32_t number = 0;
    Kind kind = Kind::legacy;
    int device = 0;
    Creation creation{};
};

// What an operation does with the memory that it touches.
enum class MemoryRole : std::uint8_t { use, allocation, release };

struct Operation {
    std::string what{};                  // "the kernel scale", "cudaMemcpyAsync"
    const StreamName* stream = nullptr;  // For a node of a graph, the stream that the graph was launched in.
    Step::Id id{};
    VectorClock clock{};  // All that is complete once this is.
    machine::HostStack issued_at{};
    std::uint64_t sequence = 0;      // Counts operations and SyncCalls together, as they are issued.
    std::uint64_t graph_launch = 0;  // The sequence number of the launch that it is a node of.
    bool outlasts_its_call = false;  // A copy or fill that is not Async, and still returns early.
    bool read_unwritten = false;
    const char* stream_setter = nullptr;  // For a library's routine: "cublasSetStream".
    MemoryRole role = MemoryRole::use;
    bool talked_to_host = false;  // A kernel that ran on while the host did.
    bool waited_for = false;      // By some host thread.
    bool flag_seen = false;       // The host has read a flag that this kernel set.
};

// A call that records an event or waits. A finding names the one that was meant to prevent it.
struct SyncCall {
    enum class Kind : std::uint8_t { record, stream_wait, host_wait, device_wait, failed_query };

    Kind kind = Kind::record;
    const char* call = "";
    machine::HostStack at{};
    std::uint64_t sequence = 0;
    const StreamName* stream = nullptr;  // The one that records or waits, or that the host waits for.
    const Creation* event = nullptr;
    const StreamName* recorded_in = nullptr;  // Null if the event has never been recorded.
    machine::HostStack recorded_at{};
    VectorClock covers{};
};

}  // namespace warpbook::simulator::wording
