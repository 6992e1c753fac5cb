// decode_attention attends from one query in each head to a cache, which it splits among blocks.
#include "exercises.hpp"
#include "harness/problems/attention.hpp"
#include "harness/rules/activity_facts.hpp"

using namespace warpbook::harness;
using attention::Floats;
using attention::Inputs;
using attention::Scores;

namespace {

struct Cache {
    RowMajor rows() const { return {heads * capacity, head_size}; }

    int heads = 1;
    int length = 1;
    int capacity = 1;
};

Cases<Cache> each_cache(std::initializer_list<Cache> caches, Trial trial = Trial::ordinary) {
    Cases<Cache> cases;
    for (const Cache one : caches)
        cases.add(one, text("heads = ", one.heads, ", length = ", one.length, ", capacity = ", one.capacity),
                  trial);
    return cases;
}

// Memory that was never written can hold anything.
Floats with_spare_rows(const Floats& rows, Cache cache) {
    if (cache.length == cache.capacity) return rows;
    Floats whole(Extent(cache.rows()).elements(), NAN);
    const std::size_t used = std::size_t{head_size} * cache.length;
    for (std::size_t head = 0; head < static_cast<std::size_t>(cache.heads); ++head)
        std::copy_n(&rows[head * used], used, &whole[head * head_size * cache.capacity]);
    return whole;
}

struct Problem {
    Problem(Cache sizes, Scores scores) : Problem(sizes, Inputs({sizes.heads, sizes.length}, 1, scores)) {}
    Problem(Cache sizes, const Inputs& inputs)
        : cache(sizes),
          q("q", RowMajor{cache.heads, head_size}, inputs.q),
          keys("keys", cache.rows(), with_spare_rows(inputs.k, cache)),
          values("values", cache.rows(), with_spare_rows(inputs.v, cache)) {}

    void answer() const {
        decode_attention(q.device(), keys.device(), values.device(), out.device(), partials.device(),
                         cache.heads, cache.length, cache.capacity);
    }

    attention::Expected on_cpu(double scale = attention::true_scale) const {
        attention::Expected expected(q.values.size());
        for (std::size_t first = 0; first < q.values.size(); first += head_size) {
            attention::attend(&q.values[first], &keys.values[first * cache.capacity],
                              &values.values[first * cache.capacity], cache.length, scale,
                              &expected.out[first], &expected.magnitudes[first]);
        }
        return expected;
    }

    // `cause` explains any result that is wrong, and is a number.
    void verify(std::string_view cause = {}) const {
        const attention::Expected expected = on_cpu();
        const Floats result = to_floats(out.result());
        const bool is_explained =
            !cause.empty() && std::ranges::all_of(result, [](float got) { return std::isfinite(got); });
        expect_close(out, expected.out, expected.tolerance(),
                     {{attention::missing_scale, on_cpu(1).out}, {cause, is_explained ? result : Floats{}}});
    }

    Cache cache;
    HalfInput q, keys, values;
    BufferOf<__half> out = output<__half>("out", RowMajor{cache.heads, head_size});
    BufferOf<Partial> partials = workspace<Partial>("partials", RowMajor{cache.heads, most_splits});
};

void check(const Problem& problem, std::string_view cause = {}) {
    problem.answer();
    problem.verify(cause);
}

}  // namespace

TEST_CASE("is right for caches of every size") {
    for (const Cache cache : each_cache({{1, 1, 1}, {1, 3, 3}, {2, 5, 9}, {3, 70, 100}, {2, 1100, 1101}})) {
        const Case named("all scores are equal");
        Inputs inputs({cache.heads, cache.length}, 1, Scores::random);
        std::ranges::fill(inputs.q, 0.0f);
        check({cache, inputs});
    }
    for (const Cache cache : each_cache({{1, 3, 3}, {1, 70, 70}, {2, 1100, 1101}})) {
        const Case named("scores that fall along the keys");
        check({cache, Scores::falling},
              "It was right while all the scores were equal. Each partial result goes with its own largest "
              "score. Multiply both its sum and its weighted values by exp(its largest - the largest of all) "
              "before you add them up, and divide only at the end.");
    }
    for (const Cache cache : each_cache({{1, 1100, 1100}})) {
        const Case named("scores that rise along the keys");
        check({cache, Scores::rising}, attention::missing_rescale);
    }
    for (const Cache cache : each_cache({{3, 257, 300}, {1, 16'385, 16'385}})) check({cache, Scores::random});
}

TEST_CASE("is right for scores whose exponentials do not fit in a float") {
    for (const Cache cache : each_cache({{1, 3, 3}, {1, 530, 530}})) {
        for (const Scores scores : {Scores::large, Scores::very_negative}) {
            const Case named(scores == Scores::large ? "scores near 200" : "scores near -200");
            check({cache, scores});
        }
    }
}

TEST_CASE("splits a long cache among blocks, and reads it once") {
    if (Session::current().settings.run == Run::detect) return;
    for (const Cache cache : each_cache({{1, 17'000, 17'000}})) {
        const Problem problem(cache, Scores::rising);
        const auto run = observe([&] { problem.answer(); });
        problem.verify();
        rule::written_by_kernel(run, problem.out);
        rule::work_is_shared(run, problem.keys.buffer, 128);
        rule::read_about_once(run, problem.keys.buffer, 1.5, "Use an online softmax.");
        if (run.optimised && std::ranges::none_of(run.optimised->launches, [](const auto& launch) {
                return blocks_of(launch) >= 4 && total_of({{launch}}, {.buffer = "keys"}).bytes > 0;
            })) {
            rule::broken(
                {"rule/serial-work", "Too few blocks share the cache"},
                "The result is right, but fewer than 4 blocks read this head's keys, so most of the GPU "
                "would be idle.\nGive each block a range of the keys, and merge their results.");
        }
        show_counters(run);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const Cache cache :
         each_cache({{65'535, 300, 300}, {40, 3, 1 << 20}, {1, 1 << 20, 1 << 20}}, Trial::sampled)) {
        const auto q = huge_input<__half>("q", RowMajor{cache.heads, head_size});
        const auto keys = huge_buffer<const __half>("keys", cache.rows());
        const auto values = huge_buffer<const __half>("values", cache.rows());
        const auto out = huge_output<__half>("out", RowMajor{cache.heads, head_size});
        const auto partials = huge_buffer<Partial>("partials", RowMajor{cache.heads, most_splits});
        decode_attention(q.device(), keys.device(), values.device(), out.device(), partials.device(),
                         cache.heads, cache.length, cache.capacity);
    }
}

TEST_CASE("is timed") {
    constexpr int heads = 32;
    constexpr std::size_t bytes_per_token = 2 * sizeof(__half) * heads * head_size;
    for (const int length : timed_length(bytes_per_token, 32'768, 64)) {
        const Case named(text(heads, " heads"));
        const Problem problem({heads, length, length}, Scores::random);
        const Benchmark bench({.bytes = 1.0 * bytes_per_token * length});
        bench.kernel([&] { problem.answer(); },
                     [&] {
                         const attention::Expected expected = problem.on_cpu();
                         expect_close(problem.out, expected.out, expected.tolerance());
                     });
        bench.device_copy();
    }
}
