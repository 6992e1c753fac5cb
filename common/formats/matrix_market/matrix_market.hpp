// Reads a sparse matrix from a Matrix Market (.mtx) file.
//
// It is written here because no packaged reader fits: fast_matrix_market is not in Debian, and those of Eigen
// and CHOLMOD neither name the line of a fault nor take a limit on what a file may make them allocate.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warpbook::matrix_market {

inline constexpr std::int64_t longest_side = 100'000'000;
inline constexpr std::int64_t most_entries = 500'000'000;

struct Header {
    enum class Format : std::uint8_t { coordinate, array };
    enum class Symmetry : std::uint8_t { general, symmetric, skew };

    Format format = Format::coordinate;
    Symmetry symmetry = Symmetry::general;
    bool has_values = true;  // In a pattern file every value is 1.
    int height = 0;
    int width = 0;
    std::int64_t listed = 0;  // The entries in the file.

    // The most entries that the matrix can have: a symmetric file lists only one triangle.
    std::int64_t entries_at_most() const { return symmetry == Symmetry::general ? listed : 2 * listed; }
};

// In CSR form: zero-based, both triangles present, each row's columns rising, and duplicates summed.
struct Matrix {
    int height = 0;
    int width = 0;
    std::vector<int> offsets{0};
    std::vector<int> columns{};
    std::vector<float> values{};
};

// Both throw a std::runtime_error whose text is for the user, with the file's name and the line at fault.
// Sizes past the limits above are refused at the header.
Header read_header(const std::string& path);
Matrix read_matrix_market(const std::string& path);

}  // namespace warpbook::matrix_market
