#include "toolchain/flags.hpp"

#include <algorithm>
#include <array>

#include "base/errors.hpp"
#include "base/strings.hpp"
#include "toolchain/gpu.hpp"
#include "toolchain/linking/linker.hpp"

namespace warpbook::toolchain {
namespace {

enum class Use {
    drop,
    drop_with_remark,
    architecture,
    debug,
    register_limit,
    assembler,
    nvcc,
    macro,
    include_path,
    library,
    library_path,
    host,
    linker,
    standard,
    language,
    relocatable,
};

struct Flag {
    std::string_view short_name;
    std::string_view long_name;
    Use use;
};

// The flags that take a value. One with a single letter may have it attached: -DN=4.
constexpr auto valued_flags = std::to_array<Flag>({
    {"-D", "--define-macro", Use::macro},
    {"-U", "--undefine-macro", Use::macro},
    {"-I", "--include-path", Use::include_path},
    {"-isystem", "--system-include", Use::include_path},
    {"-include", "--pre-include", Use::include_path},
    {"-l", "--library", Use::library},
    {"-L", "--library-path", Use::library_path},
    {"-Xcompiler", "--compiler-options", Use::host},
    {"-Xlinker", "--linker-options", Use::linker},
    {"-std", "--std", Use::standard},
    {"-x", "--x", Use::language},
    {"-rdc", "--relocatable-device-code", Use::relocatable},
    {"-default-stream", "--default-stream", Use::nvcc},
    {"-ftz", "--ftz", Use::nvcc},
    {"-prec-div", "--prec-div", Use::nvcc},
    {"-prec-sqrt", "--prec-sqrt", Use::nvcc},
    {"-fmad", "--fmad", Use::nvcc},
    {"-diag-suppress", "--diag-suppress", Use::nvcc},
    {"-Xcudafe", "--cudafe-options", Use::nvcc},
    {"-o", "--output-file", Use::drop},
    {"-O", "--optimize", Use::drop},
    {"-t", "--threads", Use::drop},
    {"-m", "--machine", Use::drop},
    {"-arch", "--gpu-architecture", Use::architecture},
    {"-code", "--gpu-code", Use::architecture},
    {"-gencode", "--generate-code", Use::architecture},
    {"-ccbin", "--compiler-bindir", Use::drop_with_remark},
    {"-cudart", "--cudart", Use::drop},
    {"-dopt", "--dopt", Use::drop},
    {"-maxrregcount", "--maxrregcount", Use::register_limit},
    {"-Werror", "--Werror", Use::drop},
    {"-Xptxas", "--ptxas-options", Use::assembler},
    {"-Xnvlink", "--nvlink-options", Use::drop_with_remark},
    {"-Xfatbin", "--fatbin-options", Use::drop},
    {"-compress-mode", "--compress-mode", Use::drop},
    {"-keep-dir", "--keep-dir", Use::drop},
});

constexpr auto plain_flags = std::to_array<Flag>({
    {"-extended-lambda", "--extended-lambda", Use::nvcc},
    {"-expt-extended-lambda", "--expt-extended-lambda", Use::nvcc},
    {"-expt-relaxed-constexpr", "--expt-relaxed-constexpr", Use::nvcc},
    {"-use_fast_math", "--use_fast_math", Use::nvcc},
    {"-restrict", "--restrict", Use::nvcc},
    {"-w", "--disable-warnings", Use::nvcc},
    {"-allow-unsupported-compiler", "--allow-unsupported-compiler", Use::nvcc},
    {"-Wno-deprecated-declarations", "--Wno-deprecated-declarations", Use::nvcc},
    {"-dc", "--device-c", Use::relocatable},
    {"-fopenmp", "-fopenmp", Use::host},
    {"-pthread", "-pthread", Use::host},
    {"-g", "--debug", Use::drop},
    {"-largeArrayDims", "-largeArrayDims", Use::drop},
    {"-G", "--device-debug", Use::debug},
    {"-lineinfo", "--generate-line-info", Use::drop},
    {"-run", "--run", Use::drop},
    {"-link", "--link", Use::drop},
    {"-keep", "--keep", Use::drop},
    {"-v", "--verbose", Use::drop},
    {"-pg", "--profile", Use::drop},
    {"-dlto", "--dlink-time-opt", Use::drop_with_remark},
    {"-res-usage", "--resource-usage", Use::drop},
    {"-src-in-ptx", "--source-in-ptx", Use::drop},
    {"-no-compress", "--no-compress", Use::drop},
    {"-extra-device-vectorization", "--extra-device-vectorization", Use::drop},
    {"-forward-unknown-to-host-compiler", "--forward-unknown-to-host-compiler", Use::drop},
});

const Flag* flag_named(const auto& flags, std::string_view name) {
    const auto found = std::ranges::find_if(
        flags, [&](const Flag& flag) { return name == flag.short_name || name == flag.long_name; });
    return found != flags.end() ? &*found : nullptr;
}

// -DN=4 or -O3, but not -threshold.
const Flag* flag_with_attached_value(std::string_view word) {
    const Flag* flag = flag_named(valued_flags, word.substr(0, 2));
    const bool is_number = word.find_first_not_of("0123456789", 2) == std::string_view::npos;
    return flag != nullptr && (flag->use != Use::drop || is_number) ? flag : nullptr;
}

// nvcc splits a list at commas, and the shell behind it at spaces.
Arguments items_of(const std::string& list) {
    const std::string words = replaced(list, ",", " ");
    const auto pieces = split(words, ' ');
    Arguments items(pieces.begin(), pieces.end());
    std::erase(items, "");
    return items;
}

void remark_on(ProgramBuild& build, const std::string& flag, const std::string& consequence) {
    const std::string remark = flag + " was ignored. " + consequence;
    if (std::ranges::count(build.remarks, remark) == 0) build.remarks.push_back(remark);
}

constexpr std::string_view other_architecture =
    " was ignored. The simulator compiles for compute capability 8.0, so __CUDA_ARCH__ is 800, and code that "
    "is only for other GPUs "
    "has not been checked. For Hopper's features, use -arch=sm_90a.";
constexpr const char* unchecked_effect = "What it would change has not been checked.";

// "sm_80" and "arch=compute_80,code=sm_80" do.
bool names_only_simulated_card(const std::string& value) {
    const std::string number = "_" + std::to_string(simulated_architecture);
    return contains(value, number) && !contains(replaced(value, number, ""), "_");
}

void limit_registers(ProgramBuild& build, const std::string& count) {
    if (count.empty() || count.find_first_not_of("0123456789") != nowhere)
        throw Error("-maxrregcount needs a number of registers, as in -maxrregcount=64.");
    build.assembler_flags.push_back("-maxrregcount=" + count);
}

void add_assembler_flags(ProgramBuild& build, const std::string& list) {
    const Arguments items = items_of(replaced(list, "=", " "));
    for (auto item = items.begin(); item != items.end(); ++item) {
        if (item->ends_with("-maxrregcount")) {
            limit_registers(build, item + 1 != items.end() ? item[1] : "");
        } else if (item->starts_with('-') && *item != "-v" && *item != "--verbose" && *item != "-O3" &&
                   !contains(*item, "-warn")) {
            remark_on(build, "-Xptxas " + *item, unchecked_effect);
        }
    }
}

// Left out: whatever would undo -O0 and -fsanitize=thread, and warnings, which are not ours to judge.
void add_host_flags(ProgramBuild& build, const std::string& list) {
    for (const std::string& flag : items_of(replaced(list, "-I,", "-I"))) {
        const auto starts = [&](const char* prefix) { return flag.starts_with(prefix); };
        if (starts("-fsanitize"))
            remark_on(build, flag, "The simulator does not run with the host's sanitizers.");
        if (std::ranges::any_of(std::array{"-O", "-g", "-W", "-fsanitize", "-flto"}, starts)) continue;
        if (flag == "-I") throw Error("-Xcompiler -I needs a folder, as in -Xcompiler -Iinclude.");
        build.host_flags.push_back(starts("-I") ? "-I" + fs::absolute(flag.substr(2)).string() : flag);
        if (flag == "-fopenmp") build.link_flags.push_back(flag);
    }
}

void add_file(ProgramBuild& build, const std::string& name, bool is_interleaved) {
    std::string extension = fs::path(name).extension();
    if (extension == ".o") {
        build.objects.push_back(fs::absolute(name));
    } else if (extension == ".a" || extension == ".so") {
        append(build.link_flags,
               {fs::absolute(name), "-Xlinker", "-rpath=" + fs::absolute(name).parent_path().string()});
    } else if (extension == ".c") {
        build.files.push_back({name, Language::c, is_interleaved});
    } else if (extension == ".cpp" || extension == ".cc" || extension == ".cxx") {
        build.files.push_back({name, Language::cpp, is_interleaved});
    } else if (extension == ".m") {
        throw Error("A script goes after --, as in `warpbook run scale.cu -- " + name + "`.");
    } else if (extension != ".h" && extension != ".hpp" && extension != ".cuh") {
        // Also "a.CU" and "a.cu.txt". A header needs nothing: it is found when it is included.
        const std::string file = fs::path(name).filename();
        if (!contains(file, ".cu") && !contains(file, ".CU")) {
            throw Error("\"" + name +
                        "\" is not a .cu, .cpp or .c file. The program's own arguments go after --.");
        }
        build.files.push_back({name, Language::cuda, is_interleaved});
    }
}

void apply(ProgramBuild& build, const Flag& flag, const std::string& value) {
    const std::string name(flag.short_name);
    switch (flag.use) {
        case Use::drop:
        case Use::language: break;
        case Use::drop_with_remark: remark_on(build, name, unchecked_effect); break;
        case Use::architecture:
            if (asks_for_hopper(value)) build_for_hopper(build);
            if (const std::string remark = remark_on_architecture(name, value);
                !remark.empty() && !build.is_for_hopper && std::ranges::count(build.remarks, remark) == 0)
                build.remarks.push_back(remark);
            break;
        case Use::debug: build.assembler_flags.push_back(name); break;
        case Use::register_limit: limit_registers(build, value); break;
        case Use::assembler: add_assembler_flags(build, value); break;
        case Use::nvcc:
            append(build.nvcc_flags, value.empty() ? Arguments{name} : Arguments{name, value});
            break;
        case Use::macro: build.host_flags.push_back(name + value); break;
        case Use::include_path: {
            std::error_code ignored;
            const bool on_search_path = name == "-include" && !fs::exists(value, ignored);
            append(build.host_flags, {name, on_search_path ? value : fs::absolute(value).string()});
            break;
        }
        case Use::library:
            for (const std::string& library : items_of(value)) {
                if (!is_nvidia_library(library)) build.link_flags.push_back("-l" + library);
            }
            break;
        case Use::library_path:
            append(build.link_flags,
                   {"-L", fs::absolute(value), "-Xlinker", "-rpath=" + fs::absolute(value).string()});
            break;
        case Use::host: add_host_flags(build, value.empty() ? name : value); break;
        case Use::linker:
            for (const std::string& item : items_of(value)) append(build.link_flags, {"-Xlinker", item});
            break;
        case Use::standard: build.standard = value; break;
        case Use::relocatable: build.relocatable = value != "false"; break;
    }
}

}  // namespace

bool asks_for_hopper(const std::string& value) {
    return contains(value, "_90a");
}

std::string remark_on_architecture(const std::string& flag, const std::string& value) {
    if (names_only_simulated_card(value) || asks_for_hopper(value)) return "";
    return flag + "=" + value + std::string(other_architecture);
}

void build_for_hopper(ProgramBuild& build) {
    build.is_for_hopper = true;
    std::erase_if(build.remarks,
                  [](const std::string& remark) { return remark.ends_with(other_architecture); });
}

ProgramBuild parse_nvcc_arguments(const Arguments& arguments) {
    ProgramBuild build;
    bool all_cuda = false;
    // As with `mex`, one of these flags holds for every file. If both are given, each holds for those after
    // it.
    const auto is_given = [&](const char* flag) { return std::ranges::count(arguments, flag) > 0; };
    bool is_interleaved = is_given("-R2018a") && !is_given("-R2017b");
    for (auto next = arguments.begin(); next != arguments.end(); ++next) {
        const std::string& word = *next;
        if (!word.starts_with('-')) {
            add_file(build, word, is_interleaved);
            continue;
        }
        if (word == "-R2018a" || word == "-R2017b") {
            is_interleaved = word == "-R2018a";
            continue;
        }
        if (const Flag* flag = flag_named(plain_flags, word)) {
            apply(build, *flag, "");
            continue;
        }

        const std::size_t equals = word.find('=');
        const Flag* flag = flag_named(valued_flags, word.substr(0, equals));
        std::string value;
        if (flag != nullptr && equals != std::string::npos) {
            value = word.substr(equals + 1);
        } else if (flag != nullptr) {
            if (++next != arguments.end()) value = *next;
        } else if (flag = flag_with_attached_value(word); flag != nullptr) {
            value = word.substr(2);
        } else if (word.starts_with("-W")) {
            continue;
        } else {
            throw Error("`warpbook run` does not know the flag " + word +
                        ". The program's own arguments go after --.");
        }
        if (value.empty()) throw Error("The flag " + word + " needs a value.");
        all_cuda = all_cuda || (flag->use == Use::language && value == "cu");
        apply(build, *flag, value);
    }
    if (build.files.empty())
        throw Error("Name a file to run: warpbook run FILE.cu [nvcc flags] [-- ARGUMENTS]");
    for (ProgramBuild::File& file : build.files) {
        if (all_cuda) file.language = Language::cuda;
    }
    return build;
}

}  // namespace warpbook::toolchain
