#include "operators.hpp"

#include <cmath>
#include <cstdint>

#include "harness/rules/activity_facts.hpp"
#include "harness/session/session.hpp"

namespace operators {

void start() {
    python::run("load_answer()");
    python::run(text("torch.manual_seed(", std::to_string(Session::current().next_seed() >> 1), ")"));
    python::run("swiglu = torch.ops.warpbook.swiglu.default",
                "There is no operator torch.ops.warpbook.swiglu. Declare it in TORCH_LIBRARY.");
    python::run("reference = lambda gate, up: torch.nn.functional.silu(gate) * up");
}

void for_every_input(Work check) {
    const auto with = [&](std::string_view name, std::string_view gate, std::string_view up = {}) {
        const Case named(name.empty() ? text("gate = ", gate) : std::string(name));
        python::run(text("gate = ", gate, "\nup = ", up.empty() ? gate : up));
        check();
        named.finish();
    };
    for (const char* shape : {"3", "1", "2, 129", "2, 3, 700", "", "4, 0"})
        with(text("tensors of the shape (", shape, ")"), text("random(", shape, ")"));
    for (const char* dtype : {"float64", "float16"})
        with(text("dtype = ", dtype), text("random(3, 100, dtype=torch.", dtype, ")"));
    with("gates far from 0", "40 * random(300)", "random(300)");
    with("gates far from 0, dtype = float16", "40 * random(300, dtype=torch.float16)",
         "random(300, dtype=torch.float16)");
    // The result, -23.2, has the bits that the simulator leaves in memory that nothing wrote.
    with("gate = 16 and up = -1.45, dtype = float16", "random(1, dtype=torch.float16).fill_(16)",
         "random(1, dtype=torch.float16).fill_(-1.45)");
    with("gate is a transpose", "random(3, 2).t()", "random(2, 3)");
    with("up is a transpose", "random(2, 3)", "random(3, 2).t()");
    with("each is half of a wider matrix", "random(3, 10)[:, :5]", "random(3, 10)[:, 5:]");
    with("up is one row, expanded", "random(4, 6)", "random(6).expand(4, 6)");
    with("each starts at element 1 of its memory", "random(41)[1:]");
}

void expect_like(std::string_view name, std::string_view expected, std::string_view magnitude,
                 Alternatives alternatives) {
    for (const char* property : {"shape", "dtype", "device"}) {
        const std::string got = python::text_of(text(name, ".", property));
        const std::string wanted = python::text_of(text("gate.", property));
        expect(got == wanted,
               text("The ", property, " of ", name, " is ", got, ", and should be gate's: ", wanted, "."));
    }

    // A half is rounded once, at the end. The others are rounded at each step, and so is the exponent.
    python::run(
        text("limits = torch.finfo(gate.dtype)\n"
             "steps = 1 if gate.dtype == torch.float16 else 8 + gate.detach().double().abs()\n"
             "allowed = steps * limits.eps * (",
             magnitude, ").abs() + limits.tiny * (1 if limits.bits == 16 else 1e6)"));

    const std::string unwritten = python::text_of(text("unwritten(", name, ", ", expected, ", allowed)"));
    expect(unwritten == "0",
           text("No kernel wrote ", unwritten, " of the ", python::text_of(text(name, ".numel()")),
                " elements of ", name, "."),
           "wrong-result/part-missing");

    std::vector<double> allowed = python::numbers_of("allowed");
    for (double& each : allowed) each /= std::numeric_limits<double>::epsilon();
    expect_close(name, python::numbers_of(name), python::numbers_of(expected),
                 roundings(1, std::move(allowed)), alternatives);
}

void is_own_work(const Observation& run, int results) {
    const std::string arithmetic = python::text_of("arithmetic_by_pytorch()");
    if (!run.optimised) return;
    const AccessTotal stored = total_of(*run.optimised, {.direction = warpbook::simulator::Direction::store});
    const auto bytes = results * std::stoull(python::text_of("gate.nbytes"));
    if (!arithmetic.empty() || stored.bytes < bytes) {
        rule::broken({"rule/not-on-gpu", "Your kernel did not do the work"},
                     text("The result is right, but ", arithmetic.empty() ? "something else" : arithmetic,
                          " computed it. This exercise is about a kernel of your own."));
    }
    rule::never_calls(
        run, "cudaDeviceSynchronize",
        "An operator only puts its work into the current stream. Waiting would leave the GPU idle "
        "while Python prepares the next one.");
}

void copes_with_the_largest(std::string_view name, int inputs) {
    constexpr std::int64_t elements = (std::int64_t{1} << 31) + 1000;
    for (const std::int64_t n : huge_case(elements, text(elements, " halves"))) {
        const auto gate = huge_input<std::uint16_t>("gate", n);
        python::run(text("gate = lent(", std::to_string(reinterpret_cast<std::uintptr_t>(gate.device())),
                         ", ", std::to_string(n), ", torch.float16)"));
        python::run(text("torch.ops.warpbook.", name, "(*[gate] * ", inputs, ")"));
    }
}

void is_timed(std::string_view answer, std::string_view yardstick, int arrays) {
    const Settings& settings = Session::current().settings;
    if (settings.run != Run::measure || settings.estimator != nullptr) return;
    for (const int n : timed_length(16 * sizeof(float))) {
        python::run(text("gate, up, dout = (random(", std::to_string(n), ") for _ in range(3))"));
        const Benchmark bench({.bytes = 1.0 * arrays * sizeof(float) * n});
        bench.kernel(
            [&] { python::run(text("timed = ", answer)); },
            [&] {
                python::run(text("torch.testing.assert_close(timed, ", yardstick, ", rtol=1e-4, atol=1e-4)"));
            });
        bench.yardstick("PyTorch's own operators", [&] { python::run(yardstick); });
    }
}

}  // namespace operators
