#include "formats/sheet.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/strings.hpp"
#include "base/unicode.hpp"

namespace warpbook::formats {
namespace {

// From an opening quote, past the closing one; `nowhere` if there is none.
std::size_t after_quoted(std::string_view text, std::size_t at) {
    while (at < text.size() && text[at] == '"') {
        at = text.find('"', at + 1);
        if (at == nowhere) return nowhere;
        ++at;
    }
    return at;
}

// All that decides where the cells are.
std::string skeleton_of(std::string text) {
    text = replaced(std::move(text), "\r\n", "\n");
    std::ranges::replace(text, '\r', '\n');
    std::erase_if(text, [](char letter) { return std::string_view("\n\",;\t").find(letter) == nowhere; });
    return text;
}

}  // namespace

std::optional<Sheet> Sheet::from(std::string bytes) {
    std::optional<Decoded> decoded = decode_text(bytes);
    if (!decoded) return std::nullopt;
    Sheet sheet;
    sheet.decoded_ = std::move(decoded->text);
    sheet.unit_ = decoded->encoding.starts_with("UTF-16") ? 2 : decoded->encoding == "UTF-32" ? 4 : 1;
    sheet.bytes_ = std::move(bytes);
    for (const bool big_endian : {false, true}) {
        sheet.big_endian_ = big_endian;
        sheet.find_units();
        if (skeleton_of(sheet.units_) == skeleton_of(sheet.decoded_)) return sheet;
    }
    return std::nullopt;
}

void Sheet::find_units() {
    if (!is_wide()) {
        units_ = bytes_;
        first_unit_ = bytes_.starts_with("\xEF\xBB\xBF") ? 3 : 0;
        return;
    }
    units_.clear();
    for (std::size_t at = 0; at + unit_ <= bytes_.size(); at += unit_) {
        const std::string low(1, bytes_[big_endian_ ? at + unit_ - 1 : at]);
        units_ += bytes_.compare(at, unit_, encoded(low)) == 0 ? low[0] : '?';
    }
    const std::string first = bytes_.substr(0, unit_);
    first_unit_ = contains(first, "\xFE\xFF") || contains(first, "\xFF\xFE") ? 1 : 0;
}

void Sheet::split_at(char separator) {
    separator_ = separator;
    unclosed_.reset();
    shown_.clear();
    saved_.clear();
    shown_ = grid_of(decoded_, 0);
    saved_ = grid_of(units_, first_unit_);
}

Sheet::Grid Sheet::grid_of(std::string_view text, std::size_t start) {
    const std::string ends{separator_, '\r', '\n'};
    Grid grid(1);
    for (std::size_t begin = start;;) {
        const std::size_t unquoted = after_quoted(text, text.find_first_not_of(' ', begin));
        if (unquoted == nowhere && text.find('"', begin) != nowhere) unclosed_ = grid.size() - 1;
        const std::size_t end = std::min(text.find_first_of(ends, unquoted), text.size());
        grid.back().push_back({static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)});
        if (end == text.size()) return grid;
        begin = end + (text.substr(end, 2) == "\r\n" ? 2 : 1);
        if (text[end] == separator_) continue;
        grid.back().shrink_to_fit();
        grid.emplace_back();
    }
}

std::string Sheet::text(std::size_t row, std::size_t column) const {
    if (column >= width(row)) return "";
    const Cell cell = shown_[row][column];
    std::string text(trimmed(std::string_view(decoded_).substr(cell.begin, cell.end - cell.begin)));
    if (text.size() >= 2 && text.starts_with('"') && text.ends_with('"'))
        text = replaced(text.substr(1, text.size() - 2), "\"\"", "\"");
    return std::string(trimmed(normalised(text)));
}

void Sheet::set(std::size_t row, std::size_t column, std::string ascii) {
    changes_[{row, column}] = std::move(ascii);
}

std::string Sheet::encoded(std::string_view ascii) const {
    std::string bytes(ascii.size() * unit_, '\0');
    for (std::size_t index = 0; index < ascii.size(); ++index)
        bytes[index * unit_ + (big_endian_ ? unit_ - 1 : 0)] = ascii[index];
    return bytes;
}

std::string Sheet::bytes() const {
    std::string bytes;
    std::size_t copied = 0;
    for (const auto& [place, text] : changes_) {
        const std::vector<Cell>& row = saved_.at(place.first);
        const bool exists = place.second < row.size();
        const Cell cell = exists ? row[place.second] : Cell{row.back().end, row.back().end};
        const bool quoted = (exists && units_[cell.begin] == '"') || text.find(separator_) != nowhere;
        const std::string padding(exists ? 0 : place.second + 1 - row.size(), separator_);
        bytes.append(bytes_, copied, cell.begin * unit_ - copied);
        const std::string quote = encoded(quoted ? "\"" : "");
        bytes.append(encoded(padding)).append(quote).append(encoded(text)).append(quote);
        copied = cell.end * unit_;
    }
    return bytes.append(bytes_, copied);
}

}  // namespace warpbook::formats
