#include "toolchain/compiler.hpp"

#include <algorithm>
#include <array>

#include "base/errors.hpp"
#include "base/strings.hpp"
#include "toolchain/assembler.hpp"
#include "toolchain/cache.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/gpu.hpp"
#include "toolchain/lean_headers.hpp"
#include "toolchain/removed_names.hpp"

namespace warpbook::toolchain {
namespace {

// In the order of Language.
constexpr std::array<const char*, 3> copy_names{"source.cu", "source.cpp", "source.c"};

// Deep enough that #include "../../x.h" cannot find a stranger's file in the temporary folder.
constexpr const char* copy_folder = "a/b/c/d";

Arguments code_flags(const Compilation& compilation) {
    const auto gencode = [](int architecture, const std::string& codes) {
        const std::string number = std::to_string(architecture);
        return "-gencode=arch=compute_" + number + ",code=" + replaced(codes, "#", number);
    };
    const bool is_only_simulated =
        compilation.purpose == Purpose::detect || compilation.purpose == Purpose::simulate;
    if (compilation.is_for_hopper)
        return {is_only_simulated ? "-gencode=arch=compute_90a,code=compute_90a"
                                  : "-gencode=arch=compute_90a,code=[compute_90a,sm_90a]"};
    if (is_only_simulated) return {gencode(simulated_architecture, "compute_#")};

    // A card that is newer than the toolkit runs the PTX.
    Arguments flags{gencode(simulated_architecture, "compute_#")};
    for (const int card : compilation.cards) {
        if (std::ranges::count(nvcc_architectures(), card) > 0) flags.push_back(gencode(card, "sm_#"));
    }
    // With no card's code the simulated one's is assembled, so that ptxas's errors are the same everywhere.
    if (flags.size() == 1) return {gencode(simulated_architecture, "[compute_#,sm_#]")};
    flags.emplace_back("--threads=2");
    return flags;
}

Arguments nvcc_arguments(const Compilation& compilation) {
    Arguments arguments{compilers().nvcc};
    append(arguments, flags_for_purpose(compilation));
    if (compilation.relocatable) arguments.emplace_back("-rdc=true");
    append(arguments, compilation.nvcc_flags);
    append(arguments, {"-Xcompiler", "@host.flags", "-MD", "-MF", "source.d", "-o", "source.o"});
    arguments.emplace_back(compilation.purpose == Purpose::assemble ? "-fatbin" : "-c");
    arguments.emplace_back(copy_names.at(static_cast<std::size_t>(compilation.language)));
    return arguments;
}

// nvcc hands its arguments to a shell, so whatever holds a user's path travels in a response file.
std::string response_file(const Source& source, const Compilation& compilation) {
    Arguments flags;
    for (const fs::path& folder : compilation.header_folders) append(flags, {"-iquote", folder});
    append(flags, {"-iquote", source.path.parent_path()});
    append(flags, compilation.host_flags);
    if (!contains(source.name, "=")) {
        flags.push_back("-fmacro-prefix-map=" + source.compiled_as() + "=" + source.name);
    }
    return as_response_file(flags);
}

// ptxas names only an instruction. The function and its line are in a warning that came before.
void explain_missing_sync(report::Finding& finding, const std::vector<Diagnostic>& diagnostics) {
    for (const Diagnostic& warning : diagnostics) {
        const std::string advice = removal_advice(warning.text);
        if (advice.empty()) continue;
        finding = {
            .cause = removed_instruction, .title = finding.title, .where = warning.where, .message = advice};
        return;
    }
}

[[noreturn]] void explain_failure(const Outcome& outcome, const Source& source, std::string_view ptx) {
    if (outcome.exceeded != Outcome::Limit::none) {
        throw Mistake(
            {.cause = "compile-error/endless-compile",
             .title = "Compiling does not end",
             .where = {source.name},
             .message = outcome.exceeded == Outcome::Limit::resource
                            ? "nvcc was stopped for using " + outcome.excess + "."
                            : "nvcc was stopped after " + std::to_string(compile_seconds) + " seconds."});
    }
    const std::string log = without_resource_lines(outcome.output.text);
    const std::vector<Diagnostic> diagnostics = parse_diagnostics(log);
    // An error with no line in the user's files is a bad flag or a broken set-up, unless ptxas raised it.
    const bool in_users_code = std::ranges::any_of(diagnostics, [](const Diagnostic& diagnostic) {
        return diagnostic.is_error && diagnostic.where.line > 0 &&
               !contains(diagnostic.where.file, "crt/host_config.h");
    });
    if (in_users_code || contains(log, "ptxas ")) {
        if (auto finding = compile_error_in(diagnostics, source)) {
            if (finding->cause == too_many_constants) explain_constant_overflow(*finding, source, ptx);
            if (contains(finding->message, "without '.sync'")) explain_missing_sync(*finding, diagnostics);
            throw Mistake(std::move(*finding));
        }
    }
    std::string message = "nvcc could not do its work. Look at the flags, or run `warpbook doctor`. It says:";
    const auto lines = split(log, '\n');
    for (std::size_t index = 0; index < std::min<std::size_t>(lines.size(), 6); ++index) {
        message += "\n    " + std::string(lines[index].substr(0, 300));
    }
    throw Error(message);
}

// Without the copy itself.
std::vector<std::string> headers_of(const Source& source, const fs::path& copy) {
    std::vector<std::string> headers =
        prerequisites_in(read_file(copy.parent_path() / "source.d").value_or(""));
    std::erase(headers, copy.filename().string());
    std::erase(headers, source.compiled_as());
    // A #line in the user's text can name a file that is not there.
    std::erase_if(headers, [](const std::string& header) { return stamp_of(header).empty(); });
    return headers;
}

// No system header opens the namespace to its users, though some name it in comments.
bool any_may_use_namespace_std(const std::vector<std::string>& files) {
    return std::ranges::any_of(files, [](const std::string& file) {
        std::error_code missing;
        return !is_system_file(file) && fs::is_regular_file(file, missing) &&
               may_use_namespace_std(read_file(file).value_or(""));
    });
}

Object object_from(const CachedObject& cached) {
    Object object{cached.path, parse_diagnostics(cached.log)};
    if (contains(cached.log, "ptxas info"))
        object.resources = resources_in(cached.log, read_file(cached.path).value_or(""));
    return object;
}

}  // namespace

Arguments flags_for_purpose(const Compilation& compilation) {
    // Warnings 177 and 550 are about unused variables, which every starter has.
    Arguments arguments{"-ccbin", compilers().host_compiler, "-g", "-diag-suppress=177,550"};
    // The simulator reads the PTX as plain text. Every version from 12.4 on accepts this spelling.
    append(arguments, {"-Xfatbin", "-compress=false", "-Wno-deprecated-gpu-targets"});
    append(arguments, code_flags(compilation));
    if (compilation.purpose == Purpose::detect) {
        // An Arm processor divides by zero without a signal.
        append(arguments,
               {"-G", "-O0", "-Xcompiler", "-fsanitize=thread,-fsanitize=integer-divide-by-zero,-Wno-tsan"});
        append(arguments, {"-Xcompiler", "--param=tsan-distinguish-volatile=1"});
    } else if (compilation.purpose == Purpose::simulate) {
        append(arguments, {"-lineinfo", "-Xcompiler", "-O2,-fno-optimize-sibling-calls"});
    } else if (compilation.purpose == Purpose::assemble) {
        append(arguments, {"-lineinfo", "-Xptxas", "-v", "-keep"});
    } else if (compilation.purpose == Purpose::yardstick) {
        append(arguments, {"-O3", "-DNDEBUG", "-Xcompiler", "-fPIC"});
    } else {
        // A tail call would hide the line of the user's last call from the simulator.
        append(arguments, {"-O2", "-lineinfo", "-Xptxas", "-v", "-Xcompiler", "-fno-optimize-sibling-calls"});
    }
    return arguments;
}

Object compile(const Toolchain& toolchain, const Source& source, const Compilation& compilation,
               const std::stop_token& stop) {
    // A copy is compiled, so that encodings and odd names do no harm. It claims to be the original.
    const std::string text = "#line 1 \"" + source.compiled_as() + "\"\n" + source.text + "\n";
    const std::string host_flags = response_file(source, compilation);
    const Arguments arguments = nvcc_arguments(compilation);

    const ObjectCache cache(toolchain.cache, compiler_state() + joined(arguments, "\n") + host_flags + text);
    if (const auto found = cache.find()) return object_from(*found);
    const Descriptor turn = compilation.is_slow ? cache.lock() : Descriptor{};
    if (const auto found = compilation.is_slow ? cache.find() : std::nullopt) return object_from(*found);

    const ScratchFolder scratch;
    const fs::path folder = scratch.path() / copy_folder;
    write_file(folder / arguments.back(), text);
    write_file(folder / "host.flags", host_flags);
    Outcome outcome;
    std::vector<std::string> headers;
    const auto run_nvcc = [&](const char* more_flags) {
        outcome =
            toolchain.run({.arguments = arguments,
                           .environment = {{"TMPDIR", scratch.path()},
                                           {"LC_ALL", "C"},
                                           {"MALLOC_PERTURB_", "0"},  // Meson sets it, which slows nvcc.
                                           {"NVCC_PREPEND_FLAGS", ""},
                                           {"NVCC_APPEND_FLAGS", more_flags}},
                           .folder = folder,
                           .limits = {.cpu_seconds = compile_seconds, .wall_seconds = 3 * compile_seconds},
                           .stop = stop},
                          scratch.path());
        // With #line a confined file could have any file read as its header. Its real ones do not change.
        if (!toolchain.confines()) headers = headers_of(source, folder / arguments.back());
    };

    const bool is_lean = compilation.language == Language::cuda && !compilation.is_slow &&
                         !toolchain.confines() && !may_use_namespace_std(text);
    run_nvcc(is_lean ? lean_headers_flag : "");
    if (is_lean && outcome.exceeded == Outcome::Limit::none &&
        (outcome.exit_code != 0 || any_may_use_namespace_std(headers)))
        run_nvcc("");
    if (outcome.exit_code != 0) {
        const bool keeps_ptx = compilation.purpose == Purpose::assemble && !toolchain.confines();
        explain_failure(outcome, source, keeps_ptx ? read_file(folder / "source.ptx").value_or("") : "");
    }

    const CachedObject stored = cache.store(folder / "source.o", outcome.output.text, headers,
                                            fs::last_write_time(folder / "host.flags"));
    return object_from(stored);
}

std::string compiler_state() {
    std::string state = stamp_of(compilers().nvcc) + " " + stamp_of(compilers().host_compiler);
    for (const char* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"}) state += " " + variable(name);
    return state;
}

std::string as_response_file(const Arguments& flags) {
    std::string text;
    for (const std::string& flag : flags) {
        text += '"' + replaced(replaced(flag, "\\", "\\\\"), "\"", "\\\"") + "\"\n";
    }
    return text;
}

bool needs_device_linking(const Object& object) {
    const auto is_extern_variable = [](const Diagnostic& warning) {
        return contains(warning.text, "is treated as a static definition");
    };
    if (std::ranges::any_of(object.warnings, is_extern_variable)) return true;

    const std::string content = read_file(object.path).value_or("");
    constexpr std::string_view declaration = "\n.extern .func ";
    for (std::size_t at = content.find(declaration); at != std::string::npos;
         at = content.find(declaration, at + 1)) {
        const std::string_view line =
            trimmed(std::string_view(content).substr(at, content.find('\n', at + 1) - at));
        const std::string_view name = line.substr(line.rfind(' ') + 1);
        if (name != "vprintf" && name != "malloc" && name != "free" && !name.starts_with("__")) return true;
    }
    return false;
}

}  // namespace warpbook::toolchain
