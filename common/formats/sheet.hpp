// A table saved as text, in which cells can be changed while every other byte stays as it was.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpbook::formats {

class Sheet {
public:
    // Nothing if the bytes are not text. The sheet has no cells until it is split.
    static std::optional<Sheet> from(std::string bytes);

    void split_at(char separator);

    char separator() const { return separator_; }
    bool is_wide() const { return unit_ > 1; }  // UTF-16 or UTF-32.
    // The row with a quote that is never closed, if any.
    std::optional<std::size_t> unclosed() const { return unclosed_; }

    std::size_t rows() const { return shown_.size(); }
    std::size_t width(std::size_t row) const { return shown_.at(row).size(); }
    // As normalised UTF-8, without quotes and padding; empty past the row's end.
    std::string text(std::size_t row, std::size_t column) const;

    // The row grows if it is too short.
    void set(std::size_t row, std::size_t column, std::string ascii);
    std::string bytes() const;

private:
    struct Cell {
        std::uint32_t begin = 0;
        std::uint32_t end = 0;
    };
    using Grid = std::vector<std::vector<Cell>>;

    void find_units();
    Grid grid_of(std::string_view text, std::size_t start);
    std::string encoded(std::string_view ascii) const;

    std::string bytes_{};
    std::string decoded_{};
    // A character for each code unit of `bytes_`. In every code page a separator, a quote and a line end are
    // ASCII and part of nothing else, so the cells are found without knowing which code page it is.
    std::string units_{};
    std::size_t unit_ = 1;
    bool big_endian_ = false;
    std::size_t first_unit_ = 0;  // After the byte-order mark.
    char separator_ = ',';
    Grid shown_{};  // In `decoded_`.
    Grid saved_{};  // In `units_`.
    std::optional<std::size_t> unclosed_{};
    std::map<std::pair<std::size_t, std::size_t>, std::string> changes_{};
};

}  // namespace warpbook::formats
