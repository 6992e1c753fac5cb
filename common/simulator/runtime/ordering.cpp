// The part of Runtime that puts work into streams, records events and waits, and keeps the steps for a
// timeline.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "simulator/runtime/capture.hpp"
#include "simulator/runtime/peers.hpp"

namespace warpbook::simulator::runtime {
namespace {

using detectors::Ordering;

// What an operation costs on the device's clock beyond its instructions, so that events never coincide.
constexpr std::uint64_t ticks_per_operation = 1000;

Step step_for(const Work& work, const detectors::Footprint& footprint) {
    Step step{
        .kind = work.kind, .what = work.what, .pageable = work.pageable, .synchronous = work.synchronous};
    std::uint64_t read = 0;
    std::uint64_t written = 0;
    for (const auto& [region, touches] : footprint) {
        const std::uint64_t loaded = touches[Direction::load].size();
        const std::uint64_t stored = touches[Direction::store].size() + touches[Direction::atomic].size();
        if (loaded > 0 && region->labelled) step.reads.push_back(region->shape.name);
        if (stored > 0 && region->labelled) step.writes.push_back(region->shape.name);
        read += loaded;
        written += stored;
    }
    step.bytes = work.kind == Step::Kind::kernel ? std::max(read, written) : work.bytes;
    return step;
}

Ordering ordering_on(const Event& event, Ordering::Kind kind, const Call& call, const Stream* stream) {
    return {.kind = kind,
            .call = call.name,
            .at = call.stack,
            .stream = stream ? &stream->name : nullptr,
            .event = &event.creation,
            .recorded_in = event.recorded_in ? &event.recorded_in->name : nullptr,
            .recorded_at = event.recorded_at,
            .covers = event.clock};
}

}  // namespace

Work host_function(std::function<void()> function) {
    const auto run = [function = std::move(function)](Call& running) {
        this_thread().in_host_function = true;
        Effect effect{running.runtime.host_watch.footprint_of(function)};
        this_thread().in_host_function = false;
        return effect;
    };
    return {"the host function", run, Step::Kind::host_function};
}

void Runtime::submit(Call& call, Stream& stream, const Work& work) {
    if (work.kind == Step::Kind::kernel) require_own_stream(call, stream);
    if (is_captured(call, stream)) return capture_node(stream, node_for(call, work));
    remark_if_left_out_of_capture(call, work);
    perform(call, streams.advance(stream), work);
}

void Runtime::perform(Call& call, Turn turn, const Work& work) {
    if (unnoticed_error_ != cudaSuccess) return;
    detectors::Operation operation{work.what,  &turn.stream.name, turn.lane.last(),  turn.lane.clock,
                                   call.stack, next_sequence(),   turn.graph_launch, work.synchronous};
    operation.stream_setter = work.stream_setter;
    operation.role = work.role;
    device.clock += ticks_per_operation;
    Effect effect = work.run(call);
    if (work.kind == Step::Kind::kernel) {
        if (auto finding = find_other_devices_memory(call, effect.footprint)) {
            // The kernel's own finding has the better line. What it touched on the wrong device needs no
            // order.
            if (!effect.finding || effect.finding->kind() != finding->kind())
                effect.finding = std::move(finding);
            effect.footprint.clear();
            kernel_failed(cudaErrorIllegalAddress);
        }
        remark_on_unset_constants(call, effect.footprint);
    }
    if (counting_) note(call, std::move(turn), step_for(work, effect.footprint));

    operation.read_unwritten = effect.finding && effect.finding->kind() == report::Kind::uninitialized;
    // A missing wait comes first: it may be why the kernel went wrong.
    if (const auto finding = order.issued(operation, std::move(effect.footprint))) reporter.report(*finding);
    if (!effect.finding) return;
    if (operation.graph_launch != 0 && effect.finding->where != call.position())
        effect.finding->related.push_back({call.position(), "put into a graph here"});
    if (operation.read_unwritten && streams.all_streams().size() > 1) {
        // Another stream may yet be given the write that this was meant to wait for.
        if (reporter.hold(*effect.finding, call.position())) held_until_ = operation.id;
    } else {
        reporter.report(*effect.finding);
    }
}

void Runtime::record(Call& call, Turn turn, Event& event) {
    event.clock = turn.lane.clock;
    event.record = turn.lane.last();
    event.recorded_in = &turn.stream;
    event.recorded_at = call.stack;
    event.ticks = ++device.clock;
    event.captured = {};
    remember(ordering_on(event, Ordering::Kind::record, call, &turn.stream));
    note(call, std::move(turn), {Step::Kind::event_record, call.name});
}

void Runtime::make_stream_wait(Call& call, Turn turn, const Event& event) {
    turn.lane.clock.join(event.clock);
    if (event.recorded_in) turn.after.push_back({event.record, Step::Cause::event});
    remember(ordering_on(event, Ordering::Kind::stream_wait, call, &turn.stream));
    note(call, std::move(turn), {Step::Kind::event_wait, call.name});
}

void Runtime::wait(Call& call, const Clock& clock) {
    Step step{Step::Kind::host_wait, call.name};
    for (const Stream& stream : streams.all_streams()) {
        const Step::Id last{stream.name.number, clock[stream.name.number]};
        if (!streams.host.includes(last)) step.after.push_back({last, Step::Cause::host});
    }
    note(call, nullptr, std::move(step));
    finish_waiting(call, clock);
}

void Runtime::wait(Call& call, const Stream& stream) {
    const Clock clock = streams.completion(stream);
    Step step{.kind = Step::Kind::host_wait, .what = call.name, .after = streams.predecessors(stream)};
    std::erase_if(step.after, [&](const Step::Edge& edge) { return !clock.includes(edge.from); });
    note(call, &stream, std::move(step));
    remember(
        {.kind = Ordering::Kind::host_wait, .call = call.name, .at = call.stack, .stream = &stream.name});
    finish_waiting(call, clock);
}

void Runtime::wait(Call& call, const Event& event) {
    note(call, nullptr,
         {.kind = Step::Kind::host_wait, .what = call.name, .after = {{event.record, Step::Cause::event}}});
    remember(ordering_on(event, Ordering::Kind::host_wait, call, nullptr));
    finish_waiting(call, event.clock);
}

void Runtime::finish_waiting(Call& call, const Clock& clock) {
    streams.host.join(clock);
    order.host_waited(streams.host);
    pools.host_waited();
    flush_printed();
    if (streams.host.includes(held_until_) || unnoticed_error_ != cudaSuccess) reporter.release();
    if (unnoticed_error_ != cudaSuccess) call.fail(sticky_error_ = unnoticed_error_);
}

void Runtime::remember(Ordering ordering) {
    ordering.sequence = next_sequence();
    order.remember(std::move(ordering));
}

void Runtime::note(const Call& call, Turn turn, Step step) {
    step.id = turn.lane.last();
    step.after = std::move(turn.after);
    note(call, &turn.lane, std::move(step));
}

void Runtime::note(const Call& call, const Stream* stream, Step step) {
    if (!counting_) return;
    step.host_thread = std::hash<std::thread::id>{}(std::this_thread::get_id());
    if (stream) {
        step.device = stream->name.device;
        step.stream_kind = stream->name.kind;
        step.stream_handle = address_of(Streams::handle_of(*stream));
    }
    counting_->activity.steps.push_back(std::move(step));
    counting_->step_stacks.push_back(call.stack);
    counting_->step_streams.push_back(stream ? &stream->name : nullptr);
}

}  // namespace warpbook::simulator::runtime
