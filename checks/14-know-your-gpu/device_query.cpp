// device_query takes its launch, and peak_bandwidth its figure, from the current device.
#include <cmath>

#include "devices.hpp"
#include "exercises.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

namespace {

constexpr float factor = 1.5f;

double bandwidth_of_current_device() {
    return 2e-6 * attribute(cudaDevAttrMemoryClockRate) * attribute(cudaDevAttrGlobalMemoryBusWidth) / 8;
}

std::string explain_bandwidth(double got, double expected, double of_first_device) {
    const auto is = [&](double value) { return std::abs(got - value) <= 1e-3 * value; };
    if (is(expected / 2)) return "That is half: the bus moves data twice in each tick of the clock.";
    if (is(expected * 8)) return "That is in bits: divide the width of the bus by 8.";
    if (is(expected / 1e3)) return "That is a thousandth: the clock is given in kHz.";
    if (is(expected * 1e9)) return "That is in bytes a second: divide it by 1e9.";
    if (is(expected * 1e9 / (1 << 30))) return "That is in units of 2^30 bytes: divide by 1e9 instead.";
    if (is(of_first_device))
        return "That is the figure of device 0. Ask cudaGetDevice which device is current.";
    return text("Its memory's clock is ", attribute(cudaDevAttrMemoryClockRate), " kHz, and its bus is ",
                attribute(cudaDevAttrGlobalMemoryBusWidth),
                " bits wide. Ask the device for both, and multiply in double: an int would overflow.");
}

}  // namespace

TEST_CASE("works out the peak bandwidth of the current device") {
    const double of_first_device = bandwidth_of_current_device();
    for (const int device : each_device()) {
        const OnDevice on(device);
        const double got = peak_bandwidth();
        on.expect_still_current();
        const double expected = bandwidth_of_current_device();
        expect(std::abs(got - expected) <= 1e-3 * expected,
               text("peak_bandwidth() returned ", got, ", but the peak of device ", device, " is ", expected,
                    " GB/s. ", explain_bandwidth(got, expected, of_first_device)));
    }
}

TEST_CASE("scales arrays of every length") {
    for (const int n : awkward_lengths({.least = 1})) {
        const auto values = in_out<float>("values", n);
        device_query(values.device(), factor, n);
        expect_equal(values, reference::scaled(values.host(), factor));
    }
}

TEST_CASE("launches as many blocks as the current device holds") {
    for (const int device : each_device()) {
        const OnDevice on(device);
        for (const int n : each("n", {70001})) {
            const auto values = in_out<float>("values", n);
            const auto run = observe([&] { device_query(values.device(), factor, n); });
            on.expect_still_current();
            expect_equal(values, reference::scaled(values.host(), factor));
            rule::written_by_kernel(run, values);
            if (const auto* launch = main_launch(run))
                fills_the_device_once(*launch,
                                      "Ask the current device for its number of multiprocessors, and for the "
                                      "threads that each holds.");
        }
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int n : huge_lengths()) {
        const auto values = huge_output<float>("values", n);
        device_query(values.device(), 1.5f, n);
    }
}

TEST_CASE("is timed") {
    for (const int n : timed_length(sizeof(float))) {
        const auto values = in_out<float>("values", n);
        const Benchmark bench({.bytes = 2.0 * sizeof(float) * n, .flops = 1.0 * n});
        const auto expected = bench.cpu([&] { return reference::scaled(values.host(), factor); });
        const auto scale = [&] { device_query(values.device(), factor, n); };
        bench.kernel(scale, [&] { expect_equal(values, expected); });
        bench.with_transfers(scale);
        bench.device_copy();
    }
}
