// A stream to hand to the answer.
#pragma once

#include <cuda_runtime_api.h>

#include <string>

#include "harness/harness.hpp"
#include "harness/session/device.hpp"
#include "harness/stream_rules.hpp"
#include "simulator/interface/probe.hpp"

namespace warpbook::harness {

inline constexpr Placement pinned{.memory = Memory::pinned};

// Non-blocking unless told otherwise, so that the default stream cannot supply an order that the answer
// lacks.
class CallersStream {
public:
    explicit CallersStream(unsigned flags = cudaStreamNonBlocking, const std::string& parameter = "stream") {
        require(cudaStreamCreateWithFlags(&stream_, flags));
        if (warpbook_probe) warpbook_probe()->label_stream(stream_, parameter);
    }
    CallersStream(const CallersStream&) = delete;
    CallersStream& operator=(const CallersStream&) = delete;
    ~CallersStream() { cudaStreamDestroy(stream_); }

    cudaStream_t get() const { return stream_; }

private:
    cudaStream_t stream_ = nullptr;
};

}  // namespace warpbook::harness
