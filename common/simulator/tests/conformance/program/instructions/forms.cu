#include "forms.cuh"

#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

void require(cudaError_t error) {
    if (error == cudaSuccess) return;
    std::printf(" %s\n", cudaGetErrorName(error));
    std::exit(1);
}

template <typename T>
class DeviceArray {
public:
    explicit DeviceArray(size_t count) { require(cudaMalloc(&data_, count * sizeof(T))); }
    DeviceArray(const DeviceArray&) = delete;
    DeviceArray& operator=(const DeviceArray&) = delete;
    ~DeviceArray() { cudaFree(data_); }

    T* data() const { return data_; }

private:
    T* data_ = nullptr;
};

}  // namespace

void print_form(Forms& forms, const char* form, const char* name, const Operands& operands,
                const char* error) {
    print_operands(name, operands);
    std::printf("%s @ %s%s%s =", form, name, *error != '\0' ? " ~ " : "", error);

    const int count = row_count(operands);
    std::vector<Row> rows(count);
    for (int i = 0; i < count; ++i) {
        rows[i] = {operand(operands, i, 0), operand(operands, i, 1), operand(operands, i, 2),
                   operand(operands, i, 3)};
    }
    const DeviceArray<Row> device_rows(count);
    const DeviceArray<Cell> cells(count);
    const DeviceArray<Bits> device_results(count);
    require(cudaMemcpy(device_rows.data(), rows.data(), count * sizeof(Row), cudaMemcpyHostToDevice));

    const int threads = count < most_threads ? count : most_threads;
    const int blocks = (count + threads - 1) / threads;
    forms.kernel<<<blocks, threads>>>(forms.number++, device_rows.data(), count, cells.data(),
                                      device_results.data());
    require(cudaGetLastError());

    std::vector<Bits> results(count);
    require(cudaMemcpy(results.data(), device_results.data(), count * sizeof(Bits), cudaMemcpyDeviceToHost));
    for (const Bits result : results) std::printf(" %llx", result);
    std::printf("\n");
}
