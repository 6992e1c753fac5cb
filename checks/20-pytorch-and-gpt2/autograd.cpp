// autograd gives SwiGLU a backward pass, and tells PyTorch enough to pass gradcheck and opcheck.
#include "harness/session/session.hpp"
#include "support/operators.hpp"

using namespace operators;

namespace {

// Sets dgate and dup to what the answer gives, and `wanted` to what PyTorch does.
void go_backward(std::string_view call) {
    python::run(
        "dout = random(*gate.shape, dtype=gate.dtype)\n"
        "exact = gate.detach().double().requires_grad_(), up.detach().double().requires_grad_()\n"
        "wanted = torch.autograd.grad(reference(*exact), exact, dout.double())");
    python::run(call);
}

void verify_gradients() {
    // The two terms of dgate can cancel.
    expect_like("dgate", "wanted[0]", "dout.double() * exact[1] * exact[0].sigmoid() * (1 + exact[0].abs())",
                {{"The two gradients are swapped. Return one for each input, in the inputs' order.",
                  python::numbers_of(
                      "dgate if torch.allclose(dgate.double(), wanted[1], 0.01) else dgate.new_empty(0)")},
                 {"A term is missing. gate is in out twice: as a factor, and inside the sigmoid.",
                  python::numbers_of("dout * exact[1] * exact[0].sigmoid()")}});
    expect_like("dup", "wanted[1]", "wanted[1]");
}

constexpr const char* by_autograd =
    "gate, up = gate.detach().requires_grad_(), up.detach().requires_grad_()\n"
    "out = swiglu(gate, up)\n"
    "dgate, dup = torch.autograd.grad(out, (gate, up), dout)";

}  // namespace

TEST_CASE("has a backward kernel that agrees with PyTorch") {
    start();
    for_every_input([] {
        go_backward(
            "out = swiglu(gate, up)\ndgate, dup = torch.ops.warpbook.swiglu_backward(dout, gate, up)");
        expect_like("out", "reference(*exact)", "reference(*exact)");
        verify_gradients();
    });
}

TEST_CASE("is called by autograd") {
    start();
    const Case named("a call of torch.autograd.grad");
    expect(python::text_of(
               "torch._C._dispatch_has_kernel_for_dispatch_key('warpbook::swiglu', 'Autograd')") == "True",
           "PyTorch does not know the backward pass of swiglu. Call torch.library.register_autograd in "
           "autograd.py.");
    python::run("gate, up = random(8, 100), random(8, 100)\narithmetic_by_pytorch()");
    const auto run = observe([] { go_backward(by_autograd); });
    verify_gradients();
    is_own_work(run, 3);
}

TEST_CASE("passes gradcheck and opcheck") {
    // They take seconds, and do not depend on how the kernels were compiled.
    if (Session::current().settings.run == Run::count) return;
    start();
    python::run(
        "gate = random(3, 2, dtype=torch.float64).t().requires_grad_()\n"
        "up = random(2, 3, dtype=torch.float64).requires_grad_()");
    expect(python::text_of("torch.autograd.gradcheck(swiglu, (gate, up), raise_exception=False)") == "True",
           "torch.autograd.gradcheck fails: the gradients differ from finite differences.");
    const Case named("gate is a transpose");
    python::run("torch.library.opcheck(swiglu, (gate, up))", "torch.library.opcheck fails.");
}

TEST_CASE("copes with the largest sizes") {
    start();
    copes_with_the_largest("swiglu_backward", 3);
}

TEST_CASE("is timed") {
    start();
    python::run(
        "def both_passes(function):\n"
        "    inputs = gate.detach().requires_grad_(), up.detach().requires_grad_()\n"
        "    return torch.autograd.grad(function(*inputs), inputs, dout)");
    is_timed("both_passes(swiglu)", "both_passes(reference)", 8);
}
