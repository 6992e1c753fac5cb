// The rules on waits, transfers, graphs and events.
#include "harness/stream_rules.hpp"

#include <algorithm>

#include "harness/rules/rule_support.hpp"
#include "harness/rules/step_order.hpp"
#include "harness/text.hpp"

namespace warpbook::harness {
namespace {

using StreamKind = Step::StreamKind;

template <typename Test>
const Step* first_step(std::span<const Step> steps, const Test& test) {
    const auto found = std::find_if(steps.begin(), steps.end(), test);
    return found == steps.end() ? nullptr : &*found;
}

// The first step that passes the test and is not among the chosen.
template <typename Test>
const Step* first_outside(const StepOrder& order, const std::vector<bool>& chosen, const Test& test) {
    return first_step(order.steps, [&](const Step& step) {
        return test(step) && !chosen[static_cast<std::size_t>(&step - order.steps.data())];
    });
}

bool is_kernel(const Step& step) {
    return step.kind == Step::Kind::kernel;
}

bool is_host_wait(const Step& step) {
    return step.kind == Step::Kind::host_wait;
}

bool waits_for_whole_device(const Step& step) {
    if (step.what == "cudaDeviceSynchronize") return true;
    const auto by_default_rule = [](const Step::Edge& edge) {
        return edge.cause == Step::Cause::default_stream;
    };
    return step.stream_kind == StreamKind::legacy && (is_host_wait(step) || step.synchronous) &&
           std::any_of(step.after.begin(), step.after.end(), by_default_rule);
}

// The null stream and cudaStreamLegacy.
bool is_default_stream(const void* stream) {
    return reinterpret_cast<std::uintptr_t>(stream) <= 1;
}

// Whether the step takes its turn with whatever else is put into the stream. The rule on the default stream
// counts only if that is the stream given: a caller's own stream may be non-blocking.
bool takes_turns_with(const Step& step, const void* stream) {
    if (!is_default_stream(stream)) return step.stream_handle == reinterpret_cast<std::uintptr_t>(stream);
    return step.stream_kind == StreamKind::legacy ||
           (!is_host_wait(step) &&
            (step.stream_kind == StreamKind::blocking || step.stream_kind == StreamKind::per_thread));
}

// What is wrong with the events that one cudaEventElapsedTime was given. Empty if nothing is.
Breach fault_in_bracket(const StepOrder& order, std::size_t reading) {
    const report::Title title{"rule/events-misplaced", "The events do not time the kernel"};
    std::vector<std::size_t> records;
    for (const StepOrder::Link& link : order.links[reading]) {
        if (link.cause == Step::Cause::event) records.push_back(link.from);
    }
    if (records.size() != 2)
        return {title, order.steps[reading].where, "these events were not both recorded during this call."};
    const std::size_t start = records[0];
    const std::size_t stop = records[1];
    if (stop <= start) {
        return {title, order.steps[reading].where,
                "cudaEventElapsedTime needs two events, and the earlier one comes first."};
    }
    const std::vector<bool> after_start = order.with_later(order.only(start));
    const std::vector<bool> before_stop = order.with_earlier(order.only(stop));
    if (const Step* kernel = first_outside(order, after_start, is_kernel)) {
        return {title, order.steps[start].where,
                text(kernel->what,
                     " does not come after the start event. Record that before the launch, in "
                     "the kernel's own stream.")};
    }
    if (const Step* kernel = first_outside(order, before_stop, is_kernel)) {
        return {title, order.steps[stop].where,
                text("the stop event does not come after ", kernel->what,
                     ". Record it after the launch, in the kernel's own stream.")};
    }
    for (std::size_t index = start; index < stop; ++index) {
        const Step& step = order.steps[index];
        if (is_transfer(step) && after_start[index] && before_stop[index])
            return {title, step.where,
                    text("this ", step.what, " lies between the events, and is timed too.")};
    }
    return {};
}

}  // namespace

namespace rule {

void no_device_wide_wait(const Observation& run, std::string_view advice) {
    const Step* wait = run.unoptimised ? first_step(run.unoptimised->steps, waits_for_whole_device) : nullptr;
    if (!wait) return;
    report_breach({{"rule/device-wide-wait", "A wait for the whole device"},
                   wait->where,
                   text(wait->what, wait->stream.empty() ? "" : ", in the default stream,",
                        " waits for every stream, also for work that has nothing to do with this. Wait for "
                        "the one stream or event that matters.")},
                  advice);
}

void no_host_wait(const Observation& run, std::string_view advice) {
    const Step* wait = run.unoptimised ? first_step(run.unoptimised->steps, is_host_wait) : nullptr;
    if (!wait) return;
    report_breach({{"rule/host-waits", "The host waits"},
                   wait->where,
                   text(wait->what,
                        " makes the host wait for the GPU. Here it should only issue work: "
                        "streams and events can keep the order without it.")},
                  advice);
}

void host_waits_only_at_end(const Observation& run, std::string_view advice) {
    if (!run.unoptimised) return;
    const std::vector<Step>& steps = run.unoptimised->steps;
    const auto issuing = steps.rend() - std::find_if(steps.rbegin(), steps.rend(), is_work);
    const Step* wait = first_step(std::span(steps).first(static_cast<std::size_t>(issuing)), is_host_wait);
    if (!wait) return;
    report_breach({{"rule/host-waits-early", "The host waits too early"},
                   wait->where,
                   text(wait->what,
                        " makes the host wait while there is still work to issue, and the GPU "
                        "runs dry meanwhile. Issue everything first, and wait at the end.")},
                  advice);
}

void finished_on_return(const Observation& run, std::string_view advice) {
    if (!run.unoptimised) return;
    const StepOrder order(run.unoptimised->steps);
    const std::vector<bool> finished = order.with_earlier(order.where(is_host_wait));
    for (std::size_t index = finished.size(); index-- > 0;) {
        const Step& step = order.steps[index];
        if (!is_work(step) || finished[index]) continue;
        report_breach({{"rule/unfinished-on-return", "The work is not finished on return"},
                       step.where,
                       text("only by luck: the function returns while ", step.what,
                            " may still be running. Wait for its stream first.")},
                      advice);
        return;
    }
}

void ordered_in_stream(const Observation& run, const void* stream, std::string_view advice) {
    if (!run.unoptimised) return;
    const StepOrder order(run.unoptimised->steps);
    const report::Title title{"rule/callers-stream-ignored",
                              "The work is not ordered with the caller's stream"};
    const auto comes_after = order.with_later(order.where([&](const Step& step) {
        return takes_turns_with(step, stream) || step.what == "cudaDeviceSynchronize";
    }));
    const auto comes_before = order.with_earlier(
        order.where([&](const Step& step) { return takes_turns_with(step, stream) || is_host_wait(step); }));
    if (const Step* early = first_outside(order, comes_after, is_work)) {
        report_breach({title, early->where,
                       text(early->what,
                            " does not wait for what the caller has put into its stream before. Put it into "
                            "that stream, or record an event there and have this one wait for it.")},
                      advice);
    } else if (const Step* late = first_outside(order, comes_before, is_work)) {
        report_breach({title, late->where,
                       text("what the caller puts into its stream next would not wait for ", late->what,
                            ". Record an event after it, and have the caller's stream wait for that.")},
                      advice);
    }
}

void replayed_as_graph(const Observation& run, int launches, int instantiations, std::string_view advice) {
    if (!run.unoptimised) return;
    std::vector<const Step*> from_host;
    bool replayed = false;
    for (const Step& step : run.unoptimised->steps) {
        const bool in_graph = step.stream_kind == StreamKind::graph_branch;
        replayed = replayed || (is_kernel(step) && in_graph);
        if (step.kind == Step::Kind::graph_launch || (is_kernel(step) && !in_graph))
            from_host.push_back(&step);
    }
    std::vector<report::Position> instantiated;
    for (const simulator::CallCount& call : run.unoptimised->calls) {
        if (call.function.starts_with("cudaGraphInstantiate")) instantiated.push_back(call.where);
    }
    const report::Position typical =
        from_host.empty() ? report::Position{} : from_host[from_host.size() / 2]->where;
    if (!replayed) {
        report_breach({{"rule/no-graph-launched", "No graph was launched"},
                       typical,
                       "no kernel ran as part of a graph. Capture the launches once, instantiate the graph, "
                       "and call cudaGraphLaunch."},
                      advice);
    } else if (std::ssize(from_host) > launches) {
        report_breach(
            {{"rule/too-many-launches", "Too many launches"},
             typical,
             text("the host launched kernels and graphs ", from_host.size(), " times, where ", launches,
                  " would do. Each launch has its cost, and a graph pays it once for all its nodes.")},
            advice);
    } else if (std::ssize(instantiated) > instantiations) {
        report_breach(
            {{"rule/graph-rebuilt", "The graph is built again and again"},
             instantiated.back(),
             text("cudaGraphInstantiate was called ", instantiated.size(), " times, where ", instantiations,
                  " would do. It costs more than the launches that it saves: build the graph once, "
                  "and launch it many times.")},
            advice);
    }
}

void asynchronous_pinned_transfers(const Observation& run, std::string_view advice) {
    if (!run.unoptimised) return;
    const std::vector<Step>& steps = run.unoptimised->steps;
    const report::Title title{"rule/synchronous-copy", "A copy is not asynchronous"};
    const Step* copy = first_step(
        steps, [](const Step& step) { return is_transfer(step) && (step.pageable || step.synchronous); });
    if (!first_step(steps, is_transfer)) {
        report_breach({title, {}, "nothing was copied between the host and the device."}, advice);
    } else if (copy && copy->pageable) {
        report_breach({{"rule/pageable-copy", "A copy uses pageable memory"},
                       copy->where,
                       text("this ", copy->what,
                            " uses ordinary, pageable memory. The driver has to pass that through a pinned "
                            "buffer of its own, which is slow and holds up the host. Use memory from "
                            "cudaMallocHost.")},
                      advice);
    } else if (copy) {
        report_breach({title, copy->where,
                       text(copy->what,
                            " returns only when the copy is done. Its Async form takes a stream "
                            "and returns at once.")},
                      advice);
    }
}

void events_bracket_kernels(const Observation& run, std::string_view advice) {
    if (!run.unoptimised) return;
    const StepOrder order(run.unoptimised->steps);
    Breach breach{{"rule/kernel-not-timed-with-events", "The kernel is not timed with events"},
                  {},
                  "cudaEventElapsedTime was never called. A clock on the host sees only how long the launch "
                  "took to issue."};
    if (!first_step(order.steps, is_kernel)) {
        breach.message = "no kernel was launched.";
    } else {
        for (std::size_t index = 0; index < order.steps.size(); ++index) {
            if (order.steps[index].kind != Step::Kind::elapsed_time) continue;
            breach = fault_in_bracket(order, index);
            if (breach.title.words.empty()) return;
        }
    }
    report_breach(std::move(breach), advice);
}

}  // namespace rule
}  // namespace warpbook::harness
