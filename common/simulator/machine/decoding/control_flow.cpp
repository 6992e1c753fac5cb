#include "simulator/machine/decoding/control_flow.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <utility>

namespace warpbook::simulator::machine {
namespace {

struct BasicBlock {
    std::uint32_t first = 0;
    std::uint32_t end = 0;
    std::vector<std::uint32_t> successors{};
    std::uint32_t visit = 0;
};

std::vector<std::uint32_t> targets_of(const Function& function, const Op& op) {
    if (op.flow == Flow::branch) return {op.jump_to};
    if (op.flow == Flow::branch_by_index) return function.jump_tables[op.jump_table];
    return {};
}

bool falls_through(const Op& op) {
    const bool leaves = op.flow == Flow::branch || op.flow == Flow::branch_by_index || op.flow == Flow::ret ||
                        op.flow == Flow::exit;
    return !leaves || op.guarded;
}

std::vector<BasicBlock> basic_blocks(const Function& function) {
    const auto& code = function.code;
    std::vector<BasicBlock> blocks;
    std::vector<std::uint32_t> block_of(code.size());
    for (std::uint32_t at = 0; at < code.size(); ++at) {
        if (code[at].joins) blocks.push_back({at});
        blocks.back().end = at + 1;
        block_of[at] = blocks.size() - 1;
    }
    for (BasicBlock& block : blocks) {
        const Op& last = code[block.end - 1];
        for (const std::uint32_t target : targets_of(function, last))
            block.successors.push_back(block_of[target]);
        if (falls_through(last)) block.successors.push_back(block_of[block.end]);
        // What is visited first is ranked last; this keeps the source's order where there is a choice.
        std::ranges::sort(block.successors, std::greater{});
    }
    return blocks;
}

// Bourdoncle's weak topological order, built back to front.
class WeakTopologicalOrder {
public:
    explicit WeakTopologicalOrder(std::vector<BasicBlock>& blocks) : blocks_(blocks) { visit(0); }

    std::vector<std::uint32_t> blocks() const { return {reversed_.rbegin(), reversed_.rend()}; }

private:
    static constexpr std::uint32_t placed = std::numeric_limits<std::uint32_t>::max();

    // The earliest visit that can be reached from the block.
    std::uint32_t visit(std::uint32_t block) {
        path_.push_back(block);
        const std::uint32_t own = blocks_[block].visit = ++visits_;
        std::uint32_t earliest = placed;
        for (const std::uint32_t next : blocks_[block].successors) {
            earliest = std::min(earliest, blocks_[next].visit == 0 ? visit(next) : blocks_[next].visit);
        }
        if (earliest < own) return earliest;
        // The block heads a loop, or is in none. Order the loop's body afresh, without the way back.
        blocks_[block].visit = placed;
        for (; path_.back() != block; path_.pop_back()) blocks_[path_.back()].visit = 0;
        path_.pop_back();
        for (const std::uint32_t next : blocks_[block].successors) {
            if (blocks_[next].visit == 0) visit(next);
        }
        reversed_.push_back(block);
        return placed;
    }

    std::vector<BasicBlock>& blocks_;
    std::vector<std::uint32_t> path_;
    std::vector<std::uint32_t> reversed_;
    std::uint32_t visits_ = 0;
};

}  // namespace

void mark_joins(Function& function) {
    auto& code = function.code;
    for (Op& op : code) op.joins = &op == code.data();
    for (std::size_t at = 0; at < code.size(); ++at) {
        for (const std::uint32_t target : targets_of(function, code[at])) code[target].joins = true;
        if (code[at].flow != Flow::next && at + 1 < code.size()) code[at + 1].joins = true;
    }
}

void rank_ops(Function& function) {
    mark_joins(function);
    std::vector<BasicBlock> blocks = basic_blocks(function);
    const WeakTopologicalOrder order(blocks);
    std::uint32_t rank = 0;
    for (const std::uint32_t block : order.blocks()) {
        for (std::uint32_t at = blocks[block].first; at < blocks[block].end; ++at)
            function.code[at].rank = rank++;
    }
}

std::vector<RowRange> rows_read_before_written(const Function& function, std::uint32_t first_row) {
    using Rows = std::vector<std::uint64_t>;
    const std::vector<BasicBlock> blocks = basic_blocks(function);
    std::vector<Rows> live_in(blocks.size(), Rows(function.rows / 64 + 1));
    for (bool changed = true; std::exchange(changed, false);) {
        for (std::size_t number = blocks.size(); number-- > 0;) {
            Rows live(live_in[number].size());
            for (const std::uint32_t next : blocks[number].successors) {
                std::ranges::transform(live, live_in[next], live.begin(), std::bit_or{});
            }
            const auto set = [&live](const Operand& operand, std::uint64_t needed) {
                if (operand.row.bank != RowId::Bank::frame) return;
                for (std::uint32_t row = operand.row.index; row < operand.row.index + operand.rows(); ++row) {
                    live[row / 64] = (live[row / 64] & ~(1ULL << row % 64)) | needed << row % 64;
                }
            };
            for (std::uint32_t at = blocks[number].end; at-- > blocks[number].first;) {
                const Op& op = function.code[at];
                for (int i = 0; i < op.out.size() && !op.guarded; ++i) set(op.out[i], 0);
                for (const Operand& input : op.in) set(input, 1);
                set(op.address.base, 1);
                if (op.guarded) set({op.guard, 1}, 1);
            }
            changed |= live != live_in[number];
            live_in[number] = std::move(live);
        }
    }
    std::vector<RowRange> rows;
    for (std::uint32_t row = first_row; row < function.rows; ++row) {
        if ((live_in[0][row / 64] >> row % 64 & 1) != 0) rows.push_back({RowId(row), 1});
    }
    return rows;
}

}  // namespace warpbook::simulator::machine
