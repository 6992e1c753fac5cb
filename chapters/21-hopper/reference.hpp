// The jobs of chapter 21 on the CPU. The product and attention are those of chapter 19.
#pragma once

#include <cstddef>
#include <vector>

#include "exercises.hpp"

namespace reference {

inline std::vector<float> scaled(std::vector<float> matrix, float factor) {
    for (float& element : matrix) {
        element *= factor;
    }
    return matrix;
}

inline std::vector<float> transposed(const std::vector<float>& in, std::size_t rows, std::size_t columns) {
    std::vector<float> out(in.size());
    for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t column = 0; column < columns; ++column) {
            out[column * rows + row] = in[row * columns + column];
        }
    }
    return out;
}

inline std::vector<unsigned> counts(const std::vector<unsigned short>& values) {
    std::vector<unsigned> bins(bin_count);
    for (const unsigned short value : values) {
        ++bins[value];
    }
    return bins;
}

}  // namespace reference
