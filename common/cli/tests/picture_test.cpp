// `warpbook check --picture`, from the learner's file to the saved result. Decoding has tests of its own.
#include "cli/tests/sandbox.hpp"
#include "formats/pictures/decode.hpp"

namespace warpbook::cli::testing {
namespace {

using namespace std::string_literals;

// Three pixels: red, green and blue.
const std::string tiny_png =
    "\x89PNG\r\n\x1A\n\0\0\0\x0DIHDR\0\0\0\x03\0\0\0\x01\x08\x02\0\0\0\x94\x82\x83\xE3"
    "\0\0\0\x12IDAT\x08\x99\x63\xF8\xCF\xC0\xC0\xF0\x9F\x81\x81\xE1\x3F\0\x0E\xFB\x02\xFE\x6E\x0F\xD4\xD5"
    "\0\0\0\0IEND\xAE\x42\x60\x82"s;

class PictureBook : public Sandbox {
public:
    PictureBook() {
        const fs::path list = "chapters/02-indexing/exercises.toml";
        write(list, read(list) + "[[exercise]]\nname = \"rgb_to_gray\"\ntakes_picture = true\n");
        write("chapters/02-indexing/rgb_to_gray.cu", R"(
            __global__ void kernel(const unsigned char* rgb, unsigned char* gray) {
                const int i = blockIdx.x * 256 + threadIdx.x;
                gray[i] = (299 * rgb[3 * i] + 587 * rgb[3 * i + 1] + 114 * rgb[3 * i + 2] + 500) / 1000;
            }
            void rgb_to_gray(const unsigned char* rgb, unsigned char* gray, int width, int height) {
                kernel<<<width * height / 256, 256>>>(rgb, gray);
            })");
    }

    Reply check(const std::string& exercise, const std::string& picture) const {
        return warpbook({"check", exercise, "--picture", picture});
    }
};

TEST_SUITE_BEGIN("picture");

TEST_CASE_FIXTURE(PictureBook, "the result is saved, and the learner's picture stays as it is") {
    const fs::path picture = "my $(holiday).v2.JPG";
    const fs::path result = ".warpbook/output/my $(holiday).v2-gray.png";
    write(picture, tiny_png);
    fs::create_directories(root() / result.parent_path());
    fs::create_symlink(root() / picture, root() / result);

    CHECK_REPLY(check("rgb_to_gray", picture), 0, "Saved the picture as");
    CHECK(read(picture) == tiny_png);
    CHECK(pictures::read_photo(root() / result).rgb ==
          std::vector<std::uint8_t>{0x4C, 0x4C, 0x4C, 0x96, 0x96, 0x96, 0x1D, 0x1D, 0x1D});
}

TEST_CASE_FIXTURE(PictureBook, "a picture that cannot be used is refused before anything is judged") {
    write("good.png", tiny_png);
    write("cut.png", tiny_png.substr(0, 50));
    CHECK_REPLY(check("rgb_to_gray", "cut.png"), 2, "cut.png ends before its picture does");
    CHECK_REPLY(check("rgb_to_gray", "absent.png"), 2, "There is no file");
    CHECK_REPLY(check("rgb_to_gray", ""), 2, "There is no file");
    CHECK_REPLY(check("ragged_tail", "good.png"), 2, "name an exercise that works on one: rgb_to_gray.");
}

TEST_SUITE_END();

}  // namespace
}  // namespace warpbook::cli::testing
