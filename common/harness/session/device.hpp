// Waits for the device, and turns CUDA's error codes into verdicts.
#pragma once

#include <cuda_runtime_api.h>

namespace warpbook::harness {

// For the harness's own calls. A fault of the answer's kernels is a finding; anything else is the machine's
// fault, and the run is not judged.
void require(cudaError_t error);

// Ends the run as not judged, with the reason, unless a GPU can be used.
void require_usable_gpu();

// Waits for all work on all streams, and fails on any error that the answer has left behind.
void wait_for_device();

// That, and then every buffer must be as the answer was allowed to leave it.
void settle();

void judge_leaks();

}  // namespace warpbook::harness
