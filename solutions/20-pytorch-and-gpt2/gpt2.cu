// One step of GPT-2, as a graph. The weights are halves, and everything between the kernels is a float.
#include "block_reduce.hpp"
#include "cuda_check.hpp"
#include "exercises.hpp"

constexpr int threads = 256;
constexpr int warps = threads / warp_size;

// One block.
__global__ void embed_kernel(const __half* tokens, const __half* positions, State state, float* x,
                             int width) {
    for (int c = threadIdx.x; c < width; c += threads) {
        x[c] = __half2float(tokens[*state.token * width + c]) +
               __half2float(positions[*state.position * width + c]);
    }
}

// One block.
__global__ void norm_kernel(Norm norm, const float* x, float* y, int width) {
    float sum = 0.0f;
    for (int c = threadIdx.x; c < width; c += threads) {
        sum += x[c];
    }
    const float mean = block_sum(sum) / width;
    float squares = 0.0f;
    for (int c = threadIdx.x; c < width; c += threads) {
        squares += (x[c] - mean) * (x[c] - mean);
    }
    const float scale = rsqrtf(block_sum(squares) / width + norm_epsilon);
    for (int c = threadIdx.x; c < width; c += threads) {
        y[c] = (x[c] - mean) * scale * __half2float(norm.weight[c]) + __half2float(norm.bias[c]);
    }
}

__device__ float gelu(float v) {
    constexpr float root_of_two_over_pi = 0.7978845608f;
    return 0.5f * v * (1.0f + tanhf(root_of_two_over_pi * (v + 0.044715f * v * v * v)));
}

// What is done with each result of a linear layer.
enum class Then { store, gelu, add };

template <typename Number>
struct alignas(16) Eight {
    Number at[8];
};

// A warp has one output. The bias may be null.
__global__ void linear_kernel(Linear layer, const float* x, float* y, Then then) {
    const int row = blockIdx.x * warps + threadIdx.x / warp_size;
    const int lane = threadIdx.x % warp_size;
    if (row >= layer.outputs) {
        return;
    }
    float sum = 0.0f;
    for (int c = lane * 8; c < layer.inputs; c += warp_size * 8) {
        const auto weights = reinterpret_cast<const Eight<__half>&>(layer.weight[row * layer.inputs + c]);
        const auto inputs = reinterpret_cast<const Eight<float>&>(x[c]);
        for (int i = 0; i < 8; ++i) {
            sum += __half2float(weights.at[i]) * inputs.at[i];
        }
    }
    sum = warp_sum(sum) + (layer.bias != nullptr ? __half2float(layer.bias[row]) : 0.0f);
    if (lane == 0) {
        y[row] = then == Then::gelu ? gelu(sum) : then == Then::add ? y[row] + sum : sum;
    }
}

// A block has one head. It adds the new token to the cache, and then attends to all of it.
__global__ void attention_kernel(const float* qkv, __half* keys, __half* values, const int* position,
                                 float* mixed, int width, int context) {
    __shared__ float weights[most_context];
    const int t = threadIdx.x;
    const int newest = *position;
    const float* query = qkv + blockIdx.x * head_size;
    keys += blockIdx.x * context * head_size;
    values += blockIdx.x * context * head_size;
    if (t < head_size) {
        keys[newest * head_size + t] = __float2half(query[width + t]);
        values[newest * head_size + t] = __float2half(query[2 * width + t]);
    }
    __syncthreads();

    float largest = -INFINITY;
    for (int j = t; j <= newest; j += threads) {
        float product = 0.0f;
        for (int d = 0; d < head_size; ++d) {
            product += query[d] * __half2float(keys[j * head_size + d]);
        }
        weights[j] = product * rsqrtf(head_size);
        largest = fmaxf(largest, weights[j]);
    }
    largest = block_max(largest);
    float sum = 0.0f;
    for (int j = t; j <= newest; j += threads) {
        weights[j] = expf(weights[j] - largest);
        sum += weights[j];
    }
    sum = block_sum(sum);  // Its barriers also make every thread's weights visible to the others.

    if (t < head_size) {
        float weighted = 0.0f;
        for (int j = 0; j <= newest; ++j) {
            weighted += weights[j] * __half2float(values[j * head_size + t]);
        }
        mixed[blockIdx.x * head_size + t] = weighted / sum;
    }
}

// One block. A token's number is small enough for a float to hold it exactly.
__global__ void choose_kernel(State state, int vocabulary) {
    float best = -INFINITY;
    float choice = 0.0f;
    for (int token = threadIdx.x; token < vocabulary; token += threads) {
        if (state.logits[token] > best) {
            best = state.logits[token];
            choice = token;
        }
    }
    const bool is_best = best == block_max(best);
    const float first = -block_max(is_best ? -choice : -INFINITY);
    if (threadIdx.x == 0) {
        *state.token = static_cast<int>(first);
        *state.position += 1;
    }
}

void launch_step(const Model& model, const State& state, cudaStream_t stream) {
    const int width = model.width;
    float* const x = state.workspace;
    float* const normal = x + width;
    float* const mixed = normal + width;
    float* const wide = mixed + width;  // Has room for 4 · width.

    const auto norm = [&](Norm layer) { norm_kernel<<<1, threads, 0, stream>>>(layer, x, normal, width); };
    const auto linear = [&](Linear layer, const float* in, float* out, Then then) {
        linear_kernel<<<(layer.outputs + warps - 1) / warps, threads, 0, stream>>>(layer, in, out, then);
    };

    embed_kernel<<<1, threads, 0, stream>>>(model.token_embedding, model.position_embedding, state, x, width);
    for (const Layer& layer : model.layers) {
        norm(layer.attention_norm);
        linear(layer.qkv, normal, wide, Then::store);
        attention_kernel<<<width / head_size, threads, 0, stream>>>(
            wide, layer.keys, layer.values, state.position, mixed, width, model.context);
        linear(layer.attention_out, mixed, x, Then::add);
        norm(layer.mlp_norm);
        linear(layer.mlp_in, normal, wide, Then::gelu);
        linear(layer.mlp_out, wide, x, Then::add);
    }
    norm(model.final_norm);
    linear({model.token_embedding, nullptr, model.vocabulary, width}, normal, state.logits, Then::store);
    choose_kernel<<<1, threads, 0, stream>>>(state, model.vocabulary);
    CUDA_CHECK(cudaGetLastError());
}

cudaGraphExec_t gpt2(const Model& model, const State& state) {
    cudaStream_t stream;
    cudaGraph_t recording;
    cudaGraphExec_t step;
    CUDA_CHECK(cudaStreamCreate(&stream));
    CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    launch_step(model, state, stream);
    CUDA_CHECK(cudaStreamEndCapture(stream, &recording));
    CUDA_CHECK(cudaGraphInstantiate(&step, recording));
    CUDA_CHECK(cudaGraphDestroy(recording));
    CUDA_CHECK(cudaStreamDestroy(stream));
    return step;
}
