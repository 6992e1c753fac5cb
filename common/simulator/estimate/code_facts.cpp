#include "simulator/estimate/code_facts.hpp"

#include <algorithm>
#include <set>
#include <span>

namespace warpbook::simulator::estimate {
namespace {

using machine::Flow;
using machine::Op;

constexpr std::uint32_t longest_predicated = 8;
constexpr int own_word = 3;  // In OpFacts::adjacent_words.

bool has_part(std::string_view opcode, std::string_view part) {
    return opcode.find(part) != std::string_view::npos;
}

// The others of an instruction only move its operands.
std::size_t main_op(std::span<const Op> ops) {
    auto found = std::ranges::find_if(
        ops, [](const Op& op) { return op.flow != Flow::next || op.role >= machine::Role::load; });
    if (found == ops.end()) found = std::ranges::find(ops, machine::Purity::impure, &Op::purity);
    return found == ops.end() ? 0 : found - ops.begin();
}

void find_adjacent_words(const machine::Function& function, std::size_t first, std::span<OpFacts> facts) {
    const auto key = [&](std::size_t at, int words) {
        const Op& op = function.code[first + at];
        return std::tuple(op.role, op.address.base.row.bank, op.address.base.row.index,
                          op.address.offset + 4 * words);
    };
    std::vector<std::size_t> accesses;
    std::set<decltype(key(0, 0))> all;
    for (std::size_t at = 0; at < facts.size(); ++at) {
        const Op& op = function.code[first + at];
        const std::string_view opcode = function.opcodes[op.instruction];
        if (op.guarded || !(opcode.starts_with("ld.shared") || opcode.starts_with("st.shared")) ||
            op.role == machine::Role::none)
            continue;
        accesses.push_back(at);
        all.insert(key(at, 0));
        if (opcode.ends_with("64")) all.insert(key(at, 1));
    }
    for (const std::size_t at : accesses) {
        for (int bit = 0; bit <= 2 * own_word; ++bit)
            facts[at].adjacent_words |= all.contains(key(at, bit - own_word)) ? 1 << bit : 0;
    }
}

}  // namespace

std::vector<OpFacts> facts_of(const machine::Function& function) {
    const std::span<const Op> code = function.code;
    std::vector<OpFacts> all(code.size());
    for (std::size_t first = 0, end = 0; first < code.size(); first = end) {
        while (end < code.size() && code[end].instruction == code[first].instruction) ++end;
        const std::string_view opcode = function.opcodes[code[first].instruction];
        const std::size_t at = first + main_op(code.subspan(first, end - first));
        const Op& op = code[at];
        const bool is_short_branch =
            op.flow == Flow::branch && op.jump_to > at && op.jump_to - at <= longest_predicated;
        const bool is_fence = opcode.starts_with("membar") || opcode.starts_with("fence");
        all[at] = {
            .cost = is_short_branch ? InstructionCost{.instructions = 0.5} : cost_of_instruction(opcode),
            .ends_stretch =
                is_fence || (op.flow != Flow::next && op.flow != Flow::collective && !is_short_branch),
            .is_read_only = has_part(opcode, ".nc") || opcode.starts_with("tex") || opcode.starts_with("cp."),
            .bypasses_l1 = op.strength != machine::Strength::plain || op.via == Via::bulk_copy ||
                           has_part(opcode, ".cg") || has_part(opcode, ".cv"),
            .is_real = has_part(opcode, ".f") || has_part(opcode, ".bf"),
            .is_device_fence = is_fence && !has_part(opcode, ".cta") && !has_part(opcode, ".proxy") &&
                               !has_part(opcode, ".mbarrier_init")};
        all[first].starts_instruction = true;
    }
    for (std::size_t first = 0, end = 0; first < code.size(); first = end) {
        for (++end; end < code.size() && !code[end].joins && code[end - 1].flow == Flow::next;) ++end;
        find_adjacent_words(function, first, std::span(all).subspan(first, end - first));
    }
    return all;
}

int merged_bytes(const OpFacts& facts, const machine::PerLane<std::uint64_t>& offsets, int bytes) {
    if (bytes < 4) return bytes;
    std::uint64_t differences = 0;
    for (const std::uint64_t offset : offsets) differences |= offset ^ offsets[0];
    for (int width = 16; width > bytes; width /= 2) {
        const int wanted = ((1 << width / 4) - 1) << (own_word - offsets[0] % width / 4);
        if (differences % width == 0 && (facts.adjacent_words & wanted) == wanted) return width;
    }
    return bytes;
}

}  // namespace warpbook::simulator::estimate
