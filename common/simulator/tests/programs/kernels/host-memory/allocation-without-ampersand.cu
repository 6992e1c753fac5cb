// expect: api-misuse
// cause: api-misuse/allocation-without-address
// A cast hides that the pointer is passed in place of its address.
// says: Is the & missing?
int main() {
    float* data;
#ifdef FIXED
    cudaMalloc((void**)&data, 64);
#else
    cudaMalloc((void**)data, 64);  // <-- here
#endif
    cudaFree(data);
}
