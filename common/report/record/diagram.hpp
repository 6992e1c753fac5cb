// What a run did, as data from which a page can draw it. Its size is bounded, however large the run was.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "report/record/finding.hpp"
#include "report/record/trace.hpp"

namespace warpbook::report {

// Set to 1 in the environment of a check or a whole program to have it send a Diagram.
inline constexpr const char* diagram_variable = "WARPBOOK_DIAGRAM";

// Who touched one element.
struct Touch {
    std::int64_t thread = -1;  // The first that did, counted through the whole grid; -1 if none did.
    bool by_several = false;

    bool operator==(const Touch&) const = default;
};

// Which threads of one launch read, wrote or updated which elements of one buffer. Elements are counted as
// they lie in memory, padding included.
struct TouchMap {
    static constexpr std::int64_t most_cells = 10'240;
    static constexpr std::int64_t most_followed = 1 << 20;

    std::string buffer{};
    Verb verb = Verb::read;
    std::vector<Position> lines{};
    bool shared = false;  // Then it is the first block's own array.
    bool column_major = false;
    std::int64_t element_bytes = 1;
    std::int64_t elements = 0;
    std::int64_t row_elements = 0;   // From one row to the next; 0 for a vector.
    std::int64_t used_elements = 0;  // Of each row: the rest is padding.

    // Among the first `most_followed` elements.
    std::int64_t touched = 0;
    std::int64_t touched_by_several = 0;
    std::int64_t touched_padding = 0;
    std::int64_t strays = 0;  // Accesses that missed the buffer.

    // A window, row by row; a vector's has one row. It may reach past the end, to where strays landed.
    std::int64_t first_element = 0;
    std::int64_t columns = 0;
    std::vector<Touch> cells{};

    std::int64_t element_at(std::int64_t cell) const {
        return first_element + cell / columns * row_elements + cell % columns;
    }
    bool is_padding(std::int64_t element) const {
        return row_elements > 0 && element % row_elements >= used_elements;
    }
};

struct LaunchDiagram {
    std::string kernel{};
    Position where{};
    std::int64_t number = 0;  // Among the launches of its case, from 1.
    std::array<unsigned, 3> grid{};
    std::array<unsigned, 3> block{};
    bool cut_short = false;
    std::vector<TouchMap> maps{};
    std::int64_t maps_left_out = 0;
    bool is_partial = false;  // Only its first blocks are drawn.
};

// What warps' requests for one buffer cost at one line: sectors, or passes through the banks.
struct LineCost {
    Position where{};
    Verb verb = Verb::read;
    std::int64_t requests = 0;
    std::int64_t transactions = 0;
    std::int64_t ideal_transactions = 0;
    AccessPattern worst{};
};

// Each part is from the case that shows it best, or from the one that failed.
struct Diagram {
    struct Threads {
        std::string input{};
        std::int64_t launches_in_all = 0;
        std::vector<LaunchDiagram> launches{};
    };
    struct Costs {
        std::string input{};
        bool optimised = false;
        std::int64_t lines_left_out = 0;
        std::vector<LineCost> lines{};
        bool is_partial = false;  // Only the start of a long program was counted.
    };
    struct Streams {
        std::string input{};
        bool cut_short = false;  // The case had more steps, or was stopped at a mistake.
        Timeline timeline{};
        // A whole program's is drawn from estimated times.
        std::string card{};
        double estimated_ms = 0;
    };

    Threads threads{};
    Costs costs{};
    Streams streams{};
    std::optional<CellMap> wrong_cells{};  // Finer than a finding's.
    Stepping stepping{};
};

// Cells as text. Each is 2 * (thread + 1) + by_several, and a run of them is "FIRST STEP COUNT ".
std::string packed(const std::vector<Touch>& cells);
// Nothing if the text is damaged, or holds more than a map may.
std::optional<std::vector<Touch>> unpacked(const std::string& text);

}  // namespace warpbook::report
