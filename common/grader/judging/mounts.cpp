#include "grader/judging/mounts.hpp"

#include <link.h>

#include <algorithm>
#include <map>

#include "base/strings.hpp"
#include "toolchain/compilers.hpp"

namespace warpbook::grader {
namespace {

// Where a link to a file leads next. It must stay a link, since Python finds its own files by following it.
std::optional<fs::path> linked_file(const fs::path& path) {
    std::error_code missing;
    if (!fs::is_symlink(path, missing) || !fs::is_regular_file(path, missing)) return std::nullopt;
    const fs::path target = fs::read_symlink(path);
    // With a linked folder on the way, ".." may lead elsewhere than it reads.
    const fs::path as_it_reads = tidied(path.parent_path() / target);
    return fs::equivalent(as_it_reads, path, missing) && as_it_reads != tidied(path) ? as_it_reads
                                                                                     : fs::canonical(path);
}

std::vector<fs::path> with_links_followed(std::vector<fs::path> paths) {
    for (std::size_t index = 0; index < paths.size(); ++index) {
        const auto target = linked_file(paths[index]);
        if (target && std::ranges::count(paths, *target) == 0) paths.push_back(*target);
    }
    return paths;
}

}  // namespace

std::vector<fs::path> tool_folders() {
    const toolchain::Compilers& tools = toolchain::compilers();
    std::vector<fs::path> folders{"/bin",
                                  "/lib",
                                  "/lib64",
                                  "/usr/local/lib",
                                  "/usr/local/lib64",
                                  "/nix/store",
                                  "/gnu/store",
                                  "/etc/alternatives",
                                  "/etc/ld.so.cache",
                                  "/etc/ld.so.conf",
                                  "/etc/ld.so.conf.d",
                                  "/etc/nvcc.profile",
                                  tools.cuda_libraries};
    std::vector<fs::path> prefixes{"/usr", tools.cuda_root};
    for (const fs::path& tool : {tools.nvcc, tools.host_compiler, tools.nm, tools.objcopy, tools.addr2line}) {
        prefixes.push_back(tool.parent_path().parent_path());
        prefixes.push_back(fs::weakly_canonical(tool).parent_path().parent_path());
    }
    for (const fs::path& prefix : prefixes) {
        for (const char* name : {"bin", "include", "lib", "lib64", "libexec", "nvvm", "targets",
                                 "x86_64-conda-linux-gnu", "aarch64-conda-linux-gnu"}) {
            folders.push_back(prefix / name);
        }
    }
    // A cluster's modules keep the compiler's own libraries, and at times the driver, in such folders.
    const std::string search_path = variable("LD_LIBRARY_PATH");
    for (const std::string_view folder : split(search_path, ':')) {
        if (folder.starts_with('/')) folders.emplace_back(folder);
    }
    // The simulator, the harness and the resource monitor need libraries that this program has loaded too,
    // from wherever.
    const auto add_library = [](dl_phdr_info* library, std::size_t, void* paths) {
        if (library->dlpi_name[0] == '/')
            static_cast<std::vector<fs::path>*>(paths)->emplace_back(library->dlpi_name);
        return 0;
    };
    ::dl_iterate_phdr(add_library, &folders);
    return folders;
}

Arguments file_mounts(const std::vector<fs::path>& visible, const std::vector<fs::path>& hidden,
                      const fs::path& writable) {
    // In this order a folder comes before all that is inside it.
    std::map<fs::path, bool> is_shown;
    for (const fs::path& path : with_links_followed(visible)) {
        std::error_code missing;
        const fs::path real = fs::canonical(path, missing);
        if (missing) continue;
        is_shown.emplace(tidied(path), true);
        for (const fs::path& secret : hidden) {
            const fs::path real_secret = fs::canonical(secret, missing);
            if (!missing && lies_in(real_secret, real))
                is_shown[tidied(path / real_secret.lexically_relative(real))] = false;
        }
    }

    Arguments flags;
    Arguments read_only;
    std::vector<std::pair<fs::path, bool>> around{{"/", false}};
    for (const auto& [path, shown] : is_shown) {
        while (!lies_in(path, around.back().first)) around.pop_back();
        if (around.back().second == shown) continue;
        around.emplace_back(path, shown);
        if (const auto target = shown ? linked_file(path) : std::nullopt) {
            append(flags, {"--symlink", *target, path});
        } else if (shown || !fs::is_directory(path)) {
            append(flags, {"--ro-bind", shown ? path : "/dev/null", path});
        } else {
            append(flags, {"--tmpfs", path});
            append(read_only, {"--remount-ro", path});
        }
    }
    append(flags, {"--bind", writable, writable});
    append(flags, read_only);
    return flags;
}

Arguments gpu_mounts(const fs::path& devices) {
    Arguments flags{"--ro-bind-try", "/sys", "/sys"};
    for (const fs::path& device : fs::directory_iterator(devices)) {
        const std::string name = device.filename();
        // WSL2 reaches the card through dxg.
        if (name.starts_with("nvidia") || name == "dxg") append(flags, {"--dev-bind", device, device});
    }
    return flags;
}

}  // namespace warpbook::grader
