// One step of GPT-2 with less waiting. A kernel here has about a microsecond of work, so most of the time
// goes into starting it and into its first loads. Each normalisation is therefore fused into the layer after
// it. And from Hopper on, a kernel starts before the one before it has ended, and loads its weights
// meanwhile.
#include <cfloat>

#include "block_reduce.hpp"
#include "cuda_check.hpp"
#include "exercises.hpp"

constexpr int linear_warps = 4;
constexpr int attention_threads = 1024;
constexpr int choice_threads = 1024;
constexpr int logits_per_warp = 8;

// Lets the next kernel start. That one must wait before it touches what an earlier kernel of the step writes.
__device__ void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
    cudaTriggerProgrammaticLaunchCompletion();
#endif
}

__device__ void wait_for_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
#endif
}

template <typename Number>
struct alignas(16) Eight {
    Number at[8];
};

// A lane's part of a row that a warp shares. Beyond the row's end it has zeros.
template <typename Number, int packs>
struct Part {
    __device__ void load(const Number* row, int length) {
#pragma unroll
        for (int k = 0; k < packs; ++k) {
            const int c = (k * warp_size + threadIdx.x % warp_size) * 8;
            eights[k] = c < length ? reinterpret_cast<const Eight<Number>&>(row[c]) : Eight<Number>{};
        }
    }
    __device__ Number& operator[](int i) {
        return eights[i / 8].at[i % 8];
    }

    Eight<Number> eights[packs];
};

// Each warp does this for itself, which needs no barrier.
template <int packs>
__device__ void normalise(Part<float, packs>& x, Part<__half, packs>& weight, Part<__half, packs>& bias,
                          int width) {
    float sum = 0.0f;
#pragma unroll
    for (int i = 0; i < 8 * packs; ++i) {
        sum += x[i];
    }
    const float mean = warp_sum(sum) / width;
    float squares = 0.0f;
#pragma unroll
    for (int i = 0; i < 8 * packs; ++i) {
        const bool exists = (i / 8 * warp_size + static_cast<int>(threadIdx.x) % warp_size) * 8 < width;
        x[i] = exists ? x[i] - mean : 0.0f;
        squares += x[i] * x[i];
    }
    const float scale = rsqrtf(warp_sum(squares) / width + norm_epsilon);
#pragma unroll
    for (int i = 0; i < 8 * packs; ++i) {
        x[i] = x[i] * scale * __half2float(weight[i]) + __half2float(bias[i]);
    }
}

__device__ float gelu(float v) {
    constexpr float root_of_two_over_pi = 0.7978845608f;
    const float u = root_of_two_over_pi * v * (1.0f + 0.044715f * v * v);
    return __fdividef(v, 1.0f + __expf(-2.0f * u));
}

template <int packs>
__device__ float dot(Part<__half, packs>& weights, Part<float, packs>& x) {
    float sums[4] = {};  // Several, so that a multiply-add need not wait for the one before it.
#pragma unroll
    for (int i = 0; i < 8 * packs; ++i) {
        sums[i % 4] += __half2float(weights[i]) * x[i];
    }
    return warp_sum(sums[0] + sums[1] + sums[2] + sums[3]);
}

// y = layer(norm(x)). A warp has `rows` outputs. The bias may be null.
template <int packs, int rows>
__global__ void norm_linear_kernel(Norm norm, Linear layer, const float* x, float* y, bool then_gelu) {
    let_next_kernel_start();
    const int top = (blockIdx.x * linear_warps + threadIdx.x / warp_size) * rows;
    Part<__half, packs> weights[rows], norm_weight, norm_bias;
    float biases[rows];
#pragma unroll
    for (int r = 0; r < rows; ++r) {
        const int row = min(top + r, layer.outputs - 1);
        weights[r].load(layer.weight + row * layer.inputs, layer.inputs);
        biases[r] = layer.bias != nullptr ? __half2float(layer.bias[row]) : 0.0f;
    }
    norm_weight.load(norm.weight, layer.inputs);
    norm_bias.load(norm.bias, layer.inputs);

    wait_for_earlier_kernels();
    Part<float, packs> inputs;
    inputs.load(x, layer.inputs);
    normalise(inputs, norm_weight, norm_bias, layer.inputs);
#pragma unroll
    for (int r = 0; r < rows; ++r) {
        const float sum = dot(weights[r], inputs) + biases[r];
        if (threadIdx.x % warp_size == 0 && top + r < layer.outputs) {
            y[top + r] = then_gelu ? gelu(sum) : sum;
        }
    }
}

// x += layer(in). A block has one output, and each of its warps `width` of the inputs.
template <int packs>
__global__ void add_linear_kernel(Linear layer, const float* in, float* x, int width) {
    let_next_kernel_start();
    const int first = threadIdx.x / warp_size * width;
    Part<__half, packs> weights;
    weights.load(layer.weight + blockIdx.x * layer.inputs + first, width);
    const float bias = __half2float(layer.bias[blockIdx.x]);

    wait_for_earlier_kernels();
    Part<float, packs> inputs;
    inputs.load(in + first, width);
    float total = threadIdx.x == 0 ? x[blockIdx.x] + bias : 0.0f;
    __shared__ float of_warp[4];
    const float sum = dot(weights, inputs);
    if (threadIdx.x % warp_size == 0) {
        of_warp[threadIdx.x / warp_size] = sum;
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        for (unsigned warp = 0; warp < blockDim.x / warp_size; ++warp) {
            total += of_warp[warp];
        }
        x[blockIdx.x] = total;
    }
}

// A block has one head, and each eight of its threads one key at a time.
__global__ void __launch_bounds__(attention_threads)
    attention_kernel(const float* qkv, Eight<__half>* keys, Eight<__half>* values, const int* position,
                     float* mixed, int width, int context) {
    let_next_kernel_start();
    constexpr int teams = attention_threads / 8;
    constexpr int warps = attention_threads / warp_size;
    const int part = threadIdx.x % 8;
    const int newest = *position;
    const auto index = [&](int j) { return (blockIdx.x * context + j) * 8 + part; };
    int j = threadIdx.x / 8;
    Eight<__half> key = j < newest ? keys[index(j)] : Eight<__half>{};
    Eight<__half> value = j < newest ? values[index(j)] : Eight<__half>{};

    wait_for_earlier_kernels();
    const float* mine = qkv + blockIdx.x * head_size + part * 8;
    const auto query = reinterpret_cast<const Eight<float>&>(mine[0]);
    float largest = -FLT_MAX;
    float sum = 0.0f;
    float weighted[8] = {};
    for (int start = 0; start <= newest; start += teams, j += teams) {
        if (j == newest) {
            const auto new_key = reinterpret_cast<const Eight<float>&>(mine[width]);
            const auto new_value = reinterpret_cast<const Eight<float>&>(mine[2 * width]);
            for (int i = 0; i < 8; ++i) {
                key.at[i] = __float2half(new_key.at[i]);
                value.at[i] = __float2half(new_value.at[i]);
            }
            keys[index(j)] = key;
            values[index(j)] = value;
        } else if (start > 0 && j < newest) {
            key = keys[index(j)];
            value = values[index(j)];
        }
        float product = 0.0f;
        for (int i = 0; i < 8; ++i) {
            product += query.at[i] * __half2float(key.at[i]);
        }
        for (int distance = 1; distance < 8; distance *= 2) {
            product += __shfl_xor_sync(0xffffffff, product, distance);
        }
        const float score = j <= newest ? product * rsqrtf(head_size) : -INFINITY;
        // The warp's four teams keep one largest score, so that their sums can simply be added.
        float new_largest = fmaxf(largest, score);
        new_largest = fmaxf(new_largest, __shfl_xor_sync(0xffffffff, new_largest, 8));
        new_largest = fmaxf(new_largest, __shfl_xor_sync(0xffffffff, new_largest, 16));
        const float rescale = __expf(largest - new_largest);
        const float weight = __expf(score - new_largest);
        sum = sum * rescale + weight;
        for (int i = 0; i < 8; ++i) {
            weighted[i] = weighted[i] * rescale + weight * __half2float(value.at[i]);
        }
        largest = new_largest;
    }

    __shared__ float largests[warps], sums[warps], weighteds[warps][head_size + 1];
    const int warp = threadIdx.x / warp_size;
    const int lane = threadIdx.x % warp_size;
    const auto over_teams = [](float of_team) {
        of_team += __shfl_xor_sync(0xffffffff, of_team, 8);
        return of_team + __shfl_xor_sync(0xffffffff, of_team, 16);
    };
    sum = over_teams(sum);
    for (int i = 0; i < 8; ++i) {
        weighted[i] = over_teams(weighted[i]);
        if (lane < 8) {
            weighteds[warp][part * 8 + i] = weighted[i];
        }
    }
    if (lane == 0) {
        largests[warp] = largest;
        sums[warp] = sum;
    }
    __syncthreads();

    // Now a lane stands for one of the warps.
    const bool has_keys = lane < warps;
    const float its_largest = has_keys ? largests[lane] : -FLT_MAX;
    const float rescale = __expf(its_largest - warp_max(its_largest));
    const float total = warp_sum(has_keys ? sums[lane] * rescale : 0.0f);
#pragma unroll
    for (int first = 0; first < head_size; first += warps) {
        const float element = warp_sum(has_keys ? weighteds[lane][first + warp] * rescale : 0.0f);
        if (lane == 0) {
            mixed[blockIdx.x * head_size + first + warp] = element / total;
        }
    }
}

// A thread has one element. This is the step's first kernel, so it has none to wait for.
__global__ void embed_kernel(const __half* tokens, const __half* positions, State state, float* x) {
    let_next_kernel_start();
    x[threadIdx.x] = __half2float(tokens[*state.token * blockDim.x + threadIdx.x]) +
                     __half2float(positions[*state.position * blockDim.x + threadIdx.x]);
}

// One block. A token's number is small enough for a float to hold it exactly.
__global__ void __launch_bounds__(choice_threads) choose_kernel(State state, int vocabulary) {
    wait_for_earlier_kernels();
    float best = -INFINITY;
    float choice = 0.0f;
#pragma unroll 16
    for (int token = threadIdx.x; token < vocabulary; token += choice_threads) {
        const float logit = state.logits[token];
        choice = logit > best ? token : choice;
        best = fmaxf(best, logit);
    }
    const bool is_best = best == block_max(best);
    const float first = -block_max(is_best ? -choice : -INFINITY);
    if (threadIdx.x == 0) {
        *state.token = static_cast<int>(first);
        *state.position += 1;
    }
}

// Only code that was compiled for Hopper or later has the wait, so only that may start early.
bool can_start_early() {
    cudaFuncAttributes compiled;
    CUDA_CHECK(cudaFuncGetAttributes(&compiled, choose_kernel));
    return compiled.ptxVersion >= 90;
}

template <int packs>
void launch_step(const Model& model, const State& state, cudaStream_t stream, bool starts_early) {
    const int width = model.width;
    float* const x = state.workspace;
    float* const mixed = x + width;
    float* const wide = mixed + width;

    const auto launch = [&](auto kernel, int blocks, int threads, auto... arguments) {
        cudaLaunchAttribute early{};
        early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
        early.val.programmaticStreamSerializationAllowed = 1;
        const cudaLaunchConfig_t config{dim3(blocks), dim3(threads), 0,
                                        stream,       &early,        starts_early ? 1U : 0U};
        CUDA_CHECK(cudaLaunchKernelEx(&config, kernel, arguments...));
    };
    const auto norm_linear = [&](auto kernel, int rows, Norm norm, Linear layer, float* y, bool then_gelu) {
        const int block_rows = rows * linear_warps;
        launch(kernel, (layer.outputs + block_rows - 1) / block_rows, linear_warps * warp_size, norm, layer,
               x, y, then_gelu);
    };
    const auto add_linear = [&](Linear layer, const float* in) {
        launch(add_linear_kernel<packs>, width, layer.inputs / width * warp_size, layer, in, x, width);
    };

    embed_kernel<<<1, width, 0, stream>>>(model.token_embedding, model.position_embedding, state, x);
    for (const Layer& layer : model.layers) {
        norm_linear(norm_linear_kernel<packs, 2>, 2, layer.attention_norm, layer.qkv, wide, false);
        launch(attention_kernel, width / head_size, attention_threads, wide,
               reinterpret_cast<Eight<__half>*>(layer.keys), reinterpret_cast<Eight<__half>*>(layer.values),
               state.position, mixed, width, model.context);
        add_linear(layer.attention_out, mixed);
        norm_linear(norm_linear_kernel<packs, 2>, 2, layer.mlp_norm, layer.mlp_in, wide, true);
        add_linear(layer.mlp_out, wide);
    }
    norm_linear(norm_linear_kernel<packs, logits_per_warp>, logits_per_warp, model.final_norm,
                {model.token_embedding, nullptr, model.vocabulary, width}, state.logits, false);
    launch(choose_kernel, 1, choice_threads, state, model.vocabulary);
}

cudaGraphExec_t gpt2(const Model& model, const State& state) {
    const bool starts_early = can_start_early();
    cudaStream_t stream;
    cudaGraph_t recording;
    cudaGraphExec_t step;
    CUDA_CHECK(cudaStreamCreate(&stream));
    CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    // A pack is 256 elements of a row. GPT-2's smallest model has three.
    (model.width <= 768 ? launch_step<3> : launch_step<most_width / 256>)(model, state, stream, starts_early);
    CUDA_CHECK(cudaStreamEndCapture(stream, &recording));
    CUDA_CHECK(cudaGraphInstantiate(&step, recording));
    CUDA_CHECK(cudaGraphDestroy(recording));
    CUDA_CHECK(cudaStreamDestroy(stream));
    return step;
}
