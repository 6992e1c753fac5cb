// One block's run, line by line, as data that a page can step through.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "report/record/finding.hpp"

namespace warpbook::report {

enum class Verb { read, write, atomic };

// All that is known about the block lies in tracks: rows of values as text, which start empty. A step changes
// some of those values.
struct Trace {
    // The first two tracks have each thread's place, and its state.
    static constexpr int place_track = 0;
    static constexpr int state_track = 1;
    enum class ThreadState : std::uint8_t { running, at_barrier, finished };
    static constexpr int most_cells = 1 << 14;

    // A variable has a value for each thread, and an array in shared memory one for each cell. An array in
    // global memory has none.
    struct Track {
        enum class Kind : std::uint8_t { of_threads, variable, launch_constant, shared_array, global_array };

        Kind kind = Kind::of_threads;
        std::string name{};
        std::string function{};               // That a variable belongs to.
        std::int64_t cells = 0;               // 0 if that is not known.
        std::vector<std::int64_t> extents{};  // Outermost first; none if the array is a single value.
        std::vector<std::string> members{};   // For an array of structs, each element's cells: ".x", ".y".
    };

    // A line, with the tracks of the variables that exist there. Those of the innermost function come first.
    struct Place {
        Position where{};
        std::vector<int> variables{};
        std::vector<int> hidden{};  // Those of them that an inner one of the same name hides.
    };

    // New values for `count` neighbours. One value stands for all; several have tabs between them.
    struct Change {
        int track = 0;
        int first = 0;
        int count = 0;
        std::string values{};
    };

    // One instruction's accesses to one array.
    struct Access {
        int track = 0;
        Verb verb = Verb::read;
        bool failed = false;
        std::uint32_t lanes = 0;
        int cells_each = 1;
        std::vector<std::int64_t> cells{};  // The first for each of those lanes.
    };

    struct Step {
        // Lanes of one warp ran a line; a barrier let threads go on; or steps were cut out.
        enum class Kind : std::uint8_t { line, release, cut };

        Kind kind = Kind::line;
        std::int64_t number = 0;  // From 1. That of a cut is the last that it stands for.
        int warp = 0;
        std::uint32_t lanes = 0;
        int place = 0;
        std::vector<Change> changes{};
        std::vector<Access> accesses{};
    };

    // A thread that has a part in the finding, and the step in which it had.
    struct Culprit {
        int order = 0;  // Among all the finding's, some of which may be in other blocks.
        int thread = 0;
        std::int64_t step = 0;
        std::optional<Access> access{};  // Its own part of it, if the finding is about one.
    };

    std::string kernel{};
    std::int64_t launch = 0;  // From 1.
    std::array<unsigned, 3> grid{};
    std::array<unsigned, 3> block{};
    std::array<unsigned, 3> block_index{};
    bool is_chosen = false;  // By the user.

    std::vector<Track> tracks{};
    std::vector<Place> places{};
    std::vector<Step> steps{};
    std::string ending{};  // Why the steps end before the block does, or why there are none.

    std::string finding{};  // Its title, if this block has a part in one.
    std::vector<Culprit> culprits{};
    std::int64_t moment = 0;  // The step in which it was found; 0 if that was not in this block.
};

// The blocks that a page offers.
struct Stepping {
    struct Line {
        Position where{};
        std::string text{};
    };

    std::string input{};
    std::vector<std::shared_ptr<const Trace>> traces{};
    std::vector<Line> source{};  // The lines around their places, in order. The command adds these.
};

// What the user wants to step through, beside what is recorded anyway.
struct StepChoice {
    std::int64_t launch = 0;  // From 1; 0 for none in particular.
    std::optional<std::array<unsigned, 3>> block{};

    bool is_made() const { return launch != 0 || block; }
};

}  // namespace warpbook::report
