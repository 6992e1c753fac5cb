// Kernels that stop early or never stop. The machine has decided already, so this only words it.
#include <fmt/format.h>

#include "base/words.hpp"
#include "simulator/detectors/detector.hpp"
#include "simulator/wording/kernel_findings.hpp"

namespace warpbook::simulator::detectors {
namespace {

struct HaltText {
    report::Cause cause;
    const char* title;
    const char* predicate;  // Follows the thread's name.
};

// In the order of machine::Halt.
constexpr HaltText halt_texts[] = {
    {"crash/trap", "The kernel stopped itself", "reached a trap, which ends the whole launch."},
    {"crash/stack-overflow", "Stack overflow in a kernel",
     "is thousands of calls deep. Does the recursion ever end?"},
    {"host-pointer/function-pointer", "Call through a bad function pointer",
     "called through a pointer that leads to no device function. A function's address, or an object with "
     "virtual functions, is good only on the side where it was made."},
    {"api-misuse/bad-free-in-kernel", "Bad free in a kernel",
     "freed a pointer that malloc in a kernel did not return, or freed it twice."},
    {"launch-config/not-cooperative", "Grid-wide sync in an ordinary launch",
     "waits for the whole grid. That needs a launch with cudaLaunchCooperativeKernel."},
    {"timeout/kernel", "The kernel does not finish",
     "is still going round this loop. Does the loop's variable move towards its end? A thread that waits "
     "here for another may be waiting for something that never happens."},
};

class Halts final : public Detector {
public:
    using Detector::Detector;

    void assertion_failed(machine::Site site, machine::Thread thread, std::string_view condition) override {
        if (auto refusal = wording::explain_refused_copy(context_, site, thread, condition)) {
            detection_.add(*std::move(refusal));
            return;
        }
        detection_.add({"assert/kernel", "Assertion failed", context_.position(site),
                        fmt::format("`{}` is false in {}.", condition, context_.thread(thread))});
    }

    void halted(machine::Halt reason, machine::Site site, machine::Thread thread) override {
        const HaltText& text = halt_texts[static_cast<int>(reason)];
        report::Finding& finding =
            detection_.add({text.cause, text.title, context_.position(site),
                            wording::capitalized(context_.thread(thread)) + " " + text.predicate});
        if (reason == machine::Halt::out_of_time) {
            finding.message +=
                fmt::format("\nThe simulator gives up when no block finishes in {} instructions.",
                            grouped(context_.launch.options.budget));
        }
    }

    void unsupported(machine::Site site, std::string_view what) override {
        detection_.not_judged = {context_.position(site),
                                 fmt::format("The simulator does not support {}.", what)};
    }
};

const Registration<Halts> halts{40};

}  // namespace
}  // namespace warpbook::simulator::detectors
