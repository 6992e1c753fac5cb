// Copies and fills of one run of bytes, between pointers or device variables.
#include "simulator/runtime/memory/transfers.hpp"

namespace warpbook::simulator::runtime {
namespace {

cudaError_t copy_bytes(const char* name, void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                       cudaStream_t stream, Issue issue) {
    return enter(name, [&](Call& call) {
        copy(call, {address_of(to)}, {address_of(from)}, {bytes}, kind, stream, issue);
    });
}

const machine::Region& variable(const Call& call, const void* symbol) {
    const machine::Region* region = call.runtime.registry.variable(symbol);
    call.require(region != nullptr, "api-misuse/not-a-symbol",
                 "needs a __device__ or __constant__ variable itself: not its address, not its name in "
                 "quotes, and not a pointer from cudaMalloc",
                 cudaErrorInvalidSymbol);
    return *region;
}

// `usual` is the direction between the variable and the host.
cudaError_t copy_symbol(const char* name, const void* symbol, std::size_t offset, const void* other,
                        std::size_t bytes, cudaMemcpyKind kind, cudaMemcpyKind usual, cudaStream_t stream,
                        Issue issue) {
    return enter(name, [&](Call& call) {
        if (bytes == 0) return;
        const Placement in_variable{variable(call, symbol).address + offset};
        call.require(kind == usual || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
                     "api-misuse/copy-direction",
                     "was given a direction that does not fit a variable on the device",
                     cudaErrorInvalidMemcpyDirection);
        const bool inwards = usual == cudaMemcpyHostToDevice;
        if (inwards) call.runtime.registry.mark_as_set(variable(call, symbol));
        const Placement outside{address_of(other)};
        copy(call, inwards ? in_variable : outside, inwards ? outside : in_variable, {bytes}, kind, stream,
             issue);
    });
}

}  // namespace

WARPBOOK_ENTRY cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
    return copy_bytes(__func__, to, from, bytes, kind, nullptr, Issue::synchronous);
}

WARPBOOK_ENTRY cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                                           cudaStream_t stream) {
    return copy_bytes(__func__, to, from, bytes, kind, stream, Issue::asynchronous);
}

WARPBOOK_ENTRY cudaError_t cudaMemset(void* to, int value, std::size_t bytes) {
    return enter(__func__, [&](Call& call) {
        fill(call, {address_of(to)}, value, {bytes}, nullptr, Issue::synchronous);
    });
}

WARPBOOK_ENTRY cudaError_t cudaMemsetAsync(void* to, int value, std::size_t bytes, cudaStream_t stream) {
    return enter(__func__, [&](Call& call) {
        fill(call, {address_of(to)}, value, {bytes}, stream, Issue::asynchronous);
    });
}

WARPBOOK_ENTRY cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, std::size_t bytes,
                                              std::size_t offset, cudaMemcpyKind kind) {
    return copy_symbol(__func__, symbol, offset, from, bytes, kind, cudaMemcpyHostToDevice, nullptr,
                       Issue::synchronous);
}

WARPBOOK_ENTRY cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, std::size_t bytes,
                                                   std::size_t offset, cudaMemcpyKind kind,
                                                   cudaStream_t stream) {
    return copy_symbol(__func__, symbol, offset, from, bytes, kind, cudaMemcpyHostToDevice, stream,
                       Issue::asynchronous);
}

WARPBOOK_ENTRY cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, std::size_t bytes,
                                                std::size_t offset, cudaMemcpyKind kind) {
    return copy_symbol(__func__, symbol, offset, to, bytes, kind, cudaMemcpyDeviceToHost, nullptr,
                       Issue::synchronous);
}

WARPBOOK_ENTRY cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, std::size_t bytes,
                                                     std::size_t offset, cudaMemcpyKind kind,
                                                     cudaStream_t stream) {
    return copy_symbol(__func__, symbol, offset, to, bytes, kind, cudaMemcpyDeviceToHost, stream,
                       Issue::asynchronous);
}

WARPBOOK_ENTRY cudaError_t cudaGetSymbolAddress(void** address, const void* symbol) {
    return enter(__func__, [&](Call& call) {
        call.runtime.registry.mark_as_set(variable(call, symbol));
        call.out(address) = reinterpret_cast<void*>(variable(call, symbol).address);
    });
}

WARPBOOK_ENTRY cudaError_t cudaGetSymbolSize(std::size_t* bytes, const void* symbol) {
    return enter(__func__, [&](Call& call) { call.out(bytes) = variable(call, symbol).bytes; });
}

}  // namespace warpbook::simulator::runtime
