// expect: nan
// says: 100 * 100 + 60000
#include <mma.h>

#include <cmath>

using namespace nvcuda;

__global__ void square(__half* out, float each) {
    wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::row_major> b;
    wmma::fragment<wmma::accumulator, 16, 16, 16, __half> c;
    wmma::fill_fragment(a, __float2half(each));
    wmma::fill_fragment(b, __float2half(each));
    wmma::fill_fragment(c, __float2half(0));
    wmma::mma_sync(c, a, b, c);  // <-- here
    wmma::store_matrix_sync(out, c, 16, wmma::mem_row_major);
}

int main() {
    __half* out;
    __half got[256];
    cudaMalloc(&out, sizeof got);
#ifdef FIXED
    square<<<1, 32>>>(out, 10);
#else
    square<<<1, 32>>>(out, 100);
#endif
    cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);
    cudaFree(out);
    return std::isinf(__half2float(got[0]));
}
