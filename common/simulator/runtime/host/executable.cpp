#include "simulator/runtime/host/executable.hpp"

#include <elf.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "simulator/ptx/module.hpp"

namespace warpbook::simulator::runtime {
namespace {

std::string_view map_file(const std::string& path) {
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (file < 0) return {};
    const auto bytes = static_cast<std::size_t>(lseek(file, 0, SEEK_END));
    const void* start = mmap(nullptr, bytes, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    return start == MAP_FAILED ? std::string_view{}
                               : std::string_view(static_cast<const char*>(start), bytes);
}

template <class Header>
Header header_at(std::string_view file, std::uint64_t position) {
    Header header;
    ptx::dwarf::Cursor(file, position)
        .bytes(sizeof header)
        .copy(reinterpret_cast<char*>(&header), sizeof header);
    return header;
}

}  // namespace

ptx::dwarf::Sections map_debug_sections(const std::string& path) try {
    const std::string_view file = map_file(path);
    const auto header = header_at<Elf64_Ehdr>(file, 0);
    const auto section = [&](std::uint64_t number) {
        return header_at<Elf64_Shdr>(file, header.e_shoff + number * sizeof(Elf64_Shdr));
    };
    const auto named = [&](std::string_view name) {
        const std::uint64_t names = section(header.e_shstrndx).sh_offset;
        for (std::uint64_t number = 0; number < header.e_shnum; ++number) {
            const Elf64_Shdr one = section(number);
            if ((one.sh_flags & SHF_COMPRESSED) == 0 &&
                ptx::dwarf::Cursor(file, names + one.sh_name).text() == name)
                return ptx::dwarf::Cursor(file, one.sh_offset).bytes(one.sh_size);
        }
        return std::string_view{};
    };
    return {named(".debug_info"), named(".debug_abbrev"), named(".debug_str"), named(".debug_rnglists")};
} catch (const ptx::ParseError&) {
    return {};
}

}  // namespace warpbook::simulator::runtime
