#include "formats/matrix_market/entries.hpp"

namespace warpbook::matrix_market {
namespace {

using Symmetry = Header::Symmetry;

void move_to_entry(Lines& lines, const Header& header, std::int64_t taken) {
    if (lines.next_with_data()) return;
    lines.fail("the file ends here, after " + grouped(taken) + " of the " + grouped(header.listed) +
               " entries that its header announces. Was it cut short?");
}

int take_index(Lines& lines, std::string_view what, int side) {
    const std::int64_t index = lines.whole_number(what);
    if (index < 1 || index > side) {
        lines.fail(std::string(what) + " is " + grouped(index) +
                   (index == 0 ? ", but Matrix Market files count from 1."
                               : ", but the header allows at most " + grouped(side) + "."));
    }
    return static_cast<int>(index - 1);
}

// The format asks for the lower triangle. The upper one is as clear, but with both, an entry could be either
// its mirror image again or more to add to it.
class OneTriangle {
public:
    void admit(const Lines& lines, const MatrixEntry& entry) {
        if (entry.row == entry.column) return;
        const bool is_lower = entry.row > entry.column;
        if (first_line_ == 0) {
            first_line_ = lines.number();
            is_lower_ = is_lower;
        } else if (is_lower != is_lower_) {
            lines.fail(
                "this entry and that of line " + std::to_string(first_line_) +
                " are on different sides of the diagonal. A symmetric file lists only one triangle; one "
                "that lists both says `general` in its first line.");
        }
    }

private:
    std::int64_t first_line_ = 0;
    bool is_lower_ = true;
};

std::deque<MatrixEntry> take_coordinates(Lines& lines, const Header& header) {
    std::deque<MatrixEntry> entries;
    OneTriangle triangle;
    for (std::int64_t taken = 0; taken < header.listed; ++taken) {
        move_to_entry(lines, header, taken);
        const MatrixEntry entry{.row = take_index(lines, "the row", header.height),
                                .column = take_index(lines, "the column", header.width),
                                .value = header.has_values ? lines.value() : 1.0f};
        lines.require_end(header.has_values ? "a row, a column and a value"
                                            : "only a row and a column, since the banner says `pattern`");
        if (header.symmetry != Symmetry::general) triangle.admit(lines, entry);
        if (header.symmetry == Symmetry::skew && entry.row == entry.column && entry.value != 0) {
            lines.fail("a skew-symmetric matrix has only zeros on its diagonal.");
        }
        entries.push_back(entry);
    }
    return entries;
}

// Column by column, zeros included.
std::deque<MatrixEntry> take_array(Lines& lines, const Header& header) {
    std::deque<MatrixEntry> entries;
    std::int64_t taken = 0;
    for (int column = 0; taken < header.listed; ++column) {
        const int first_row = header.symmetry == Symmetry::general     ? 0
                              : header.symmetry == Symmetry::symmetric ? column
                                                                       : column + 1;
        for (int row = first_row; row < header.height; ++row) {
            move_to_entry(lines, header, taken++);
            const float value = lines.value();
            lines.require_end("one value");
            if (value != 0) entries.push_back({row, column, value});
        }
    }
    return entries;
}

}  // namespace

std::deque<MatrixEntry> take_entries(Lines& lines, const Header& header) {
    std::deque<MatrixEntry> entries =
        header.format == Header::Format::array ? take_array(lines, header) : take_coordinates(lines, header);
    if (lines.next_with_data()) {
        lines.fail("there are more entries than the " + grouped(header.listed) +
                   " that the header announces.");
    }
    return entries;
}

}  // namespace warpbook::matrix_market
