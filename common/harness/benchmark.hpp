// The timing table. A timed case is a loop that runs once or not at all:
//
//   for (const int n : timed_length(3 * sizeof(float))) {
//       ...buffers, as in any case...
//       const Benchmark bench({.bytes = 3.0 * sizeof(float) * n});
//       const auto expected = bench.cpu([&] { return reference::add(a.host(), b.host()); });
//       const auto add = [&] { ragged_tail(a.device(), b.device(), sum.device(), n); };
//       bench.kernel(add, [&] { expect_equal(sum, expected); });
//       bench.with_transfers(add);
//       bench.device_copy();
//   }
//
// Without a GPU only `cpu` is timed, at a small size. The buffers then have no memory behind them, so use
// their pointers only inside the lambdas. The simulator also runs the loop as a test of `kernel`'s answer:
// called twice at that size, to show state that it keeps, and on over 2^24 of them where that
// is affordable. After a pass it goes through the loop once more as a GPU would, to estimate `kernel`'s time.
// `cpu` then gives an empty value, and nothing is verified.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

#include "harness/cases.hpp"
#include "harness/session/work.hpp"

namespace warpbook::harness {

// `bytes_per_element` covers all the buffers together. The size is halved until they fit in a quarter of the
// card's free memory; without a GPU, until there are at most `without_gpu` elements.
Cases<int> timed_length(std::size_t bytes_per_element, int wanted = 1 << 26, int without_gpu = 1 << 20,
                        std::string_view name = "n");
Cases<Shape> timed_shape(std::size_t bytes_per_element, Shape wanted = {8192, 8192},
                         int without_gpu = 1 << 21);

// What one run must do, whichever way it is done. Leave out a figure that says nothing.
struct Cost {
    double bytes = 0;  // Read plus written.
    double flops = 0;
    // For work that reaches the card's power limit. Its clock then swings, so it is timed for longer.
    bool is_sustained = false;
};

class Benchmark {
public:
    explicit Benchmark(Cost cost = {}) : cost_(cost) {}

    bool on_gpu() const;
    // Whether that GPU is only estimated.
    static bool only_estimates();

    // Times the CPU reference, and returns what it returns.
    template <typename Reference>
    auto cpu(const Reference& reference) const {
        if constexpr (std::is_default_constructible_v<decltype(reference())>) {
            if (only_estimates()) return decltype(reference()){};
        }
        std::optional<decltype(reference())> result;
        time_cpu([&] {
            result.reset();
            result.emplace(reference());
        });
        return std::move(result).value();
    }

    // Times the answer. Every buffer is put back as it started before the last timed run, and `verify` is
    // called after that run.
    void kernel(Work answer, Work verify, std::string_view label = "kernel") const;

    // Times it again, with every device input copied from pageable host memory and every output copied back.
    void with_transfers(Work answer) const;

    // Times what the answer is measured against. With `verify`, its result is checked as the answer's is.
    void yardstick(std::string_view label, Work work) const;
    void yardstick(std::string_view label, Work work, Work verify) const;

    // The yardstick for work that memory limits: a cudaMemcpy on the device that moves as many bytes.
    void device_copy() const;

private:
    void time_cpu(Work reference) const;

    Cost cost_;
};

namespace detail {
void* yardstick_address(const char* name);
}

}  // namespace warpbook::harness

// An `extern "C"` function of the chapter's yardsticks.cu, which is built and loaded only for a GPU:
// bench.yardstick("CUB", [&] { YARDSTICK(cub_sum)(values.device(), total.device(), n); });
#define YARDSTICK(function) \
    (reinterpret_cast<decltype(&(function))>(::warpbook::harness::detail::yardstick_address(#function)))
