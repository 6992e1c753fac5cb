#include "harness/buffers/png.hpp"

#include <array>
#include <cstdint>
#include <string_view>

namespace warpbook::harness {
namespace {

std::string big_endian(std::uint32_t number) {
    return {static_cast<char>(number >> 24), static_cast<char>(number >> 16), static_cast<char>(number >> 8),
            static_cast<char>(number)};
}

std::uint32_t crc32(std::string_view bytes) {
    std::array<std::uint32_t, 256> table{};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
        table[byte] = byte;
        for (int bit = 0; bit < 8; ++bit)
            table[byte] = (table[byte] >> 1) ^ (table[byte] & 1 ? 0xEDB88320 : 0);
    }
    std::uint32_t crc = ~0U;
    for (const char byte : bytes) crc = table[(crc ^ static_cast<unsigned char>(byte)) & 0xFF] ^ (crc >> 8);
    return ~crc;
}

std::uint32_t adler32(std::string_view bytes) {
    std::uint32_t low = 1;
    std::uint32_t high = 0;
    for (const char byte : bytes) {
        low = (low + static_cast<unsigned char>(byte)) % 65521;
        high = (high + low) % 65521;
    }
    return high << 16 | low;
}

// A zlib stream of stored blocks.
std::string stored(std::string_view bytes) {
    std::string stream = "\x78\x01";
    for (std::string_view rest = bytes; !rest.empty();) {
        const std::string_view block = rest.substr(0, 0xFFFF);
        rest.remove_prefix(block.size());
        stream += static_cast<char>(rest.empty());
        for (const std::size_t length : {block.size(), ~block.size()}) {
            stream += {static_cast<char>(length), static_cast<char>(length >> 8)};
        }
        stream += block;
    }
    return stream + big_endian(adler32(bytes));
}

std::string chunk(const char* type, const std::string& data) {
    const std::string typed = type + data;
    return big_endian(static_cast<std::uint32_t>(data.size())) + typed + big_endian(crc32(typed));
}

}  // namespace

std::string encode_png(Shape shape, int channels, const void* pixels) {
    const std::size_t row_bytes = static_cast<std::size_t>(shape.width) * channels;
    std::string rows;
    for (int row = 0; row < shape.height; ++row) {
        rows += '\0';  // No filter.
        rows.append(static_cast<const char*>(pixels) + row * row_bytes, row_bytes);
    }
    const char colour_type = channels == 1 ? 0 : channels == 3 ? 2 : 6;
    const std::string header =
        big_endian(shape.width) + big_endian(shape.height) + std::string{8, colour_type, 0, 0, 0};
    return "\x89PNG\r\n\x1A\n" + chunk("IHDR", header) + chunk("IDAT", stored(rows)) + chunk("IEND", "");
}

}  // namespace warpbook::harness
