// custom_op is SwiGLU as an operator of PyTorch, for tensors of any strides and of three dtypes.
#include "support/operators.hpp"

using namespace operators;

namespace {

constexpr const char* call = "out = swiglu(gate, up)";
constexpr const char* expected = "reference(gate.double(), up.double())";

}  // namespace

TEST_CASE("agrees with PyTorch") {
    start();
    for_every_input([] {
        python::run("before = gate.clone(), up.clone()");
        python::run(call);
        expect(python::text_of("torch.equal(gate, before[0]) and torch.equal(up, before[1])") == "True",
               "The operator changed one of its inputs. Its result must be a new tensor.",
               "wrong-result/input-changed");
        const bool is_packed = python::text_of("gate.is_contiguous() and up.is_contiguous()") == "True";
        expect_like(
            "out", expected, expected,
            {{"gate and up are swapped.", python::numbers_of("reference(up.double(), gate.double())")},
             {"It was right for contiguous tensors. This one's elements do not lie in order in memory. Call "
              "contiguous() on each input, and make the result like what that returns.",
              is_packed ? std::vector<double>{} : python::numbers_of("out")}});
    });
}

TEST_CASE("refuses tensors that do not go together") {
    start();
    for (const auto& [name, up] : {std::pair{"up is on the CPU", "on_host(random(2, 3))"},
                                   {"up has another dtype", "random(2, 3, dtype=torch.float64)"},
                                   {"up has another shape", "random(3, 2)"}}) {
        const Case named(name);
        python::run(text("gate, up = random(2, 3), ", up));
        expect(python::raises(call), "The operator accepted these tensors. Refuse them with TORCH_CHECK.");
    }
}

TEST_CASE("does the work in its own kernel") {
    start();
    python::run("gate, up = random(8, 512), random(8, 512)\narithmetic_by_pytorch()");
    const auto run = observe([] { python::run(call); });
    expect_like("out", expected, expected);
    is_own_work(run, 1);
    show_counters(run);
}

TEST_CASE("copes with the largest sizes") {
    start();
    copes_with_the_largest("swiglu", 2);
}

TEST_CASE("is timed") {
    start();
    is_timed("swiglu(gate, up)", "reference(gate, up)", 3);
}
