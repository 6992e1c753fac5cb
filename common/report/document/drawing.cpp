#include "report/document/drawing.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/strings.hpp"
#include "base/words.hpp"

namespace warpbook::report {
namespace {

constexpr std::uint64_t word_bytes = 4;
constexpr std::uint64_t words_per_sector = 8;
constexpr int banks = 32;

std::string right_aligned(const std::string& text, int width) {
    return repeated(" ", width - static_cast<int>(text.size())) + text;
}

std::int64_t divided_up(std::int64_t number, std::int64_t divisor) {
    return (number + divisor - 1) / divisor;
}

Span mark_of(CellMap::Cell cell) {
    if (cell == CellMap::Cell::right) return {"·", Style::faint};
    return cell == CellMap::Cell::wrong ? Span{"X", Style::red} : Span{"?", Style::yellow};
}

// Each `group` neighbours as one cell, which shows the worst of them.
std::vector<CellMap::Cell> merged(const std::vector<CellMap::Cell>& row, std::size_t group) {
    std::vector<CellMap::Cell> cells;
    for (std::size_t column = 0; column < row.size(); ++column) {
        if (column % group == 0) cells.push_back(CellMap::Cell::right);
        if (cells.back() != CellMap::Cell::wrong && row[column] != CellMap::Cell::right) {
            cells.back() = row[column];
        }
    }
    return cells;
}

using Lanes = std::set<int>;

// "lane 3", "lanes 0-7", "lanes 0, 8, 16, 24", "lanes 0, 2, 4, … 30"
std::string describe(const Lanes& lanes) {
    std::vector<std::string> runs;
    for (auto lane = lanes.begin(); lane != lanes.end();) {
        const int first = *lane;
        int last = first;
        for (++lane; lane != lanes.end() && *lane == last + 1; ++lane) ++last;
        runs.push_back(std::to_string(first) + (last == first ? "" : "-" + std::to_string(last)));
    }
    if (runs.size() > 5) runs = {runs[0], runs[1], runs[2], "… " + runs.back()};
    return (lanes.size() == 1 ? "lane " : "lanes ") + joined(runs, ", ");
}

// Which lanes touched each four-byte word.
std::map<std::uint64_t, Lanes> lanes_by_word(const AccessPattern& pattern) {
    const auto bytes = static_cast<std::uint64_t>(std::clamp(pattern.bytes_per_lane, 1, 32));
    std::map<std::uint64_t, Lanes> words;
    for (const auto& [lane, offset] : pattern.lanes) {
        for (auto word = offset / word_bytes; word <= (offset + bytes - 1) / word_bytes; ++word) {
            words[word].insert(lane);
        }
    }
    return words;
}

// A sentence on the distance between neighbouring lanes, where it is the same all along the warp.
std::string stride_sentence(const AccessPattern& pattern) {
    std::set<std::int64_t> strides;
    for (std::size_t next = 1; next < pattern.lanes.size(); ++next) {
        const auto& left = pattern.lanes[next - 1];
        const auto& right = pattern.lanes[next];
        if (right.lane == left.lane + 1)
            strides.insert(static_cast<std::int64_t>(right.offset - left.offset));
    }
    if (strides.size() != 1 || *strides.begin() == 0) return "";
    return " Neighbouring lanes are " + counted(std::abs(*strides.begin()), "byte") + " apart.";
}

std::string subject_of(const AccessPattern& pattern) {
    return pattern.buffer.empty() ? "One access by one warp" : "One warp's access to " + pattern.buffer;
}

// A row for each sector, with the lanes written into the words that they touched.
void draw_sectors(Document& document, const AccessPattern& pattern) {
    constexpr std::size_t most_rows = 7;
    const auto words = lanes_by_word(pattern);
    std::vector<std::uint64_t> sectors;
    for (const auto& [word, lanes] : words) {
        if (sectors.empty() || sectors.back() != word / words_per_sector) {
            sectors.push_back(word / words_per_sector);
        }
    }
    const auto number_of = [&](std::uint64_t sector) {
        return grouped(static_cast<std::int64_t>(sector - sectors.front()));
    };
    const int number_width = static_cast<int>(number_of(sectors.back()).size());

    document.paragraph(subject_of(pattern) +
                       ". Memory moves in whole sectors of 32 bytes; a number is the lane " +
                       "that used those 4 bytes, a dot is waste.");
    for (std::size_t row = 0; row < sectors.size(); ++row) {
        if (sectors.size() > most_rows && row == most_rows - 2) {
            const auto left_out = static_cast<std::int64_t>(sectors.size() - 1 - row);
            document.line({{"⋮ " + counted(left_out, "more sector"), Style::faint}},
                          Document::inset + number_width + 10);
            row = sectors.size() - 1;
        }
        Line line{{"sector " + right_aligned(number_of(sectors[row]), number_width) + " [", Style::faint}};
        Lanes all;
        bool shared = false;
        for (std::uint64_t place = 0; place < words_per_sector; ++place) {
            const auto word = words.find(sectors[row] * words_per_sector + place);
            if (word == words.end()) {
                line.push_back({"  ·", Style::faint});
                continue;
            }
            line.push_back({right_aligned(std::to_string(*word->second.begin()), 3), Style::cyan});
            all.insert(word->second.begin(), word->second.end());
            shared = shared || word->second.size() > 1;
        }
        line.push_back({" ]" + (shared ? "  " + describe(all) : ""), Style::faint});
        document.line(line, Document::inset);
    }

    std::set<std::uint64_t> offsets;
    for (const auto& lane : pattern.lanes) offsets.insert(lane.offset);
    const auto used = static_cast<std::int64_t>(offsets.size()) * pattern.bytes_per_lane;
    const auto moved = static_cast<std::int64_t>(sectors.size());
    const auto enough = divided_up(used, word_bytes * words_per_sector);
    document.paragraph(counted(moved, "sector") + " moved for " + counted(used, "byte") +
                       (enough < moved ? ", where " + grouped(enough) + " would do." : ".") +
                       stride_sentence(pattern));
}

// A column for each bank, as high as the number of different words that it must serve.
void draw_banks(Document& document, const AccessPattern& pattern) {
    constexpr int most_rows = 6;
    constexpr int label_width = 9;
    std::array<int, banks> passes{};
    std::array<Lanes, banks> lanes_of_bank;
    const auto words = lanes_by_word(pattern);
    for (const auto& [word, lanes] : words) {
        ++passes.at(word % banks);
        lanes_of_bank.at(word % banks).insert(lanes.begin(), lanes.end());
    }
    const auto busiest = static_cast<std::size_t>(std::ranges::max_element(passes) - passes.begin());
    const int most_passes = passes.at(busiest);
    const auto enough = divided_up(static_cast<std::int64_t>(words.size()), banks);
    const int bank_width = document.room(Document::inset) >= label_width + 2 * banks ? 2 : 1;

    document.paragraph(subject_of(pattern) + ". Each of the 32 banks serves one word (■) a pass.");
    for (int pass = most_passes; pass >= 1; --pass) {
        const bool left_out = most_passes > most_rows && pass == most_passes - 1;
        Line line{{left_out ? repeated(" ", label_width) : "pass " + right_aligned(grouped(pass), 2) + "  ",
                   Style::faint}};
        for (const int height : passes) {
            if (height >= pass) {
                line.push_back({left_out ? "⋮" : "■", pass > enough ? Style::red : Style::cyan});
            } else {
                line.push_back({pass == 1 ? "·" : " ", Style::faint});
            }
            if (bank_width == 2) line.push_back({" "});
        }
        document.whole_line(line, Document::inset);
        if (left_out) pass = most_rows - 1;
    }
    std::string axis = "bank";
    for (int bank = 0; bank < banks; bank += 4) {
        axis.resize(label_width + bank * bank_width, ' ');
        axis += std::to_string(bank);
    }
    document.whole_line({{axis, Style::faint}}, Document::inset);

    if (most_passes <= enough) return;
    document.paragraph("In bank " + std::to_string(busiest) + ", " + describe(lanes_of_bank.at(busiest)) +
                       " want different words: " + grouped(most_passes) + " passes, where " +
                       grouped(enough) + " would do." + stride_sentence(pattern));
}

}  // namespace

void draw(Document& document, const CellMap& map) {
    std::size_t longest = 0;
    for (const auto& row : map.cells) longest = std::max(longest, row.size());
    if (longest == 0) return;

    // A vector may come folded into several rows, which then start at an element and not at a row.
    const bool vector = map.rows <= 1;
    const std::int64_t step = vector ? map.columns_per_cell * std::int64_t(longest) : map.rows_per_cell;
    const int label_width = static_cast<int>(grouped(step * std::int64_t(map.cells.size() - 1)).size());
    const int room = std::max(document.room(Document::inset) - label_width - 6, 1);
    const std::int64_t group = divided_up(static_cast<std::int64_t>(longest), room);
    const bool spaced = 2 * static_cast<int>(longest) <= room;

    std::string caption = map.buffer + ", ";
    caption += vector ? counted(map.columns, "element")
                      : counted(map.rows, "row") + " of " + counted(map.columns, "column");
    if (const std::int64_t across = map.columns_per_cell * group; across * map.rows_per_cell > 1) {
        caption += "; each mark stands for ";
        caption += vector ? grouped(across) : grouped(map.rows_per_cell) + " × " + grouped(across);
    }
    document.paragraph(caption + ":");

    std::set<CellMap::Cell> seen;
    std::int64_t first = 0;
    for (const auto& row : map.cells) {
        Line line;
        if (!vector || map.cells.size() > 1) {
            line.push_back(
                {(vector ? "" : "row ") + right_aligned(grouped(first), label_width) + "  ", Style::faint});
        }
        for (const CellMap::Cell cell : merged(row, group)) {
            seen.insert(cell);
            if (spaced && line.size() > (vector && map.cells.size() == 1 ? 0 : 1)) line.push_back({" "});
            line.push_back(mark_of(cell));
        }
        document.line(line, Document::inset);
        first += step;
    }

    const std::array meanings{" right   ", " wrong   ", map.had_values ? " unchanged" : " never written"};
    Line legend;
    for (const CellMap::Cell cell : seen) {
        legend.insert(legend.end(), {mark_of(cell), {meanings.at(static_cast<std::size_t>(cell))}});
    }
    document.line(legend, Document::inset);
}

void draw(Document& document, const Table& table) {
    std::vector<Line> rows;
    for (const auto& cells : table.rows) {
        Line& row = rows.emplace_back();
        for (const std::string& cell : cells) row.push_back({cell});
    }
    document.table(rows, "", Document::inset);
}

void draw(Document& document, const AccessPattern& pattern) {
    if (pattern.lanes.empty()) return;
    if (pattern.unit == AccessPattern::Unit::sector) {
        draw_sectors(document, pattern);
    } else {
        draw_banks(document, pattern);
    }
}

}  // namespace warpbook::report
