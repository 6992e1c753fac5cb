#include "simulator/runtime/timing/clock_use.hpp"

#include <link.h>

#include <algorithm>
#include <span>
#include <string>

#include "simulator/wording/source_lines/user_images.hpp"

namespace warpbook::simulator::runtime {
namespace {

struct DynamicNames {
    std::string_view table{};  // Each ends in a zero.
    std::uintptr_t bias = 0;
    bool is_simulator = false;

    bool is_c_library() const { return has_any({"gnu_get_libc_version"}); }
    bool has_any(std::initializer_list<std::string_view> endings) const {
        return std::ranges::any_of(endings, [&](std::string_view ending) {
            return table.find(std::string(ending) + '\0') != std::string_view::npos;
        });
    }
};

DynamicNames names_in(const dl_phdr_info& file) {
    DynamicNames names{.bias = file.dlpi_addr};
    for (const ElfW(Phdr) & segment : std::span(file.dlpi_phdr, file.dlpi_phnum)) {
        const std::uintptr_t start = file.dlpi_addr + segment.p_vaddr;
        names.is_simulator |= reinterpret_cast<std::uintptr_t>(&names_in) - start < segment.p_memsz;
        if (segment.p_type != PT_DYNAMIC) continue;
        std::uintptr_t table = 0;
        std::size_t bytes = 0;
        for (const auto* entry = reinterpret_cast<const ElfW(Dyn)*>(start); entry->d_tag != DT_NULL;
             ++entry) {
            if (entry->d_tag == DT_STRTAB) table = entry->d_un.d_ptr;
            if (entry->d_tag == DT_STRSZ) bytes = entry->d_un.d_val;
        }
        // The loader has added the bias, unless the section is read-only.
        names.table = {reinterpret_cast<const char*>(table < file.dlpi_addr ? table + file.dlpi_addr : table),
                       bytes};
    }
    return names;
}

std::vector<DynamicNames> loaded_names() {
    std::vector<DynamicNames> all;
    const auto add = [](dl_phdr_info* file, std::size_t, void* list) {
        static_cast<std::vector<DynamicNames>*>(list)->push_back(names_in(*file));
        return 0;
    };
    dl_iterate_phdr(add, &all);
    return all;
}

bool is_imported(std::initializer_list<std::string_view> endings) {
    return std::ranges::any_of(loaded_names(), [&](const DynamicNames& names) {
        return !names.is_simulator && names.has_any(endings) && !names.is_c_library();
    });
}

}  // namespace

bool imports_event_times() {
    return is_imported({"EventElapsedTime", "EventElapsedTime_v2"});
}

bool can_load_more_code() {
    return is_imported(
        {"dlopen", "cuGetProcAddress_v2", "cudaGetDriverEntryPoint", "cudaGetDriverEntryPointByVersion"});
}

bool users_code_reads_host_clock() {
    const std::vector<wording::UserImage> users = wording::loaded_user_images();
    return std::ranges::any_of(loaded_names(), [&](const DynamicNames& names) {
        return std::ranges::count(users, names.bias, &wording::UserImage::bias) > 0 &&
               names.has_any({"_clock3nowEv", "clock_gettime", "gettimeofday", "omp_get_wtime", "clock"});
    });
}

}  // namespace warpbook::simulator::runtime
