// gpt2 returns a graph that takes one step of the model: it is checked on tiny models, and timed at the true
// size.
#include <deque>

#include "harness/halves.hpp"
#include "harness/harness.hpp"
#include "harness/session/device.hpp"
#include "reference.hpp"

using namespace warpbook::harness;
using reference::Floats;
using reference::Vector;

namespace {

struct Sizes {
    std::string name() const {
        return text("layers = ", layers, ", width = ", width, ", vocabulary = ", vocabulary);
    }

    int layers, width, vocabulary, context;
};

Cases<Sizes> each_model(std::initializer_list<Sizes> all) {
    Cases<Sizes> cases;
    for (const Sizes sizes : all) cases.add(sizes, sizes.name());
    return cases;
}

// Leaves one part of every layer out, so that a mistake in the other shows by itself.
enum class Silent : std::uint8_t { none, attention, mlp };

// A model with random weights, on the device and on the CPU.
class Problem {
public:
    explicit Problem(Sizes sizes, Silent silent = Silent::none) : sizes_(sizes) {
        const int width = sizes.width;
        model_ = {width, sizes.vocabulary, sizes.context, nullptr, nullptr, {}, {}};
        model_.token_embedding =
            add("token_embedding", RowMajor{sizes.vocabulary, width}, 0, 0.25, cpu_.token_embedding);
        model_.position_embedding =
            add("position_embedding", RowMajor{sizes.context, width}, 0.1, 0.25, cpu_.position_embedding);
        model_.final_norm = add_norm("final_norm", cpu_.final_norm);
        for (int index = 0; index < sizes.layers; ++index) {
            const std::string name = text("layers[", index, "].");
            reference::Layer& own = cpu_.layers.emplace_back();
            model_.layers.push_back(
                {add_norm(name + "attention_norm", own.attention_norm),
                 add_linear(name + "qkv", 3 * width, width, 2, own.qkv),
                 add_linear(name + "attention_out", width, width, silent == Silent::attention ? 0 : 1,
                            own.attention_out),
                 add_norm(name + "mlp_norm", own.mlp_norm),
                 add_linear(name + "mlp_in", 4 * width, width, 2, own.mlp_in),
                 add_linear(name + "mlp_out", width, 4 * width, silent == Silent::mlp ? 0 : 1, own.mlp_out),
                 add_cache(name + "keys"), add_cache(name + "values")});
        }
    }
    Problem(const Problem&) = delete;
    Problem& operator=(const Problem&) = delete;
    ~Problem() {
        if (graph_ != nullptr) cudaGraphExecDestroy(graph_);
    }

    void record() {
        graph_ = gpt2(model_, {token_.device(), position_.device(), logits_.device(), workspace_.device()});
        expect(graph_ != nullptr, "gpt2 returned no graph.");
        expect(position_.result()[0] == 0,
               "gpt2 took a step. It must only record one: launch into the stream that is being captured.");
    }

    void launch() const { require(cudaGraphLaunch(graph_, nullptr)); }

    void set(int token, int position) const {
        require(cudaMemcpy(token_.device(), &token, sizeof token, cudaMemcpyHostToDevice));
        require(cudaMemcpy(position_.device(), &position, sizeof position, cudaMemcpyHostToDevice));
    }

    // Takes a step from the state that it is in. `cause` explains any logits that are wrong, and are numbers.
    void check_step(std::string_view cause = {}) {
        const int position = position_.result()[0];
        const int token = token_.result()[0];
        const Case named(text("position = ", position));
        launch();
        verify(token, position, cause);
    }

    void verify(int token, int position, std::string_view cause = {}) {
        const Floats got = logits_.result();
        const bool is_explained =
            !cause.empty() && std::ranges::all_of(got, [](float one) { return std::isfinite(one); });
        const Vector unscaled =
            sizes_.width < 256 ? reference::Model(cpu_).step(token, position, 1) : Vector{};
        const Vector expected = cpu_.step(token, position);
        // The cache's halves are the only numbers that have to be rounded so coarsely.
        expect_close(logits_, expected, within(2e-4 * std::sqrt(sizes_.width) * (1 + sizes_.layers)),
                     {{"The scores were not divided by the square root of head_size.", unscaled},
                      {cause, is_explained ? got : Floats{}}});
        const int chosen = token_.result()[0];
        const auto best = std::ranges::max_element(got);
        expect(chosen >= 0 && chosen < sizes_.vocabulary && got[chosen] == *best,
               text("The logits are right, but *token is ", chosen, ". Token ", best - got.begin(),
                    " has the largest."));
        expect_equal("*position", position_.result(), position + 1);
    }

    const Buffer& logits() const { return logits_; }
    double bytes_of_step() const { return bytes_; }
    int* position() const { return position_.device(); }

    // As if so many tokens had been read already.
    void fill_cache(int tokens) {
        const std::size_t width = sizes_.width;
        for (std::size_t index = 0; index < model_.layers.size(); ++index) {
            std::vector<Vector>& cache = cpu_.layers[index].cache;
            cache.assign(tokens, Vector(3 * width));
            for (const std::size_t part : {1, 2}) {
                const std::vector<__half> rows =
                    to_halves(random_values<float>(sizes_.width * tokens, -2, 2));
                for (std::size_t i = 0; i < rows.size(); ++i)
                    cache[i / head_size % tokens][part * width + i / head_size / tokens * head_size +
                                                  i % head_size] = static_cast<float>(rows[i]);
                const Layer& layer = model_.layers[index];
                constexpr std::size_t row_bytes = head_size * sizeof(__half);
                require(cudaMemcpy2D(part == 1 ? layer.keys : layer.values, sizes_.context * row_bytes,
                                     rows.data(), tokens * row_bytes, tokens * row_bytes, width / head_size,
                                     cudaMemcpyHostToDevice));
            }
        }
    }

private:
    const __half* add(const std::string& name, Extent extent, double middle, double spread, Floats& own) {
        HalfInput& weights = weights_.emplace_back(
            name, extent, enough_random_values(extent.elements(), middle - spread, middle + spread));
        own = std::move(weights.values);
        if (name != "position_embedding") bytes_ += 1.0 * sizeof(__half) * static_cast<double>(own.size());
        return weights.device();
    }

    Norm add_norm(const std::string& name, reference::Weights& own) {
        return {add(name + ".weight", sizes_.width, 1, 0.4, own.weight),
                add(name + ".bias", sizes_.width, 0, 0.3, own.bias)};
    }

    Linear add_linear(const std::string& name, int outputs, int inputs, double gain,
                      reference::Weights& own) {
        return {add(name + ".weight", RowMajor{outputs, inputs}, 0, gain / std::sqrt(inputs), own.weight),
                add(name + ".bias", outputs, 0, 0.2 * gain, own.bias), outputs, inputs};
    }

    __half* add_cache(const std::string& name) {
        const RowMajor rows{sizes_.width / head_size * sizes_.context, head_size};
        return caches_.emplace_back(workspace<__half>(name, rows)).device();
    }

    Sizes sizes_;
    std::deque<HalfInput> weights_;
    std::deque<BufferOf<__half>> caches_;
    BufferOf<int> token_ = in_out("token", std::vector{sizes_.vocabulary / 3});
    BufferOf<int> position_ = in_out("position", std::vector{0});
    BufferOf<float> logits_ = output<float>("logits", sizes_.vocabulary);
    BufferOf<float> workspace_ = workspace<float>("workspace", 16 * sizes_.width);
    reference::Model cpu_;
    Model model_;
    cudaGraphExec_t graph_ = nullptr;
    double bytes_ = 0;
};

void check_steps(Sizes chosen, Silent silent, std::string_view first_cause, std::string_view later_cause) {
    for (const Sizes sizes : each_model({chosen})) {
        Problem problem(sizes, silent);
        problem.record();
        for (int step = 0; step < sizes.context; ++step)
            problem.check_step(step == 0 ? first_cause : later_cause);
    }
}

constexpr std::string_view stale_position =
    "The first step was right. A graph keeps the arguments that it was recorded with, so the kernels must "
    "read "
    "*token and *position from device memory.";

}  // namespace

TEST_CASE("is right for each part of the model") {
    check_steps({0, 64, 5, 3}, Silent::none,
                "This model has no layers. Look at the two embeddings, final_norm, and the product with "
                "token_embedding.",
                stale_position);
    constexpr std::string_view in_mlp =
        "In this model attention adds nothing. Look at mlp_norm, mlp_in, GELU and mlp_out, whose result is "
        "added to x.";
    check_steps({1, 64, 7, 2}, Silent::attention, in_mlp, in_mlp);
    check_steps(
        {1, 128, 9, 3}, Silent::mlp,
        "In this model the MLP adds nothing, and the first token sees only itself. Look at attention_norm, "
        "at where qkv has its values, and at attention_out, whose result is added to x.",
        "The first token was right, and it sees only itself. Look at the cache's layout, at the scores, and "
        "at the last key: it is the new token's own.");
}

TEST_CASE("is right for whole models") {
    check_steps({2, 192, 1031, 2}, Silent::none, {}, {});
    check_steps({0, most_width, 3, 1}, Silent::none, {}, {});
}

TEST_CASE("follows a long text, and tokens that the caller sets") {
    for (const Sizes sizes : each_model({{1, 64, 33, most_context}})) {
        Problem problem(sizes);
        problem.record();
        for (const int position : {most_context - 2, 257, 40}) {
            problem.fill_cache(position);
            problem.set(position % sizes.vocabulary, position);
            problem.check_step();
            problem.check_step();
        }
    }
}

TEST_CASE("takes a step in kernels alone") {
    for (const Sizes sizes : each_model({{1, 64, 300, 4}})) {
        Problem problem(sizes);
        problem.record();
        problem.set(1, 0);
        const auto run = observe([&] { problem.launch(); });
        problem.verify(1, 0);
        rule::transfers_at_most(run, 0, 0, "Keep the token and its position on the device.");
        rule::written_by_kernel(run, problem.logits());
        rule::work_is_shared(run, problem.logits(), 2);
        show_counters(run);
    }
}

TEST_CASE("is timed") {
    // In the simulator, the true size would take longer than all the rest.
    if (!Benchmark().on_gpu()) return;
    constexpr int position = 127;
    for (const int layers : timed_length(std::size_t{1} << 25, 12)) {
        const Case named(text("token ", position + 1));
        Problem problem({layers, 768, 50'257, most_context});
        problem.record();
        problem.fill_cache(position);
        const auto start = input("start", std::vector{position});
        const Benchmark bench({.bytes = problem.bytes_of_step()});
        bench.kernel(
            [&] {
                require(cudaMemcpyAsync(problem.position(), start.device(), sizeof(int),
                                        cudaMemcpyDeviceToDevice));
                problem.launch();
            },
            [&] {
                problem.fill_cache(position);
                problem.set(1, position);
                problem.check_step();
            });
        bench.device_copy();
    }
}
