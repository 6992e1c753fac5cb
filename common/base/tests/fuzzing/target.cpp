#include "base/tests/fuzzing/target.hpp"

#include <fstream>
#include <stdexcept>

#include "base/files.hpp"

namespace warpbook::fuzz {

Targets& all_targets() {
    static Targets targets;
    return targets;
}

void require(bool is_kept, const char* promise) {
    if (!is_kept) throw std::logic_error(promise);
}

std::filesystem::path as_file(std::string_view bytes) {
    static const ScratchFolder folder;
    std::filesystem::path file = folder.path() / "input";
    std::filesystem::remove(file);  // Truncating it would make some file systems write it to the disk.
    std::ofstream(file, std::ios::binary) << bytes;
    return file;
}

}  // namespace warpbook::fuzz
