// Kernels that stop short or never stop.
#include <fmt/format.h>

#include "base/words.hpp"
#include "simulator/wording/tile_wording.hpp"

namespace warpbook::simulator::detectors {
namespace {

using report::Kind;

struct Explanation {
    Kind kind;
    const char* title;
    const char* predicate;  // Follows the thread's name.
};

// In the order of machine::Halt.
constexpr Explanation explanations[] = {
    {Kind::crash, "The kernel stopped itself", "reached a trap, which ends the whole launch."},
    {Kind::crash, "Stack overflow in a kernel", "is thousands of calls deep. Does the recursion ever end?"},
    {Kind::host_pointer, "Call through a bad function pointer",
     "called through a pointer that leads to no device function. A function's address, or an object with "
     "virtual "
     "functions, is good only on the side where it was made."},
    {Kind::api_misuse, "Bad free in a kernel",
     "freed a pointer that malloc in a kernel did not return, or freed it twice."},
    {Kind::launch_config, "Grid-wide sync in an ordinary launch",
     "waits for the whole grid. That needs a launch with cudaLaunchCooperativeKernel."},
    {Kind::timeout, "The kernel does not finish",
     "is still going round this loop. Does the loop's variable move towards its end? A thread that waits "
     "here for "
     "another may be waiting for something that never happens."},
};

class Halts final : public Detector {
public:
    using Detector::Detector;

    void assertion_failed(machine::Site site, machine::Thread thread, std::string_view condition) override {
        if (auto refusal = explain_refused_copy(inquiry_, site, thread, condition)) {
            inquiry_.add(*std::move(refusal));
            return;
        }
        inquiry_.add({Kind::assertion, "Assertion failed", inquiry_.position(site),
                      fmt::format("`{}` is false in {}.", condition, inquiry_.thread(thread))});
    }

    void halted(machine::Halt reason, machine::Site site, machine::Thread thread) override {
        const Explanation& explanation = explanations[static_cast<int>(reason)];
        report::Finding& finding =
            inquiry_.add({explanation.kind, explanation.title, inquiry_.position(site),
                          capitalized(inquiry_.thread(thread)) + " " + explanation.predicate});
        if (reason == machine::Halt::out_of_time) {
            finding.message +=
                fmt::format("\nThe simulator gives up when no block finishes in {} instructions.",
                            grouped(inquiry_.launch.options.budget));
        }
    }

    void unsupported(machine::Site site, std::string_view what) override {
        inquiry_.not_judged = {inquiry_.position(site),
                               fmt::format("The simulator does not support {}.", what)};
    }
};

}  // namespace

std::unique_ptr<Detector> detect_halts(Inquiry& inquiry) {
    return std::make_unique<Halts>(inquiry);
}

}  // namespace warpbook::simulator::detectors
