// Streams, host functions and events. Queries come after a wait, so that no result depends on timing.
#include "../show.hpp"
#include "../topics.hpp"

namespace {

__global__ void append_digit(int* number, int digit) {
    *number = *number * 10 + digit;
}

void append_nine(void* number) {
    *static_cast<int*>(number) = *static_cast<int*>(number) * 10 + 9;
}

void note_status(cudaStream_t, cudaError_t status, void* result) {
    *static_cast<cudaError_t*>(result) = status;
}

unsigned flags_of(cudaStream_t stream) {
    unsigned flags = 99;
    cudaStreamGetFlags(stream, &flags);
    return flags;
}

int priority_of(cudaStream_t stream) {
    int priority = 99;
    cudaStreamGetPriority(stream, &priority);
    return priority;
}

void priorities() {
    section("priorities");
    int least = 99, greatest = 99;
    cudaStream_t low = nullptr, high = nullptr;
    SHOW(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    SHOW(least);
    SHOW(greatest < 0);
    SHOW(cudaStreamCreateWithPriority(&low, cudaStreamDefault, 100));
    SHOW(cudaStreamCreateWithPriority(&high, cudaStreamNonBlocking, -100));
    SHOW(priority_of(low) == least);
    SHOW(priority_of(high) == greatest);
    SHOW(cudaStreamDestroy(low));
    SHOW(cudaStreamDestroy(high));
}

// Each step appends a digit, and only the rules of stream order keep the steps in sequence.
void order(cudaStream_t blocking, cudaStream_t non_blocking) {
    section("order");
    int* number = nullptr;
    cudaEvent_t event = nullptr;
    cudaError_t status = cudaErrorUnknown;
    SHOW(cudaMallocHost(&number, sizeof(int)));
    SHOW(cudaEventCreate(&event));
    *number = 0;
    append_digit<<<1, 1, 0, blocking>>>(number, 1);
    append_digit<<<1, 1>>>(number, 2);
    append_digit<<<1, 1, 0, cudaStreamPerThread>>>(number, 3);
    append_digit<<<1, 1, 0, cudaStreamLegacy>>>(number, 4);
    SHOW(cudaLaunchHostFunc(blocking, append_nine, number));
    SHOW(cudaEventRecord(event, blocking));
    SHOW(cudaStreamWaitEvent(non_blocking, event));
    SHOW(cudaEventDestroy(event));
    append_digit<<<1, 1, 0, non_blocking>>>(number, 5);
    SHOW(cudaStreamAddCallback(non_blocking, note_status, &status, 0));
    SHOW(cudaStreamSynchronize(non_blocking));
    SHOW(*number);
    SHOW_ALONE(status);
    SHOW(cudaStreamQuery(non_blocking));
    SHOW(cudaStreamAddCallback(blocking, note_status, &status, 1));
    SHOW(cudaStreamAddCallback(blocking, nullptr, nullptr, 0));

    section("destroyed with work in it");
    append_digit<<<1, 1, 0, blocking>>>(number, 6);
    SHOW(cudaStreamDestroy(blocking));
    SHOW(cudaDeviceSynchronize());
    SHOW(*number);
    SHOW(cudaFreeHost(number));
}

}  // namespace

void topic::streams() {
    section("creation");
    cudaStream_t blocking = nullptr, non_blocking = nullptr;
    SHOW(cudaStreamCreate(nullptr));
    SHOW(cudaStreamCreateWithFlags(&blocking, 2));
    SHOW(cudaStreamCreate(&blocking));
    SHOW(cudaStreamCreateWithFlags(&non_blocking, cudaStreamNonBlocking));
    SHOW(flags_of(blocking));
    SHOW(flags_of(non_blocking));
    SHOW(priority_of(blocking));
    SHOW(cudaStreamGetFlags(blocking, nullptr));
    SHOW(cudaStreamQuery(blocking));
    SHOW(cudaStreamSynchronize(blocking));

    section("built in");
    SHOW(flags_of(nullptr));
    SHOW(flags_of(cudaStreamPerThread));
    SHOW(cudaStreamQuery(nullptr));
    SHOW(cudaStreamSynchronize(cudaStreamLegacy));
    SHOW(cudaStreamSynchronize(cudaStreamPerThread));
    SHOW(cudaStreamDestroy(nullptr));

    priorities();
    order(blocking, non_blocking);
    SHOW(cudaStreamDestroy(non_blocking));
}

void topic::events() {
    section("creation");
    cudaEvent_t start = nullptr, stop = nullptr, untimed = nullptr;
    float milliseconds = -1;
    SHOW(cudaEventCreate(nullptr));
    SHOW(cudaEventCreateWithFlags(&start, 0x100));
    SHOW(cudaEventCreateWithFlags(&start, cudaEventInterprocess));
    SHOW(cudaEventCreate(&start));
    SHOW(cudaEventCreateWithFlags(&stop, cudaEventBlockingSync));
    SHOW(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));

    section("none recorded");
    SHOW(cudaEventQuery(start));
    SHOW(cudaEventSynchronize(start));
    SHOW(cudaStreamWaitEvent(nullptr, start));
    SHOW(cudaEventElapsedTime(&milliseconds, start, stop));

    section("start recorded");
    SHOW(cudaEventRecord(start));
    SHOW(cudaEventSynchronize(start));
    SHOW(cudaEventQuery(start));
    SHOW(cudaEventElapsedTime(&milliseconds, start, stop));
    SHOW(cudaEventElapsedTime(&milliseconds, stop, start));
    SHOW(cudaEventElapsedTime(&milliseconds, start, start));
    SHOW(milliseconds == 0);

    section("all recorded");
    SHOW(cudaEventRecordWithFlags(stop, nullptr, cudaEventRecordDefault));
    SHOW(cudaEventRecord(untimed));
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaEventQuery(untimed));
    SHOW(cudaEventElapsedTime(&milliseconds, start, stop));
    SHOW(milliseconds > 0);
    SHOW(cudaEventElapsedTime(&milliseconds, stop, start));
    SHOW(milliseconds < 0);
    SHOW(cudaEventElapsedTime(&milliseconds, start, untimed));
    SHOW(cudaEventElapsedTime(nullptr, start, stop));
    SHOW(cudaEventRecordWithFlags(stop, nullptr, 2));
    SHOW(cudaEventRecordWithFlags(stop, nullptr, cudaEventRecordExternal));
    SHOW(cudaStreamWaitEvent(nullptr, start, 2));

    section("null");
    SHOW(cudaEventRecord(nullptr));
    SHOW(cudaEventQuery(nullptr));
    SHOW(cudaEventSynchronize(nullptr));
    SHOW(cudaStreamWaitEvent(nullptr, nullptr));
    SHOW(cudaEventElapsedTime(&milliseconds, start, nullptr));
    SHOW(cudaEventDestroy(nullptr));

    section("destruction");
    SHOW(cudaEventDestroy(start));
    SHOW(cudaEventDestroy(stop));
    SHOW(cudaEventDestroy(untimed));
}
