// The jobs of chapter 19 on the CPU, in double. Halves are passed as floats.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "exercises.hpp"

namespace reference {

using Floats = std::vector<float>;
using Doubles = std::vector<double>;

inline Doubles online_softmax(const Floats& scores, const Floats& values, int length) {
    Doubles out;
    for (std::size_t first = 0; first < scores.size(); first += length) {
        const double largest = std::ranges::max(std::span(scores).subspan(first, length));
        double sum = 0;
        double weighted = 0;
        for (std::size_t j = first; j < first + length && std::isfinite(largest); ++j) {
            const double weight = std::exp(scores[j] - largest);
            sum += weight;
            weighted += weight * values[j];
        }
        out.push_back(sum > 0 ? weighted / sum : 0);
    }
    return out;
}

// One query's result, from the keys and values that it sees. Each of the chapter's kinds of attention is
// this, for each query of each head.
inline Doubles attention(std::span<const float> query, std::span<const float> keys,
                         std::span<const float> values) {
    Doubles weights(keys.size() / head_size);
    for (std::size_t i = 0; i < keys.size(); ++i)
        weights[i / head_size] += double{score_scale} * query[i % head_size] * keys[i];

    const double largest = std::ranges::max(weights);
    double sum = 0;
    for (double& weight : weights) {
        weight = std::exp(weight - largest);
        sum += weight;
    }

    Doubles out(head_size);
    for (std::size_t i = 0; i < values.size(); ++i)
        out[i % head_size] += weights[i / head_size] / sum * values[i];
    return out;
}

}  // namespace reference
