#include <array>
#include <csetjmp>
#include <cstddef>
#include <cstdio>

// These need <cstdio> before them, and in this order.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include "formats/pictures/formats.hpp"

namespace warpbook::pictures {
namespace {

class JpegReader {
public:
    explicit JpegReader(std::FILE* file) : file_(file) {
        jpeg_.err = jpeg_std_error(&errors_);
        jpeg_.client_data = this;
        errors_.error_exit = fail;
        errors_.emit_message = warn;
    }
    JpegReader(const JpegReader&) = delete;
    JpegReader& operator=(const JpegReader&) = delete;
    ~JpegReader() { jpeg_destroy_decompress(&jpeg_); }

    Photo read() {
        if (!try_to_decode()) {
            if (met_the_end_) refuse_as_cut_short();
            throw Refusal(std::string("is a JPEG that is damaged, or of a rare kind: ") + fault_.data() +
                          ".");
        }
        // A progressive picture that stops between two scans looks complete, only blurred.
        if (met_the_end_ && jpeg_.progressive_mode != 0) refuse_as_cut_short();
        if (jpeg_.out_color_space == JCS_CMYK) turn_inks_to_light();
        return upright(std::move(photo_), orientation());
    }

private:
    // libjpeg leaves by longjmp, so nothing from here on may have a local variable with a destructor.
    bool try_to_decode() {
        if (setjmp(escape_) != 0) return false;
        decode();
        return true;
    }

    void decode() {
        jpeg_create_decompress(&jpeg_);
        jpeg_stdio_src(&jpeg_, file_);
        jpeg_save_markers(&jpeg_, JPEG_APP0 + 1, 0xFFFF);
        jpeg_read_header(&jpeg_, TRUE);
        require_modest_size(jpeg_.image_width, jpeg_.image_height);
        if (jpeg_.out_color_space != JCS_CMYK) jpeg_.out_color_space = JCS_RGB;

        jpeg_start_decompress(&jpeg_);
        photo_.width = static_cast<int>(jpeg_.output_width);
        photo_.height = static_cast<int>(jpeg_.output_height);
        const std::size_t row_bytes = std::size_t{jpeg_.output_width} * jpeg_.output_components;
        photo_.rgb.resize(row_bytes * photo_.height);
        while (jpeg_.output_scanline < jpeg_.output_height) {
            JSAMPROW row = &photo_.rgb[jpeg_.output_scanline * row_bytes];
            jpeg_read_scanlines(&jpeg_, &row, 1);
        }
    }

    // From four bytes a pixel to three. Adobe's programs, which write nearly all such files, store 255 for no
    // ink.
    void turn_inks_to_light() {
        std::vector<std::uint8_t>& bytes = photo_.rgb;
        const auto light = [&](std::size_t at) {
            return jpeg_.saw_Adobe_marker != 0 ? bytes[at] : 255 - bytes[at];
        };
        std::size_t to = 0;
        for (std::size_t from = 0; from < bytes.size(); from += 4) {
            const int past_black = light(from + 3);
            for (int channel = 0; channel < 3; ++channel)
                bytes[to++] = (light(from + channel) * past_black + 127) / 255;
        }
        bytes.resize(to);
    }

    int orientation() const {
        constexpr std::string_view label("Exif\0\0", 6);
        for (jpeg_saved_marker_ptr marker = jpeg_.marker_list; marker != nullptr; marker = marker->next) {
            const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
            if (data.starts_with(label)) return orientation_in(data.substr(label.size()));
        }
        return 1;
    }

    static void fail(j_common_ptr jpeg) {
        auto& reader = *static_cast<JpegReader*>(jpeg->client_data);
        jpeg->err->format_message(jpeg, reader.fault_.data());
        std::longjmp(reader.escape_, 1);
    }

    // libjpeg only warns of missing pixels, and paints them grey. Its other warnings are about harmless
    // quirks.
    static void warn(j_common_ptr jpeg, int /*level*/) {
        const int code = jpeg->err->msg_code;
        if (code == JWRN_JPEG_EOF) static_cast<JpegReader*>(jpeg->client_data)->met_the_end_ = true;
        if (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC) fail(jpeg);
    }

    std::FILE* file_;
    jpeg_error_mgr errors_{};
    jpeg_decompress_struct jpeg_{};
    std::jmp_buf escape_{};
    std::array<char, JMSG_LENGTH_MAX> fault_{};
    bool met_the_end_ = false;
    Photo photo_;
};

}  // namespace

Photo decode_jpeg(std::FILE* file) {
    return JpegReader(file).read();
}

}  // namespace warpbook::pictures
