// The microbenchmarks of `warpbook calibrate`. The program prints a card file for device 0.
#include <iomanip>
#include <sstream>

#include "arithmetic.cuh"
#include "launches.cuh"
#include "memory.cuh"

int main() {
    cudaDeviceProp device{};
    require(cudaGetDeviceProperties(&device, 0));
    const Bench bench;
    std::ostringstream name;
    name << std::quoted(device.name);
    std::printf(R"({"format": "warpbook-card 1", "name": %s)", name.str().c_str());
    record("compute_capability", 10 * device.major + device.minor);
    record("multiprocessors", device.multiProcessorCount);
    record("threads_per_multiprocessor", device.maxThreadsPerMultiProcessor);
    record("blocks_per_multiprocessor", device.maxBlocksPerMultiProcessor);
    record("shared_bytes_per_multiprocessor", device.sharedMemPerMultiprocessor);
    record("memory_bytes", device.totalGlobalMem);
    record("memory_bus_bits", device.memoryBusWidth);
    record("memory_clock_mhz", attribute(cudaDevAttrMemoryClockRate) / 1e3);
    record("l2_bytes", device.l2CacheSize);
    record("clock_mhz", 1e3 * bench.cycles_per_ns);
    measure_launches(bench);
    measure_link(bench);
    measure_rates(bench);
    measure_latencies(bench);
    measure_atomics(bench);
    measure_arithmetic(bench);  // Last, since it heats the card, which then lowers its clock.
    std::puts("}");
}
