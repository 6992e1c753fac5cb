// Operations that nothing orders: which wait is missing, and why the waits that are there do not help.
#include <fmt/format.h>

#include <algorithm>

#include "simulator/wording/buffer.hpp"
#include "simulator/wording/host_findings.hpp"

namespace warpbook::simulator::wording {
namespace {

using StreamKind = StreamName::Kind;

const char* does(Direction direction) {
    return direction == Direction::load ? "reads" : "writes";
}

std::string variable_of(Sources& sources, const Creation& creation, std::string_view function) {
    if (!creation.label.empty()) return creation.label;
    return created_name(Sources::text_at(sources.position(creation.stack)), function, creation.ordinal);
}

const char* does(const Operation& operation, Direction direction) {
    if (operation.role == MemoryRole::use) return does(direction);
    return operation.role == MemoryRole::allocation ? "allocates" : "frees";
}

// Builds one finding. Each line that it mentions is shown with it.
class OrderExplainer {
public:
    OrderExplainer(Sources& sources, const SyncCalls& sync_calls, const Conflict& conflict,
                   const machine::HostStack& here)
        : sources_(sources), sync_calls_(sync_calls), conflict_(conflict), earlier_(conflict.earlier) {
        finding_.cause = "stream-order/missing-wait";  // Unless something more is found out.
        finding_.where = sources.position(here);
        names_devices_ =
            earlier_.stream->device != 0 || std::ranges::any_of(sync_calls, [](const SyncCall& one) {
                return one.stream && one.stream->device != 0;
            });
    }

    report::Finding between_nodes(const Operation& later) {
        finding_.cause = "stream-order/missing-graph-edge";
        finding_.title = "Two nodes of a graph in no order";
        finding_.message = fmt::format(
            "In one graph, {} {} {}, and {} {} {} it. No path of edges leads from the one to the other, "
            "so they may run in either order, or at once.\nList the first among the second's dependencies. "
            "In a capture, record an event after the first, and have the second's stream wait for it.",
            later.what, does(later, conflict_.second), later.role == MemoryRole::use ? element() : buffer(),
            earlier_.what, earlier_place(), does(earlier_, conflict_.first));
        return finding_;
    }

    report::Finding between_streams(const Operation& later) {
        names_devices_ = names_devices_ || later.stream->device != 0;
        finding_.title = "Two streams in no order";
        finding_.message =
            fmt::format("In {}, {} {} {}. In {}, {} {} {} it. Nothing makes either wait for the other.\n",
                        place_of(later), later.what, does(later, conflict_.second),
                        later.role == MemoryRole::use ? element() : buffer(), place_of(earlier_),
                        earlier_.what, earlier_place(), does(earlier_, conflict_.first));
        if (earlier_.waited_for) return between_host_threads();
        if (earlier_.role == MemoryRole::allocation) {
            finding_.title = "Memory is used before it is allocated";
            finding_.message +=
                "The pointer is known at once, but the memory is there only when its stream has come to the "
                "allocation. ";
        } else if (later.role == MemoryRole::release) {
            finding_.title = "Memory is freed while it may be in use";
            finding_.message +=
                "The free waits for its own stream alone, and then the pool may give the memory to someone "
                "else. ";
        }
        if (earlier_.outlasts_its_call)
            finding_.message += fmt::format("That {} can return before its work is done. ", earlier_.what);
        const auto is_pair = [&](StreamKind one, StreamKind other) {
            return earlier_.stream->kind == one && later.stream->kind == other;
        };
        if (earlier_.stream->device != later.stream->device) {
            finding_.message +=
                "The streams of two devices do not wait for each other, not even their default streams. ";
        } else if (is_pair(StreamKind::legacy, StreamKind::non_blocking) ||
                   is_pair(StreamKind::non_blocking, StreamKind::legacy)) {
            finding_.message += "A non-blocking stream and the default stream do not wait for each other. ";
        }
        for (const Operation* operation : {&later, &earlier_}) {
            if (!operation->stream_setter || operation->stream->kind != StreamKind::legacy) continue;
            finding_.cause = "stream-order/library-in-default-stream";
            finding_.message += fmt::format(
                "{} runs in its handle's stream, and that is the default stream until you call {}. ",
                operation->what, operation->stream_setter);
        }
        finding_.message += missing_stream_wait(later);
        if (earlier_.role == MemoryRole::allocation) {
            finding_.cause = "stream-order/use-before-allocation";
        } else if (later.role == MemoryRole::release) {
            finding_.cause = "stream-order/free-while-in-use";
        }
        return finding_;
    }

    report::Finding with_host() {
        finding_.cause = "stream-order/host-does-not-wait";
        finding_.title = "The host does not wait for the GPU";
        finding_.message = fmt::format(
            "The host {} {} {}. In {}, {} {} {} it, and may not have finished: that call returns before "
            "its work is done.\n",
            does(conflict_.second), element(), finding_.where.line != 0 ? "here" : "afterwards",
            place_of(earlier_), earlier_.what, earlier_place(), does(conflict_.first));
        if (earlier_.waited_for) return between_host_threads();
        if (earlier_.flag_seen && conflict_.first == Direction::store) {
            finding_.cause = "stream-order/flag-without-fence";
            finding_.message +=
                "The host has seen a flag that the kernel set, but a flag vouches only for what was written "
                "before a fence. In the kernel, write the data, call __threadfence_system(), and then set "
                "the "
                "flag. Or wait for the kernel.";
            return finding_;
        }
        finding_.message += useless_host_wait();
        finding_.message +=
            earlier_.stream->kind == StreamKind::legacy
                ? (names_devices_
                       ? fmt::format("First call cudaDeviceSynchronize while device {} is current.",
                                     earlier_.stream->device)
                       : "Call cudaDeviceSynchronize first.")
                : fmt::format(
                      "First call cudaStreamSynchronize on {}, or cudaEventSynchronize on an event recorded "
                      "there after that work.",
                      name(earlier_.stream));
        return finding_;
    }

    report::Finding with_host_free() {
        finding_.cause = "stream-order/free-while-in-use";
        finding_.title = "Memory is freed while it may be in use";
        finding_.message = fmt::format(
            "cudaFree frees {0} at once: it does not wait for memory that came from cudaMallocAsync. In {1}, "
            "{2} {3} {4} it, and may not have finished.\nFree it with cudaFreeAsync in {1}, or wait for "
            "that stream first.",
            buffer(), name(earlier_.stream), earlier_.what, earlier_place(), does(conflict_.first));
        return finding_;
    }

private:
    report::Finding between_host_threads() {
        finding_.cause = "stream-order/host-threads-in-no-order";
        finding_.title = "Two host threads in no order";
        finding_.message +=
            "Another host thread has waited for that work, but this one only happened to come later. Give "
            "each "
            "thread a buffer of its own, or hand over after the wait: with a mutex, a join, a promise or an "
            "atomic.";
        return finding_;
    }

    template <class Test>
    const SyncCall* latest(SyncCall::Kind kind, Test test) const {
        for (const SyncCall& sync_call : sync_calls_) {
            if (sync_call.kind == kind && test(sync_call)) return &sync_call;
        }
        return nullptr;
    }

    bool covers_earlier(const SyncCall& sync_call) const { return sync_call.covers.includes(earlier_.id); }
    bool follows_earlier(const SyncCall& sync_call) const { return sync_call.sequence > earlier_.sequence; }

    // The first that comes after the earlier operation, of any event or of this one.
    const SyncCall* covering_record(const Creation* event = nullptr) const {
        const SyncCall* first = nullptr;
        for (const SyncCall& sync_call : sync_calls_) {
            if (sync_call.kind == SyncCall::Kind::record && covers_earlier(sync_call) &&
                (!event || sync_call.event == event))
                first = &sync_call;
        }
        return first;
    }

    std::string missing_stream_wait(const Operation& later) {
        const auto waits_in = [&](const StreamName* stream, auto test) {
            return latest(SyncCall::Kind::stream_wait,
                          [&](const SyncCall& wait) { return wait.stream == stream && test(wait); });
        };
        const auto too_early = [&](const SyncCall& wait) {
            return !wait.recorded_in || covering_record(wait.event);
        };
        if (const SyncCall* wait = waits_in(later.stream, too_early)) {
            // In a loop, a wait from an earlier round says nothing about this one.
            if (follows_earlier(*wait) || !wait->recorded_in || !covering_wait()) return before_record(*wait);
        }
        const auto unrecorded = [&](const SyncCall& wait) {
            return !wait.recorded_in && !follows_earlier(wait);
        };
        if (const SyncCall* wait = waits_in(earlier_.stream, unrecorded);
            wait && conflict_.second != Direction::load && earlier_.read_unwritten)
            return before_record(*wait);

        if (const SyncCall* wait =
                waits_in(later.stream, [&](const SyncCall& one) { return follows_earlier(one); })) {
            finding_.cause = "stream-order/event-misses-the-work";
            return fmt::format("The cudaStreamWaitEvent at {} does not help: {}", line(wait->at, "this wait"),
                               what_event_misses(*wait));
        }
        if (const SyncCall* wait = covering_wait()) {
            finding_.cause = "stream-order/wrong-stream-waits";
            return fmt::format(
                "The cudaStreamWaitEvent at {} is on another stream: it makes {} wait, but it is {} that has "
                "to.",
                line(wait->at, "this wait"), name(wait->stream), name(later.stream));
        }
        if (earlier_.read_unwritten && conflict_.second != Direction::load) {
            finding_.cause = "stream-order/consumer-issued-first";
            return fmt::format(
                "Nothing had written what {} read. Issue {} first, then put both into one stream, or have {} "
                "wait for an event recorded after it.",
                earlier_.what, later.what, name(earlier_.stream));
        }
        if (const SyncCall* record = covering_record(); record && record->stream == earlier_.stream) {
            return fmt::format(
                "{} is recorded after it, at {}, but {} never waits for that. Call cudaStreamWaitEvent "
                "before this line.",
                capitalized(name(record->event)), line(record->at, "recorded here"), name(later.stream));
        }
        return fmt::format(
            "{} an event in {} after the first and have {} wait for it with cudaStreamWaitEvent before the "
            "second.",
            earlier_.stream->device == later.stream->device ? "Put both into one stream, or record"
                                                            : "Record",
            name(earlier_.stream), name(later.stream));
    }

    const SyncCall* covering_wait() const {
        return latest(SyncCall::Kind::stream_wait,
                      [&](const SyncCall& wait) { return covers_earlier(wait); });
    }

    std::string before_record(const SyncCall& wait) {
        finding_.cause = "stream-order/wait-before-record";
        const std::string waited = line(wait.at, "this wait");
        const SyncCall* record = covering_record(wait.event);
        return fmt::format(
            "The cudaStreamWaitEvent at {} came before the record of {}{}, so it waited for {}. A wait takes "
            "in only what has been recorded when it is called: issue the work, record, and then wait.",
            waited, name(wait.event), record ? " at " + line(record->at, "recorded here") : "",
            wait.recorded_in ? "an older record" : "nothing");
    }

    // Why a wait for an event did not take in the earlier operation.
    std::string what_event_misses(const SyncCall& wait) {
        if (!wait.recorded_in) return fmt::format("{} had not been recorded yet.", name(wait.event));
        const std::string recorded = line(wait.recorded_at, "recorded here");
        std::string why =
            wait.recorded_in == earlier_.stream
                ? fmt::format("{} was recorded at {}, before {} was issued.", name(wait.event), recorded,
                              earlier_.what)
                : fmt::format("{} was last recorded at {}, in {} and not in {}.", name(wait.event), recorded,
                              name(wait.recorded_in), name(earlier_.stream));
        const SyncCall* record = covering_record();
        if (record && record->event != wait.event)
            return why + fmt::format(" The wait is on another event than {}, which does follow that work.",
                                     name(record->event));
        return why + " An event stands for what was issued to its stream before the record.";
    }

    std::string useless_host_wait() {
        const auto since = [&](const SyncCall& sync_call) { return follows_earlier(sync_call); };
        const auto covers = [&](const SyncCall& sync_call) { return covers_earlier(sync_call); };
        if (const SyncCall* query = latest(SyncCall::Kind::failed_query, covers))
            return fmt::format("The {} at {} only asks, and the answer was \"not ready\". ", query->call,
                               line(query->at, "this does not wait"));
        if (const SyncCall* wait = latest(SyncCall::Kind::device_wait, since))
            return fmt::format("The {} at {} waits only for the current device, and that was device {}. ",
                               wait->call, line(wait->at, "this wait"), wait->stream->device);
        if (const SyncCall* wait = latest(SyncCall::Kind::host_wait, since)) {
            const std::string call = fmt::format("The {} at {}", wait->call, line(wait->at, "this wait"));
            if (wait->event) return fmt::format("{} does not help: {} ", call, what_event_misses(*wait));
            return fmt::format(
                "{} waits for another stream: for {}{}. ", call, name(wait->stream),
                wait->stream->kind == StreamKind::legacy && earlier_.stream->kind == StreamKind::non_blocking
                    ? ", which does not wait for a non-blocking one"
                    : "");
        }
        if (const SyncCall* wait = covering_wait())
            return fmt::format("The cudaStreamWaitEvent at {} makes a stream wait, not the host. ",
                               line(wait->at, "this wait"));
        return {};
    }

    std::string buffer() const { return Buffer(sources_, conflict_.region).name(); }

    std::string element() const {
        const Buffer buffer(sources_, conflict_.region, conflict_.access_bytes);
        if (conflict_.access_bytes > 1 || conflict_.region.shape.element_bytes != 0)
            return buffer.element(static_cast<std::int64_t>(conflict_.offset));
        return conflict_.offset == 0 ? buffer.name()
                                     : fmt::format("{} from byte {} on", buffer.name(), conflict_.offset);
    }

    std::string line(const machine::HostStack& stack, std::string label) {
        const report::Position where = sources_.position(stack);
        if (where.line != 0 && where != finding_.where &&
            std::ranges::count(finding_.related, where, &report::Related::where) == 0)
            finding_.related.push_back({where, std::move(label)});
        return line_name(where, finding_.where);
    }

    std::string earlier_place() {
        if (sources_.position(earlier_.issued_at) == finding_.where) return "at this same line";
        if (sources_.position(earlier_.issued_at).line == 0) return "in a library";
        return "at " + line(earlier_.issued_at, "nothing waits for this");
    }

    std::string name(const StreamName* stream) const {
        return stream_name(sources_, *stream) +
               (names_devices_ ? fmt::format(" of device {}", stream->device) : "");
    }
    std::string name(const Creation* event) const {
        const std::string variable = variable_of(sources_, *event, "cudaEventCreate");
        return variable.empty() ? "an event" : fmt::format("event `{}`", variable);
    }
    std::string place_of(const Operation& operation) const {
        return (operation.graph_launch != 0 ? "a graph launched in " : "") + name(operation.stream);
    }

    Sources& sources_;
    const SyncCalls& sync_calls_;
    const Conflict& conflict_;
    const Operation& earlier_;
    bool names_devices_ = false;  // Only where the program uses more than the first.
    report::Finding finding_;
};

}  // namespace

report::Finding explain_unordered(Sources& sources, const SyncCalls& sync_calls, const Conflict& conflict,
                                  const Operation& later) {
    OrderExplainer explainer(sources, sync_calls, conflict, later.issued_at);
    const bool one_graph = later.graph_launch != 0 && later.graph_launch == conflict.earlier.graph_launch;
    return one_graph ? explainer.between_nodes(later) : explainer.between_streams(later);
}

report::Finding explain_host_access(Sources& sources, const SyncCalls& sync_calls, const Conflict& conflict) {
    return OrderExplainer(sources, sync_calls, conflict, current_host_stack()).with_host();
}

report::Finding explain_host_free(Sources& sources, const SyncCalls& sync_calls, const Conflict& conflict) {
    return OrderExplainer(sources, sync_calls, conflict, current_host_stack()).with_host_free();
}

std::string stream_label(Sources& sources, const StreamName& stream) {
    if (stream.kind == StreamKind::legacy) return "default stream";
    if (stream.kind == StreamKind::per_thread) return "per-thread stream";
    const std::string variable = variable_of(sources, stream.creation, "cudaStreamCreate");
    return variable.empty() ? fmt::format("stream {}", stream.number) : variable;
}

std::string stream_name(Sources& sources, const StreamName& stream) {
    if (stream.kind == StreamKind::legacy || stream.kind == StreamKind::per_thread)
        return "the " + stream_label(sources, stream);
    const std::string variable = variable_of(sources, stream.creation, "cudaStreamCreate");
    return variable.empty() ? fmt::format("stream {}", stream.number) : fmt::format("stream `{}`", variable);
}

}  // namespace warpbook::simulator::wording
