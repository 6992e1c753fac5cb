// The causes that docs/mistakes.md names without an example. The comment above each quotes the page, and
// gives the finding that `warpbook run` must draw, or what it must say. The variable EXAMPLE chooses one.
#include <cublas_v2.h>
#include <cufft.h>
#include <cusparse.h>

#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <thread>
#include <vector>

std::map<std::string, void (*)(float*)> causes;

#define CAUSE(name)                                  \
    void name(float*);                               \
    const auto name##_entry = causes[#name] = &name; \
    void name([[maybe_unused]] float* data)

__global__ void fill(float* data) {
    data[threadIdx.x] = 1;
}

void show(cudaError_t error) {
    std::puts(cudaGetErrorName(error));
}

cudaStream_t capturing_stream() {
    cudaStream_t stream = nullptr;
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    return stream;
}

// Symptoms.

__global__ void greet() {
    printf("hello\n");
}
// "the program ended without [waiting]" says it never appeared
CAUSE(lost_output) {
    cudaFree(data);
    greet<<<1, 1>>>();
    std::exit(0);
}

// Kernels that fail.

__global__ void fill_through(float* data, int n) {
    if (threadIdx.x <= n) data[threadIdx.x] = 1;
}
// "`<=` for `<`" draws out-of-bounds/past-the-end
CAUSE(one_too_far) {
    fill_through<<<1, 128>>>(data, 100);
}

__global__ void shift(const float* data, float* last) {
    const int i = threadIdx.x;
    *last = data[i - 1];
}
// "a neighbour at" draws out-of-bounds/before-the-start
CAUSE(neighbour) {
    shift<<<1, 1>>>(data, data + 99);
}

__global__ void stage(float* data) {
    extern __shared__ float tile[];
    tile[threadIdx.x] = data[threadIdx.x];
}
// "a missing size for `extern __shared__`" draws out-of-bounds/dynamic-shared-size
CAUSE(no_shared_size) {
    stage<<<1, 32>>>(data);
}

__global__ void set_cell(float* data, int row, int width) {
    data[row * width] = 1;
}
// "an `int` index past 2³¹" draws out-of-bounds/index-overflow
CAUSE(wrapped_index) {
    set_cell<<<1, 1>>>(data, 50'000, 50'000);
}

// "a null pointer or [freed memory]" draws out-of-bounds/null-pointer
CAUSE(null_in_kernel) {
    fill<<<1, 1>>>(nullptr);
}

__global__ void trap() {
    __trap();
}
// "[A trap]" draws crash/trap
CAUSE(trapped) {
    trap<<<1, 1>>>();
}

__global__ void call(void (*function)()) {
    function();
}
// "a bad function pointer" draws host-pointer/function-pointer
CAUSE(bad_function) {
    call<<<1, 1>>>(nullptr);
}

__global__ void add_to_own(float* data, int which) {
    float own[4] = {};
    float* target = which < 4 ? own + which : data;
    atomicAdd(target, 1.0f);
    *data = own[0];
}
// "An atomic on a thread's own variable" draws api-misuse/atomic-on-local-variable
CAUSE(local_atomic) {
    add_to_own<<<1, 1>>>(data, 0);
}

// "a `std::vector`" draws host-pointer/kernel-argument
CAUSE(vector_in_kernel) {
    std::vector<float> values(100);
    fill<<<1, 100>>>(values.data());
    cudaDeviceSynchronize();
}

__global__ void set(float& value) {
    value = 1;
}
// "a variable that it is given by" draws host-pointer/kernel-argument
CAUSE(by_reference) {
    float value = 0;
    set<<<1, 1>>>(value);
    cudaDeviceSynchronize();
}

__global__ void fill_inner(float** outer) {
    **outer = 1;
}
// "a pointer inside a struct that you copied" draws host-pointer/stored-in-memory
CAUSE(shallow_copy) {
    float value = 0;
    const struct { float* inner; } outer{&value};
    cudaMemcpy(data, &outer, sizeof outer, cudaMemcpyHostToDevice);
    fill_inner<<<1, 1>>>(reinterpret_cast<float**>(data));
    cudaDeviceSynchronize();
}

__global__ void count_in_shared() {
    __shared__ int total;
    atomicAdd(&total, 1);
}
// "shared memory and local variables do not start at 0" draws uninitialized/shared-memory
CAUSE(unwritten_shared) {
    count_in_shared<<<1, 32>>>();
}

__global__ void sum_locally(float* data, int n) {
    float sums[4];
    for (int i = 0; i < n; ++i) sums[i % 4] += data[i];
    *data = sums[0] > 0 ? 1 : 2;
    if (sums[1] > 0) data[1] = 1;
}
// "local variables do not start at 0" draws uninitialized/local-variable
CAUSE(unwritten_local) {
    sum_locally<<<1, 1>>>(data, 100);
}

__global__ void rotate_twice(float* data) {
    __shared__ float tile[32];
    for (int round = 0; round < 2; ++round) {
        tile[threadIdx.x] = data[threadIdx.x];
        __syncthreads();
        data[threadIdx.x] = tile[(threadIdx.x + 1) % 32];
    }
}
// "another before the next write" draws race/missing-barrier
CAUSE(second_barrier) {
    rotate_twice<<<1, 32>>>(data);
}

__global__ void hand_over(float* data) {
    data[blockIdx.x] = 1;
    __syncthreads();
    data[2 + blockIdx.x] = data[1 - blockIdx.x];
}
// "Between blocks, end the kernel" draws race/between-blocks
CAUSE(between_blocks) {
    hand_over<<<2, 1>>>(data);
}

__global__ void count_down(float* data, unsigned n) {
    for (unsigned i = n; i + 0LL >= 0; --i) *data += 1;
}
// "an unsigned counter" draws timeout/
CAUSE(unsigned_counter) {
    count_down<<<1, 1>>>(data, 99);
}

__global__ void wait_for_last_block(volatile float* flag) {
    if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0) *flag = 1;
    while (*flag == 0) {
    }
}
// "a thread that waits for another block" draws timeout/
CAUSE(waiting_block) {
    wait_for_last_block<<<100'000, 32>>>(data);
}

__global__ void divide(float* data) {
    data[0] = data[1] / data[2];
    assert(data[0] == data[0]);
}
// "NaN comes from 0 / 0" says computed 0 / 0
CAUSE(zero_by_zero) {
    divide<<<1, 1>>>(data);
}

// The host.

// "reuses a pinned buffer" draws stream-order/host-does-not-wait
CAUSE(reused_buffer) {
    float* pinned = nullptr;
    cudaMallocHost(&pinned, sizeof(float));
    *pinned = 1;
    cudaMemcpyAsync(data, pinned, sizeof(float), cudaMemcpyHostToDevice);
    *pinned = 2;
}

// "One stream waits for another with an event" draws stream-order/missing-wait
CAUSE(two_streams) {
    for (int i = 0; i < 2; ++i) {
        cudaStream_t stream = nullptr;
        cudaStreamCreate(&stream);
        fill<<<1, 1, 0, stream>>>(data);
    }
}

struct Owner {
    float* data;
    ~Owner() { cudaFree(data); }
};
// "frees in its destructor and is" draws use-after-free/memory
CAUSE(copied_owner) {
    const Owner owner{data};
    [](Owner) {}(owner);
    fill<<<1, 1>>>(owner.data);
}

// "and in each host thread" draws device-pointer/other-device
CAUSE(device_of_thread) {
    cudaSetDevice(1);
    cudaMalloc(&data, sizeof(float));
    std::thread([&] { fill<<<1, 1>>>(data); }).join();
}

// "handle and plan needs its release" draws leak/library-handle
CAUSE(leaked_handle) {
    cublasHandle_t handle = nullptr;
    cublasCreate(&handle);
}

// "On the host, look for a null pointer" draws crash/signal-null-pointer
CAUSE(null_on_host) {
    float* volatile nowhere = nullptr;
    *nowhere = 1;
}

// "an overrun of a host array" draws out-of-bounds/copy-too-long
CAUSE(host_overrun) {
    float values[50];
    cudaMemcpy(values, data, 100 * sizeof(float), cudaMemcpyDeviceToHost);
}

// "a large array on the stack" draws crash/stack-overflow
CAUSE(large_stack_array) {
    float values[1 << 28];
    cudaMemcpy(values, data, sizeof(float), cudaMemcpyDeviceToHost);
}

// Refusals.

// "n = 0 needs an early return" draws launch-config/empty-grid
CAUSE(empty_grid) {
    fill<<<0, 1>>>(data);
}

// "at most 65,535 along y and z" draws launch-config/grid-too-large
CAUSE(tall_grid) {
    fill<<<dim3(1, 65'536), 1>>>(data);
}

// "48 KB of shared memory unless you ask for more" draws launch-config/too-much-dynamic-shared-memory
CAUSE(much_shared) {
    stage<<<1, 1, 49 * 1024>>>(data);
}

// "a copy too long for its allocation" draws out-of-bounds/copy-too-long
CAUSE(long_copy) {
    const float values[101] = {};
    cudaMemcpy(data, values, sizeof values, cudaMemcpyHostToDevice);
}

// "a second `cudaFree`" draws use-after-free/double-free
CAUSE(second_free) {
    cudaFree(data);
}

// "Each kind of allocation has its own way to be freed" draws api-misuse/wrong-free-function
CAUSE(wrong_free) {
    cudaFreeHost(data);
}

// "a size that overflowed an `int`" says cudaErrorMemoryAllocation
CAUSE(negative_size) {
    const auto allocate = [&](int n) { return cudaMalloc(&data, n * sizeof(float)); };
    show(allocate(-2'000'000'000));
}

// "A row is wider than its pitch" draws api-misuse/pitch-too-small
CAUSE(narrow_pitch) {
    const float values[20] = {};
    cudaMemcpy2D(data, 10, values, 40, 40, 2, cudaMemcpyHostToDevice);
}

__constant__ float factor;
// "no `&` and no quotes" draws api-misuse/not-a-symbol
CAUSE(symbol_address) {
    const float value = 1;
    cudaMemcpyToSymbol(&factor, &value, sizeof value);
}

// "was destroyed, or is" draws use-after-free/destroyed-handle
CAUSE(destroyed_stream) {
    cudaStream_t stream = nullptr;
    cudaStreamCreate(&stream);
    cudaStreamDestroy(stream);
    fill<<<1, 1, 0, stream>>>(data);
}

// "timing an event that was never recorded" draws api-misuse/event-never-recorded
CAUSE(unrecorded_event) {
    cudaEvent_t event = nullptr;
    cudaEventCreate(&event);
    float ms = 0;
    cudaEventElapsedTime(&ms, event, event);
}

// "From `cudaEventElapsedTime`" draws stream-order/elapsed-time-too-early
CAUSE(early_timing) {
    cudaEvent_t event = nullptr;
    cudaEventCreate(&event);
    fill<<<1, 1>>>(data);
    cudaEventRecord(event);
    float ms = 0;
    cudaEventElapsedTime(&ms, event, event);
}

// "A wait, or `cudaMalloc`, during a capture" draws api-misuse/capture-host-waits
CAUSE(wait_in_capture) {
    cudaStreamSynchronize(capturing_stream());
}

// "Work went into the default stream during a capture" draws api-misuse/capture-default-stream
CAUSE(default_stream_in_capture) {
    capturing_stream();
    fill<<<1, 1>>>(data);
}

// "A capture forked into a second stream" draws api-misuse/capture-not-joined
CAUSE(unjoined_capture) {
    cudaStream_t second = nullptr;
    cudaEvent_t fork = nullptr;
    cudaStreamCreate(&second);
    cudaEventCreate(&fork);
    const cudaStream_t first = capturing_stream();
    cudaEventRecord(fork, first);
    cudaStreamWaitEvent(second, fork);
    fill<<<1, 1, 0, second>>>(data);
    cudaGraph_t graph = nullptr;
    cudaStreamEndCapture(first, &graph);
}

// "No device has that number" draws api-misuse/no-such-device
CAUSE(no_such_device) {
    cudaSetDevice(99);
}

// "Harmless. Clear it with" says cudaErrorPeerAccessAlreadyEnabled
CAUSE(peer_twice) {
    cudaDeviceEnablePeerAccess(1, 0);
    show(cudaDeviceEnablePeerAccess(1, 0));
}

// Libraries.

// "`cublasCreate` was not called" draws api-misuse/library-handle-never-created
CAUSE(no_handle) {
    const float two = 2;
    cublasSscal(nullptr, 100, &two, data, 1);
}

// "a leading dimension below the number of rows" draws api-misuse/library-leading-dimension
CAUSE(leading_dimension) {
    cublasHandle_t handle = nullptr;
    cublasCreate(&handle);
    const float one = 1;
    cublasSgemv(handle, CUBLAS_OP_N, 8, 4, &one, data, 4, data + 40, 1, &one, data + 50, 1);
}

// "a scalar in host memory in device pointer mode" draws host-pointer/pointer-mode
CAUSE(pointer_mode) {
    cublasHandle_t handle = nullptr;
    cublasCreate(&handle);
    cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
    const float two = 2;
    cublasSscal(handle, 100, &two, data, 1);
}

// "source and destination swapped" draws host-pointer/library-copy-direction
CAUSE(swapped_set) {
    float values[100] = {};
    cublasSetVector(100, sizeof(float), data, 1, values, 1);
}

// "Sizes that do not fit each other" draws api-misuse/library-leading-dimension
CAUSE(sparse_sizes) {
    cusparseDnMatDescr_t matrix = nullptr;
    cusparseCreateDnMat(&matrix, 8, 4, 4, data, CUDA_R_32F, CUSPARSE_ORDER_COL);
}

// "A mix of types that `cublasGemmEx` does not have" says CUBLAS_STATUS_NOT_SUPPORTED
CAUSE(mixed_types) {
    cublasHandle_t handle = nullptr;
    cublasCreate(&handle);
    const float one = 1;
    cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, data, CUDA_R_64F, 2, data + 8, CUDA_R_32F,
                 2, &one, data + 16, CUDA_R_32F, 2, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}

// "Check the index base" draws api-misuse/library-sparse-first-offset
CAUSE(index_base) {
    const int arrays[] = {1, 2, 1};  // The offsets and the column of a 1 x 1 matrix, counted from 1.
    cudaMemcpy(data, arrays, sizeof arrays, cudaMemcpyHostToDevice);
    cusparseHandle_t handle = nullptr;
    cusparseSpMatDescr_t a = nullptr;
    cusparseDnVecDescr_t x = nullptr;
    cusparseDnVecDescr_t y = nullptr;
    cusparseCreate(&handle);
    cusparseCreateCsr(&a, 1, 1, 1, data, data + 2, data + 3, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                      CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F);
    cusparseCreateDnVec(&x, 1, data + 4, CUDA_R_32F);
    cusparseCreateDnVec(&y, 1, data + 8, CUDA_R_32F);
    const float one = 1;
    cusparseSpMV(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a, x, &one, y, CUDA_R_32F,
                 CUSPARSE_SPMV_ALG_DEFAULT, data + 16);
}

// "A null or misaligned pointer" says CUFFT_INVALID_VALUE
CAUSE(misaligned_transform) {
    cufftHandle plan = 0;
    cufftPlan1d(&plan, 8, CUFFT_C2C, 1);
    auto* values = reinterpret_cast<cufftComplex*>(data + 1);
    cufftExecC2C(plan, values, values, CUFFT_FORWARD);
}

// "An earlier fault, or a host array" draws host-pointer/library-array
CAUSE(host_transform) {
    cufftHandle plan = 0;
    cufftPlan1d(&plan, 8, CUFFT_C2C, 1);
    cufftComplex values[8] = {};
    cufftExecC2C(plan, values, values, CUFFT_FORWARD);
}

// "The plan was never made, or was destroyed" draws use-after-free/destroyed-handle
CAUSE(destroyed_plan) {
    cufftHandle plan = 0;
    cufftPlan1d(&plan, 8, CUFFT_C2C, 1);
    cufftDestroy(plan);
    auto* values = reinterpret_cast<cufftComplex*>(data);
    cufftExecC2C(plan, values, values, CUFFT_FORWARD);
}

// "A size below 1" draws api-misuse/library-argument
CAUSE(empty_plan) {
    cufftHandle plan = 0;
    cufftPlan1d(&plan, 0, CUFFT_C2C, 1);
}

int main() {
    float* data = nullptr;  // 100 zeros, in device memory.
    cudaMalloc(&data, 100 * sizeof(float));
    cudaMemset(data, 0, 100 * sizeof(float));
    causes.at(std::getenv("EXAMPLE"))(data);
    cudaDeviceSynchronize();
    cudaFree(data);
}
