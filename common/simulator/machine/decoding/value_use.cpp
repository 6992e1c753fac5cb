// Each row gets the traits of all that is ever written to it, until nothing changes. The order of the ops
// plays no part, which loses little: unoptimised code has a register for each value.
#include "simulator/machine/decoding/value_use.hpp"

#include <algorithm>
#include <memory>
#include <set>
#include <utility>

#include "simulator/machine/instructions/families.hpp"
#include "simulator/machine/memory/addresses.hpp"

namespace warpbook::simulator::machine {
namespace {

using Traits = std::uint64_t;

namespace trait {
constexpr Traits value = 1;     // Computed from the value.
constexpr Traits chosen = 2;    // Set in a branch that the value decides.
constexpr Traits answer = 4;    // From an atomic that the value leads to.
constexpr Traits varies = 8;    // May differ between threads.
constexpr Traits local = 16;    // Points into a frame.
constexpr int first_array = 8;  // Each further bit is for pointers into one shared array.
constexpr int arrays = 64 - first_array;
constexpr Traits shared = ~Traits{0} << first_array;
constexpr Traits influenced = value | chosen;
}  // namespace trait

constexpr std::size_t most_activations = 2000;
constexpr std::uint32_t deepest_activation = 48;

// The ops that run or not as the branch at `from` decides. Its arms meet again where a warp's lanes would.
std::set<std::uint32_t> ops_decided_by(const Function& function, std::uint32_t from) {
    constexpr std::uint32_t end = ~0U;
    std::set<std::uint32_t> decided;
    std::map<std::uint32_t, std::uint32_t> by_rank;
    const auto reach = [&](std::uint32_t at) {
        if (!decided.contains(at)) by_rank[function.code[at].rank] = at;
    };
    const auto go_on_from = [&](std::uint32_t at) {
        const Op& op = function.code[at];
        const bool ends = op.flow == Flow::ret || op.flow == Flow::exit;
        if (ends) by_rank[end] = end;
        if (op.flow == Flow::branch) reach(op.jump_to);
        if (op.flow == Flow::branch_by_index)
            std::ranges::for_each(function.jump_tables[op.jump_table], reach);
        if (op.guarded || (!ends && op.flow != Flow::branch && op.flow != Flow::branch_by_index))
            reach(at + 1);
    };
    for (go_on_from(from); by_rank.size() > 1;) {
        const std::uint32_t at = by_rank.extract(by_rank.begin()).mapped();
        decided.insert(at);
        go_on_from(at);
    }
    return decided;
}

class ValueFollower {
public:
    ValueFollower(const Program& program, Site site) : program_(program) {
        const Frame& frame = program.frame_of(site);
        origin_ = &activation_of(frame);
        origin_op_ = site - frame.first_site;
    }

    ValueUse follow() {
        do {
            scan(*kernel_);
        } while (std::exchange(changed_, false));
        return use_;
    }

private:
    // A function, as one chain of calls reaches it.
    struct Activation {
        Activation(const Function& function, std::uint32_t depth)
            : function(function), depth(depth), rows(function.rows), decided(function.code.size()) {}

        const Function& function;
        std::uint32_t depth;
        std::vector<Traits> rows;
        std::vector<bool> decided;  // For each op.
        bool all_decided = false;
        std::set<std::uint32_t> known_branches{};
        std::map<std::uint32_t, std::unique_ptr<Activation>> callees{};
    };

    Activation& activation_of(const Frame& frame) {
        auto& slot = frame.caller ? activation_of(*frame.caller).callees[frame.called_at] : kernel_;
        slot = std::make_unique<Activation>(*frame.function, frame.depth);
        return *slot;
    }

    void add(Traits& to, Traits traits) {
        changed_ |= (traits & ~to) != 0;
        to |= traits;
    }

    void add(Activation& here, RowRange rows, Traits traits) {
        for (int i = 0; i < rows.count; ++i) {
            if (rows.first.bank == RowId::Bank::frame) add(here.rows[rows.first.index + i], traits);
            if (rows.first.bank == RowId::Bank::stack) exchanged_[rows.first.index + i] = traits;
        }
    }

    Traits traits_of(const Activation& here, RowRange rows) const {
        if (rows.count == 0) return 0;
        if (rows.first.bank == RowId::Bank::constants)
            return array_at(here.function.constants[rows.first.index][0]);
        const Traits* first = rows.first.bank == RowId::Bank::frame ? here.rows.data() : exchanged_.data();
        Traits traits = 0;
        for (int i = 0; i < rows.count; ++i) traits |= first[rows.first.index + i];
        return traits;
    }

    Traits traits_of(const Activation& here, const Operand& operand) const {
        return traits_of(here, RowRange{operand.row, operand.rows()});
    }

    Traits array_at(std::uint32_t address) const {
        const auto& arrays = program_.shared_arrays();
        const std::uint32_t slot = addresses::shared_slot(addresses::shared_window + address);
        if (slot >= arrays.size() ||
            address - addresses::of_shared_slot(slot) - arrays[slot].skew > arrays[slot].bytes)
            return 0;
        return Traits{1} << (trait::first_array + slot % trait::arrays);
    }

    void scan(Activation& here) {
        for (const Op& op : here.function.preamble) {
            Traits in = 0;
            for (const Operand& operand : op.in) in |= traits_of(here, operand);
            for (const Operand& operand : op.out)
                add(here, {operand.row, operand.rows()}, result_of(here, op, in));
        }
        for (std::uint32_t at = 0; at < here.function.code.size(); ++at) {
            const Op& op = here.function.code[at];
            Traits in = here.all_decided || here.decided[at] ? trait::chosen : 0;
            for (const Operand& operand : op.in) in |= traits_of(here, operand);
            if (op.guarded) in |= traits_of(here, Operand{op.guard, 1});

            if (op.flow == Flow::call) {
                call(here, at, in);
            } else if (op.flow == Flow::collective || op.flow == Flow::barrier) {
                add(here, {exchange::result, 2}, exchanged_[exchange::value.index] | trait::varies);
            } else if (op.flow != Flow::next) {
                if (op.guarded || op.flow == Flow::branch_by_index) branch(here, at, in);
            } else {
                const Traits own = &here == origin_ && at == origin_op_ ? trait::value : 0;
                const Traits out = result_of(here, op, in) | own;
                for (const Operand& operand : op.out) add(here, {operand.row, operand.rows()}, out);
            }
        }
    }

    Traits result_of(Activation& here, const Op& op, Traits in) {
        if (op.role == Role::frame_address) return trait::local;
        if (op.role == Role::none) {
            // printf gets its arguments through a pointer into the frame.
            const bool calls_out = op.propagation == Propagation::by_handler && op.run.function != run_copy;
            use_.stored |= calls_out && (in & trait::local) != 0 && (in_frames_ & trait::value) != 0;
            return op.in.size() == 0 ? in | trait::varies : in;
        }
        if (op.address.base.bytes == 0) return access_frame(here, op, in);
        const Traits address = traits_of(here, op.address.base);
        use_.addresses |= (address & trait::value) != 0;
        if (op.role == Role::load) return load(address) | in;
        if (op.role == Role::store) store(address, in);
        return op.role == Role::store ? 0 : atomic(here, op, address, in) | trait::varies;
    }

    Traits access_frame(Activation& here, const Op& op, Traits in) {
        const Operands& data = op.role == Role::load ? op.out : op.in;
        const RowRange rows{op.address.base.row, rows_for(data.size() * data[0].bytes)};
        if (op.role == Role::load) return in | traits_of(here, rows);
        add(here, rows, in);
        const auto holds_them = [&](const RowRange& variable) {
            return rows.first.index - variable.first.index < static_cast<std::uint32_t>(variable.count);
        };
        if (std::ranges::any_of(here.function.locals, holds_them)) add(in_frames_, in);
        return 0;
    }

    Traits load(Traits address) {
        Traits traits = trait::varies;
        if ((address & trait::local) != 0) {
            use_.lost |= (in_frames_ & trait::value) != 0;
            traits |= in_frames_ & (trait::local | trait::shared | trait::answer);
        }
        for (int array = 0; array < trait::arrays && (address & trait::shared) != 0; ++array) {
            if ((address >> (trait::first_array + array) & 1) != 0) traits |= in_arrays_[array];
        }
        return traits;
    }

    void store(Traits address, Traits data) {
        const bool is_value = (data & trait::value) != 0;
        use_.answered |= (data & trait::answer) != 0;
        if ((address & trait::local) != 0) {
            use_.lost |= is_value;
            add(in_frames_, data);
            return;
        }
        ((address & trait::shared) != 0 ? use_.shared : use_.stored) |= is_value;
        use_.steers |= ((address | data) & trait::chosen) != 0 && ((address | data) & trait::varies) != 0;
        for (int array = 0; array < trait::arrays && (address & trait::shared) != 0; ++array) {
            if ((address >> (trait::first_array + array) & 1) != 0)
                add(in_arrays_[array], data & trait::value);
        }
    }

    Traits atomic(const Activation& here, const Op& op, Traits address, Traits in) {
        if (op.role == Role::compare_and_swap && (traits_of(here, op.in[0]) & trait::value) != 0) {
            use_.expected = true;
            return trait::answer;
        }
        if (op.role == Role::accumulate) {
            store(address, in | trait::varies);
            return 0;
        }
        use_.stored |= (in & trait::value) != 0;
        if ((in & trait::chosen) == 0) return 0;
        (op.role == Role::bound ? use_.tries_bound : use_.tries_swap) = true;
        return trait::answer;
    }

    void branch(Activation& here, std::uint32_t at, Traits condition) {
        use_.answered |= (condition & trait::answer) != 0;
        // A branch inside one that the value decides is not itself decided by it.
        const Traits deciding = here.all_decided || here.decided[at] ? trait::value : trait::influenced;
        if ((condition & deciding) == 0 || !here.known_branches.insert(at).second) return;
        use_.decides = changed_ = true;
        for (const std::uint32_t op : ops_decided_by(here.function, at)) {
            here.decided[op] = true;
            use_.waits |= op == at;
        }
    }

    void call(Activation& here, std::uint32_t at, Traits in) {
        const Call& call = here.function.calls[here.function.code[at].call];
        Traits given = in;
        for (const RowRange& argument : call.arguments) given |= traits_of(here, argument);
        auto& callee = here.callees[at];
        if (!callee && (given & ~trait::varies) != 0) {
            const Function* function = program_.function(call.callee);
            if (function && here.depth < deepest_activation && ++activations_ < most_activations) {
                callee = std::make_unique<Activation>(*function, here.depth + 1);
            } else {
                use_.lost |= (given & trait::influenced) != 0;
            }
        }
        if (!callee) {
            for (const RowRange& result : call.results) add(here, result, trait::varies);
            return;
        }
        callee->all_decided |= (in & trait::influenced) != 0;
        const auto pass = [&](const Activation& from, const auto& sources, Activation& to,
                              const auto& targets) {
            for (std::size_t i = 0; i < std::min(sources.size(), targets.size()); ++i) {
                for (int row = 0; row < std::min(sources[i].count, targets[i].count); ++row)
                    add(to, {targets[i].first + row, 1},
                        traits_of(from, RowRange{sources[i].first + row, 1}));
            }
        };
        pass(here, call.arguments, *callee, callee->function.parameters);
        scan(*callee);
        pass(*callee, callee->function.results, here, call.results);
    }

    const Program& program_;
    std::unique_ptr<Activation> kernel_;
    const Activation* origin_ = nullptr;
    std::uint32_t origin_op_ = 0;
    std::size_t activations_ = 0;
    std::array<Traits, exchange::rows> exchanged_{};  // All collectives reuse these, so each write replaces.
    std::array<Traits, trait::arrays> in_arrays_{};
    Traits in_frames_ = 0;  // Of all local variables that a pointer may reach.
    bool changed_ = false;
    ValueUse use_;
};

}  // namespace

ValueUse follow_value(const Program& program, Site site) {
    return ValueFollower(program, site).follow();
}

}  // namespace warpbook::simulator::machine
