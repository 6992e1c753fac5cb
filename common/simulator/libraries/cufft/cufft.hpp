// What cuFFT's entry points share.
#pragma once

#include <cufft.h>

#include "simulator/libraries/library_call.hpp"

namespace warpbook::simulator::libraries::cufft {

struct TransformType {
    cufftType code;
    const char* name;      // "CUFFT_R2C"
    const char* executor;  // "cufftExecR2C"
    Number input;
    Number output;
};

// Null for a number that is no cufftType.
const TransformType* type_for(int code);

// Where the elements of the input or the output lie, as cufftPlanMany is told.
struct Embedding {
    Indices lengths{};  // Empty for the basic layout, in which the rest does not count.
    std::int64_t stride = 1;
    std::int64_t distance = 0;
};

struct Transform {
    Indices lengths{};  // The slowest dimension first.
    const TransformType* type = nullptr;
    std::int64_t batch = 1;
    Embedding input{};
    Embedding output{};

    std::uint64_t work_bytes() const;
};

struct Plan : HandleState {
    static constexpr ObjectKind kind{"cuFFT plan", "cufftCreate or one of the cufftPlan functions",
                                     "cufftDestroy", "plan"};

    std::optional<Transform> transform{};  // None between cufftCreate and cufftMakePlan.
    machine::HostStack planned_at{};
    bool allocates = true;  // Its own work area.
    const void* work_area = nullptr;
};

// Refuses a plan that has none.
const Transform& transform_of(const LibraryCall& call, const Plan& plan);

cufftResult enter(const char* name, const std::function<void(LibraryCall&)>& body,
                  runtime::Needs needs = runtime::Needs::context);
cufftResult enter(const char* name, cufftHandle plan, const std::function<void(LibraryCall&, Plan&)>& body);

}  // namespace warpbook::simulator::libraries::cufft
