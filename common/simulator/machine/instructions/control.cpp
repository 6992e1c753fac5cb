// Branches, calls and the ways a thread ends. The warp carries them out.
#include "simulator/machine/execution/warp.hpp"
#include "simulator/machine/instructions/families.hpp"

namespace warpbook::simulator::machine {
namespace {

using Kind = ptx::Operand::Kind;

void decode_branch(Decoder& decoder) {
    decoder.take("uni");
    unsupported_if(decoder.operand(0).kind != Kind::label);
    decoder.emit(Flow::branch).jump_to = decoder.operand(0).index;
}

void decode_branch_by_index(Decoder& decoder) {
    decoder.take("idx");
    decoder.take("uni");
    std::vector<std::uint32_t> table;
    for (const ptx::Operand& label : decoder.instruction_at(decoder.operand(1)).operands) {
        unsupported_if(label.kind != Kind::label);
        table.push_back(label.index);
    }
    const Operand index = decoder.source(0, word_type);
    Op& op = decoder.emit(Flow::branch_by_index);
    op.in.push_back(index);
    op.jump_table = decoder.function().jump_tables.size();
    decoder.function().jump_tables.push_back(std::move(table));
}

// call (results), function, (arguments), prototype: all but the function may be missing.
void decode_call(Decoder& decoder) {
    decoder.take("uni");
    const auto rows_of = [&](std::size_t position) {
        std::vector<RowRange> rows;
        if (position >= decoder.operand_count() || decoder.operand(position).kind != Kind::list) return rows;
        for (const ptx::Operand& item : decoder.operand(position).items)
            rows.push_back(decoder.rows_of_parameter(item));
        return rows;
    };
    const std::size_t position = decoder.operand(0).kind == Kind::list ? 1 : 0;
    const ptx::Operand& callee = decoder.operand(position);
    Call call{.results = rows_of(0), .arguments = rows_of(position + 1)};
    Function& function = decoder.function();
    Operand address{};
    if (callee.kind == Kind::reg) {
        address = decoder.source(callee, address_type);
    } else if (const auto definition = decoder.program().loader().function(*function.unit, callee.name)) {
        call.callee = *definition;
    } else if (emit_system_call(decoder, callee.name, call)) {
        return;
    } else {
        const std::string name = source_name(callee.name);
        const bool is_runtime = name.starts_with("cuda") || name.starts_with("__cuda");
        throw Unsupported{is_runtime ? name + " in a kernel"
                                     : "the device function " + name + ", which no file defines"};
    }
    Op& op = decoder.emit(Flow::call);
    op.in = {address};
    op.call = function.calls.size();
    function.calls.push_back(std::move(call));
}

template <Flow flow>
void decode_end(Decoder& decoder) {
    decoder.take("uni");
    decoder.emit(flow);
}

// Cooperative groups traps when it looks for the grid's barrier in a launch that has none.
void run_trap(Warp& warp, const Op& op, Mask lanes) {
    bool in_grid_sync = false;
    for (const SourceLine& line : warp.launch.program.lines(warp.site(op))) {
        in_grid_sync |= line.file.ends_with("cooperative_groups.h");
    }
    warp.halt(in_grid_sync && !warp.launch.configuration.cooperative ? Halt::no_grid_barrier : Halt::trap, op,
              lanes);
}

void decode_trap(Decoder& decoder) {
    decoder.emit(run_trap);
}

void run_unsupported(Warp& warp, const Op& op, Mask, std::size_t description) {
    const std::string_view what = warp.frame().function->unsupported[description];
    warp.launch.announce(&Observer::unsupported, warp.site(op), what);
    warp.launch.abandon(Outcome::unsupported);
}

void decode_nothing(Decoder&) {}

const Family control_family = {
    {"bra", decode_branch},         {"brx", decode_branch_by_index},  {"call", decode_call},
    {"ret", decode_end<Flow::ret>}, {"exit", decode_end<Flow::exit>}, {"trap", decode_trap},
    {"brkpt", decode_trap},         {"nanosleep", decode_nothing},    {"pmevent", decode_nothing},
};

}  // namespace

void emit_unsupported(Decoder& decoder, std::string what) {
    decoder.emit(with_data<run_unsupported>(decoder.function().unsupported.size()));
    decoder.function().unsupported.push_back(std::move(what));
}

}  // namespace warpbook::simulator::machine
