// It all rests on rows that are settled: written by one op alone, which runs before any op that reads them. A
// settled row can stand in for a copy of it anywhere.
#include "simulator/machine/decoding/simplify.hpp"

#include <algorithm>
#include <numeric>

#include "simulator/machine/decoding/control_flow.hpp"
#include "simulator/machine/instructions/arithmetic/addressing.hpp"
#include "simulator/machine/instructions/families.hpp"

namespace warpbook::simulator::machine {
namespace {

// Larger shifts pack fields, of which some may be padding.
constexpr std::uint32_t largest_index_shift = 7;
constexpr std::size_t most_ops_compared = 64;

template <class Visit>
void for_each_input(Op& op, Visit visit) {
    for (Operand& input : op.in) visit(input);
    visit(op.address.base);
    if (!op.guarded) return;
    Operand guard{op.guard, 1};
    visit(guard);
    op.guard = guard.row;
}

bool compute_alike(const Op& one, const Op& other) {
    const auto same_value = [](const Operand& a, const Operand& b) {
        return a.row == b.row && a.bytes == b.bytes && a.is_signed == b.is_signed;
    };
    return one.run == other.run && one.out[0].bytes == other.out[0].bytes &&
           std::ranges::equal(one.in, other.in, same_value);
}

class Simplifier {
public:
    Simplifier(Function& function, std::uint32_t first_register, bool is_kernel)
        : function_(function),
          code_(function.code),
          is_kernel_(is_kernel),
          rows_(function.rows),
          dropped_(code_.size()),
          by_rank_(code_.size()) {
        std::iota(by_rank_.begin(), by_rank_.end(), 0);
        std::ranges::stable_sort(by_rank_, {}, [&](std::uint32_t at) { return code_[at].rank; });
        find_settled_rows(first_register);
    }

    void run() {
        std::vector<const Op*> earlier;  // In this basic block.
        for (const std::uint32_t at : by_rank_) {
            Op& op = code_[at];
            if (op.joins || earlier.size() == most_ops_compared) earlier.clear();
            use_stand_ins(op);
            if (is_movable(op)) define(op, earlier);
        }
        drop_unused();
        for (const std::uint32_t at : by_rank_) {
            if (!dropped_[at] && is_movable(code_[at]) && facts(code_[at].out[0].row)->is_invariant) {
                function_.preamble.push_back(code_[at]);
                dropped_[at] = true;
            }
        }
        list_invariant_guards();
        shorten_jumps();
        close_gaps();
    }

private:
    struct RowFacts {
        bool is_settled = false;
        bool is_invariant = false;  // The same in every block.
        std::optional<RowId> stand_in{};
        const Op* writer = nullptr;  // If that is pure, and has settled inputs.
        std::uint32_t readers = 0;
    };

    RowFacts* facts(RowId row) { return row.bank == RowId::Bank::frame ? &rows_[row.index] : nullptr; }

    template <class Visit>
    void for_each_row(const Operand& operand, Visit visit) {
        for (int word = 0; word < operand.rows() && facts(operand.row); ++word)
            visit(*facts(operand.row + word));
    }

    bool all_rows(const Operand& operand, bool RowFacts::*property) {
        bool holds = operand.row.bank != RowId::Bank::stack;
        for_each_row(operand, [&](const RowFacts& row) { holds = holds && row.*property; });
        return holds;
    }

    void find_settled_rows(std::uint32_t first_register) {
        std::vector<int> writes(rows_.size());
        for (const Op& op : code_) {
            for (const Operand& out : op.out)
                for_each_row(out,
                             [&](const RowFacts& row) { writes[&row - rows_.data()] += op.guarded ? 2 : 1; });
        }
        for (const RowRange& unset : function_.unset_registers) writes[unset.first.index] = 2;
        for (std::uint32_t row = first_register; row < rows_.size(); ++row)
            rows_[row].is_settled = writes[row] == 1;
        if (!is_kernel_) return;
        for (const RowRange& parameter : function_.parameters)
            std::fill_n(facts(parameter.first), parameter.count, RowFacts{true, true});
    }

    bool is_movable(const Op& op) {
        return op.purity != Purity::impure && op.out.size() == 1 &&
               all_rows(op.out[0], &RowFacts::is_settled) &&
               std::ranges::all_of(op.in,
                                   [&](const Operand& in) { return all_rows(in, &RowFacts::is_settled); });
    }

    std::optional<std::uint32_t> constant_in(RowId row) const {
        if (row.bank != RowId::Bank::constants) return std::nullopt;
        return function_.constants[row.index][0];
    }

    RowId add_constant(std::uint32_t low, std::uint32_t high) {
        auto& rows = function_.constants;
        const auto [known, added] = constants_.try_emplace({low, high}, rows.size(), RowId::Bank::constants);
        if (added) rows.insert(rows.end(), {broadcast(low), broadcast(high)});
        return known->second;
    }

    RowId stand_in_for(RowId row) { return facts(row) ? facts(row)->stand_in.value_or(row) : row; }

    void use_stand_ins(Op& op) {
        for_each_input(op, [&](Operand& in) {
            if (in.bytes == 0 || in.rows() > 2) return;
            const RowId low = stand_in_for(in.row);
            const RowId high = in.rows() == 2 ? stand_in_for(in.row + 1) : low + 1;
            if (high == low + 1) {
                in.row = low;
            } else if (const auto first = constant_in(low), second = constant_in(high); first && second) {
                in.row = add_constant(*first, *second);
            }
        });
        if (const Op* negation = op.guarded ? writer_of(op.guard, run_negation) : nullptr) {
            op.guard = negation->in[0].row;
            op.guard_negated = !op.guard_negated;
        }
    }

    const Op* writer_of(RowId row, Handler run) {
        const Op* writer = facts(row) ? facts(row)->writer : nullptr;
        return writer && writer->run.function == run && writer->out[0].row == row ? writer : nullptr;
    }

    // Notes what is known of the op's output.
    void define(Op& op, std::vector<const Op*>& earlier) {
        if (op.run.function == run_wide_shift_left) fuse_with_extension(op);
        const Operand& out = op.out[0];
        const bool is_invariant = is_kernel_ && op.purity == Purity::within_launch &&
                                  std::ranges::all_of(op.in, [&](const Operand& in) {
                                      return all_rows(in, &RowFacts::is_invariant);
                                  });
        const auto same =
            std::ranges::find_if(earlier, [&](const Op* other) { return compute_alike(op, *other); });
        std::optional<RowId> stand_in;
        if (op.run.function == run_copy) {
            stand_in = op.in[0].row;
        } else if (op.run.function == run_extension && constant_in(op.in[0].row)) {
            const std::uint32_t word = constant_in(op.in[0].row).value_or(0);
            stand_in = add_constant(word, op.in[0].is_signed ? -(word >> 31) : 0);
        } else if (same != earlier.end()) {
            stand_in = (*same)->out[0].row;
        } else {
            earlier.push_back(&op);
        }
        for (int word = 0; word < out.rows(); ++word)
            *facts(out.row + word) = {true, is_invariant,
                                      stand_in ? std::optional(*stand_in + word) : std::nullopt, &op};
    }

    void fuse_with_extension(Op& shift) {
        const Op* extension = writer_of(shift.in[0].row, run_extension);
        const std::uint32_t bits = constant_in(shift.in[1].row).value_or(0);
        if (!extension || bits == 0 || bits > largest_index_shift) return;
        shift.run = shifted_extension(static_cast<int>(bits));
        shift.in = extension->in;
    }

    void drop_unused() {
        const auto count_reads = [&](Op& op, int change) {
            for_each_input(op, [&](const Operand& in) {
                for_each_row(in, [&](RowFacts& row) { row.readers += change; });
            });
        };
        for (Op& op : code_) count_reads(op, 1);
        for (std::size_t rank = by_rank_.size(); rank-- > 0;) {
            Op& op = code_[by_rank_[rank]];
            const bool is_atomic = op.role == Role::accumulate || op.role == Role::bound;
            if ((op.purity == Purity::impure && !is_atomic) || op.out.size() != 1 ||
                !all_rows(op.out[0], &RowFacts::is_settled))
                continue;
            bool is_read = false;
            for_each_row(op.out[0], [&](const RowFacts& row) { is_read = is_read || row.readers > 0; });
            if (is_read) continue;
            if (is_atomic) {
                op.out = {};
            } else {
                dropped_[by_rank_[rank]] = true;
                count_reads(op, -1);
            }
        }
    }

    void list_invariant_guards() {
        auto& guards = function_.invariant_guards;
        for (Op& op : code_) {
            if (!is_kernel_ || !op.guarded || !all_rows({op.guard, 1}, &RowFacts::is_invariant) ||
                guards.size() == INT16_MAX)
                continue;
            op.invariant_guard = static_cast<std::int16_t>(guards.size());
            guards.push_back(op.guard);
        }
    }

    std::uint32_t first_kept(std::uint32_t at) const {
        while (dropped_[at]) ++at;
        return at;
    }

    // A loop's way back stays as it is, since that is where its lanes meet.
    bool only_jumps_ahead(const Op& op) const {
        return op.flow == Flow::branch && !op.guarded && code_[first_kept(op.jump_to)].rank > op.rank;
    }

    void shorten_jumps() {
        for (auto at = static_cast<std::uint32_t>(code_.size()); at-- > 0;) {
            Op& op = code_[at];
            if (op.flow != Flow::branch) continue;
            while (only_jumps_ahead(code_[first_kept(op.jump_to)]) &&
                   code_[first_kept(op.jump_to)].rank > op.rank)
                op.jump_to = code_[first_kept(op.jump_to)].jump_to;
            dropped_[at] = only_jumps_ahead(op) && first_kept(op.jump_to) == first_kept(at + 1);
        }
    }

    void close_gaps() {
        std::vector<std::uint32_t> new_place(code_.size());
        std::uint32_t kept = 0;
        for (std::uint32_t at = 0; at < code_.size(); ++at) {
            new_place[at] = kept;
            if (!dropped_[at]) code_[kept++] = code_[at];
        }
        code_.resize(kept);
        for (Op& op : code_) op.jump_to = new_place[op.jump_to];
        for (auto& table : function_.jump_tables) {
            for (std::uint32_t& target : table) target = new_place[target];
        }
        mark_joins(function_);
    }

    Function& function_;
    std::vector<Op>& code_;
    bool is_kernel_;
    std::vector<RowFacts> rows_;
    std::vector<bool> dropped_;  // For each op.
    std::vector<std::uint32_t> by_rank_;
    std::map<std::pair<std::uint32_t, std::uint32_t>, RowId> constants_;
};

}  // namespace

void simplify(Function& function, std::uint32_t first_register, bool is_kernel) {
    Simplifier(function, first_register, is_kernel).run();
}

}  // namespace warpbook::simulator::machine
