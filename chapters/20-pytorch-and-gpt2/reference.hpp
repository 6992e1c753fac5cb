// One step of GPT-2 on the CPU, in double. Halves are passed as floats.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "exercises.hpp"

namespace reference {

using Floats = std::vector<float>;
using Vector = std::vector<double>;

// Of a Norm or a Linear.
struct Weights {
    Floats weight;
    Floats bias;
};

inline Vector norm(const Weights& layer, Vector x) {
    const auto width = static_cast<double>(x.size());
    const double mean = std::accumulate(x.begin(), x.end(), 0.0) / width;
    for (double& value : x) value -= mean;
    const double variance = std::inner_product(x.begin(), x.end(), x.begin(), 0.0) / width;
    for (std::size_t c = 0; c < x.size(); ++c)
        x[c] = x[c] / std::sqrt(variance + norm_epsilon) * layer.weight[c] + layer.bias[c];
    return x;
}

inline Vector product(const Floats& matrix, const Vector& x) {
    Vector y(matrix.size() / x.size());
    for (std::size_t row = 0; row < y.size(); ++row)
        y[row] = std::inner_product(x.begin(), x.end(), &matrix[row * x.size()], 0.0);
    return y;
}

template <typename Other>
Vector plus(Vector x, const Other& other) {
    for (std::size_t c = 0; c < x.size(); ++c) x[c] += other[c];
    return x;
}

inline Vector linear(const Weights& layer, const Vector& x) {
    return plus(product(layer.weight, x), layer.bias);
}

inline Vector gelu(Vector x) {
    for (double& v : x)
        v *= 0.5 * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (v + 0.044715 * v * v * v)));
    return x;
}

// `tokens` has the result of qkv for each token so far. The last one's queries are used.
inline Vector attention(const std::vector<Vector>& tokens, double scale) {
    const std::size_t width = tokens.back().size() / 3;
    Vector mixed(width);
    for (std::size_t first = 0; first < width; first += head_size) {
        const double* query = &tokens.back()[first];
        Vector weights;
        for (const Vector& token : tokens)
            weights.push_back(scale *
                              std::inner_product(query, query + head_size, &token[width + first], 0.0));
        const double largest = std::ranges::max(weights);
        for (double& weight : weights) weight = std::exp(weight - largest);
        const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
        for (std::size_t j = 0; j < tokens.size(); ++j) {
            for (std::size_t c = first; c < first + head_size; ++c)
                mixed[c] += weights[j] / sum * tokens[j][2 * width + c];
        }
    }
    return mixed;
}

struct Layer {
    Weights attention_norm, qkv, attention_out, mlp_norm, mlp_in, mlp_out;
    std::vector<Vector> cache{};
};

struct Model {
    // Returns the logits.
    Vector step(int token, std::size_t position, double scale = 1 / std::sqrt(head_size)) {
        const std::size_t width = final_norm.weight.size();
        Vector x =
            plus(plus(Vector(width), &token_embedding[token * width]), &position_embedding[position * width]);
        for (Layer& layer : layers) {
            layer.cache.resize(position);
            layer.cache.push_back(linear(layer.qkv, norm(layer.attention_norm, x)));
            x = plus(x, linear(layer.attention_out, attention(layer.cache, scale)));
            x = plus(x, linear(layer.mlp_out, gelu(linear(layer.mlp_in, norm(layer.mlp_norm, x)))));
        }
        return product(token_embedding, norm(final_norm, x));
    }

    Floats token_embedding, position_embedding;
    std::vector<Layer> layers;
    Weights final_norm;
};

}  // namespace reference
