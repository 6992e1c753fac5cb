// What the capstone is given. The two operators need no declaration: PyTorch finds them by their names.
#pragma once

#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <vector>

// Every pointer here is to device memory, and is aligned to 16 bytes. Arrays are flat, and their last index
// varies fastest.

inline constexpr int head_size = 64;
inline constexpr float norm_epsilon = 1e-5f;
inline constexpr int most_width = 1024;
inline constexpr int most_context = 1024;

// A layer normalisation. Both arrays are [width].
struct Norm {
    const __half* weight;
    const __half* bias;
};

// y = weight·x + bias, where weight is [outputs][inputs] and bias is [outputs].
struct Linear {
    const __half* weight;
    const __half* bias;
    int outputs;
    int inputs;
};

struct Layer {
    Norm attention_norm;
    Linear qkv;  // From width to 3 · width: all the heads' queries, then their keys, then their values.
    Linear attention_out;  // From width to width.
    Norm mlp_norm;
    Linear mlp_in;   // From width to 4 · width.
    Linear mlp_out;  // From 4 · width to width.

    // The cache, [heads][context][head_size]. Only the rows of the earlier tokens have been written.
    __half* keys;
    __half* values;
};

struct Model {
    int width;       // A multiple of head_size, up to most_width. There are width / head_size heads.
    int vocabulary;  // How many different tokens there are: from 1 to 2^18.
    int context;     // How many tokens a text may have: from 1 to most_context.
    const __half* token_embedding;     // [vocabulary][width]
    const __half* position_embedding;  // [context][width]
    std::vector<Layer> layers;
    Norm final_norm;
};

struct State {
    int* token;        // The token that is to be read next.
    int* position;     // How many tokens came before it. It is less than model.context.
    float* logits;     // [vocabulary]
    float* workspace;  // 16 · width floats, for you to use.
};

// Returns a graph that takes one step, and does not launch it. A step runs the model on *token at *position,
// adds that token's keys and values to the cache, and sets the logits. It then sets *token to a token
// with the largest logit, and adds 1 to *position. The caller launches the graph once for each token, may
// change *token and *position in between, and destroys the graph at the end.
cudaGraphExec_t gpt2(const Model& model, const State& state);
