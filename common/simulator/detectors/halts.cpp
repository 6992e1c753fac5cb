// Kernels that stop early, never stop or print wrongly. The machine has decided already, so this only words
// it.
#include <fmt/format.h>

#include <utility>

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

const char* advice_on_format(std::string_view conversion) {
    const auto has = [&](const char* part) { return conversion.find(part) != std::string_view::npos; };
    if (has(".*")) return "Write the precision into the format, as in %.3f.";
    if (has("hh")) return "Leave out the hh: a char is passed as an int anyway.";
    if (has("L")) return "Leave out the L: a kernel has no long double.";
    return "Write ll in place of the z, j or t, as in %llu, and cast the value to a long long, signed or "
           "unsigned.";
}

class Halts final : public Detector {
public:
    using Detector::Detector;

    void assertion_failed(machine::Site site, machine::Thread thread, std::string_view condition) override {
        if (auto refusal = wording::explain_refused_copy(context_, site, thread, condition)) {
            detection_.add(*std::move(refusal), {{site, thread}});
            return;
        }
        detection_.add({"assert/kernel", "Assertion failed", context_.position(site),
                        fmt::format("`{}` is false in {}.", condition, context_.thread(thread))},
                       {{site, thread}});
    }

    void halted(machine::Halt reason, machine::Site site, machine::Thread thread) override {
        if (reason == machine::Halt::stack_overflow && explain_recursion(site, thread)) return;
        const HaltText& text = halt_texts[static_cast<int>(reason)];
        report::Finding& finding =
            detection_.add({text.cause, text.title, context_.position(site),
                            wording::capitalized(context_.thread(thread)) + " " + text.predicate},
                           {{site, thread}});
        if (reason == machine::Halt::out_of_time) {
            finding.message +=
                fmt::format("\nIn {} instructions no block finished, and no loop came closer to its end.",
                            grouped(context_.launch.options.budget));
            if (context_.launch.has_paused())
                finding.message +=
                    " The kernel keeps reading memory that the host could write, but the host "
                    "is itself waiting for the kernel, or has ended.";
        }
    }

    void misprinted(machine::Site site, machine::Thread thread, std::string_view conversion) override {
        if (std::exchange(has_misprinted_, true)) return;
        if (conversion.empty()) {
            detection_.add({"api-misuse/printf-too-many-arguments",
                            "Too many arguments for a kernel's printf", context_.position(site),
                            fmt::format("A kernel's printf takes at most {} values, and a GPU does not print "
                                        "the rest. Split it into several calls.",
                                        machine::limits::printf_arguments)},
                           {{site, thread}});
            return;
        }
        detection_.add(
            {"api-misuse/printf-format", "A format that a kernel's printf lacks", context_.position(site),
             fmt::format("A kernel's printf does not know {}. A GPU prints it wrongly, and may spoil "
                         "the values after it.\n{}",
                         conversion, advice_on_format(conversion))},
            {{site, thread}});
    }

    void unsupported(machine::Site site, std::string_view what) override {
        detection_.not_judged = {context_.position(site),
                                 fmt::format("The simulator does not support {}.", what)};
    }

private:
    // Returns false if all that is known is that the calls are too deep for the simulator.
    bool explain_recursion(machine::Site site, machine::Thread thread) {
        const auto& stack = context_.launch.stack;
        if (!stack || stack->deepest().bytes == 0) return false;
        const auto& [symbol, calls, bytes] = stack->deepest();
        if (bytes <= stack->limit()) {
            unsupported(site, "calls that are thousands deep, although the stack has room for them");
            return true;
        }
        detection_.add(
            {"crash/stack-overflow", "Stack overflow in a kernel", context_.position(site),
             fmt::format(
                 "{} is {} deep in the recursion of {}. That takes {}, but a thread's stack has {}.\nIf "
                 "the recursion ends, write it as a loop, or ask for more stack before the launch, with "
                 "cudaDeviceSetLimit(cudaLimitStackSize, BYTES). Each call needs about {}.",
                 wording::capitalized(context_.thread(thread)), counted(calls, "call"),
                 machine::source_name(symbol), counted(bytes, "byte"), grouped(stack->limit()),
                 counted(bytes / calls, "byte"))},
            {{site, thread}});
        return true;
    }

    bool has_misprinted_ = false;
};

const Registration<Halts> halts{40};

}  // namespace
}  // namespace warpbook::simulator::detectors
