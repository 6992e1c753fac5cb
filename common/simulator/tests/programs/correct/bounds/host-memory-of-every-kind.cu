// expect: none
// Host memory that is written in small pieces or by the C library, that shares its place on the stack, or
// that a graph finds alive at each launch.
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

struct Tagged {
    unsigned char tag;
    int value;
};

constexpr int count = 4096;

__global__ void count_odd(const unsigned char* bytes, int stride, int* odd) {
    if (bytes[(blockIdx.x * blockDim.x + threadIdx.x) * stride] % 2 == 1) atomicAdd(odd, 1);
}

// Among so many single bytes, some equal the pattern that unwritten memory holds.
void use_tags(Tagged* tags, unsigned char* device, int* odd) {
    for (int i = 0; i < count; ++i) tags[i].tag = 128 + i % 61 * 2;
    cudaMemcpy(device, tags, count * sizeof(Tagged), cudaMemcpyDefault);
    count_odd<<<count / 256, 256>>>(device, sizeof(Tagged), odd);
}

void copy_in_scopes(unsigned char* device) {
    {
        char small[64] = {};
        cudaMemcpy(device, small, sizeof small, cudaMemcpyHostToDevice);
    }
    {
        char large[512];
        cudaMemcpy(large, device, sizeof large, cudaMemcpyDeviceToHost);
    }
}

struct Table {
    Table() {}
    Table(const Table&) = delete;
    Table(Table&&) {}
    int values[40];
};

// One variable lies in the caller's frame, and the other at no fixed distance from this one's base.
Table make_table(unsigned char* device, int first) {
    Table table;
    alignas(256) int aligned[64] = {first};
    cudaMemcpy(device, aligned, sizeof aligned, cudaMemcpyHostToDevice);
    cudaMemcpy(table.values, device, sizeof table.values, cudaMemcpyDeviceToHost);
    return table;
}

Table make_plain_table(unsigned char* device) {
    Table table;
    cudaMemcpy(table.values, device, sizeof table.values, cudaMemcpyDeviceToHost);
    return table;
}

// The array is a new one in each call, but always the one at the address that the graph has.
void step(cudaGraphExec_t& executable, cudaStream_t stream, unsigned char* device) {
    int shape[3] = {1, 2, 3};
    if (!executable) {
        cudaGraph_t graph;
        cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
        cudaMemcpyAsync(device, shape, sizeof shape, cudaMemcpyHostToDevice, stream);
        cudaStreamEndCapture(stream, &graph);
        cudaGraphInstantiate(&executable, graph, 0);
        cudaGraphDestroy(graph);
    }
    cudaGraphLaunch(executable, stream);
    cudaStreamSynchronize(stream);
}

int main() {
    unsigned char *device, *large;
    int* odd;
    cudaMalloc(&device, count * sizeof(Tagged));
    cudaMallocManaged(&odd, sizeof(int));
    *odd = 0;

    Tagged on_stack[count], *on_heap = new Tagged[count], *pinned;
    cudaMallocHost(&pinned, sizeof on_stack);
    for (Tagged* tags : {+on_stack, on_heap, pinned}) use_tags(tags, device, odd);

    // The simulator sees none of these writes, and they leave what a fresh page holds anyway.
    cudaMallocManaged(&large, 1 << 28);
    std::FILE* zeros = std::fopen("/dev/zero", "rb");
    if (std::fread(large, 1, 1 << 16, zeros) != 1 << 16) return 1;
    std::fclose(zeros);
    count_odd<<<1, 256>>>(large, 256, odd);

    auto* grown = static_cast<unsigned char*>(std::realloc(std::calloc(256, 1), 1 << 20));
    cudaMemcpy(device, grown, 512, cudaMemcpyHostToDevice);
    count_odd<<<1, 256>>>(device, 1, odd);

    copy_in_scopes(device);
    if (make_table(device, 7).values[0] != 7 || make_plain_table(device).values[0] != 7) return 1;
    cudaMemcpy(device, &large, sizeof large, cudaMemcpyHostToDevice);
    cudaMemcpy(device, device, 64, cudaMemcpyDeviceToDevice);

    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaGraphExec_t executable = nullptr;
    for (int i = 0; i < 2; ++i) step(executable, stream, device);
    cudaGraphExecDestroy(executable);
    cudaStreamDestroy(stream);

    const int result = *odd + large[5000];
    std::free(grown);
    delete[] on_heap;
    cudaFreeHost(pinned);
    for (void* memory : {static_cast<void*>(device), static_cast<void*>(large), static_cast<void*>(odd)})
        cudaFree(memory);
    return result;
}
