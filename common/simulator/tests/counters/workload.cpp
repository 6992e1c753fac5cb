// Runs the solutions of chapters 05 to 07 once each. In the simulator it prints a line for each launch, with
// the counters that compare.sh also asks Nsight Compute for.
#include <cstdio>
#include <vector>

#include "05-memory-spaces/exercises.hpp"
#include "06-shared-memory/exercises.hpp"
#include "07-reductions/exercises.hpp"
#include "simulator/interface/probe.hpp"

namespace {

namespace simulator = warpbook::simulator;

constexpr int width = 250;
constexpr int height = 131;
constexpr int n = width * height;
constexpr int room = 4 * n;

template <class T>
T* on_device(unsigned range) {
    std::vector<T> values(room);
    for (unsigned i = 0; i < room; ++i) values[i] = static_cast<T>((i * 2654435761U >> 9) % range);
    void* device = nullptr;
    cudaMalloc(&device, room * sizeof(T));
    cudaMemcpy(device, values.data(), room * sizeof(T), cudaMemcpyHostToDevice);
    return static_cast<T*>(device);
}

void run_solutions() {
    const auto* in = on_device<float>(100);
    const auto* votes = on_device<int>(candidates);
    auto* out = on_device<float>(100);
    auto* counts = on_device<int>(1);
    const std::vector<float> coefficients(5, 1);
    coalesce(in, in, out, width, height);
    struct_of_arrays(out, n, 1);
    constant_memory(coefficients.data(), 5, in, out, n);
    registers(votes, counts, height, width);
    reverse(out, 1000);
    dynamic_size(out, width, height, 7);
    stencil_halo(in, out, n);
    transpose(in, out, width, height);
    bug_barrier(in, out, width, height);
    atomic_count(in, 50, counts, n);
    block_sum(in, out, n);
    divergence(in, out, width, height);
    dot_product(in, in + n, out, n);
    histogram(on_device<unsigned char>(bin_count), reinterpret_cast<unsigned*>(counts), n);
    prefix_sum(votes, counts, n, on_device<int>(1));
}

unsigned long total(const simulator::LaunchCount& launch, simulator::Space space,
                    simulator::Direction direction) {
    unsigned long sum = 0;
    for (const simulator::AccessCount& access : launch.accesses) {
        if (access.space == space && access.direction == direction) sum += access.transactions;
    }
    return sum;
}

}  // namespace

int main() {
    simulator::Probe* probe = warpbook_probe ? warpbook_probe() : nullptr;
    if (probe) probe->start_counting();
    run_solutions();
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
    if (!probe) return 0;
    for (const simulator::LaunchCount& launch : probe->stop_counting().launches) {
        std::printf("%s", launch.kernel.c_str());
        for (const auto space : {simulator::Space::global, simulator::Space::shared}) {
            std::printf(" %lu %lu", total(launch, space, simulator::Direction::load),
                        total(launch, space, simulator::Direction::store));
        }
        std::printf("\n");
    }
}
