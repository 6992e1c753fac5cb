// Stream-ordered allocation, and the pools that it draws on.
#include <fmt/format.h>

#include "simulator/runtime/host/variables.hpp"
#include "simulator/runtime/memory/allocating.hpp"
#include "simulator/runtime/streams/capture.hpp"
#include "simulator/runtime/streams/scheduling.hpp"

namespace warpbook::simulator::runtime {
namespace {

Pool& pool_for(const Call& call, cudaMemPool_t handle) {
    Pool* pool = call.runtime.pools.pool(handle);
    call.require(pool != nullptr, "api-misuse/handle-never-created",
                 "needs a pool from cudaMemPoolCreate or cudaDeviceGetDefaultMemPool");
    if (pool->destroyed)
        call.refuse_destroyed(cudaErrorInvalidValue, "pool", "a memory pool", pool->created_at);
    return *pool;
}

int device_named(const Call& call, const cudaMemLocation& location, cudaError_t error) {
    if (location.type > cudaMemLocationTypeDevice) call.unsupported("pools of the host's memory");
    call.require(location.type == cudaMemLocationTypeDevice,
                 "needs a location of type cudaMemLocationTypeDevice");
    call.require_device(location.id, error);
    return location.id;
}

void allocate_in_stream(Call& call, void** pointer, std::size_t bytes, Pool& pool, Stream& stream) {
    if (const auto work = prepare_allocation(call, pointer, bytes, pool, is_captured(call, stream)))
        submit(call, stream, *work);
}

// The value comes through a void*, so the compiler cannot check its type.
void require_64_bits(const Call& call, const void* value) {
    const auto variable = host_buffer_at(address_of(value));
    if (!variable || variable->address + variable->bytes - address_of(value) >= sizeof(std::uint64_t)) return;
    call.report(wording::finding_for_call(
        "out-of-bounds/attribute-type", "The variable is too small",
        fmt::format("For this attribute {} uses 8 bytes, but the variable has {}. Make it a std::uint64_t.",
                    call.name, variable->bytes)));
}

// Every attribute but the reuse policies is a number of bytes.
std::uint64_t& amount_of(const Call& call, Pool& pool, cudaMemPoolAttr attribute) {
    switch (attribute) {
        case cudaMemPoolAttrReleaseThreshold: return pool.release_threshold;
        case cudaMemPoolAttrReservedMemCurrent: return pool.reserved.now;
        case cudaMemPoolAttrReservedMemHigh: return pool.reserved.high;
        case cudaMemPoolAttrUsedMemCurrent: return pool.used.now;
        default:
            call.require(attribute == cudaMemPoolAttrUsedMemHigh,
                         "was given an attribute that it does not know");
            return pool.used.high;
    }
}

}  // namespace

WARPBOOK_ENTRY cudaError_t cudaMallocAsync(void** pointer, std::size_t bytes, cudaStream_t handle) {
    return enter(__func__, [&](Call& call) {
        Stream& stream = call.stream(handle);
        allocate_in_stream(call, pointer, bytes, call.runtime.pools.current(stream.name.device), stream);
    });
}

WARPBOOK_ENTRY cudaError_t cudaMallocFromPoolAsync(void** pointer, std::size_t bytes, cudaMemPool_t pool,
                                                   cudaStream_t stream) {
    return enter(__func__, [&](Call& call) {
        allocate_in_stream(call, pointer, bytes, pool_for(call, pool), call.stream(stream));
    });
}

WARPBOOK_ENTRY cudaError_t cudaFreeAsync(void* pointer, cudaStream_t handle) {
    return enter(__func__, [&](Call& call) {
        Stream& stream = call.stream(handle);
        if (pointer) submit(call, stream, prepare_free(call, pointer, is_captured(call, stream)));
    });
}

WARPBOOK_ENTRY cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
    return enter(__func__, [&](Call& call) {
        call.require_device(device);
        call.out(pool) = call.runtime.pools.handle_of(call.runtime.pools.default_of(device));
    });
}

WARPBOOK_ENTRY cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
    return enter(__func__, [&](Call& call) {
        call.require_device(device, cudaErrorInvalidValue);
        call.out(pool) = call.runtime.pools.handle_of(call.runtime.pools.current(device));
    });
}

WARPBOOK_ENTRY cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t handle) {
    return enter(__func__, [&](Call& call) {
        call.require_device(device);
        Pool& pool = pool_for(call, handle);
        call.require(pool.device == device, "was given a pool of another device's memory");
        call.runtime.pools.make_current(pool);
    });
}

WARPBOOK_ENTRY cudaError_t cudaMemPoolCreate(cudaMemPool_t* handle, const cudaMemPoolProps* properties) {
    return enter(__func__, [&](Call& call) {
        cudaMemPool_t& result = call.out(handle);
        if (properties && properties->allocType > cudaMemAllocationTypePinned)
            call.unsupported("pools of managed memory");
        call.require(properties && properties->allocType == cudaMemAllocationTypePinned,
                     "needs properties whose allocType is cudaMemAllocationTypePinned");
        Pool& pool =
            call.runtime.pools.create(device_named(call, properties->location, cudaErrorInvalidValue));
        pool.created_at = call.stack;
        if (properties->maxSize != 0) pool.most_bytes = properties->maxSize;
        result = call.runtime.pools.handle_of(pool);
        call.handle_created(result, {"memory pool", "cudaMemPoolDestroy"}, handle);
    });
}

WARPBOOK_ENTRY cudaError_t cudaMemPoolDestroy(cudaMemPool_t handle) {
    return enter(__func__, [&](Call& call) {
        Pool& pool = pool_for(call, handle);
        call.require(&pool != &call.runtime.pools.default_of(pool.device),
                     "cannot destroy a device's default pool");
        call.runtime.pools.destroy(pool);
        call.handle_destroyed(handle);
    });
}

WARPBOOK_ENTRY cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, std::size_t kept) {
    return enter(__func__, [&](Call& call) { pool_for(call, pool).trim(kept); });
}

WARPBOOK_ENTRY cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute,
                                                   void* value) {
    return enter(__func__, [&](Call& call) {
        Pool& pool = pool_for(call, handle);
        if (pool.reuse.contains(attribute)) {
            call.out(static_cast<int*>(value)) = pool.reuse[attribute];
        } else {
            require_64_bits(call, value);
            call.out(static_cast<std::uint64_t*>(value)) = amount_of(call, pool, attribute);
        }
    });
}

WARPBOOK_ENTRY cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute,
                                                   void* value) {
    return enter(__func__, [&](Call& call) {
        Pool& pool = pool_for(call, handle);
        call.require(value != nullptr, "needs the address of the value");
        if (pool.reuse.contains(attribute)) {
            pool.reuse[attribute] = *static_cast<const int*>(value);
            return;
        }
        std::uint64_t& amount = amount_of(call, pool, attribute);
        require_64_bits(call, value);
        const std::uint64_t wanted = *static_cast<const std::uint64_t*>(value);
        if (attribute == cudaMemPoolAttrReleaseThreshold) {
            amount = wanted;
            return;
        }
        call.require(&amount == &pool.used.high || &amount == &pool.reserved.high,
                     "was given an attribute that can only be read");
        call.require(wanted == 0, "can only reset a high-water mark, by setting it to 0");
        amount = &amount == &pool.used.high ? pool.used.now : pool.reserved.now;
    });
}

WARPBOOK_ENTRY cudaError_t cudaMemPoolSetAccess(cudaMemPool_t handle, const cudaMemAccessDesc* list,
                                                std::size_t count) {
    return enter(__func__, [&](Call& call) {
        Pool& pool = pool_for(call, handle);
        call.require(list || count == 0, "was given a number of devices, but no list of them");
        for (const cudaMemAccessDesc& access : std::span(list, count)) {
            const int device = device_named(call, access.location, cudaErrorInvalidDevice);
            const bool opens = access.flags != cudaMemAccessFlagsProtNone;
            call.require(opens || device != pool.device, "cannot close a pool to its own device",
                         cudaErrorInvalidDevice);
            pool.open_to[device] = opens;
        }
    });
}

WARPBOOK_ENTRY cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t handle,
                                                cudaMemLocation* location) {
    return enter(__func__, [&](Call& call) {
        const Pool& pool = pool_for(call, handle);
        call.require(location != nullptr, "was given no location");
        const int device = device_named(call, *location, cudaErrorInvalidDevice);
        call.out(flags) = device == pool.device || pool.open_to[device] ? cudaMemAccessFlagsProtReadWrite
                                                                        : cudaMemAccessFlagsProtNone;
    });
}

// A simulated graph holds no memory between its launches.
WARPBOOK_ENTRY cudaError_t cudaDeviceGraphMemTrim(int device) {
    return enter(__func__, [&](Call& call) { call.require_device(device); });
}

}  // namespace warpbook::simulator::runtime
