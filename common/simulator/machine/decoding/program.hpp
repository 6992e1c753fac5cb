// One kernel and all that it calls, decoded and ready to run.
#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "simulator/machine/decoding/fragment.hpp"
#include "simulator/machine/decoding/loader.hpp"
#include "simulator/machine/decoding/op.hpp"

namespace warpbook::simulator::machine {

struct RowRange {
    RowId first{};
    int count = 0;
};

// A parameter or local variable whose address can be taken: the bytes [begin, end) from a row of the frame.
struct FrameVariable {
    RowId row{};
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    bool is_parameter = false;
    Shape shape{};
};

struct FrameAddress {
    std::uint32_t variable = 0;  // In Function::variables.
    std::int64_t offset = 0;
};

struct Call {
    Definition callee{};  // Empty for a call through a pointer.
    std::vector<RowRange> results{};
    std::vector<RowRange> arguments{};
};

// Of the runtime API, from a kernel.
struct RuntimeCall {
    std::string name{};  // Without its "cuda".
    std::vector<RowRange> arguments{};
};

// One subscript of an array whose bounds the machine would not know otherwise: a row, or a member of a
// struct.
struct Subscript {
    std::string array{};
    int dimension = 0;  // How many subscripts come before it.
    bool is_member = false;
    bool in_first_row = false;  // The one before it is the constant 0.
    std::uint64_t extent = 0;
    std::uint64_t stride = 0;
    std::optional<Direction> direction{};  // None if the element's address is passed to a function.
};

// What the names in a function's debug information stand for.
struct DebugNames {
    const ptx::Function* source = nullptr;
    std::map<std::string_view, std::uint32_t> labels{};  // Each with its instruction.
    std::map<std::string_view, Operand> registers{};
    std::map<std::string_view, FrameVariable> symbols{};
    std::vector<bool> has_own_line{};  // For each instruction.
};

struct Function {
    Unit* unit = nullptr;
    std::vector<Op> code{};
    // Of a kernel: the ops that give the same in every block. A warp runs them once, before its first block.
    std::vector<Op> preamble{};
    std::vector<RowId>
        invariant_guards{};  // The preamble sets them, so a warp can keep their lanes as masks.
    std::vector<Row> constants{};
    std::uint32_t rows = 0;
    std::vector<RowRange> results{};
    std::vector<RowRange> parameters{};
    std::vector<RowRange> locals{};
    std::vector<RowRange> unset_registers{};  // Those that may be read before they are written.
    std::vector<FrameVariable> variables{};
    std::vector<Call> calls{};
    std::vector<RuntimeCall> runtime_calls{};
    std::vector<std::vector<std::uint32_t>> jump_tables{};
    std::vector<Fragment> fragments{};
    std::vector<Subscript> subscripts{};
    std::vector<std::string> unsupported{};  // A description for each op that cannot be run.
    std::vector<ptx::Location> locations{};
    std::vector<std::string_view> opcodes{};
    DebugNames names{};  // Only in a verbatim program.
};

// One op, reached through one chain of calls.
using Site = std::uint32_t;

// A chain of calls. Its rows are the same for every thread, so all threads share this description.
struct Frame {
    const Function* function = nullptr;
    Frame* caller = nullptr;
    std::uint32_t called_at = 0;  // The op in the caller.
    std::uint32_t base = exchange::rows;
    std::uint32_t depth = 0;
    Site first_site = 0;
    std::vector<Frame*> callees{};  // For each call by name, once it has been made.
};

struct SharedArray {
    Shape shape{};
    std::uint64_t bytes = 0;
    bool starts_zeroed = false;
    ptx::SourceType element{};  // These two as the source declares them.
    std::vector<std::uint64_t> extents{};
    std::uint32_t alignment = 0;  // 0 for one that the simulator need not place as a GPU does.
    std::uint32_t declared = 0;   // Rises in the order of the declarations.
    std::uint32_t skew = 0;       // From the start of its slot, which is aligned for anything.
};

struct SourceLine {
    std::string_view file{};
    int line = 0;
};

// It gains frames while it runs, which several threads may do at once.
class Program {
public:
    // A verbatim one is not simplified, so each line and each variable of the source is still there.
    enum class Form : std::uint8_t { simplified, verbatim };

    // Throws ptx::ParseError.
    Program(Loader& loader, Definition kernel, Form form = Form::simplified);
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;

    bool is_verbatim() const { return form_ == Form::verbatim; }
    bool is_for_hopper() const { return kernel_.unit->module().is_for_hopper; }
    Loader& loader() { return loader_; }
    Definition definition() const { return kernel_; }
    const ptx::Function& kernel() const { return *kernel_.function; }
    Frame& kernel_frame() { return frames_.front(); }
    Frame& callee(Frame& caller, std::uint32_t called_at, Definition definition);

    // The first stands for all `extern __shared__` arrays.
    const std::vector<SharedArray>& shared_arrays() const { return shared_arrays_; }
    std::uint64_t static_shared_bytes() const { return static_shared_bytes_; }
    std::uint64_t local_bytes() const;
    // Nothing if there is no room for another array, or the kernel has already been laid out.
    std::optional<std::uint32_t> shared_address(Unit& unit, const ptx::Variable& variable,
                                                std::uint32_t declared);
    // What cooperative groups keeps for itself.
    std::optional<std::uint32_t> reserved_shared_address();

    // Null if it has not been decoded.
    const Function* function(Definition definition) const;
    const Frame& frame_of(Site site) const;
    // The line of a site, then the lines that it was inlined into and called from.
    std::vector<SourceLine> lines(Site site) const;
    // Whether anything depends on the value that the site's atomic returns.
    bool uses_result(Site site);

private:
    void decode_all();
    bool skew_shared_arrays();
    const Function& decoded(Definition definition);
    Frame& add_frame(Frame frame);
    std::optional<std::uint32_t> add_shared(const std::string& key, SharedArray array);

    Loader& loader_;
    Definition kernel_;
    Form form_;
    std::map<const ptx::Function*, Function> functions_;
    std::deque<Frame> frames_;
    std::map<std::tuple<const Frame*, std::uint32_t, const ptx::Function*>, Frame*> known_frames_;
    std::vector<SharedArray> shared_arrays_;
    std::map<std::string, std::uint32_t> shared_slots_;
    std::uint64_t static_shared_bytes_ = 0;
    Site sites_ = 0;
    std::map<Site, bool> uses_result_;
    mutable std::recursive_mutex mutex_;
};

}  // namespace warpbook::simulator::machine
