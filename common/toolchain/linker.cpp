#include "toolchain/linker.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <map>
#include <mutex>
#include <set>

#include "base/installation.hpp"
#include "base/strings.hpp"
#include "simulator/interface/synchronising_functions.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/octave.hpp"

namespace warpbook::toolchain {
namespace {

struct Library {
    std::string_view prefix;  // Of its symbols.
    std::string_view name;
};

// The first match counts.
constexpr std::array<Library, 16> nvidia_libraries{{
    {"cuda", "cudart"},
    {"__cuda", "cudart"},
    {"cublasLt", "cublasLt"},
    {"cublas", "cublas"},
    {"cusparse", "cusparse"},
    {"cufft", "cufft"},
    {"curand", "curand"},
    {"cusolver", "cusolver"},
    {"cudnn", "cudnn"},
    {"cupti", "cupti"},
    {"nvrtc", "nvrtc"},
    {"nccl", "nccl"},
    {"npp", "nppc"},
    {"nvml", "nvidia-ml"},
    {"nvtx", "nvToolsExt"},
    {"nvjpeg", "nvjpeg"},
}};

// The NVIDIA library that defines a symbol, or nothing.
std::string_view library_of(std::string_view symbol) {
    for (const Library& library : nvidia_libraries) {
        if (symbol.starts_with(library.prefix)) return library.name;
    }
    const bool driver = symbol.size() > 2 && symbol.starts_with("cu") && std::isupper(symbol[2]) != 0;
    return driver ? "cuda" : "";
}

// Runs the binary tools for one link, in its folder.
struct LinkTools {
    const Toolchain& toolchain;
    const fs::path& folder;
    const std::stop_token& stop;

    Outcome run(const Arguments& arguments) const {
        return toolchain.run({.arguments = arguments,
                              .environment = {{"LC_ALL", "C"}, {"TMPDIR", folder}},
                              .folder = folder,
                              .limits = {.cpu_seconds = 300},
                              .stop = stop},
                             folder);
    }

    std::string output_of(const Arguments& arguments) const {
        const Outcome outcome = run(arguments);
        if (outcome.exit_code == 0) return outcome.output.text;
        throw Error(arguments.front() + " failed: " + outcome.output.text.substr(0, 500));
    }
};

// Only C names matter here, and leaving the C++ ones out saves most of the work.
struct Symbols {
    std::set<std::string> defined;
    std::set<std::string> wanted;

    void add(const LinkTools& link_tools, const char* table, const std::vector<fs::path>& files) {
        // Told no format, nm tries every compiler's plug-in, and loading LLVM's takes longer than the
        // listing.
        Arguments arguments{compilers().nm, "--target=elf64-little", "--portability", "--no-sort", table};
        arguments.insert(arguments.end(), files.begin(), files.end());
        const std::string listing = link_tools.output_of(arguments);
        for (const std::string_view line : split(listing, '\n')) {
            const std::size_t space = line.find(' ');
            if (space == nowhere || line.starts_with("_Z") || line.ends_with(':')) continue;
            const std::string name(line.substr(0, std::min(space, line.find('@'))));
            const std::string_view type = line.substr(space + 1, 1);
            if (type == "U") wanted.insert(name);
            if (!contains("Uwv", type)) defined.insert(name);
        }
    }

    // For a file of Warpbook's own, which is listed once however many answers are linked with it.
    void add_own(const char* table, const fs::path& file) {
        static std::mutex mutex;
        static std::map<std::string, Symbols> known;
        const std::lock_guard lock(mutex);
        const std::string key = file;
        if (!known.contains(key)) {
            Symbols own;
            own.add({Toolchain{}, file.parent_path(), {}}, table, {file});
            known.emplace(key, std::move(own));
        }
        defined.insert(known[key].defined.begin(), known[key].defined.end());
        wanted.insert(known[key].wanted.begin(), known[key].wanted.end());
    }

    std::vector<std::string> missing_from_nvidia() const {
        std::vector<std::string> names;
        for (const std::string& name : wanted) {
            if (!defined.contains(name) && !library_of(name).empty()) names.push_back(name);
        }
        return names;
    }
};

Arguments search_at_run_time(const fs::path& folder) {
    return {"-Xlinker", "-rpath", "-Xlinker", folder};
}

Arguments simulator_arguments(const LinkTools& link_tools, const fs::path& simulator,
                              const std::vector<std::string>& missing) {
    Arguments arguments = search_at_run_time(simulator.parent_path());
    arguments.push_back(simulator);
    for (const std::string& function : wrapped_functions()) arguments.push_back("-Wl,--wrap=" + function);
    if (!missing.empty()) {
        write_file(link_tools.folder / "stubs.cpp", stubs_for(missing));
        // Optimised into jumps, so that the simulator sees the user's call as its caller.
        append(arguments, {"-O2", "stubs.cpp"});
    }
    return arguments;
}

Arguments gpu_arguments(const std::vector<std::string>& missing) {
    const fs::path& folder = compilers().cuda_libraries;
    Arguments arguments = search_at_run_time(folder);
    append(arguments, {"-L", folder, "-L", folder / "stubs"});
    std::set<std::string_view> libraries{"cudart"};
    for (const std::string& name : missing) libraries.insert(library_of(name));
    for (const std::string_view library : libraries) arguments.push_back("-l" + std::string(library));
    return arguments;
}

// The linker writes "FILE:LINE: complaint", with its own name or a section before or after.
report::Position position_before(std::string_view line, std::size_t complaint) {
    std::string_view place = line.substr(0, complaint);
    place = place.substr(0, place.rfind(":("));
    if (const std::size_t tool = place.rfind(": "); tool != nowhere) place.remove_prefix(tool + 2);
    const std::size_t colon = place.rfind(':');
    if (colon == nowhere || is_system_file(place)) return {};
    const long number = std::strtol(std::string(place.substr(colon + 1)).c_str(), nullptr, 10);
    return number > 0 ? report::Position{std::string(place.substr(0, colon)), static_cast<int>(number)}
                      : report::Position{};
}

report::Finding missing_main() {
    return {.cause = "compile-error/link-undefined",
            .title = "There is no main function",
            .message = "A program starts at main(), and none of these files has one."};
}

[[noreturn]] void explain_failure(const std::string& log) {
    for (const std::string_view line : split(log, '\n')) {
        const std::size_t undefined = line.find(": undefined reference to `");
        const std::size_t at = std::min(undefined, line.find(": multiple definition of `"));
        if (at == nowhere) continue;
        const std::size_t start = line.find('`', at) + 1;
        const std::string symbol(line.substr(start, line.find('\'', start) - start));
        // Warpbook's own symbols are not the user's to define, and nor are those that its libraries need.
        if (symbol.starts_with("__tsan") || symbol.starts_with("__wrap") ||
            (at == undefined && symbol.starts_with("warpbook")) ||
            (at == undefined && line.substr(0, at).ends_with(".so") &&
             contains(line.substr(0, at), "libwarpbook_"))) {
            throw Error("Warpbook's own libraries cannot be linked here: they lack " + symbol + ". " +
                        installation().repair_advice());
        }
        report::Finding finding{.cause = "compile-error/link-undefined", .where = position_before(line, at)};
        if (at != undefined) {
            finding.cause = "compile-error/link-defined-twice";
            finding.title = "Defined twice";
            finding.message = replaced(symbol, "warpbook_answer_", "") + " is defined in more than one file.";
            throw Mistake(std::move(finding));
        }
        if (symbol == "main") throw Undefined(missing_main(), symbol);
        finding.title = "Used, but never defined";
        finding.message = symbol + " is declared and used, but no file defines it.";
        throw Undefined(std::move(finding), symbol);
    }
    throw Error("The program could not be linked. The linker says:\n    " +
                replaced(std::string(trimmed(log.substr(0, 800))), "\n", "\n    "));
}

// What stands between the user's objects and the system's libraries.
struct LinkInputs {
    Arguments check;     // The exercise's, with the harness.
    Arguments runtime;   // The user's own flags, and the simulator or NVIDIA's libraries.
    fs::path simulator;  // Empty for a GPU.
};

LinkInputs link_inputs_for(const LinkTools& link_tools, const Linkage& linkage, Symbols symbols) {
    const Installation& tools = installation();
    const bool simulated = linkage.runtime == Runtime::simulator;
    LinkInputs inputs{{}, linkage.flags, {}};
    if (!linkage.check.empty()) {
        for (const fs::path& object : linkage.check) {
            symbols.add_own("--extern-only", object);
            inputs.check.push_back(object);
        }
        inputs.check.push_back(tools.harness());
        append(inputs.check, search_at_run_time(tools.harness().parent_path()));
    }
    if (simulated) inputs.simulator = tools.simulator();
    if (!linkage.check.empty()) symbols.add_own("--dynamic", tools.harness());
    if (simulated) symbols.add_own("--dynamic", inputs.simulator);

    const std::vector<std::string> missing = symbols.missing_from_nvidia();
    append(inputs.runtime,
           simulated ? simulator_arguments(link_tools, inputs.simulator, missing) : gpu_arguments(missing));
    append(inputs.runtime, {"-ldl", "-lrt"});
    // conda's g++ would name the place where its environment was made, and an installation may have moved.
    if (const fs::path& prefix = compilers().conda_prefix; !prefix.empty())
        append(inputs.runtime, search_at_run_time(prefix / "lib"));
    return inputs;
}

void run_linker(const LinkTools& link_tools, const Arguments& arguments) {
    const Outcome outcome = link_tools.run(arguments);
    if (outcome.exit_code != 0) explain_failure(outcome.output.text);
}

Arguments link_program(const LinkTools& link_tools, const Linkage& linkage, const Symbols& symbols) {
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
    const LinkInputs inputs = link_inputs_for(link_tools, linkage, symbols);
    append(arguments, inputs.check);
    append(arguments, inputs.runtime);
    run_linker(link_tools, arguments);
    return {program};
}

// The user's objects become one MEX file, and the check another, which calls the first through Octave.
Arguments link_mex_files(const LinkTools& link_tools, const Linkage& linkage, const Symbols& symbols) {
    if (!symbols.defined.contains("mexFunction")) throw Undefined(missing_gateway(), "mexFunction");
    const LinkInputs inputs = link_inputs_for(link_tools, linkage, symbols);

    // A shared library may leave anything undefined. Here that is allowed only for what Octave defines.
    Arguments flags{"-Wl,--no-undefined"};
    for (const std::string& name : symbols.wanted) {
        if (name.starts_with("mx") || name.starts_with("mex"))
            flags.push_back("-Wl,--ignore-unresolved-symbol=" + name);
    }
    append(flags, inputs.runtime);
    run_linker(link_tools, prepare_mex_link(link_tools.folder, linkage.mex_function, linkage.objects, flags));

    if (!linkage.check.empty()) {
        flags = inputs.check;
        append(flags, inputs.runtime);
        run_linker(link_tools, prepare_mex_link(link_tools.folder, check_function, bridge_files(), flags));
    }
    return prepare_octave(link_tools.folder, linkage.mex_function, inputs.simulator, !linkage.check.empty());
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
    executable.command = linkage.mex_function.empty() ? link_program(link_tools, linkage, symbols)
                                                      : link_mex_files(link_tools, linkage, symbols);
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
    append(arguments, gpu_arguments(symbols.missing_from_nvidia()));
    run_linker(link_tools, arguments);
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
