// Launches from a kernel: their order, their streams, and their errors. It needs -rdc=true, and so stands
// apart.
#include "program/show.hpp"

namespace {

// Appends a digit to the number, so that the number shows the order.
__global__ void append(int* number, int digit) {
    *number = *number * 10 + digit;
}

__global__ void append_twice(int* number, int digit) {
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(number, digit + 1);
    append<<<1, 1>>>(number, digit);
}

__global__ void in_order(int* number) {
    *number = 1;
    append_twice<<<1, 1, 0, cudaStreamTailLaunch>>>(number, 6);
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(number, 8);
    append_twice<<<1, 1>>>(number, 2);
    append<<<1, 1>>>(number, 4);
}

__global__ void with_events(int* number) {
    cudaStream_t first, second;
    cudaEvent_t done;
    cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
    cudaEventCreateWithFlags(&done, cudaEventDisableTiming);
    cudaMemsetAsync(number, 0, sizeof(int), first);
    append<<<1, 1, 0, first>>>(number, 1);
    cudaEventRecord(done, first);
    cudaStreamWaitEvent(second, done, 0);
    append<<<1, 1, 0, second>>>(number, 2);
    cudaMemcpyAsync(number + 1, number, sizeof(int), cudaMemcpyDeviceToDevice, second);
    cudaEventDestroy(done);
    cudaStreamDestroy(first);
    cudaStreamDestroy(second);
}

__global__ void nothing() {}

__global__ void refusals(int* errors) {
    nothing<<<0, 1>>>();
    errors[0] = cudaPeekAtLastError();
    errors[1] = cudaGetLastError();
    errors[2] = cudaGetLastError();
    nothing<<<1, 2000>>>();
    errors[3] = cudaGetLastError();
    nothing<<<1, 1, 1 << 20>>>();
    errors[4] = cudaGetLastError();
    cudaStream_t stream;
    errors[5] = cudaStreamCreateWithFlags(&stream, cudaStreamDefault);
    cudaEvent_t event;
    errors[6] = cudaEventCreateWithFlags(&event, 0);
    cudaDeviceGetAttribute(errors + 7, cudaDevAttrWarpSize, 0);
}

__global__ void descend(int* deepest, int depth) {
    *deepest = depth;
    if (depth < 200) descend<<<1, 1>>>(deepest, depth + 1);
}

__global__ void spawn(int* failures, int count) {
    for (int i = 0; i < count; ++i) {
        nothing<<<1, 1, 0, cudaStreamTailLaunch>>>();
        if (const cudaError_t error = cudaGetLastError()) failures[0] += 1, failures[1] = error;
    }
}

__global__ void fail_in_child() {
    append<<<1, 1, 0, cudaStreamFireAndForget>>>(nullptr, 1);
}

}  // namespace

int main() {
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    int* values = nullptr;
    cudaMallocManaged(&values, 8 * sizeof(int));
    cudaMemset(values, 0, 8 * sizeof(int));
    section("order");
    SHOW_LAUNCH(in_order<<<1, 1>>>(values));
    SHOW(values[0]);
    SHOW_LAUNCH(with_events<<<1, 1>>>(values));
    SHOW(values[1]);
    section("refusals");
    SHOW_LAUNCH(refusals<<<1, 1>>>(values));
    for (int i = 0; i < 8; ++i) SHOW(values[i]);
    section("limits");
    size_t limit = 0;
    SHOW(cudaDeviceGetLimit(&limit, cudaLimitDevRuntimePendingLaunchCount));
    SHOW(limit);
    SHOW_LAUNCH(descend<<<1, 1>>>(values, 1));
    SHOW(values[0]);
    values[0] = values[1] = 0;
    SHOW_LAUNCH(spawn<<<1, 1>>>(values, 3000));
    SHOW(values[0]);
    SHOW(values[1]);
    section("a fault");
    SHOW_LAUNCH(fail_in_child<<<1, 1>>>());
}
