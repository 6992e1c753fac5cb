// The driver API. Most of it is the runtime's own functions under other names, since the two share their
// handles and their numbers for errors.
#pragma once

#include <cuda.h>

#include "simulator/runtime/call.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses)
// Defines the entry point `name`, with the signature and the version suffix that NVIDIA's header gives it, as
// the runtime's `function`. The dynamic loader calls resolve_NAME for the address.
#define WARPBOOK_AS_RUNTIME(name, function, needs)                                                        \
    extern "C" decltype(&name) resolve_##name() {                                                         \
        return [](auto... arguments) {                                                                    \
            return enter(                                                                                 \
                #name, [&](Call& call) { pass_on(call, function(Recast{arguments}...)); }, Needs::needs); \
        };                                                                                                \
    }                                                                                                     \
    WARPBOOK_ENTRY [[gnu::ifunc("resolve_" #name)]] decltype(name) name
// NOLINTEND(bugprone-macro-parentheses)

namespace warpbook::simulator::libraries::driver {

using runtime::Call;

// What must have happened before a call.
enum class Needs : std::uint8_t { nothing, initialisation, context };

// Runs the body of an entry point. The runtime's functions that it calls speak in its name.
CUresult enter(const char* name, const std::function<void(Call&)>& body, Needs needs = Needs::context);

// Ends the call if the runtime has failed, which has reported any mistake already.
inline void pass_on(const Call& call, cudaError_t error) {
    if (error != cudaSuccess) call.fail(error);
}

constexpr cudaError_t as_runtimes(CUresult error) {
    return static_cast<cudaError_t>(error);
}

// Turns into whichever type the runtime has for the same bits.
template <class From>
struct Recast {
    template <class To>
    operator To() const {  // NOLINT(google-explicit-constructor)
        if constexpr (std::is_pointer_v<To> || std::is_pointer_v<From>) {
            return std::bit_cast<To>(std::bit_cast<std::uintptr_t>(value));
        } else {
            return static_cast<To>(value);
        }
    }

    From value;
};
template <class From>
Recast(From) -> Recast<From>;

// contexts.cpp
void require_context(const Call& call);
// The memory that the call has allocated goes with the current context.
void adopt_allocations(const Call& call, std::size_t first_region);

}  // namespace warpbook::simulator::libraries::driver
