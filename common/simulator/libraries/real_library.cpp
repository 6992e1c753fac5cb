#include "simulator/libraries/real_library.hpp"

#include <dlfcn.h>

#include "simulator/runtime/call.hpp"

namespace warpbook::simulator::libraries {
namespace {

[[noreturn]] void give_up_on_library() {
    const char* const why = dlerror();
    const runtime::Call call(runtime::process_runtime(), "");
    call.runtime.reporter.give_up(
        {call.position(),
         std::string("The simulator needs one of NVIDIA's libraries here, and cannot load it: ") +
             (why ? why : "") + "."});
}

}  // namespace

// Bound deeply, since the simulator has the same names.
RealLibrary::RealLibrary(const std::string& file)
    : handle_(dlopen((runtime::process_runtime().settings.cuda_libraries + "/" + file).c_str(),
                     RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND)) {
    if (!handle_) give_up_on_library();
}

void* RealLibrary::address_of(const char* name) const {
    void* address = dlsym(handle_, name);
    if (!address) give_up_on_library();
    return address;
}

}  // namespace warpbook::simulator::libraries
