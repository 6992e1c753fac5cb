// The line of each op of a verbatim program, and the variables that exist there.
#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "simulator/tracing/step_log.hpp"

namespace warpbook::simulator::tracing {

// Of one of the user's functions, at one depth of calls.
struct Variable {
    // In instructions.
    struct Range {
        std::uint32_t begin = 0;
        std::uint32_t end = 0;

        bool holds(std::uint32_t instruction) const { return instruction >= begin && instruction < end; }
    };
    // The compiler moves a variable from register to register. There is none where it has lost the value.
    struct Stay {
        Range range{};
        std::optional<machine::Operand> held_in{};
    };
    struct TrackedPart {
        Part part{};
        int track = 0;
    };

    std::string_view name{};
    std::string_view function{};
    std::vector<TrackedPart> parts{};
    Range scope{};
    int inlining = 0;
    std::uint32_t depth = 0;
    // It has one of these.
    std::vector<Stay> stays{};
    std::optional<machine::RowId> memory{};  // The parts' offsets count from here.
    std::optional<std::uint64_t> constant{};
};

// A line with the variables that exist there, which include the callers'.
struct Place {
    report::Position where{};
    std::vector<const Variable*> variables{};
};

struct SiteFacts {
    // The variable takes its value from this register.
    struct Binding {
        const Variable* variable = nullptr;
        std::optional<machine::Operand> held_in{};
    };

    int place = -1;                  // None if no line of the user's leads here.
    bool is_users = false;           // It is not inside a library's function.
    bool is_quiet = false;           // It is the compiler's own bookkeeping, and worth no step.
    bool has_doubtful_line = false;  // Then it is quiet too, unless the lanes are on that line already.
    bool ends_thread = false;        // Nothing but jumps lie between it and the kernel's end.
    std::vector<Binding> before{};
    std::vector<Binding> after{};
};

class SourceMap {
public:
    // Each variable gets its tracks in the log.
    SourceMap(const wording::FindingContext& context, StepLog& log) : context_(context), log_(log) {}

    const SiteFacts& facts_of(machine::Site site);
    const std::deque<Place>& places() const { return places_; }

private:
    const std::vector<Variable>& variables_of(const machine::Frame& frame);
    void add_variable(const ptx::ScopedVariable& declared, const machine::Frame& frame,
                      std::vector<Variable>& variables);
    int place_of(const machine::Frame& frame, std::uint32_t op, report::Position where);
    // Of a file, which is read once.
    const std::vector<std::string>& lines_of(const std::string& file);
    bool is_stale(const ptx::ScopedVariable& declared, const machine::Function& function,
                  Variable::Range scope);
    bool is_mere_jump(const report::Position& where);

    const wording::FindingContext& context_;
    StepLog& log_;
    std::unordered_map<machine::Site, SiteFacts> facts_;
    std::map<std::pair<const machine::Function*, std::uint32_t>, std::vector<Variable>> variables_;
    std::deque<Place> places_;
    std::map<std::tuple<std::string, int, std::vector<const Variable*>>, int> place_numbers_;
    std::map<std::string, std::vector<std::string>> files_;
};

}  // namespace warpbook::simulator::tracing
