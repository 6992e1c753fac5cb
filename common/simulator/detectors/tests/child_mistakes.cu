// `child_mistakes NAME wrong` makes one mistake with a launch from a kernel, and `right` avoids it.
// The line that deserves the blame ends in a comment with the name.
#include <map>
#include <string>

#include "../../tests/programs/correct/check.hpp"

// clang-format off
__global__ void fill(int* data, int value) {
    data[threadIdx.x] = value;  // child-past-the-end
}

__global__ void twice(const int* from, int* to) {
    to[threadIdx.x] = 2 * from[threadIdx.x];
}

__global__ void read_early(int* data, bool wrong) {
    if (threadIdx.x + blockIdx.x != 0) return;
    fill<<<1, 1>>>(data, 7);
    if (wrong) data[32] = 2 * data[0];  // read-early
    else twice<<<1, 1, 0, cudaStreamTailLaunch>>>(data, data + 32);
}

__global__ void no_barrier(int* data, bool wrong) {
    if (blockIdx.x != 0) return;
    data[threadIdx.x] = 5;  // no-barrier
    if (!wrong) __syncthreads();
    if (threadIdx.x == 0) twice<<<1, 64>>>(data, data + 64);
}

__global__ void two_blocks(int* data, bool wrong) {
    if (threadIdx.x != 0) return;
    if (blockIdx.x == 0) fill<<<1, 32>>>(data, 7);
    if (blockIdx.x == (wrong ? 1 : 0)) twice<<<1, 32>>>(data, data + 32);  // two-blocks
}

__global__ void shared_argument(int* data, bool wrong) {
    __shared__ int tile[32];
    if (threadIdx.x + blockIdx.x == 0) fill<<<1, 32>>>(wrong ? tile : data, 7);  // shared-argument
}

__global__ void child_past_the_end(int* data, bool wrong) {
    if (threadIdx.x + blockIdx.x == 0) fill<<<1, wrong ? 129 : 128>>>(data, 7);
}

__global__ void huge_block(int* data, bool wrong) {
    if (threadIdx.x + blockIdx.x == 0) fill<<<1, wrong ? 2048 : 128>>>(data, 7);  // huge-block
}

__global__ void nothing() {}

__global__ void too_many(int*, bool wrong) {
    for (int i = 0; i < (wrong ? 40 : 4); ++i) nothing<<<1, 1, 0, cudaStreamTailLaunch>>>();  // too-many
}

const std::map<std::string, void (*)(int*, bool)> cases{
    {"read-early", read_early}, {"no-barrier", no_barrier}, {"two-blocks", two_blocks}, {"shared-argument", shared_argument},
    {"child-past-the-end", child_past_the_end}, {"huge-block", huge_block}, {"too-many", too_many},
};
// clang-format on

int main(int, char** arguments) {
    const OnDevice<int> data(std::vector<int>(128, 1));
    cases.at(arguments[1])<<<2, 64>>>(data.data(), std::string(arguments[2]) == "wrong");
    cudaDeviceSynchronize();
    return verdict();
}
