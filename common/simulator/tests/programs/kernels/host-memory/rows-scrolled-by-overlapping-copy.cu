// expect: api-misuse
// cause: api-misuse/overlapping-copy
// Rows move up by one within their own buffer.
// says: 32 bytes before its source
int main() {
    float* data;
    cudaMalloc(&data, 64 * sizeof(float));
    cudaMemset(data, 0, 64 * sizeof(float));
#ifdef FIXED
    cudaMemcpy2D(data, 32, data + 32, 32, 16, 4, cudaMemcpyDeviceToDevice);
#else
    cudaMemcpy2D(data, 32, data + 8, 32, 16, 4, cudaMemcpyDeviceToDevice);  // <-- here
#endif
    cudaFree(data);
}
