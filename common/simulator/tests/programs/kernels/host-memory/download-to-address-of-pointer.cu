// expect: out-of-bounds
// cause: out-of-bounds/address-of-pointer
// The host pointer is passed with an &.
// says: Pass values with no &
int main() {
    float* data;
    cudaMalloc(&data, 64 * sizeof(float));
    cudaMemset(data, 0, 64 * sizeof(float));
    float* values = new float[64];
#ifdef FIXED
    cudaMemcpy(values, data, 64 * sizeof(float), cudaMemcpyDeviceToHost);
#else
    cudaMemcpy(&values, data, 64 * sizeof(float), cudaMemcpyDeviceToHost);  // <-- here
#endif
    delete[] values;
    cudaFree(data);
}
