// warpbook-picture PICTURE PIXELS: decodes a picture for `--picture`. It is a program of its own, so that
// its time can be limited. If it fails, it prints the rest of a sentence that starts with the
// file's name.
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <new>

#include "formats/pictures/decode.hpp"

int main(int argc, char** argv) {
    using namespace warpbook::pictures;
    if (argc != 3) {
        std::puts("Usage: warpbook-picture PICTURE PIXELS");
        return 2;
    }
    try {
        if (write_pixels(read_photo(argv[1]), argv[2])) return 0;
        std::printf("could not be unpacked into %s: %s.", argv[2], std::strerror(errno));
    } catch (const Refusal& refusal) {
        std::printf("%s", refusal.what());
    } catch (const std::bad_alloc&) {
        std::printf("needs more memory than is free. Scale it down first.");
    }
    return 1;
}
