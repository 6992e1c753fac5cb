// Runs your gpt2 on a real model. generate.py starts it, with these arguments:
//
//     FOLDER LAYERS WIDTH VOCABULARY CONTEXT NEW_TOKENS PROMPT_TOKEN...
//
// FOLDER/weights has all the weights as halves, in the order in which they are taken below. Each new token is
// printed as a line "token N", and its logits are added to FOLDER/logits.
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "cuda_check.hpp"
#include "exercises.hpp"

// Hands out device memory, and frees all of it at the end.
class Arena {
public:
    explicit Arena(const std::filesystem::path& weights) : file_(weights, std::ios::binary) {
        file_.exceptions(std::ios::failbit);
    }
    Arena(const Arena&) = delete;
    Arena& operator=(const Arena&) = delete;
    ~Arena() {
        for (void* memory : allocations_) {
            cudaFree(memory);
        }
    }

    template <typename T>
    T* room_for(int count) {
        CUDA_CHECK(cudaMalloc(&allocations_.emplace_back(), count * sizeof(T)));
        return static_cast<T*>(allocations_.back());
    }

    const __half* next_weights(int count) {
        std::vector<char> bytes(count * sizeof(__half));
        file_.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
        __half* const weights = room_for<__half>(count);
        CUDA_CHECK(cudaMemcpy(weights, bytes.data(), bytes.size(), cudaMemcpyHostToDevice));
        return weights;
    }

private:
    std::ifstream file_;
    std::vector<void*> allocations_;
};

Model read_model(Arena& arena, int layers, int width, int vocabulary, int context) {
    const auto norm = [&] { return Norm{arena.next_weights(width), arena.next_weights(width)}; };
    const auto linear = [&](int outputs, int inputs) {
        return Linear{arena.next_weights(outputs * inputs), arena.next_weights(outputs), outputs, inputs};
    };
    Model model{width,
                vocabulary,
                context,
                arena.next_weights(vocabulary * width),
                arena.next_weights(context * width),
                {},
                norm()};
    for (int layer = 0; layer < layers; ++layer) {
        model.layers.push_back({norm(), linear(3 * width, width), linear(width, width), norm(),
                                linear(4 * width, width), linear(width, 4 * width),
                                arena.room_for<__half>(context * width),
                                arena.room_for<__half>(context * width)});
    }
    return model;
}

int main(int argc, char** argv) {
    constexpr int first_of_prompt = 7;
    if (argc <= first_of_prompt) {
        std::fprintf(stderr, "Start this with `make gpt2`.\n");
        return 2;
    }
    const auto number = [&](int index) { return std::stoi(argv[index]); };
    const std::filesystem::path folder = argv[1];
    Arena arena(folder / "weights");
    const Model model = read_model(arena, number(2), number(3), number(4), number(5));
    const State state{arena.room_for<int>(1), arena.room_for<int>(1), arena.room_for<float>(model.vocabulary),
                      arena.room_for<float>(16 * model.width)};
    CUDA_CHECK(cudaMemset(state.position, 0, sizeof(int)));
    const cudaGraphExec_t step = gpt2(model, state);

    // While the prompt lasts, its next token takes the place of the model's choice.
    for (int index = first_of_prompt; index < argc; ++index) {
        const int token = number(index);
        CUDA_CHECK(cudaMemcpy(state.token, &token, sizeof token, cudaMemcpyHostToDevice));
        CUDA_CHECK(cudaGraphLaunch(step, 0));
    }
    std::ofstream logits_file(folder / "logits", std::ios::binary);
    std::vector<char> logits(model.vocabulary * sizeof(float));
    for (int made = 0; made < number(6); ++made) {
        if (made > 0) {
            CUDA_CHECK(cudaGraphLaunch(step, 0));
        }
        int token = 0;
        CUDA_CHECK(cudaMemcpy(&token, state.token, sizeof token, cudaMemcpyDeviceToHost));
        CUDA_CHECK(cudaMemcpy(logits.data(), state.logits, logits.size(), cudaMemcpyDeviceToHost));
        logits_file.write(logits.data(), static_cast<std::streamsize>(logits.size()));
        std::printf("token %d\n", token);
        std::fflush(stdout);
    }
    CUDA_CHECK(cudaGraphExecDestroy(step));
}
