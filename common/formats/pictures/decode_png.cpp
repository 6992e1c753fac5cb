#include <png.h>

#include <cstddef>
#include <new>

#include "formats/pictures/formats.hpp"

namespace warpbook::pictures {
namespace {

class PngReader {
public:
    explicit PngReader(std::FILE* file) : file_(file) {}
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

    Photo read() {
        if (info_ == nullptr) throw std::bad_alloc();
        if (!try_to_decode()) {
            if (std::feof(file_) != 0) refuse_as_cut_short();
            throw Refusal("is a damaged PNG: " + fault_ + ".");
        }
        png_bytep exif = nullptr;
        png_uint_32 exif_bytes = 0;
        png_get_eXIf_1(png_, info_, &exif_bytes, &exif);
        return upright(std::move(photo_), orientation_in({reinterpret_cast<const char*>(exif), exif_bytes}));
    }

private:
    // libpng leaves by longjmp, so nothing from here on may have a local variable with a destructor.
    bool try_to_decode() {
        if (setjmp(png_jmpbuf(png_)) != 0) return false;
        decode();
        return true;
    }

    void decode() {
        png_init_io(png_, file_);
        png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // Ours are lower, and better worded.
        png_read_info(png_, info_);
        photo_.width = static_cast<int>(png_get_image_width(png_, info_));
        photo_.height = static_cast<int>(png_get_image_height(png_, info_));
        require_modest_size(photo_.width, photo_.height);

        png_set_expand(png_);
        png_set_scale_16(png_);
        png_set_gray_to_rgb(png_);
        png_set_add_alpha(png_, 0xFF, PNG_FILLER_AFTER);
        const int passes = png_set_interlace_handling(png_);
        png_read_update_info(png_, info_);

        const std::size_t row_bytes = std::size_t{4} * photo_.width;
        photo_.rgb.resize(row_bytes * photo_.height);
        for (int pass = 0; pass < passes; ++pass) {
            for (int y = 0; y < photo_.height; ++y) png_read_row(png_, &photo_.rgb[y * row_bytes], nullptr);
        }
        lay_over_white(photo_.rgb);
    }

    // From four bytes a pixel to three.
    static void lay_over_white(std::vector<std::uint8_t>& bytes) {
        std::size_t to = 0;
        for (std::size_t from = 0; from < bytes.size(); from += 4) {
            const int alpha = bytes[from + 3];
            for (int channel = 0; channel < 3; ++channel)
                bytes[to++] = (bytes[from + channel] * alpha + 255 * (255 - alpha) + 127) / 255;
        }
        bytes.resize(to);
    }

    static void fail(png_structp png, png_const_charp message) {
        *static_cast<std::string*>(png_get_error_ptr(png)) = message;
        png_longjmp(png, 1);
    }

    static void ignore(png_structp, png_const_charp) {}

    // libpng asks for as much as a chunk claims to hold, which in a damaged file can be gigabytes.
    static void* allocate(png_structp, png_alloc_size_t bytes) {
        constexpr std::size_t most_bytes = 64 << 20;
        return bytes <= most_bytes ? ::operator new(bytes, std::nothrow) : nullptr;
    }

    static void release(png_structp, void* memory) { ::operator delete(memory); }

    std::FILE* file_;
    std::string fault_;
    png_structp png_ =
        png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &fault_, fail, ignore, nullptr, allocate, release);
    png_infop info_ = png_create_info_struct(png_);
    Photo photo_;
};

}  // namespace

Photo decode_png(std::FILE* file) {
    return PngReader(file).read();
}

}  // namespace warpbook::pictures
