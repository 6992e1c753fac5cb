#include "formats/matrix_market/matrix_market.hpp"

#include <doctest/doctest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <utility>

using namespace warpbook::matrix_market;

namespace {

class File {
public:
    explicit File(const std::string& text) { std::ofstream(path, std::ios::binary) << text; }
    File(const File&) = delete;
    File& operator=(const File&) = delete;
    ~File() { std::filesystem::remove(path); }

    const std::string path =
        std::filesystem::temp_directory_path() / ("warpbook-" + std::to_string(getpid()) + ".mtx");
};

// "HEIGHTxWIDTH", then each row's entries as "COLUMN:VALUE"; or the error, without the file's name.
std::string outcome_at(const std::string& path) {
    try {
        const Matrix matrix = read_matrix_market(path);
        std::ostringstream shown;
        shown << matrix.height << 'x' << matrix.width;
        for (int row = 0; row < matrix.height; ++row) {
            shown << " |";
            for (int k = matrix.offsets.at(row); k < matrix.offsets.at(row + 1); ++k) {
                shown << ' ' << matrix.columns.at(k) << ':' << matrix.values.at(k);
            }
        }
        CHECK(matrix.offsets.back() == std::ssize(matrix.values));
        return shown.str();
    } catch (const std::runtime_error& error) {
        const std::string message = error.what();
        CHECK(message.starts_with(path));
        return message.substr(path.size() + 2);
    }
}

std::string outcome(const std::string& text) {
    return outcome_at(File(text).path);
}

std::string mtx(const std::string& kind, const std::string& rest) {
    return "%%MatrixMarket matrix " + kind + "\n" + rest;
}

std::string general(const std::string& rest) {
    return mtx("coordinate real general", rest);
}

std::string with_line_ends(const std::string& text, const std::string& ending) {
    std::string result;
    for (const char letter : text) result += letter == '\n' ? ending : std::string(1, letter);
    return result;
}

std::string in_utf16(const std::string& text, bool big_endian) {
    std::string result = big_endian ? "\xfe\xff" : "\xff\xfe";
    for (const char letter : text)
        result += big_endian ? std::string{'\0', letter} : std::string{letter, '\0'};
    return result;
}

}  // namespace

TEST_CASE("entries come out zero-based, sorted and summed") {
    CHECK(outcome(general("3 4 5\n3 4 1.5\n1 2 -2\n3 1 4\n3 4 0.25\n1 1 0\n")) ==
          "3x4 | 0:0 1:-2 | | 0:4 3:1.75");
    CHECK(outcome(general("2 3 0\n")) == "2x3 | |");
    CHECK(outcome(general("0 0 0\n")) == "0x0");
}

TEST_CASE("every kind of value and of symmetry") {
    CHECK(outcome(mtx("coordinate integer general", "1 2 1\n1 2 -7\n")) == "1x2 | 1:-7");
    CHECK(outcome(mtx("coordinate pattern general", "1 2 1\n1 2\n")) == "1x2 | 1:1");
    CHECK(outcome(mtx("coordinate pattern symmetric", "2 2 2\n2 1\n2 2\n")) == "2x2 | 1:1 | 0:1 1:1");
    CHECK(outcome(mtx("coordinate real symmetric", "2 2 2\n1 1 3\n1 2 5\n")) == "2x2 | 0:3 1:5 | 0:5");
    CHECK(outcome(mtx("coordinate real skew-symmetric", "2 2 1\n2 1 5\n")) == "2x2 | 1:-5 | 0:5");
}

TEST_CASE("an array goes column by column, and loses its zeros") {
    CHECK(outcome(mtx("array real general", "2 3\n1\n2\n0\n4\n5\n0\n")) == "2x3 | 0:1 2:5 | 0:2 1:4");
    CHECK(outcome(mtx("array real symmetric", "2 2\n1\n2\n3\n")) == "2x2 | 0:1 1:2 | 0:2 1:3");
    CHECK(outcome(mtx("array real skew-symmetric", "3 3\n1\n2\n3\n")) ==
          "3x3 | 1:-1 2:-2 | 0:1 2:-3 | 0:2 1:3");
}

TEST_CASE("numbers as programs write them") {
    CHECK(outcome(general("1 6 6\n1 1 +1.5E+02\n1 2 -.5\n1 3 2.\n1 4 1.5D+01\n1 5 1e-400\n+1 06 1e-60\n")) ==
          "1x6 | 0:150 1:-0.5 2:2 3:15 4:0 5:0");
}

TEST_CASE("a file as people save it gives the same matrix") {
    const std::string clean = general("2 3 2\n1 3 1.5\n2 1 -2\n");
    for (const std::string& text :
         {clean.substr(0, clean.size() - 1), with_line_ends(clean, "\r\n"), with_line_ends(clean, "\r"),
          with_line_ends(clean, " \t\n\n  "), with_line_ends(clean, "\n% a comment\n"),
          with_line_ends(clean, " % a comment\n"), "\xef\xbb\xbf" + clean, "\n% first\n" + clean,
          in_utf16(with_line_ends(clean, "\r\n"), false), in_utf16(clean, true),
          with_line_ends(clean, "\xc2\xa0\n"), in_utf16(with_line_ends(clean, "\xa0\n"), true),
          std::string("%MATRIXMARKET Matrix COORDINATE Real GENERAL\n2\t3\t2\n 1  3  1.5\n2\t1\t-2\n")}) {
        CAPTURE(text);
        CHECK(outcome(text) == "2x3 | 2:1.5 | 0:-2");
    }
}

TEST_CASE("lines are read and counted across the reader's chunks") {
    // Seven characters to a line, so that over seven chunks, one ends at each place in a line.
    std::string text = general("1 1 70000\n");
    for (int entry = 0; entry < 70'000; ++entry) text += "1 1 1\r\n";
    CHECK(outcome(text) == "1x1 | 0:70000");
    CHECK(outcome(in_utf16(text, false)) == "1x1 | 0:70000");
    CHECK(outcome(text + "1 1 1").starts_with("line 70003: there are more entries than the 70,000"));
}

TEST_CASE("a fault is named, with its line") {
    const std::pair<std::string, std::string> faults[] = {
        {"", "it holds no matrix."},
        {"2 2 1\n1 1 1\n", "line 1: \"2\" stands where a Matrix Market file has its banner"},
        {"\x1f\x8b\x08", "it is compressed"},
        {std::string(2 << 20, 'x'), "line 1: this line is longer than a million characters."},
        {"%%MatrixMarket vector coordinate real general\n", "line 1: the banner has \"vector\" where"},
        {mtx("coordinate real", "1 1 0\n"), "line 1: the banner ends where it should say general,"},
        {mtx("coordinate complex general", "1 1 0\n"), "line 1: the values are complex."},
        {mtx("array pattern general", "1 1\n"), "line 1: an array lists nothing but values"},
        {general("% only this\n"), "line 2: the file ends here, before the line with the matrix's sizes."},
        {general("2 2\n"), "line 2: the number of entries is missing."},
        {general("-2 2 0\n"), "line 2: the number of rows, \"-2\", is negative."},
        {general("%\n\n2 2 1\n0 1 1\n"), "line 5: the row is 0, but Matrix Market files count from 1."},
        {general("3 2 1\n1 3 1\n"), "line 3: the column is 3, but the header allows at most 2."},
        {general("2 2 1\n1.5 1 1\n"), "line 3: the row, \"1.5\", is not a whole number."},
        {general("2 2 1\n1 1\n"), "line 3: the value is missing."},
        {general("2 2 1\n1 1 1,5\n"), "line 3: the value, \"1,5\", is not a number. Write it with a decimal"},
        {general("2 2 1\n1 1 \x1b[2J\n"), "line 3: the value, \"?[2J\", is not a number."},
        {general("2 2 1\n1 1 nan\n"), "line 3: the value, \"nan\", is not a number."},
        {general("2 2 1\n1 1 1e39\n"), "line 3: the value, \"1e39\", is too large for single precision."},
        {general("2 2 1\n1 1 -1e999\n"), "line 3: the value, \"-1e999\", is too large"},
        {general("2 2 2\n1 2 3e38\n1 2 3e38\n"), "the entries for row 1, column 2 add up to"},
        {general("2 2 1\n1 1 1 2\n"), "line 3: \"2\" is one word too many"},
        {general("2 2 2\n1 1 1\n"), "line 3: the file ends here, after 1 of the 2 entries"},
        {mtx("coordinate pattern general", "2 2 1\n1 1 5\n"), "line 3: \"5\" is one word too many"},
        {mtx("coordinate real symmetric", "2 3 0\n"), "line 2: a symmetric matrix must be square"},
        {mtx("coordinate real symmetric", "2 2 2\n2 1 1\n1 2 1\n"), "line 4: this entry and that of line 3"},
        {mtx("coordinate real skew-symmetric", "2 2 1\n1 1 1\n"), "line 3: a skew-symmetric matrix has only"},
    };
    for (const auto& fault : faults)
        CHECK(outcome(fault.first).substr(0, fault.second.size()) == fault.second);
    CHECK(outcome_at("/no/such.mtx") == "it cannot be opened: No such file or directory.");
    CHECK(outcome_at("/") == "it cannot be read: Is a directory.");
}

TEST_CASE("sizes past the limits are refused at the header") {
    CHECK(outcome(general("100000001 1 0\n")) ==
          "line 2: the matrix has 100,000,001 rows, and the limit is 100,000,000.");
    CHECK(outcome(general("1 99999999999999999999 0\n")).ends_with("is too large."));
    CHECK(outcome(general("9 9 500000001\n")).ends_with("and the limit is 500,000,000."));
    CHECK(outcome(mtx("coordinate real symmetric", "9 9 9000000000000000000\n")).ends_with("one triangle."));
    CHECK(outcome(mtx("array real general", "100000000 100000000\n")).ends_with("the limit is 500,000,000."));
    CHECK(
        outcome(general("100000000 100000000 500000000\n1 1 1\n")).starts_with("line 3: the file ends here"));
}

TEST_CASE("the header can be read alone") {
    const Header header = read_header(File(mtx("coordinate pattern symmetric", "7 7 5\nrubbish\n")).path);
    CHECK(header.height == 7);
    CHECK(header.width == 7);
    CHECK(header.entries_at_most() == 10);
}
