// expect: out-of-bounds
// cause: out-of-bounds/copy-too-long
// A static array has room for half of what is copied into it.
// says: results has only 128 bytes (32 elements)
static float results[32];

int main() {
    float* data;
    cudaMalloc(&data, 64 * sizeof(float));
    cudaMemset(data, 0, 64 * sizeof(float));
#ifdef FIXED
    cudaMemcpy(results, data, sizeof results, cudaMemcpyDeviceToHost);
#else
    cudaMemcpy(results, data, 64 * sizeof(float), cudaMemcpyDeviceToHost);  // <-- here
#endif
    cudaFree(data);
}
