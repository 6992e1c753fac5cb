#include "simulator/estimate/warp_clock.hpp"

#include "simulator/machine/execution/warp.hpp"

namespace warpbook::simulator::estimate {
namespace {

using machine::RowId;

constexpr double branch_cycles = 12;

}  // namespace

void WarpClock::Value::include(const Value& other) {
    if (other.ready.cold > ready.cold) comes_from_memory = other.comes_from_memory;
    ready = later(ready, other.ready);
    varies = varies || other.varies;
}

WarpClock::WarpClock(const machine::Warp& warp) {
    const machine::Frame& kernel = warp.frame();
    for (const machine::Op& op : kernel.function->preamble)
        set_outputs(kernel, op, inputs_of(warp, kernel, op));
}

WarpClock::Stall WarpClock::advance(const machine::Executed& executed, const OpFacts& facts,
                                    const Step& step) {
    const machine::Op& op = *executed.op;
    if (facts.starts_instruction) exchange_ = {};
    Value value = inputs_of(*executed.warp, *executed.frame, op);
    value.ready = later(value.ready, stretch_start_);
    if (step.loads_from && !facts.is_read_only)
        value.ready = later(value.ready, last_store_[static_cast<int>(*step.loads_from)]);
    if (step.stores_to) {
        Cycles& last = last_store_[static_cast<int>(*step.stores_to)];
        last = later(last, value.ready);
    }

    Stall stall{.is_for_memory = value.comes_from_memory};
    if (step.busy > 0) {
        stall.cycles = later(now_, value.ready) - now_;
        now_ = now_ + stall.cycles + step.busy;
    }
    value.ready = value.ready + step.latency + facts.cost.latency;
    value.comes_from_memory = value.comes_from_memory || step.loads_from == Space::global;
    value.varies = value.varies || op.flow == machine::Flow::collective || step.loads_from == Space::local ||
                   op.role >= machine::Role::accumulate;
    if (op.flow == machine::Flow::collective) exchange_ = value;
    set_outputs(*executed.frame, op, value);
    if (facts.ends_stretch) stall.cycles = stall.cycles + wait_until(now_ + step.latency + branch_cycles);
    return stall;
}

Cycles WarpClock::wait_until(Cycles time) {
    const Cycles waited = later(now_, time) - now_;
    stretch_start_ = now_ = now_ + waited;
    return waited;
}

Cycles WarpClock::wait_for_copy() {
    if (copies_.empty()) return {};
    const Cycles waited = wait_until(copies_.front());
    copies_.pop_front();
    return waited;
}

bool WarpClock::repeats_divisor(const machine::Frame& frame, const machine::Operand& divisor) {
    const std::pair key{frame.base + divisor.row.index, value_in(frame, divisor).ready.cold};
    return divisor.row.bank == RowId::Bank::constants || std::exchange(last_divisor_, key) == key;
}

WarpClock::Value WarpClock::value_in(const machine::Frame& frame, const machine::Operand& operand) {
    if (operand.bytes == 0 || operand.row.bank == RowId::Bank::constants) return {};
    if (operand.row.bank == RowId::Bank::stack) return exchange_;
    const std::size_t row = frame.base + operand.row.index;
    return row < rows_.size() ? rows_[row] : Value{};
}

WarpClock::Value WarpClock::inputs_of(const machine::Warp& warp, const machine::Frame& frame,
                                      const machine::Op& op) {
    Value value = value_in(frame, op.address.base);
    for (const machine::Operand& input : op.in) value.include(value_in(frame, input));
    if (op.flow == machine::Flow::collective) value.include(exchange_);
    if (op.guarded) value.include({value_in(frame, {op.guard, 1}).ready});
    // A special register, such as threadIdx.x.
    if (op.in.size() == 0 && op.out.size() == 1 && op.role == machine::Role::none &&
        op.flow == machine::Flow::next) {
        const machine::Row& words = warp.registers[op.out[0].row];
        value.varies = std::ranges::count(words, words[0]) != machine::warp_size;
    }
    return value;
}

void WarpClock::set_outputs(const machine::Frame& frame, const machine::Op& op, const Value& value) {
    if (rows_.size() < frame.base + frame.function->rows) rows_.resize(frame.base + frame.function->rows);
    for (const machine::Operand& out : op.out) {
        if (out.row.bank == RowId::Bank::stack) {
            exchange_.include(value);
        } else {
            std::fill_n(&rows_[frame.base + out.row.index], out.rows(), value);
        }
    }
}

}  // namespace warpbook::simulator::estimate
