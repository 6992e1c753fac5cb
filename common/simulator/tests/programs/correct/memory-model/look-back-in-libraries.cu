// expect: none
// The libraries' own hand-offs: a scan whose values are too wide to share a word with their flag, a
// selection, and barriers and latches between blocks.
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cuda/barrier>
#include <cuda/latch>

#include "../check.hpp"

struct Wide {
    long long parts[3];
};

struct AddFirsts {
    __device__ Wide operator()(Wide a, Wide b) const { return {{a.parts[0] + b.parts[0], 0, 0}}; }
};

struct IsOdd {
    __device__ bool operator()(int value) const { return value % 2 != 0; }
};

constexpr int blocks = 4;

struct Meetings {
    cuda::latch<cuda::thread_scope_device> written{blocks};
    cuda::barrier<cuda::thread_scope_device> read{blocks};
};

__global__ void prepare(Meetings* meetings) {
    new (meetings) Meetings;
}

__global__ void rotate(int* values, Meetings* meetings) {
    values[blockIdx.x] = blockIdx.x;
    meetings->written.arrive_and_wait();
    const int next = values[(blockIdx.x + 1) % blocks];
    meetings->read.arrive_and_wait();
    values[blockIdx.x] = next;
}

int main() {
    constexpr int n = 20000;
    const OnDevice<char> storage(1 << 20);
    std::size_t bytes = 1 << 20;
    const OnDevice<Wide> wide(std::vector<Wide>(n, {{1, 0, 0}}));
    cub::DeviceScan::InclusiveScan(storage.data(), bytes, wide.data(), wide.data(), AddFirsts{}, n);
    check(wide.host().back().parts[0] == n, "the scan");

    const OnDevice<int> values(std::vector<int>(n, 3)), count(1);
    cub::DeviceSelect::If(storage.data(), bytes, values.data(), count.data(), n, IsOdd{});
    check(count.host()[0] == n, "the selection in place");

    const OnDevice<Meetings> meetings(1);
    prepare<<<1, 1>>>(meetings.data());
    rotate<<<blocks, 1>>>(values.data(), meetings.data());
    check(values.host()[0] == 1, "the latch and the barrier");
    return verdict();
}
