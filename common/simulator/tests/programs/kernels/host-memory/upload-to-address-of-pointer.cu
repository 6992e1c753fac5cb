// expect: api-misuse
// cause: api-misuse/address-of-pointer
// The device pointer is passed with an &, as it was to cudaMalloc.
// says: Pass data with no &
int main() {
    float* data;
    cudaMalloc(&data, 64 * sizeof(float));
    cudaMemset(data, 0, 64 * sizeof(float));
    float values[64] = {};
#ifdef FIXED
    cudaMemcpy(data, values, sizeof values, cudaMemcpyHostToDevice);
#else
    cudaMemcpy(&data, values, sizeof values, cudaMemcpyHostToDevice);  // <-- here
#endif
    cudaFree(data);
}
