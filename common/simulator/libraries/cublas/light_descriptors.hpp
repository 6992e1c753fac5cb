// cuBLASLt's descriptors. Each is a table of attributes, of which the product understands some.
#pragma once

#include <cublasLt.h>

#include <cstring>
#include <map>

#include "simulator/libraries/cublas/cublas.hpp"

namespace warpbook::simulator::libraries::cublas {

class Attributes {
public:
    template <class T>
    void define(int attribute, T value) {
        auto& bytes = values[attribute] = std::vector<std::uint8_t>(sizeof value);
        std::memcpy(bytes.data(), static_cast<const void*>(&value), sizeof value);
    }

    template <class T>
    T get(int attribute) const {
        T value;
        std::memcpy(static_cast<void*>(&value), values.at(attribute).data(), sizeof value);
        return value;
    }

    std::map<int, std::vector<std::uint8_t>> values;
};

struct LightHandle {
    static constexpr ObjectKind kind{"cuBLASLt handle", "cublasLtCreate", "cublasLtDestroy", "handle"};
};

struct LightProduct : Attributes {
    static constexpr ObjectKind kind{"product descriptor", "cublasLtMatmulDescCreate",
                                     "cublasLtMatmulDescDestroy"};
};

struct LightLayout : Attributes {
    static constexpr ObjectKind kind{"matrix layout", "cublasLtMatrixLayoutCreate",
                                     "cublasLtMatrixLayoutDestroy"};
};

// It only helps to choose an algorithm, and there is one here.
struct LightPreference : Attributes {
    static constexpr ObjectKind kind{"preference", "cublasLtMatmulPreferenceCreate",
                                     "cublasLtMatmulPreferenceDestroy"};
};

}  // namespace warpbook::simulator::libraries::cublas
