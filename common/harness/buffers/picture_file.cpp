#include "harness/picture_file.hpp"

#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "harness/buffers/png.hpp"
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
    const std::string png = encode_png(shape, static_cast<int>(channels), pixels.data);
    std::remove(path.c_str());  // It may be a link to a picture of the learner's.
    std::FILE* file = std::fopen(path.c_str(), "wb");
    bool saved = file && std::fwrite(png.data(), 1, png.size(), file) == png.size();
    if (file && std::fclose(file) != 0) saved = false;
    session.send(
        report::Remark{.text = saved ? text("Saved the picture as ", path)
                                     : text("Could not save ", path, ": ", std::strerror(errno), ".")});
}

}  // namespace warpbook::harness
