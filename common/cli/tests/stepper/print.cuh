// Hands a run's own results to the browser's test, as a JavaScript array.
#pragma once

#include <cstdio>
#include <vector>

template <class Number>
void print(const char* name, const Number* on_device, int count) {
    std::vector<Number> values(count);
    cudaMemcpy(values.data(), on_device, count * sizeof(Number), cudaMemcpyDeviceToHost);
    std::printf("const %s = [", name);
    for (const Number value : values) std::printf("%.17g, ", static_cast<double>(value));
    std::printf("];\n");
}
