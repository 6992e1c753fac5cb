// Vectors and matrices to the GPU and back.
#include "simulator/runtime/memory/transfers.hpp"

#include <fmt/format.h>

#include "simulator/libraries/array_checks.hpp"
#include "simulator/libraries/cublas/cublas.hpp"
#include "simulator/machine/memory/addresses.hpp"

namespace warpbook::simulator::libraries::cublas {
namespace {

using runtime::Issue;

enum class Way : std::uint8_t { set, get };

struct CopyCall {
    const char* name;
    Way way;
    int element_bytes;
    std::optional<cudaStream_t> stream;  // Only the Async forms have one.

    Pointer typed(const void* start) const {
        return {start, element_bytes == 8 ? Number::float64 : Number::float32};
    }
};

// The runtime's copy would speak of rows and bytes, so the usual element sizes are checked here first.
void check_ends(const LibraryCall& call, const CopyCall& copy, Array from, Array to) {
    const bool sets = copy.way == Way::set;
    Array& device_side = sets ? to : from;
    const Array& host_side = sets ? from : to;
    device_side.if_on_host = {
        "host-pointer/library-copy-direction",
        fmt::format("{} copies {}, but its {} is on the host. The source comes first{}.", copy.name,
                    sets ? "to the GPU" : "from the GPU", device_side.name,
                    machine::addresses::is_device(host_side.pointer.address())
                        ? ": swap the two"
                        : ", and then the destination")};
    const bool reachable = call.cuda.region_near(device_side.pointer.address()) != nullptr;
    if (reachable && copy.element_bytes != 4 && copy.element_bytes != 8) return;
    if (const auto fault = fault_on_device(call.cuda, device_side, sets ? Direction::store : Direction::load))
        call.refuse(CUBLAS_STATUS_MAPPING_ERROR, *fault);
    if (const auto fault = fault_on_host(call.cuda, host_side, sets ? Direction::load : Direction::store)) {
        // Not a refusal: the real library does not know where the host's buffers end.
        call.cuda.report(*fault);
        call.cuda.fail(cudaErrorInvalidValue);
    }
}

// Copies runs of `length` elements, which each side lays out along one of its axes.
void copy_lines(const LibraryCall& call, const CopyCall& copy, const Array& from, const Array& to,
                Array::Axis from_lines, Array::Axis to_lines, std::int64_t length) {
    if (from.empty()) return;
    check_ends(call, copy, from, to);
    const std::uint64_t width = copy.element_bytes;
    runtime::Box box{length * width, static_cast<std::uint64_t>(from_lines.count)};
    if (from_lines.stride == length && to_lines.stride == length) box = {box.bytes()};
    const auto placement = [&](const Array& array, Array::Axis lines) {
        return runtime::Placement{array.pointer.address(), box.height > 1 ? lines.stride * width : 0};
    };
    runtime::copy(call.cuda, placement(to, to_lines), placement(from, from_lines), box, cudaMemcpyDefault,
                  copy.stream.value_or(nullptr), copy.stream ? Issue::asynchronous : Issue::synchronous);
}

cublasStatus_t enter_copy(const CopyCall& copy, const std::function<void(LibraryCall&)>& body) {
    const cublasStatus_t status = enter(copy.name, [&](LibraryCall& call) {
        call.require_at_least("elemSize", copy.element_bytes, 1);
        body(call);
    });
    return status == CUBLAS_STATUS_EXECUTION_FAILED ? CUBLAS_STATUS_MAPPING_ERROR : status;
}

template <Way way>
cublasStatus_t copy_vector(const char* name, int n, int size, const void* x, int incx, void* y, int incy,
                           std::optional<cudaStream_t> stream = {}) {
    const CopyCall copy{name, way, size, stream};
    return enter_copy(copy, [&](LibraryCall& call) {
        call.require_at_least("incx", incx, 1);
        call.require_at_least("incy", incy, 1);
        call.require(n >= 0, fmt::format("n is {}, and cannot be negative.", n), CUBLAS_STATUS_MAPPING_ERROR);
        const Array from = strided("source", copy.typed(x), n, incx);
        const Array to = strided("destination", copy.typed(y), n, incy);
        copy_lines(call, copy, from, to, from.inner, to.inner, 1);
    });
}

template <Way way>
cublasStatus_t copy_matrix(const char* name, int rows, int columns, int size, const void* a, int lda, void* b,
                           int ldb, std::optional<cudaStream_t> stream = {}) {
    const CopyCall copy{name, way, size, stream};
    return enter_copy(copy, [&](LibraryCall& call) {
        call.require_sizes({{"rows", rows}, {"cols", columns}});
        for (const Leading leading : {Leading{"lda", lda}, Leading{"ldb", ldb}}) {
            call.require(leading.value >= std::max(1, rows), "api-misuse/library-leading-dimension",
                         fmt::format("{} is {} and must be at least {}: it is the distance from one column "
                                     "to the next, and a column has {} rows.",
                                     leading.name, leading.value, std::max(1, rows), rows),
                         leading.value > 0 ? CUBLAS_STATUS_MAPPING_ERROR : CUBLAS_STATUS_INVALID_VALUE);
        }
        const Array from = column_major("source", copy.typed(a), rows, columns, {"lda", lda});
        const Array to = column_major("destination", copy.typed(b), rows, columns, {"ldb", ldb});
        copy_lines(call, copy, from, to, from.outer, to.outer, rows);
    });
}

}  // namespace

WARPBOOK_FORWARD(cublasSetVector, copy_vector<Way::set>);
WARPBOOK_FORWARD(cublasSetVectorAsync, copy_vector<Way::set>);
WARPBOOK_FORWARD(cublasGetVector, copy_vector<Way::get>);
WARPBOOK_FORWARD(cublasGetVectorAsync, copy_vector<Way::get>);
WARPBOOK_FORWARD(cublasSetMatrix, copy_matrix<Way::set>);
WARPBOOK_FORWARD(cublasSetMatrixAsync, copy_matrix<Way::set>);
WARPBOOK_FORWARD(cublasGetMatrix, copy_matrix<Way::get>);
WARPBOOK_FORWARD(cublasGetMatrixAsync, copy_matrix<Way::get>);

}  // namespace warpbook::simulator::libraries::cublas
