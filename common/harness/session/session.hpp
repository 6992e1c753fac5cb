// The state of one run of a check. The harness's functions all work on the current session; a unit test makes
// its own.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/huge_sizes.hpp"
#include "harness/rules/coverage.hpp"
#include "harness/session/diagram_collector.hpp"
#include "report/record/channel.hpp"
#include "simulator/interface/probe.hpp"

namespace warpbook::harness {

class Storage;

enum class Run : std::uint8_t { detect, count, measure };

// Where a session's messages go, and how it ends.
class MessageSink {
public:
    virtual ~MessageSink() = default;
    virtual void send(const report::Message& message) = 0;
    virtual void end(int exit_code) = 0;  // Never returns.
};

struct Settings {
    Run run = Run::detect;
    simulator::Probe* probe = nullptr;  // None on a GPU.
    // For a run that is like one on a GPU, but whose times the simulator estimates. It judges nothing.
    simulator::Probe* estimator = nullptr;
    std::uint64_t seed = 1;
    bool gpu_follows = false;
    std::string output_folder{};
    bool diagrams = false;      // Needs a probe.
    bool makes_trials = false;  // Each is a copy of the process.
    bool allows_large_trial = false;
};

// A buffer of a sampled trial.
struct Demand {
    Reach reach = Reach::any;
    std::string buffer{};
    const void* start = nullptr;
    Extent extent;
    std::size_t element_bytes = 1;
    std::size_t bytes_of_each = 1;  // That must be moved.
};

struct TrialState {
    Trial current = Trial::ordinary;
    std::vector<Demand> demands{};
    bool is_second_call = false;
    bool was_stuck = false;
    bool has_tried_large = false;
    // The names of cases that were judged.
    std::string largest_whole{};
    std::string largest_sampled{};
};

// What starts afresh with each TEST_CASE.
struct TestState {
    report::TestStarted started{};
    bool has_expectation = false;
    int own_processes = 0;       // Calls of in_own_process() so far.
    WholePasses whole_passes{};  // In its sampled trials so far.
};

class Session {
public:
    Session(Settings chosen, MessageSink& sink);
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session();

    static Session& current();

    void send(const report::Message& message) { sink_.send(message); }
    [[noreturn]] void end(int exit_code);
    [[noreturn]] void fail(report::Finding finding);
    [[noreturn]] void give_up(const std::string& reason);
    [[noreturn]] void blame_check(const std::string& fault);

    // Keeps the first finding that it is given for `fail_if_deferred`.
    void defer(report::Finding finding);
    void fail_if_deferred();
    bool will_fail() const { return deferred_.has_value(); }
    const std::optional<report::Finding>& deferred() const { return deferred_; }

    std::string case_name() const;
    void announce_case();
    std::uint64_t next_seed();

    // What the answer has done since the case began; nothing on a GPU. Current only during a Pause.
    const simulator::Activity* activity() const {
        return settings.probe && trials.current == Trial::ordinary ? &activity_ : nullptr;
    }
    void forget_activity();

    // Null unless the run is to be drawn. A run that does not end early has to send its diagram.
    DiagramCollector* diagram_collector() { return diagram_collector_ ? &*diagram_collector_ : nullptr; }
    void send_diagram();
    void drop_diagram() { diagram_collector_.reset(); }  // Another process of this run has sent one.

    // In the copy of the process: from now on nothing is counted or drawn.
    void start_trial(Trial trial);

    // While one lives, CUDA calls are the harness's own and are not counted as the answer's.
    class Pause {
    public:
        Pause();
        Pause(const Pause&) = delete;
        Pause& operator=(const Pause&) = delete;
        ~Pause();
    };

    const Settings settings;
    TestState test{};
    TrialState trials{};
    std::vector<std::string> case_names{};  // Outermost first.
    std::vector<Storage*> buffers{};
    bool errors_expected = false;
    std::string yardstick{};  // The one that is running: what goes wrong then is not the answer's fault.
    // Inside a timed case without a GPU: the depth of that case. Its buffers are only values.
    std::optional<std::size_t> values_only_at{};

private:
    void collect_activity();
    void diagram_case(DiagramCollector::Rank rank);

    MessageSink& sink_;
    Session* outer_;
    std::optional<report::Finding> deferred_{};
    report::TestStarted deferred_in_{};
    std::uint64_t seeds_drawn_ = 0;
    simulator::Activity activity_{};
    std::string activity_case_{};
    std::optional<DiagramCollector> diagram_collector_{};
    int pauses_ = 0;
};

}  // namespace warpbook::harness
