#include "simulator/runtime/streams/scheduling.hpp"

#include <algorithm>
#include <utility>

#include "simulator/runtime/peers.hpp"
#include "simulator/runtime/streams/capture.hpp"
#include "simulator/wording/declared_arrays.hpp"

namespace warpbook::simulator::runtime {
namespace {

using wording::SyncCall;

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

SyncCall sync_call_on(const Event& event, SyncCall::Kind kind, const Call& call, const Stream* stream) {
    return {.kind = kind,
            .call = call.name,
            .at = call.stack,
            .stream = stream ? &stream->name : nullptr,
            .event = &event.creation,
            .recorded_in = event.recorded_in ? &event.recorded_in->name : nullptr,
            .recorded_at = event.recorded_at,
            .covers = event.clock};
}

detectors::StreamOrder& stream_order(const Call& call) {
    return call.runtime.host_detectors.stream_order;
}

void log_wait(const Call& call, const Stream* stream, const VectorClock& clock, Step step) {
    const StreamClock::Span span = call.runtime.estimator.host_waits(clock);
    step.begin_seconds = span.begin;
    step.end_seconds = span.end;
    log_step(call, stream, std::move(step));
}

// A kernel's own finding has the better line. This is for copies, fills and libraries' routines.
void hold_to_declarations(const Call& call, const Work& work, Effect& effect) {
    for (const auto& [region, touches] : effect.footprint) {
        if (!region->contents.array ||
            (touches[Direction::store].empty() && touches[Direction::atomic].empty()))
            continue;
        if (work.kind == Step::Kind::kernel) region->contents.forget_copy();
        if (effect.finding || !region->contents.is_read_only()) continue;
        effect.finding = wording::explain_read_only(
            work.what.starts_with("the ") ? wording::capitalized(work.what) : work.what,
            *region->contents.array);
        effect.finding->where = call.position();
    }
}

void finish_waiting(Call& call, const VectorClock& clock) {
    Runtime& runtime = call.runtime;
    runtime.host_waited(call, clock);
    runtime.pools.host_waited();
    if (runtime.sampled_run) runtime.sampled_run->host_waited();
    runtime.devices.flush_printed();
    if (runtime.streams.is_complete(runtime.reporter.held_operation()) || runtime.devices.has_failed())
        runtime.reporter.release();
    if (runtime.devices.has_failed()) call.fail(runtime.devices.make_error_sticky());
}

}  // namespace

void submit(Call& call, Stream& stream, const Work& work) {
    if (work.kind == Step::Kind::kernel) require_own_stream(call, stream);
    if (is_captured(call, stream)) return capture_node(stream, node_for(call, work));
    remark_if_left_out_of_capture(call, work);
    perform(call, call.runtime.streams.advance(stream), work);
}

void perform(Call& call, StreamSlot slot, const Work& work) {
    Runtime& runtime = call.runtime;
    if (runtime.devices.has_failed()) return;
    wording::Operation operation{work.what,         &slot.stream.name, slot.queue.last(),
                                 slot.queue.clock,  call.stack,        stream_order(call).next_sequence(),
                                 slot.graph_launch, work.synchronous};
    operation.stream_setter = work.stream_setter;
    operation.role = work.role;
    // The program may reuse pageable memory as soon as the call returns.
    if (work.pageable) runtime.backlog.wait_for(call, operation.clock);
    if (runtime.backlog.holds_any_of(operation.clock))
        return runtime.backlog.add(call,
                                   {std::move(operation), std::move(slot), work, call.name, call.device});
    call.operation = &operation;
    if (runtime.sampled_run) SampledRun::before(work);
    const std::uint64_t rewritten = runtime.activity.bytes_changed(runtime.devices.memory());
    Effect effect = work.run(call);
    call.operation = nullptr;
    effect.bytes_rewritten_by_host = rewritten;
    runtime.activity.bytes_changed(runtime.devices.memory());
    if (!effect.rest) return conclude(call, std::move(slot), operation, work, std::move(effect));
    runtime.backlog.add(call,
                        {std::move(operation), std::move(slot), work, call.name, call.device, effect.rest});
}

void conclude(Call& call, StreamSlot slot, wording::Operation& operation, const Work& work, Effect effect) {
    Runtime& runtime = call.runtime;
    if (work.kind == Step::Kind::kernel) {
        if (auto finding = find_other_devices_memory(call, effect.footprint)) {
            // The kernel's own finding has the better line. Accesses to the wrong device need no ordering.
            if (!effect.finding || effect.finding->kind() != finding->kind())
                effect.finding = std::move(finding);
            effect.footprint.clear();
            runtime.devices.kernel_failed(cudaErrorIllegalAddress);
        }
        remark_on_unset_constants(call, effect.footprint);
        if (work.may_be_overlapped) runtime.streams.note_kernel(operation, effect.footprint);
    }
    hold_to_declarations(call, work, effect);
    const StreamClock::Span span = runtime.estimator.work_ran(call, operation, work, effect);
    if (runtime.activity.logs_steps()) {
        Step step = step_for(work, effect.footprint);
        step.begin_seconds = span.begin;
        step.end_seconds = span.end;
        step.id = operation.id;
        step.bytes_rewritten_by_host = effect.bytes_rewritten_by_host;
        step.after = std::move(slot.after);
        log_step(call, &slot.queue, std::move(step));
    }
    if (work.kind == Step::Kind::download && runtime.host_detectors.non_finite.any()) {
        for (const auto& [region, touches] : effect.footprint) {
            for (const auto& run : touches[Direction::load].runs())
                runtime.host_detectors.non_finite.reached_host(*region, run);
        }
    }
    runtime.remark_on_non_finite();

    operation.talked_to_host = effect.talked_to_host;
    operation.read_unwritten = effect.finding && effect.finding->kind() == report::Kind::uninitialized;
    // A missing wait comes first: it may be why the kernel went wrong.
    if (const auto finding = stream_order(call).issued(operation, std::move(effect.footprint)))
        runtime.reporter.report(*finding);
    if (!effect.finding) return;
    if (operation.graph_launch != 0 && effect.finding->where != call.position())
        effect.finding->related.push_back({call.position(), "put into a graph here"});
    if (operation.read_unwritten && runtime.streams.all().size() > 1) {
        // Another stream may yet be given the write that this was meant to wait for.
        runtime.reporter.hold(*effect.finding, call.position(), operation.id);
    } else {
        runtime.reporter.report(*effect.finding);
    }
}

void record_event(Call& call, StreamSlot slot, Event& event) {
    event.clock = slot.queue.clock;
    event.record = slot.queue.last();
    event.recorded_in = &slot.stream;
    event.recorded_at = call.stack;
    if (event.timed) call.runtime.estimator.event_recorded(call, event.record, event.clock);
    event.captured = {};
    stream_order(call).remember(sync_call_on(event, SyncCall::Kind::record, call, &slot.stream));
    log_step(call, std::move(slot), {Step::Kind::event_record, call.name});
}

void make_stream_wait(Call& call, StreamSlot slot, const Event& event) {
    slot.queue.clock.join(event.clock);
    if (event.recorded_in) slot.after.push_back({event.record, Step::Cause::event});
    stream_order(call).remember(sync_call_on(event, SyncCall::Kind::stream_wait, call, &slot.stream));
    log_step(call, std::move(slot), {Step::Kind::event_wait, call.name});
}

void host_wait(Call& call, const VectorClock& clock) {
    Step step{Step::Kind::host_wait, call.name};
    for (const Stream& stream : call.runtime.streams.all()) {
        const Step::Id last{stream.name.number, clock[stream.name.number]};
        if (!call.runtime.streams.is_complete(last)) step.after.push_back({last, Step::Cause::host});
    }
    log_wait(call, nullptr, clock, std::move(step));
    finish_waiting(call, clock);
}

void host_wait(Call& call, const Stream& stream) {
    const VectorClock clock = call.runtime.streams.completion(stream);
    Step step{
        .kind = Step::Kind::host_wait, .what = call.name, .after = call.runtime.streams.predecessors(stream)};
    std::erase_if(step.after, [&](const Step::Edge& edge) { return !clock.includes(edge.from); });
    log_wait(call, &stream, clock, std::move(step));
    stream_order(call).remember(
        {.kind = SyncCall::Kind::host_wait, .call = call.name, .at = call.stack, .stream = &stream.name});
    finish_waiting(call, clock);
}

void host_wait(Call& call, const Event& event) {
    log_wait(
        call, nullptr, event.clock,
        {.kind = Step::Kind::host_wait, .what = call.name, .after = {{event.record, Step::Cause::event}}});
    stream_order(call).remember(sync_call_on(event, SyncCall::Kind::host_wait, call, nullptr));
    finish_waiting(call, event.clock);
}

void log_step(const Call& call, StreamSlot slot, Step step) {
    step.id = slot.queue.last();
    step.after = std::move(slot.after);
    log_step(call, &slot.queue, std::move(step));
}

void log_step(const Call& call, const Stream* stream, Step step) {
    step.host_thread = std::hash<std::thread::id>{}(std::this_thread::get_id());
    if (stream) {
        step.device = stream->name.device;
        step.stream_kind = stream->name.kind;
        step.stream_handle = address_of(Streams::handle_of(*stream));
    }
    call.runtime.activity.add(std::move(step), call.stack, stream ? &stream->name : nullptr);
}

}  // namespace warpbook::simulator::runtime
