// With --default-stream per-thread, calls that take or imply a stream get a suffix. Each of those is the
// plain call, with the null stream standing for the host thread's own.
#include <utility>

#include "simulator/runtime/call.hpp"

namespace warpbook::simulator::runtime {

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses)
extern "C" cudaError_t __cudaLaunchKernel(const void*, dim3, dim3, void**, std::size_t, cudaStream_t);

namespace {

template <auto plain, class... Arguments>
cudaError_t in_own_stream(Arguments... arguments) {
    const bool before = std::exchange(this_thread().default_stream_is_per_thread, true);
    const cudaError_t error = plain(arguments...);
    this_thread().default_stream_is_per_thread = before;
    return error;
}

}  // namespace

// The loader asks the resolver for the function's address, which spares writing each signature out again.
#define WARPBOOK_PER_THREAD(name, suffix)         \
    extern "C" decltype(&name) resolve_##name() { \
        return in_own_stream<name>;               \
    }                                             \
    WARPBOOK_ENTRY [[gnu::ifunc("resolve_" #name)]] decltype(name) name##suffix

WARPBOOK_PER_THREAD(__cudaLaunchKernel, _ptsz);
WARPBOOK_PER_THREAD(cudaLaunchKernel, _ptsz);
WARPBOOK_PER_THREAD(cudaLaunchKernelExC, _ptsz);
WARPBOOK_PER_THREAD(cudaLaunchCooperativeKernel, _ptsz);
WARPBOOK_PER_THREAD(cudaLaunchHostFunc, _ptsz);
WARPBOOK_PER_THREAD(cudaMemcpy, _ptds);
WARPBOOK_PER_THREAD(cudaMemcpy2D, _ptds);
WARPBOOK_PER_THREAD(cudaMemcpy3D, _ptds);
WARPBOOK_PER_THREAD(cudaMemcpy3DPeer, _ptds);
WARPBOOK_PER_THREAD(cudaMemcpy2DToArray, _ptds);
WARPBOOK_PER_THREAD(cudaMemcpy2DFromArray, _ptds);
WARPBOOK_PER_THREAD(cudaMemcpy2DArrayToArray, _ptds);
WARPBOOK_PER_THREAD(cudaMemcpy2DToArrayAsync, _ptsz);
WARPBOOK_PER_THREAD(cudaMemcpy2DFromArrayAsync, _ptsz);
WARPBOOK_PER_THREAD(cudaStreamSetAttribute, _ptsz);
WARPBOOK_PER_THREAD(cudaStreamGetAttribute, _ptsz);
WARPBOOK_PER_THREAD(cudaStreamCopyAttributes, _ptsz);
WARPBOOK_PER_THREAD(cudaMemcpyToSymbol, _ptds);
WARPBOOK_PER_THREAD(cudaMemcpyFromSymbol, _ptds);
WARPBOOK_PER_THREAD(cudaMemset, _ptds);
WARPBOOK_PER_THREAD(cudaMemset2D, _ptds);
WARPBOOK_PER_THREAD(cudaMemset3D, _ptds);
WARPBOOK_PER_THREAD(cudaMemcpyAsync, _ptsz);
WARPBOOK_PER_THREAD(cudaMemcpy2DAsync, _ptsz);
WARPBOOK_PER_THREAD(cudaMemcpy3DAsync, _ptsz);
WARPBOOK_PER_THREAD(cudaMemcpy3DPeerAsync, _ptsz);
WARPBOOK_PER_THREAD(cudaMemcpyToSymbolAsync, _ptsz);
WARPBOOK_PER_THREAD(cudaMemcpyFromSymbolAsync, _ptsz);
WARPBOOK_PER_THREAD(cudaMemsetAsync, _ptsz);
WARPBOOK_PER_THREAD(cudaMemset2DAsync, _ptsz);
WARPBOOK_PER_THREAD(cudaMemset3DAsync, _ptsz);
WARPBOOK_PER_THREAD(cudaMemPrefetchAsync, _ptsz);
WARPBOOK_PER_THREAD(cudaMallocAsync, _ptsz);
WARPBOOK_PER_THREAD(cudaMallocFromPoolAsync, _ptsz);
WARPBOOK_PER_THREAD(cudaFreeAsync, _ptsz);
WARPBOOK_PER_THREAD(cudaEventRecord, _ptsz);
WARPBOOK_PER_THREAD(cudaEventRecordWithFlags, _ptsz);
WARPBOOK_PER_THREAD(cudaStreamAddCallback, _ptsz);
WARPBOOK_PER_THREAD(cudaStreamAttachMemAsync, _ptsz);
WARPBOOK_PER_THREAD(cudaStreamGetFlags, _ptsz);
WARPBOOK_PER_THREAD(cudaStreamGetPriority, _ptsz);
WARPBOOK_PER_THREAD(cudaStreamQuery, _ptsz);
WARPBOOK_PER_THREAD(cudaStreamSynchronize, _ptsz);
WARPBOOK_PER_THREAD(cudaStreamWaitEvent, _ptsz);
WARPBOOK_PER_THREAD(cudaStreamGetId, _ptsz);
WARPBOOK_PER_THREAD(cudaStreamBeginCapture, _ptsz);
WARPBOOK_PER_THREAD(cudaStreamEndCapture, _ptsz);
WARPBOOK_PER_THREAD(cudaStreamIsCapturing, _ptsz);
WARPBOOK_PER_THREAD(cudaGraphInstantiateWithParams, _ptsz);
WARPBOOK_PER_THREAD(cudaGraphUpload, _ptsz);
WARPBOOK_PER_THREAD(cudaGraphLaunch, _ptsz);
#if CUDART_VERSION >= 12080
WARPBOOK_PER_THREAD(cudaStreamGetDevice, _ptsz);
#endif
#if CUDART_VERSION >= 13000
WARPBOOK_PER_THREAD(cudaStreamGetCaptureInfo, _ptsz);
#else
WARPBOOK_PER_THREAD(cudaStreamGetCaptureInfo_v2, _ptsz);
#endif
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)

}  // namespace warpbook::simulator::runtime
