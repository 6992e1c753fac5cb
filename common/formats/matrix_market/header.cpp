#include "formats/matrix_market/header.hpp"

#include <initializer_list>
#include <utility>

namespace warpbook::matrix_market {
namespace {

using Format = Header::Format;
using Symmetry = Header::Symmetry;

std::string lower_case(std::string_view word) {
    std::string lower(word);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
    }
    return lower;
}

void find_banner(Lines& lines) {
    const std::string example = "\"%%MatrixMarket matrix coordinate real general\".";
    while (lines.next()) {
        if (!lines.rest().starts_with('%')) {
            lines.fail(quoted(lines.word()) + " stands where a Matrix Market file has its banner, such as " +
                       example);
        }
        std::string name = lower_case(lines.word());
        std::erase(name, '%');
        if (name.empty()) name = lower_case(lines.word());
        if (name == "matrixmarket") return;
    }
    lines.fail_file("it holds no matrix. A Matrix Market file starts with a line such as " + example);
}

// The meaning of the banner's next word.
template <typename Meaning>
Meaning take_one_of(Lines& lines, std::initializer_list<std::pair<std::string_view, Meaning>> meanings,
                    const std::string& usual) {
    const std::string_view word = lines.word();
    const std::string lower = lower_case(word);
    for (const auto& [name, meaning] : meanings) {
        if (lower == name) return meaning;
    }
    if (lower == "complex")
        lines.fail("the values are complex. Only real, integer and pattern files can be read.");
    lines.fail("the banner " + (word.empty() ? "ends" : "has " + quoted(word)) + " where it should say " +
               usual + ".");
}

int take_side(Lines& lines, const std::string& name) {
    const std::int64_t side = lines.whole_number("the number of " + name);
    if (side > longest_side) {
        lines.fail("the matrix has " + grouped(side) + " " + name + ", and the limit is " +
                   grouped(longest_side) + ".");
    }
    return static_cast<int>(side);
}

std::int64_t listed_in_array(const Header& header) {
    const std::int64_t height = header.height;
    if (header.symmetry == Symmetry::general) return height * header.width;
    return height * (header.symmetry == Symmetry::skew ? height - 1 : height + 1) / 2;
}

void take_sizes(Lines& lines, Header& header) {
    if (!lines.next_with_data()) lines.fail("the file ends here, before the line with the matrix's sizes.");
    header.height = take_side(lines, "rows");
    header.width = take_side(lines, "columns");
    if (header.format == Format::coordinate) {
        header.listed = lines.whole_number("the number of entries");
        lines.require_end("the numbers of rows, columns and entries");
    } else {
        header.listed = listed_in_array(header);
        lines.require_end("the numbers of rows and columns");
    }

    if (header.symmetry != Symmetry::general && header.height != header.width) {
        lines.fail("a symmetric matrix must be square, and this one has " + grouped(header.height) +
                   " rows and " + grouped(header.width) + " columns.");
    }
    const bool is_mirrored = header.symmetry != Symmetry::general;
    const std::int64_t limit = is_mirrored ? most_entries / 2 : most_entries;
    if (header.listed > limit) {
        lines.fail("the file lists " + grouped(header.listed) + " entries, and the limit is " +
                   grouped(limit) + (is_mirrored ? " for one triangle." : "."));
    }
}

}  // namespace

Header take_header(Lines& lines) {
    find_banner(lines);
    take_one_of<bool>(lines, {{"matrix", true}}, "matrix");
    Header header;
    header.format = take_one_of<Format>(lines, {{"coordinate", Format::coordinate}, {"array", Format::array}},
                                        "coordinate or array");
    header.has_values =
        take_one_of<bool>(lines, {{"real", true}, {"double", true}, {"integer", true}, {"pattern", false}},
                          "real, integer or pattern");
    // For real values, Hermitian means symmetric.
    header.symmetry = take_one_of<Symmetry>(lines,
                                            {{"general", Symmetry::general},
                                             {"symmetric", Symmetry::symmetric},
                                             {"hermitian", Symmetry::symmetric},
                                             {"skew-symmetric", Symmetry::skew}},
                                            "general, symmetric or skew-symmetric");
    if (header.format == Format::array && !header.has_values) {
        lines.fail("an array lists nothing but values, so it cannot be a pattern.");
    }
    take_sizes(lines, header);
    return header;
}

}  // namespace warpbook::matrix_market
