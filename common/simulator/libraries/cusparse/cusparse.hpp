// What cuSPARSE's entry points share.
#pragma once

#define DISABLE_CUSPARSE_DEPRECATED
#include <cusparse.h>

#include "simulator/libraries/library_call.hpp"

namespace warpbook::simulator::libraries::cusparse {

struct Handle : HandleState {
    static constexpr ObjectKind kind{"cuSPARSE handle", "cusparseCreate", "cusparseDestroy", "handle"};
};

// For descriptors, which live on the host.
cusparseStatus_t enter(const char* name, const std::function<void(LibraryCall&)>& body);
cusparseStatus_t enter(const char* name, cusparseHandle_t handle,
                       const std::function<void(LibraryCall&, Handle&)>& body);
// A null handle or descriptor is let pass, as NVIDIA's library does.
template <class Object>
cusparseStatus_t destroy(const char* name, const void* handle) {
    return enter(name, [&](LibraryCall& call) {
        if (handle == nullptr) return;
        call.destroy(Object::kind, handle);
        if (std::is_same_v<Object, Handle>) call.wait_for_device();
    });
}

int base_of(const LibraryCall& call, cusparseIndexBase_t base);
Number number_of(const LibraryCall& call, cusparseIndexType_t type);
Number number_of(const LibraryCall& call, cudaDataType type);

// The memory that a routine asks for. None of it is needed here, but it is checked and overwritten, because
// on a GPU it is. The sizes are not NVIDIA's, which change with the card and the release.
class WorkBuffer {
public:
    static std::size_t bytes_for(std::int64_t entries) { return entries <= 0 ? 0 : 256 + 4 * entries; }

    // `sizer` is the function that says how large it must be.
    WorkBuffer(const LibraryCall& call, const char* sizer, const void* start, std::size_t bytes);

    void use(Access& access) const { access.use_as_scratch(start_, bytes_); }

private:
    const void* start_;
    std::size_t bytes_;
};

}  // namespace warpbook::simulator::libraries::cusparse
