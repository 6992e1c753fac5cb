#include "harness/picture_file.hpp"

#include <png.h>
#include <sys/stat.h>

#include <cstdio>

#include "harness/session/session.hpp"
#include "harness/text.hpp"

namespace warpbook::harness {

void save_picture(std::string_view name, Shape shape, Values pixels) {
    Session& session = Session::current();
    const auto area = static_cast<std::size_t>(Extent(shape).elements());
    const std::size_t channels = area == 0 ? 0 : pixels.numbers() / area;
    if (pixels.type.number_bytes != 1 || channels * area != pixels.numbers() ||
        (channels != 1 && channels != 3 && channels != 4)) {
        session.blame_check(text("the picture ", name, " must have 1, 3 or 4 bytes for each pixel."));
    }
    const std::string& folder = session.settings.output_folder;
    if (folder.empty()) return;

    mkdir(folder.c_str(), 0777);
    const std::string path = text(folder, "/", name, ".png");
    std::remove(path.c_str());  // It may be a link to a picture of the learner's.
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = shape.width;
    image.height = shape.height;
    image.format = channels == 1 ? PNG_FORMAT_GRAY : channels == 3 ? PNG_FORMAT_RGB : PNG_FORMAT_RGBA;
    image.flags = PNG_IMAGE_FLAG_FAST;
    const bool saved = png_image_write_to_file(&image, path.c_str(), 0, pixels.data, 0, nullptr) != 0;
    session.send(
        report::Remark{.text = saved ? text("Saved the picture as ", path)
                                     : text("Could not save ", path, ": ", std::string(image.message), ".")});
}

}  // namespace warpbook::harness
