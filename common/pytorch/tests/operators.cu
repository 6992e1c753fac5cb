// The kernel of the operators in operators.cpp.
__global__ void add_kernel(const float* in, float* out, float term) {
    out[threadIdx.x] = in[threadIdx.x] + term;
}

void launch_add(const float* in, float* out, float term, int threads, cudaStream_t stream) {
    add_kernel<<<1, threads, 0, stream>>>(in, out, term);
}
