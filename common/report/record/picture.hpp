// Pictures as data: what to show, with no word on how a terminal or a page draws it.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace warpbook::report {

// Which cells of a result are wrong. A large result is scaled down: each cell then stands for a rectangle
// of elements and shows the worst of them.
struct CellMap {
    enum class Cell { right, wrong, unwritten };

    std::string buffer{};
    std::int64_t rows = 0;  // Of the result, in elements; 1 for a vector.
    std::int64_t columns = 0;
    std::int64_t rows_per_cell = 1;
    std::int64_t columns_per_cell = 1;
    std::vector<std::vector<Cell>> cells{};
    bool had_values = false;  // Then an unwritten cell is one that still holds its old value.
};

// A few values side by side, such as index, expected and got. The first row holds the headings.
struct Table {
    std::vector<std::vector<std::string>> rows{};
};

// One request of one warp: which lane touched which sector of global memory or bank of shared memory.
struct AccessPattern {
    enum class Unit { sector, bank };
    struct Lane {
        int lane = 0;
        std::uint64_t offset = 0;  // In bytes, from a point where sector 0 or bank 0 starts.
    };

    Unit unit = Unit::sector;
    std::string buffer{};
    int bytes_per_lane = 0;
    std::vector<Lane> lanes{};
};

// What each stream does when, in a model. Times run from 0 to 1.
struct Timeline {
    enum class Operation { upload, kernel, download, other, waiting };
    struct Bar {
        Operation operation = Operation::kernel;
        double begin = 0;
        double end = 0;
        std::string what{};  // "cudaMemcpyAsync, line 12"
    };
    struct Row {
        std::string name{};
        std::vector<Bar> bars{};
    };

    std::vector<Row> rows{};
    double gain = 1;  // The time that the work would take in a row, over the time that it takes.
};

using Picture = std::variant<CellMap, Table, AccessPattern, Timeline>;

}  // namespace warpbook::report
