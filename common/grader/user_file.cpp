#include "grader/user_file.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <fstream>

#include "base/errors.hpp"
#include "base/files.hpp"

namespace warpbook::grader {

std::string read_user_file(const std::filesystem::path& file, std::string_view role, int largest_mebibytes) {
    const auto refusal = [&](const std::string& reason) {
        return Error(fmt::format("The {} {} {}.", role, shown(file), reason));
    };
    // Piece by piece, since a pipe has no size to ask for.
    std::ifstream stream(file, std::ios::binary);
    std::string bytes;
    for (std::array<char, 65536> piece{}; stream;) {
        stream.read(piece.data(), piece.size());
        bytes.append(piece.data(), static_cast<std::size_t>(stream.gcount()));
        if (bytes.size() > static_cast<std::size_t>(largest_mebibytes) << 20)
            throw refusal(fmt::format("is larger than {} MiB", largest_mebibytes));
    }
    if (!stream.eof()) throw refusal("cannot be read: " + std::generic_category().message(errno));
    if (bytes.empty()) throw refusal("is empty");
    return bytes;
}

formats::Sheet UserSheet::read(std::string_view role) const {
    constexpr int largest_sheet_mebibytes = 16;
    if (bytes_->empty()) *bytes_ = read_user_file(path_, role, largest_sheet_mebibytes);
    const bool is_workbook = bytes_->starts_with("PK\3\4") || bytes_->starts_with("\xD0\xCF\x11\xE0");
    std::optional<formats::Sheet> sheet = is_workbook ? std::nullopt : formats::Sheet::from(*bytes_);
    if (!sheet)
        throw Error(fmt::format(
            "The {} {} is not plain text. Use the export as it was downloaded, or save it as CSV.", role,
            shown(path_)));
    return std::move(*sheet);
}

}  // namespace warpbook::grader
