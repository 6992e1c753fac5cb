// A decoded instruction: what to run for a whole warp, and on which rows.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <initializer_list>

#include "simulator/interface/activity.hpp"
#include "simulator/machine/memory/registers.hpp"
#include "simulator/ptx/module.hpp"

namespace warpbook::simulator::machine {

class Warp;
struct Op;

// A collective runs once all the lanes that it names have arrived.
enum class Flow : std::uint8_t { next, branch, branch_by_index, call, ret, exit, barrier, collective };

// How an undefined input affects the output.
enum class Propagation : std::uint8_t {
    by_handler,   // The handler sets the output's marks itself.
    compute,      // Any undefined byte makes the result undefined.
    bitwise,      // Only a wholly undefined input does: these also take apart words that contain padding.
    bitwise_and,  // A byte is copied if the other input leaves it as it is. Bit fields are set this way.
    bitwise_or,   // Likewise.
    convert,      // The bytes are copied.
    select,       // The chosen input is copied.
};

enum class Strength : std::uint8_t { plain, volatile_, atomic };
enum class Scope : std::uint8_t { block, device };
// What an access says about the accesses after it. Volatile ones, and atomicAdd and its like, say nothing.
enum class Ordering : std::uint8_t { unstated, relaxed, acquire };
// What an op has to do with memory. Those from `accumulate` on are atomics; a `bound` is min, max, and or or.
enum class Role : std::uint8_t {
    none,
    frame_address,
    load,
    store,
    accumulate,
    exchange,
    compare_and_swap,
    bound
};
// Whether all that an op does is to give outputs that follow from its inputs and from the thread.
enum class Purity : std::uint8_t {
    impure,
    within_block,  // They also depend on which block it is.
    within_launch,
};
enum class BarrierKind : std::uint8_t { sync, arrive, count, all, any };

// A value in one row, or in two if it has 64 bits.
struct Operand {
    RowId row{};
    std::uint8_t bytes = 0;  // 0 for no operand.
    bool is_signed = false;

    int rows() const { return rows_for(bytes); }
    Operand word(int number) const { return {row + number, bytes < 4 ? bytes : std::uint8_t{4}}; }
};

class Operands {
public:
    static constexpr int capacity = 4;

    Operands(std::initializer_list<Operand> operands = {}) {
        for (const Operand& operand : operands) push_back(operand);
    }

    void push_back(Operand operand) { items_[size_++] = operand; }
    int size() const { return size_; }
    const Operand& operator[](int position) const { return items_[position]; }
    Operand& operator[](int position) { return items_[position]; }
    Operand* begin() { return items_.data(); }
    Operand* end() { return begin() + size_; }
    const Operand* begin() const { return items_.data(); }
    const Operand* end() const { return begin() + size_; }

private:
    int size_ = 0;
    std::array<Operand, capacity> items_{};
};

// [base + offset]
struct Address {
    Operand base{};
    std::int64_t offset = 0;

    // Addresses of 32 bits count from the start of the shared window.
    bool in_shared_window() const { return base.bytes == 4; }
};

using Handler = void (*)(Warp&, const Op&, Mask);

// A handler, and the data that only it understands. `with_data` pairs the two.
struct BoundHandler {
    BoundHandler(Handler function = nullptr) : function(function) {}

    bool operator==(const BoundHandler&) const = default;
    void operator()(Warp& warp, const Op& op, Mask lanes) const { function(warp, op, lanes); }

    template <class Data>
    Data data_as() const {
        Data stored;
        std::memcpy(&stored, data.data(), sizeof stored);
        return stored;
    }

    Handler function;
    std::array<std::byte, 24> data{};
};

struct Op {
    BoundHandler run{};
    Flow flow = Flow::next;
    Propagation propagation = Propagation::by_handler;
    bool joins = false;  // Diverged lanes may be waiting here.
    bool guarded = false;
    bool guard_negated = false;
    std::int16_t invariant_guard = -1;  // Its place in Function::invariant_guards, if it has one.
    RowId guard{};
    Operands in{};
    Operands out{};
    std::uint32_t rank = 0;  // Among diverged lanes, those at the lowest rank run first.
    int location = -1;
    std::uint32_t instruction = 0;  // In Function::opcodes. One instruction may have several ops.
    Purity purity = Purity::impure;
    // How many ops it counts as. A verbatim program counts as the simplified one does, so that its warps take
    // the same turns.
    std::uint8_t weight = 1;

    // For an op that accesses memory.
    Address address{};  // For a fixed place in the frame, the base is that place's row and has no bytes.
    Strength strength = Strength::plain;
    Via via = Via::registers;
    Role role = Role::none;
    bool is_at_mbarrier = false;
    Scope scope = Scope::device;
    Ordering ordering = Ordering::unstated;

    // Each of these is for one kind of flow, which the warp carries out.
    BarrierKind barrier = BarrierKind::sync;
    bool whole_block = false;      // A barrier to which all threads must come, by this very op.
    bool whole_warp = false;       // A collective to which all 32 lanes must come, by this very op.
    std::uint32_t jump_to = 0;     // In Function::code.
    std::uint32_t jump_table = 0;  // In Function::jump_tables.
    std::uint32_t call = 0;        // In Function::calls.
};

template <class Data>
Data last_parameter(void (*)(Warp&, const Op&, Mask, Data));

// For a handler with a fourth parameter, such as a shuffle's direction: `run` gets `data` on every call.
template <auto run, class Data = decltype(last_parameter(run))>
BoundHandler with_data(const std::type_identity_t<Data>& data) {
    static_assert(std::is_trivially_copyable_v<Data> && sizeof(Data) <= sizeof(BoundHandler::data));
    BoundHandler bound(
        [](Warp& warp, const Op& op, Mask lanes) { run(warp, op, lanes, op.run.data_as<Data>()); });
    std::memcpy(bound.data.data(), &data, sizeof data);
    return bound;
}

}  // namespace warpbook::simulator::machine
