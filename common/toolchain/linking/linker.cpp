#include "toolchain/linking/linker.hpp"

#include "base/installation.hpp"
#include "base/strings.hpp"
#include "simulator/interface/synchronising_functions.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/linking/link_tools.hpp"
#include "toolchain/mex/mex_link.hpp"
#include "toolchain/pytorch/pytorch.hpp"

namespace warpbook::toolchain {
namespace {

Arguments link_program(const LinkTools& link_tools, const Linkage& linkage, Symbols symbols) {
    const bool has_two_mains = !linkage.check.empty() && symbols.defined.contains("main");
    if (linkage.check_calls_main && !has_two_mains) throw Undefined(missing_main(), "main");
    const char* change =
        linkage.check_calls_main ? "--redefine-sym=main=warpbook_answer_main" : "--localize-symbol=main";
    const Compilers& tools = compilers();
    const fs::path program = link_tools.folder / "program";
    Arguments arguments{tools.host_compiler, "-o", program, "-pthread", "-Wl,--no-as-needed"};
    for (const fs::path& object : linkage.objects) {
        arguments.push_back(has_two_mains ? object.filename() : object);
        if (has_two_mains) link_tools.output_of({tools.objcopy, change, object, arguments.back()});
    }
    append(arguments, check_arguments(linkage.check, symbols));
    append(arguments, linkage.flags);
    if (linkage.runtime == Runtime::simulator) append(arguments, wrap_flags(wrapped_functions()));
    append(arguments, runtime_arguments(link_tools, linkage.runtime, symbols));
    link_tools.run_linker(arguments);
    return {program};
}

}  // namespace

Executable link(const Toolchain& toolchain, const Linkage& linkage, const std::stop_token& stop) {
    // Not in the temporary folder, which may forbid running programs.
    Executable executable{ScratchFolder(toolchain.cache / "programs"), linkage.runtime};
    const LinkTools link_tools{toolchain, executable.folder.path(), stop};
    Symbols symbols;
    if (!linkage.objects.empty()) symbols.add(link_tools, "--extern-only", linkage.objects);
    executable.main_set_aside =
        !linkage.check.empty() && !linkage.check_calls_main && symbols.defined.contains("main");
    if (linkage.has_operators) {
        executable.command = link_operators(link_tools, linkage, symbols);
        executable.library_headers = {required_pytorch(linkage.runtime).header_folders().front(),
                                      installation().headers()};
    } else if (!linkage.mex_files.empty()) {
        executable.command = link_mex_files(link_tools, linkage);
    } else {
        executable.command = link_program(link_tools, linkage, symbols);
    }
    if (!linkage.resources.empty()) {
        executable.resources = executable.folder.path() / "resources.txt";
        write_file(executable.resources, linkage.resources);
    }
    return executable;
}

fs::path link_gpu_library(const fs::path& object, const fs::path& folder) {
    const Toolchain toolchain;
    const std::stop_token never;
    const LinkTools link_tools{toolchain, folder, never};
    Symbols symbols;
    symbols.add(link_tools, "--extern-only", {object});
    fs::path library = folder / "library.so";
    // Its copies of inline functions and of CUB's kernels must not give way to an answer's.
    Arguments arguments{compilers().host_compiler, "-shared", "-Wl,-Bsymbolic", "-o", library, object};
    append(arguments, runtime_arguments(link_tools, Runtime::gpu, symbols));
    link_tools.run_linker(arguments);
    return library;
}

Arguments wrapped_functions() {
    Arguments functions{"memcmp", "memcpy", "memmove", "memset"};
    functions.insert(functions.end(), std::begin(simulator::synchronising_functions),
                     std::end(simulator::synchronising_functions));
    return functions;
}

std::set<std::string> symbols_defined_in(const std::vector<fs::path>& files, const char* table) {
    Symbols symbols;
    symbols.add({Toolchain{}, fs::temp_directory_path(), {}}, table, files);
    return std::move(symbols.defined);
}

std::set<std::string> symbols_wanted_by(const fs::path& object) {
    Symbols symbols;
    symbols.add({Toolchain{}, fs::temp_directory_path(), {}}, "--extern-only", {object});
    return std::move(symbols.wanted);
}

std::string stubs_for(const std::vector<std::string>& names) {
    std::string code =
        "extern \"C\" {\n"
        "void warpbook_unsupported(const char*);\n"
        "void warpbook_register_linked(void (*)(void**), void*, void*, void (*)(void*));\n";
    for (const std::string& name : names) {
        const char* definition = name.starts_with("__cudaRegisterLinkedBinary")
                                     ? "void NAME(void (*a)(void**), void* b, void* c, void (*d)(void*)) {"
                                       " warpbook_register_linked(a, b, c, d); }\n"
                                     : "void NAME() { warpbook_unsupported(\"NAME\"); }\n";
        code += replaced(definition, "NAME", name);
    }
    return code + "}\n";
}

bool is_nvidia_library(std::string_view name) {
    if (name == "culibos" || name == "nvToolsExt" || name == "nvidia-ml" || name == "nvJitLink") return true;
    return !library_of(name).empty();
}

}  // namespace warpbook::toolchain
