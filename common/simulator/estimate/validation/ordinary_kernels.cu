// Twenty everyday kernels, on which nothing in the model was fitted or tried while it was made. The program
// prints each one's name and its time in milliseconds, by events: measured on a GPU, and estimated in the
// simulator.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "arithmetic.cuh"
#include "contention.cuh"
#include "memory.cuh"
#include "products.cuh"

namespace {

int timed_runs = 1;

template <class T>
T* filled(std::size_t count, unsigned modulus) {
    std::vector<T> values(count);
    unsigned state = 12345 + modulus;
    for (T& value : values) value = static_cast<T>(((state = state * 1664525 + 1013904223) >> 6) % modulus);
    T* on_device = nullptr;
    cudaMalloc(&on_device, count * sizeof(T));
    cudaMemcpy(on_device, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
    return on_device;
}

template <class Launch>
void print_time(const char* name, Launch launch) {
    cudaEvent_t start = nullptr;
    cudaEvent_t stop = nullptr;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    std::vector<float> times(timed_runs);
    for (float& milliseconds : times) {
        launch();
        cudaEventRecord(start);
        launch();
        cudaEventRecord(stop);
        if (cudaEventSynchronize(stop) != cudaSuccess || cudaGetLastError() != cudaSuccess) std::exit(1);
        cudaEventElapsedTime(&milliseconds, start, stop);
    }
    std::sort(times.begin(), times.end());
    std::printf("%s %g\n", name, times[times.size() / 2]);
    cudaEventDestroy(start);
    cudaEventDestroy(stop);
}

}  // namespace

int main(int argc, char** argv) {
    if (argc > 1) timed_runs = std::max(std::atoi(argv[1]), 1);
    constexpr int n = 1 << 24;
    constexpr int side = 4096;
    float* const in = filled<float>(n, 100);
    float* const out = filled<float>(n, 1);
    int* const indices = filled<int>(n / 4, n);
    int* const labels = filled<int>(n / 4, 24);
    double* const doubles = filled<double>(n / 8, 3);

    print_time("strided_copy", [&] { downsample<<<n / 6 / 256, 256>>>(in, out, 6); });
    print_time("row_sums_by_thread", [&] { row_sums<<<n / 256 / 128, 128>>>(in, out, 256); });
    print_time("random_gather", [&] { gather<<<n / 4 / 256, 256>>>(in, indices, out); });
    print_time("random_scatter", [&] { scatter<<<n / 4 / 256, 256>>>(in, indices, out); });
    print_time("jacobi_step", [&] { jacobi<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(in, out, side); });
    print_time("unpadded_transpose",
               [&] { turn<32><<<dim3(side / 32, side / 32), dim3(32, 32)>>>(in, out, side); });
    print_time("padded_transpose",
               [&] { turn<33><<<dim3(side / 32, side / 32), dim3(32, 32)>>>(in, out, side); });
    print_time("conflicting_tree", [&] { tree_sum<<<n / 2 / 512, 512>>>(in, out); });
    print_time("cluster_sums", [&] { cluster_sums<<<n / 4 / 256, 256>>>(in, labels, out); });
    print_time("shared_cluster_sums", [&] { shared_cluster_sums<<<512, 256>>>(in, labels, out, n / 4); });
    print_time("warp_maximum",
               [&] { warp_maximum<<<n / 4 / 256, 256>>>(indices, reinterpret_cast<int*>(out)); });
    print_time("double_polynomial", [&] { polynomial<<<n / 16 / 256, 256>>>(doubles, doubles + n / 16); });
    print_time("double_newton", [&] { cube_roots<<<n / 32 / 128, 128>>>(doubles, doubles + n / 16); });
    print_time("option_prices", [&] { option_prices<<<n / 8 / 256, 256>>>(in, out); });
    print_time("fast_waves", [&] { waves<<<n / 16 / 256, 256>>>(in, out); });
    print_time("mandelbrot",
               [&] { mandelbrot<<<dim3(64, 64), dim3(16, 16)>>>(reinterpret_cast<int*>(out), 1024); });
    print_time("six_blocks", [&] { scale_all<<<6, 256>>>(in, out, n / 4); });
    print_time("one_block_norm", [&] { norm_in_one_block<<<1, 1024>>>(in, out, n / 4); });
    print_time("untiled_product", [&] { untiled<<<dim3(24, 96), dim3(32, 8)>>>(in, in + n / 2, out, 768); });
    print_time("tiled_product", [&] { tiled<<<dim3(48, 48), dim3(16, 16)>>>(in, in + n / 2, out, 768); });

    for (void* memory : std::initializer_list<void*>{in, out, indices, labels, doubles}) cudaFree(memory);
}
