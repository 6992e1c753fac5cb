#include "simulator/wording/order_wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "simulator/wording/wording.hpp"

namespace warpbook::simulator::detectors {
namespace {

using StreamKind = StreamName::Kind;

const char* does(Direction direction) {
    return direction == Direction::load ? "reads" : "writes";
}

std::string variable_of(Sources& sources, const Creation& creation, std::string_view function) {
    if (!creation.label.empty()) return creation.label;
    const report::Position where = sources.position(creation.stack);
    std::ifstream file(where.file);
    std::string text;
    for (int line = 0; line < where.line && std::getline(file, text);) ++line;
    return created_name(text, function, creation.ordinal);
}

const char* does(const Operation& operation, Direction direction) {
    if (operation.role == Role::use) return does(direction);
    return operation.role == Role::allocation ? "allocates" : "frees";
}

// Builds one finding. Each line that it mentions is shown with it.
class Explainer {
public:
    Explainer(Sources& sources, const std::deque<Ordering>& orderings, const Clash& clash,
              const machine::HostStack& here)
        : sources_(sources), orderings_(orderings), clash_(clash), earlier_(clash.earlier) {
        finding_.cause = report::Kind::stream_order;
        finding_.where = sources.position(here);
        names_devices_ =
            earlier_.stream->device != 0 || std::ranges::any_of(orderings, [](const Ordering& one) {
                return one.stream && one.stream->device != 0;
            });
    }

    report::Finding between_nodes(const Operation& later) {
        finding_.title = "Two nodes of a graph in no order";
        finding_.message = fmt::format(
            "In one graph, {} {} {}, and {} at {} {} it. No path of edges leads from the one to the other, "
            "so they may run in either order, or at once.\nList the first among the second's dependencies. "
            "In a capture, record an event after the first, and have the second's stream wait for it.",
            later.what, does(later, clash_.second), later.role == Role::use ? element() : buffer(),
            earlier_.what, earlier_line(), does(earlier_, clash_.first));
        return finding_;
    }

    report::Finding between_streams(const Operation& later) {
        names_devices_ = names_devices_ || later.stream->device != 0;
        finding_.title = "Two streams in no order";
        finding_.message =
            fmt::format("In {}, {} {} {}. In {}, {} at {} {} it. Nothing makes either wait for the other.\n",
                        place_of(later), later.what, does(later, clash_.second),
                        later.role == Role::use ? element() : buffer(), place_of(earlier_), earlier_.what,
                        earlier_line(), does(earlier_, clash_.first));
        if (earlier_.role == Role::allocation) {
            finding_.title = "Memory is used before it is allocated";
            finding_.message +=
                "The pointer is known at once, but the memory is there only when its stream has come to the "
                "allocation. ";
        } else if (later.role == Role::release) {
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
            finding_.message += fmt::format(
                "{} runs in its handle's stream, and that is the default stream until you call {}. ",
                operation->what, operation->stream_setter);
        }
        finding_.message += missing_stream_wait(later);
        return finding_;
    }

    report::Finding with_host() {
        finding_.title = "The host does not wait for the GPU";
        finding_.message = fmt::format(
            "The host {} {} {}. In {}, {} at {} {} it, and may not have finished: that call returns before "
            "its work is done.\n",
            does(clash_.second), element(), finding_.where.line != 0 ? "here" : "afterwards",
            place_of(earlier_), earlier_.what, earlier_line(), does(clash_.first));
        finding_.message += useless_host_wait();
        finding_.message +=
            earlier_.stream->kind == StreamKind::legacy
                ? (names_devices_
                       ? fmt::format("First call cudaDeviceSynchronize while device {} is current.",
                                     earlier_.stream->device)
                       : "Call cudaDeviceSynchronize first.")
                : fmt::format(
                      "First call cudaStreamSynchronize on {}, or cudaEventSynchronize on an event "
                      "recorded there after that work.",
                      name(earlier_.stream));
        return finding_;
    }

    report::Finding with_hosts_free() {
        finding_.title = "Memory is freed while it may be in use";
        finding_.message = fmt::format(
            "cudaFree frees {0} at once: it does not wait for memory that came from cudaMallocAsync. In {1}, "
            "{2} at {3} {4} it, "
            "and may not have finished.\nFree it with cudaFreeAsync in {1}, or wait for that stream first.",
            buffer(), name(earlier_.stream), earlier_.what, earlier_line(), does(clash_.first));
        return finding_;
    }

private:
    template <class Test>
    const Ordering* latest(Ordering::Kind kind, Test test) const {
        for (const Ordering& ordering : orderings_) {
            if (ordering.kind == kind && test(ordering)) return &ordering;
        }
        return nullptr;
    }

    bool covers_earlier(const Ordering& ordering) const { return ordering.covers.includes(earlier_.id); }
    bool follows_earlier(const Ordering& ordering) const { return ordering.sequence > earlier_.sequence; }

    // The first that comes after the earlier operation, of any event or of this one.
    const Ordering* covering_record(const Creation* event = nullptr) const {
        const Ordering* first = nullptr;
        for (const Ordering& ordering : orderings_) {
            if (ordering.kind == Ordering::Kind::record && covers_earlier(ordering) &&
                (!event || ordering.event == event))
                first = &ordering;
        }
        return first;
    }

    std::string missing_stream_wait(const Operation& later) {
        const auto waits_in = [&](const StreamName* stream, auto test) {
            return latest(Ordering::Kind::stream_wait,
                          [&](const Ordering& wait) { return wait.stream == stream && test(wait); });
        };
        const auto too_early = [&](const Ordering& wait) {
            return !wait.recorded_in || covering_record(wait.event);
        };
        if (const Ordering* wait = waits_in(later.stream, too_early)) {
            // In a loop, a wait from an earlier round says nothing about this one.
            if (follows_earlier(*wait) || !wait->recorded_in || !covering_wait()) return before_record(*wait);
        }
        const auto unrecorded = [&](const Ordering& wait) {
            return !wait.recorded_in && !follows_earlier(wait);
        };
        if (const Ordering* wait = waits_in(earlier_.stream, unrecorded);
            wait && clash_.second != Direction::load && earlier_.read_unwritten)
            return before_record(*wait);

        if (const Ordering* wait =
                waits_in(later.stream, [&](const Ordering& one) { return follows_earlier(one); }))
            return fmt::format("The cudaStreamWaitEvent at {} does not help: {}", line(wait->at, "this wait"),
                               what_event_misses(*wait));
        if (const Ordering* wait = covering_wait()) {
            return fmt::format(
                "The cudaStreamWaitEvent at {} is on another stream: it makes {} wait, but it is {} that "
                "has to.",
                line(wait->at, "this wait"), name(wait->stream), name(later.stream));
        }
        if (earlier_.read_unwritten && clash_.second != Direction::load) {
            return fmt::format(
                "Nothing had written what {} read. Issue {} first, then put both into one stream, or have "
                "{} wait for an event recorded after it.",
                earlier_.what, later.what, name(earlier_.stream));
        }
        if (const Ordering* record = covering_record(); record && record->stream == earlier_.stream) {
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

    const Ordering* covering_wait() const {
        return latest(Ordering::Kind::stream_wait,
                      [&](const Ordering& wait) { return covers_earlier(wait); });
    }

    std::string before_record(const Ordering& wait) {
        const std::string waited = line(wait.at, "this wait");
        const Ordering* record = covering_record(wait.event);
        return fmt::format(
            "The cudaStreamWaitEvent at {} came before the record of {}{}, so it waited for {}. A wait takes "
            "in only what has been recorded when it is called: issue the work, record, and then wait.",
            waited, name(wait.event), record ? " at " + line(record->at, "recorded here") : "",
            wait.recorded_in ? "an older record" : "nothing");
    }

    // Why a wait for an event did not take in the earlier operation.
    std::string what_event_misses(const Ordering& wait) {
        if (!wait.recorded_in) return fmt::format("{} had not been recorded yet.", name(wait.event));
        const std::string recorded = line(wait.recorded_at, "recorded here");
        std::string why =
            wait.recorded_in == earlier_.stream
                ? fmt::format("{} was recorded at {}, before {} was issued.", name(wait.event), recorded,
                              earlier_.what)
                : fmt::format("{} was last recorded at {}, in {} and not in {}.", name(wait.event), recorded,
                              name(wait.recorded_in), name(earlier_.stream));
        const Ordering* record = covering_record();
        if (record && record->event != wait.event)
            return why + fmt::format(" The wait is on another event than {}, which does follow that work.",
                                     name(record->event));
        return why + " An event stands for what was issued to its stream before the record.";
    }

    std::string useless_host_wait() {
        const auto since = [&](const Ordering& ordering) { return follows_earlier(ordering); };
        const auto covers = [&](const Ordering& ordering) { return covers_earlier(ordering); };
        if (const Ordering* query = latest(Ordering::Kind::failed_query, covers))
            return fmt::format("The {} at {} only asks, and the answer was \"not ready\". ", query->call,
                               line(query->at, "this does not wait"));
        if (const Ordering* wait = latest(Ordering::Kind::device_wait, since))
            return fmt::format("The {} at {} waits only for the current device, and that was device {}. ",
                               wait->call, line(wait->at, "this wait"), wait->stream->device);
        if (const Ordering* wait = latest(Ordering::Kind::host_wait, since)) {
            const std::string call = fmt::format("The {} at {}", wait->call, line(wait->at, "this wait"));
            if (wait->event) return fmt::format("{} does not help: {} ", call, what_event_misses(*wait));
            return fmt::format(
                "{} waits for another stream: for {}{}. ", call, name(wait->stream),
                wait->stream->kind == StreamKind::legacy && earlier_.stream->kind == StreamKind::non_blocking
                    ? ", which does not wait for a non-blocking one"
                    : "");
        }
        if (const Ordering* wait = covering_wait())
            return fmt::format("The cudaStreamWaitEvent at {} makes a stream wait, not the host. ",
                               line(wait->at, "this wait"));
        return {};
    }

    std::string buffer() const { return Buffer(sources_, clash_.region).name(); }

    std::string element() const {
        const Buffer buffer(sources_, clash_.region, clash_.access_bytes);
        if (clash_.access_bytes > 1 || clash_.region.shape.element_bytes != 0)
            return buffer.element(static_cast<std::int64_t>(clash_.offset));
        return clash_.offset == 0 ? buffer.name()
                                  : fmt::format("{} from byte {} on", buffer.name(), clash_.offset);
    }

    std::string line(const machine::HostStack& stack, std::string label) {
        const report::Position where = sources_.position(stack);
        if (where.line != 0 && where != finding_.where &&
            std::ranges::count(finding_.related, where, &report::Related::where) == 0)
            finding_.related.push_back({where, std::move(label)});
        return line_name(where, finding_.where);
    }

    std::string earlier_line() {
        if (sources_.position(earlier_.issued_at) == finding_.where) return "this same line";
        return line(earlier_.issued_at, "nothing waits for this");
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
    const std::deque<Ordering>& orderings_;
    const Clash& clash_;
    const Operation& earlier_;
    bool names_devices_ = false;  // Only where the program uses more than the first.
    report::Finding finding_;
};

}  // namespace

report::Finding explain_unordered(Sources& sources, const std::deque<Ordering>& orderings, const Clash& clash,
                                  const Operation& later) {
    Explainer explainer(sources, orderings, clash, later.issued_at);
    const bool one_graph = later.graph_launch != 0 && later.graph_launch == clash.earlier.graph_launch;
    return one_graph ? explainer.between_nodes(later) : explainer.between_streams(later);
}

report::Finding explain_host_access(Sources& sources, const std::deque<Ordering>& orderings,
                                    const Clash& clash) {
    return Explainer(sources, orderings, clash, current_host_stack()).with_host();
}

report::Finding explain_host_free(Sources& sources, const std::deque<Ordering>& orderings,
                                  const Clash& clash) {
    return Explainer(sources, orderings, clash, current_host_stack()).with_hosts_free();
}

std::string_view explain_free(const machine::Region& region) {
    return region.freed_in_stream ? "\ncudaFreeAsync takes its turn in a stream like a kernel, so it must be "
                                    "issued after the last work that uses the memory."
                                  : "";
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

std::string created_name(std::string_view line, std::string_view function, std::uint32_t ordinal) {
    constexpr auto none = std::string_view::npos;
    const std::size_t call = line.find(function);
    if (call == none || line.find(function, call + 1) != none) return {};  // Of two, it could be either.
    const std::size_t ampersand = line.find_first_not_of("( ", line.find('(', call));
    if (ampersand == none || line[ampersand] != '&') return {};
    line.remove_prefix(std::min(line.size(), line.find_first_not_of("( ", ampersand + 1)));
    std::string name(line.substr(0, line.find_first_of(",)")));
    name.erase(name.find_last_not_of(' ') + 1);
    if (name.empty() || name.find('(') != none) return {};

    const std::size_t open = name.find('[');
    const std::size_t close = name.find(']');
    if (open != none && close != none && open == name.rfind('[')) {
        const bool literal = name.find_first_not_of("0123456789", open + 1) == close;
        return literal ? name : name.replace(open + 1, close - open - 1, std::to_string(ordinal));
    }
    return ordinal == 0 ? name : fmt::format("{} #{}", name, ordinal + 1);
}

}  // namespace warpbook::simulator::detectors
