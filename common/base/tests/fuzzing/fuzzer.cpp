// libFuzzer's entry, for the target that FUZZ_TARGET names.
#include <cstdint>
#include <cstdlib>

#include "base/tests/fuzzing/target.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const auto target = [] {
        const char* name = std::getenv("FUZZ_TARGET");
        return warpbook::fuzz::all_targets().at(name != nullptr ? name : "");
    }();
    target({reinterpret_cast<const char*>(data), size});
    return 0;
}
