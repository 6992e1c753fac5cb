#include "harness/own_picture.hpp"

#include <cuda_runtime.h>

#include <cstdlib>

#include "harness/picture_file.hpp"
#include "harness/session/session.hpp"

namespace warpbook::harness {
namespace {

constexpr std::int64_t most_pixels_in_simulator = 400'000;
constexpr std::int64_t card_bytes_per_pixel = 64;  // Room for a few copies in float, and for their spectra.

std::string picture_name() {
    const char* name = std::getenv(pictures::name_variable);
    return name != nullptr ? name : "picture";
}

std::int64_t most_pixels_on_card() {
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
    if (cudaMemGetInfo(&free_bytes, &total_bytes) != cudaSuccess) return most_pixels_in_simulator;
    return static_cast<std::int64_t>(free_bytes) / card_bytes_per_pixel;
}

}  // namespace

bool has_own_picture() {
    return std::getenv(pictures::pixels_variable) != nullptr;
}

bool is_run_for_pictures() {
    const Session& session = Session::current();
    return session.settings.run != Run::detect && !session.settings.gpu_follows && !session.will_fail();
}

Cases<Photo> own_picture() {
    Cases<Photo> cases;
    if (!has_own_picture() || !is_run_for_pictures()) return cases;
    Session& session = Session::current();
    std::optional<Photo> whole = pictures::read_pixels(std::getenv(pictures::pixels_variable));
    if (!whole) session.give_up(text("The pixels of ", picture_name(), " could not be read."));

    const Shape before{whole->width, whole->height};
    const bool on_gpu = session.settings.run == Run::measure;
    Photo photo = shrunk(std::move(*whole), on_gpu ? most_pixels_on_card() : most_pixels_in_simulator);
    const std::string size = text(photo.width, " × ", photo.height);
    if (Shape{photo.width, photo.height} != before) {
        session.send(
            report::Remark{.text = text(picture_name(), " was scaled down from ", before.width, " × ",
                                        before.height, " to ", size,
                                        on_gpu ? ", to fit in the card's free memory."
                                               : ", because the simulator is slow. A GPU gets it whole.")});
    }
    cases.add(std::move(photo), text(picture_name(), " at ", size));
    return cases;
}

void save_own_picture(std::string_view suffix, Shape shape, Values pixels) {
    const std::string name = picture_name();
    save_picture(text(name.substr(0, name.rfind('.')), "-", suffix), shape, pixels);
}

}  // namespace warpbook::harness
