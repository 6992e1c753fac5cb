// What programs and libraries that were built under `warpbook exec` do when they are loaded.
#include <dlfcn.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <sstream>

#include "simulator/interface/settings.hpp"
#include "simulator/runtime/call.hpp"
#include "simulator/wording/source_lines/user_images.hpp"

namespace warpbook::simulator::runtime {
namespace {

bool stands_in_for_malloc() {
    Dl_info mine{};
    Dl_info mallocs{};
    dladdr(reinterpret_cast<void*>(&stands_in_for_malloc), &mine);
    dladdr(dlsym(RTLD_DEFAULT, "malloc"), &mallocs);
    return mine.dli_fbase == mallocs.dli_fbase;
}

// An interpreter has it preloaded. The compilers and shells that it starts must not.
[[gnu::constructor]] void stop_preloading() {
    const char* others = std::getenv(settings::other_preloads);
    if (others == nullptr) return;
    setenv("LD_PRELOAD", others, 1);
    unsetenv(settings::other_preloads);
}

}  // namespace

// `inside` is any address in the file. The text between the other two is as in settings::resources.
WARPBOOK_ENTRY void warpbook_built_under_exec(const void* inside, const char* resources,
                                              const char* resources_end) {
    if (std::getenv(report::channel_folder_variable) == nullptr) {
        std::fprintf(
            stderr,
            "%s has CUDA code that was built under `warpbook exec`. That runs in Warpbook's simulator, and "
            "never on a GPU.\n"
            "Start it with `warpbook exec -- COMMAND`. For a GPU, clean the project and build it outside.\n",
            program_invocation_name);
        _exit(2);
    }
    wording::add_user_image(inside);
    Runtime& runtime = process_runtime();
    const auto lock = runtime.lock();
    std::istringstream text(std::string(resources, resources_end));
    runtime.resources.add(text);
    report::send(report::CaseStarted{program_invocation_name});
    if (stands_in_for_malloc()) return;
    runtime.reporter.remark(
        {.text = "The sizes of arrays on the host's heap are not known in " +
                 std::string(program_invocation_short_name) +
                 ", because it loads CUDA only through a library. Link the program itself with cudart.",
         .topic = report::unchecked_topic});
}

}  // namespace warpbook::simulator::runtime
