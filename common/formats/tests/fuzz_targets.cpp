// What a learner hands to the command besides code: a matrix and a picture.
#include <algorithm>

#include "base/tests/fuzzing/target.hpp"
#include "formats/matrix_market/matrix_market.hpp"
#include "formats/pictures/decode.hpp"

namespace warpbook::fuzz {
namespace {

void read_matrix(std::string_view bytes) try {
    const std::string path = as_file(bytes);
    // A few digits may rightly ask for gigabytes. The command looks at the header first, too.
    const matrix_market::Header header = matrix_market::read_header(path);
    if (std::max<std::int64_t>({header.height, header.width, header.listed}) > 100'000) return;
    const matrix_market::Matrix matrix = matrix_market::read_matrix_market(path);
    require(std::ssize(matrix.offsets) == matrix.height + 1 && std::ranges::is_sorted(matrix.offsets) &&
                matrix.offsets.back() == std::ssize(matrix.columns),
            "the offsets are CSR's");
    for (const int column : matrix.columns) require(column >= 0 && column < matrix.width, "a column exists");
} catch (const std::runtime_error&) {
}

void read_picture(std::string_view bytes) try {
    const pictures::Photo photo = pictures::shrunk(pictures::read_photo(as_file(bytes)), 20);
    require(std::ssize(photo.rgb) == std::int64_t{3} * photo.width * photo.height, "every pixel is there");
} catch (const pictures::Refusal&) {
}

const Registration format_targets({{"matrix", read_matrix}, {"picture", read_picture}});

}  // namespace
}  // namespace warpbook::fuzz
