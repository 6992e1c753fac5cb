#include "toolchain/stand_in/nvcc.hpp"

#include <algorithm>
#include <cstdio>
#include <regex>

#include "base/errors.hpp"
#include "base/strings.hpp"
#include "base/task.hpp"
#include "report/record/channel.hpp"
#include "simulator/interface/settings.hpp"
#include "toolchain/assembler.hpp"
#include "toolchain/compiler.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/gpu.hpp"
#include "toolchain/linking/linker.hpp"
#include "toolchain/stand_in/toolkit.hpp"

namespace warpbook::toolchain {
namespace {

bool is_one_of(std::string_view word, std::string_view words) {
    return contains(" " + std::string(words) + " ", " " + std::string(word) + " ");
}

// A command line, taken apart.
struct NvccCall {
    enum class Goal { program, objects, device_link, module, other };

    Goal goal = Goal::program;
    Arguments words{};                   // In their order, without the flags that the simulator decides.
    std::vector<std::size_t> sources{};  // Places in `words`.
    Arguments dependency_flags{};
    Arguments assembler_flags{};
    std::string output{};
    std::string output_folder{};
    std::string module_extension{};
    bool is_all_cuda = false;
    bool is_for_hopper = !variable(simulator::settings::hopper).empty();
    bool is_verbose = false;
    bool has_files = false;
    std::vector<std::string> remarks{};

    explicit NvccCall(const Arguments& arguments) {
        for (auto next = arguments.begin(); next != arguments.end(); ++next) {
            const std::size_t equals = next->find('=');
            const std::string name = next->substr(0, equals);
            const bool has_value = is_one_of(name, architecture_flags) ||
                                   is_one_of(name, dropped_valued_flags) ||
                                   is_one_of(name, other_valued_flags);
            if (!has_value) {
                take(*next);
            } else if (equals != nowhere) {
                take(name, next->substr(equals + 1));
            } else if (next + 1 != arguments.end()) {
                take(name, *++next);
            }
        }
    }

    // All but the files, and the flags that are for the linker.
    Arguments compiler_flags() const {
        Arguments flags;
        for (std::size_t place = 0; place < words.size(); ++place) {
            if (std::ranges::count(sources, place) == 0 && !std::regex_match(words[place], linked_file()) &&
                !is_one_of(words[place], "-shared --shared -lib --lib -run --run"))
                flags.push_back(words[place]);
        }
        return flags;
    }

private:
    static constexpr std::string_view architecture_flags =
        "-arch --gpu-architecture -code --gpu-code -gencode --generate-code";
    static constexpr std::string_view dropped_valued_flags =
        "-O --optimize -dopt --dopt -ccbin --compiler-bindir -Werror --Werror -Xfatbin --fatbin-options "
        "-compress-mode --compress-mode -keep-dir --keep-dir";
    static constexpr std::string_view other_valued_flags =
        "-o --output-file -odir --output-directory -x --x -MF --dependency-output -MT "
        "--dependency-target-name -include --pre-include "
        "-Xcompiler --compiler-options -Xlinker --linker-options -Xptxas --ptxas-options";

    static const std::regex& linked_file() {
        static const std::regex pattern(R"([^-].*\.(o|obj|a|so(\.\d+)*))");
        return pattern;
    }

    void take(const std::string& word) {
        static const std::regex source(R"([^-].*\.(cu|c|cc|cpp|cxx))");
        static const std::regex dropped(
            R"(-O\d?|-g|--debug|-lineinfo|--generate-line-info|-dlto|--dlink-time-opt|--?keep|--?link)");
        if (is_one_of(word, "-c --compile -dc --device-c -dw --device-w")) {
            goal = std::max(goal, Goal::objects);
            if (is_one_of(word, "-dc --device-c")) words.emplace_back("-rdc=true");
        } else if (is_one_of(word, "-dlink --device-link")) {
            goal = std::max(goal, Goal::device_link);
        } else if (is_one_of(
                       word,
                       "-M -MM -E -cuda -dryrun --generate-dependencies --generate-nonsystem-dependencies "
                       "--preprocess --cuda --dryrun")) {
            goal = Goal::other;
        } else if (is_one_of(word, "-ptx -cubin -fatbin --ptx --cubin --fatbin")) {
            goal = std::max(goal, Goal::module);
            module_extension = word.substr(word.rfind('-') + 1);
        } else if (is_one_of(word,
                             "-MD -MMD -MP --generate-dependencies-with-compile "
                             "--generate-nonsystem-dependencies-with-compile")) {
            dependency_flags.push_back(word);
        } else if (is_one_of(word, "-G --device-debug")) {
            assembler_flags.push_back(word);
        } else if (is_one_of(word, "-v --verbose")) {
            is_verbose = true;
        } else if (!std::regex_match(word, dropped)) {
            const bool is_source = std::regex_match(word, source);
            if (is_source) sources.push_back(words.size());
            has_files = has_files || is_source || std::regex_match(word, linked_file()) ||
                        word.starts_with("--options-file");
            words.push_back(word);
        }
    }

    void take(const std::string& name, const std::string& value) {
        if (is_one_of(name, architecture_flags)) {
            if (is_one_of(value, "native all all-major")) return;
            is_for_hopper = is_for_hopper || asks_for_hopper(value);
            if (const std::string remark = remark_on_architecture(name, value);
                !remark.empty() && !is_for_hopper)
                remarks.push_back(remark);
        } else if (is_one_of(name, "-o --output-file")) {
            output = value;
        } else if (is_one_of(name, "-odir --output-directory")) {
            output_folder = value;
        } else if (is_one_of(name, "-x --x")) {
            is_all_cuda = value == "cu";
        } else if (is_one_of(name, "-MF --dependency-output -MT --dependency-target-name")) {
            append(dependency_flags, {name, value});
        } else if (!is_one_of(name, dropped_valued_flags)) {
            words.push_back(name + "=" + value);
        }
    }
};

int run_in_view(const Arguments& command) {
    return run_process({.arguments = command, .in_foreground = true}).exit_code;
}

// CMake learns from `nvcc -v` where the toolkit is, and how to link with it.
void describe(const StandInToolkit& toolkit) {
    const std::string root = toolkit.root;
    const std::string libraries = "\"-L" + toolkit.libraries().string() + "\"";
    const std::string text =
        joined({"#$ TOP=" + root, "#$ PATH=" + toolkit.programs().string() + ":" + variable("PATH"),
                "#$ INCLUDES=\"-I" + root + "/include\"",
                "#$ SYSTEM_INCLUDES=\"-isystem\" \"" + root + "/include/cccl\"", "#$ LIBRARIES=" + libraries,
                "#$ cicc -arch compute_" + std::to_string(simulated_architecture),
                "#$ g++ -o \"a.out\" " + libraries + " -lcudadevrt -lcudart_static -lrt -lpthread -ldl\n"},
               "\n");
    std::fputs(text.c_str(), stderr);
}

Purpose simulated_purpose() {
    return variable(simulator::settings::mode) == simulator::settings::unchecked_mode ? Purpose::simulate
                                                                                      : Purpose::detect;
}

Arguments nvcc_for(Purpose purpose, const NvccCall& call, const std::string& source) {
    Arguments command{compilers().nvcc};
    append(command, call.compiler_flags());
    // These overrule the project's own.
    append(command, {"-Xcompiler", "-O0,-g,-fno-lto,-fno-sanitize=all,-fno-omit-frame-pointer,-Wno-error"});
    append(command, flags_for_purpose({.purpose = purpose, .is_for_hopper = call.is_for_hopper}));
    if (call.is_all_cuda) append(command, {"-x", "cu"});
    command.push_back(source);
    return command;
}

// Nothing if the optimised code does not assemble for the simulated card.
std::optional<std::string> resources_of(const NvccCall& call, const std::string& source,
                                        const fs::path& folder, const std::stop_token& stop) {
    if (!call.is_all_cuda && !source.ends_with(".cu")) return "";
    Arguments command = nvcc_for(Purpose::assemble, call, source);
    append(command, call.assembler_flags);
    append(command, {"--keep-dir", folder, "-fatbin", "-o", folder / "optimised"});
    const Outcome outcome =
        run_process({.arguments = command, .environment = {{"LC_ALL", "C"}}, .stop = stop});
    // No GPU takes that.
    if (contains(outcome.output.text, "uses too much"))
        throw Error(without_resource_lines(outcome.output.text));
    if (outcome.exit_code != 0) return std::nullopt;
    const std::string object = read_file(folder / "optimised").value_or("");
    return resources_in(outcome.output.text, object) + optimised_code_in(object);
}

// Has the object ask for the device functions that it lacks, so that a linker takes their files from an
// archive. It finds them there because nvcc gives each a namesake on the host.
int ask_for_device_functions(const fs::path& object, const fs::path& folder) {
    static const std::regex declaration(R"(\.extern \.func\s+(?:\([^)]*\)\s*)?(\w+))");
    const std::string bytes = read_required_file(object);
    Arguments wanted;
    constexpr std::string_view start = "\n.extern .func";
    for (std::size_t at = bytes.find(start); at != nowhere; at = bytes.find(start, at + 1)) {
        const std::string line = bytes.substr(at + 1, bytes.find('\n', at + 1) - at);
        if (std::smatch found; std::regex_search(line, found, declaration) &&
                               !is_one_of(found.str(1), "vprintf malloc free __assertfail"))
            append(wanted, {"-u", found.str(1)});
    }
    if (wanted.empty()) return 0;
    fs::copy_file(object, folder / "alone.o");
    Arguments command{compilers().host_compiler, "-r", "-nostdlib", folder / "alone.o", "-o", object};
    append(command, wanted);
    return run_in_view(command);
}

// Does to the object what the simulator's link would, since somebody else may link it.
int adapt(const fs::path& object, const std::string& resources, const fs::path& folder) {
    Arguments command{compilers().objcopy};
    const auto rename = [&](const std::string& from, const std::string& to) {
        command.push_back("--redefine-sym=" + from + "=" + to);
    };
    for (const std::string& function : wrapped_functions()) rename(function, "__wrap_" + function);
    for (const std::string& name : symbols_wanted_by(fs::absolute(object))) {
        if (name.starts_with("__cudaRegisterLinkedBinary")) rename(name, "warpbook_register_linked");
    }
    if (!resources.empty()) {
        write_file(folder / "resources", resources);
        append(command, {"--add-section", resources_section + ("=" + (folder / "resources").string()),
                         "--set-section-flags", resources_section + std::string("=alloc,readonly,contents")});
    }
    command.push_back(object);
    return run_in_view(command);
}

void remark_on_build(const report::Remark& remark) {
    if (!variable(report::channel_folder_variable).empty()) report::send(remark);
}

int compile_object(const NvccCall& call, const std::string& source, const fs::path& object) {
    const ScratchFolder scratch;
    const Task<std::optional<std::string>> resources(
        [&](const std::stop_token& stop) { return resources_of(call, source, scratch.path(), stop); });
    Arguments command = nvcc_for(simulated_purpose(), call, source);
    append(command, call.dependency_flags);
    append(command, {"-c", "-o", object});
    if (const int exit_code = run_in_view(command); exit_code != 0) return exit_code;
    if (!resources.get()) {
        remark_on_build({.text = "Registers, stack and constant memory were not checked in " + source +
                                 ", because its optimised code does not assemble.",
                         .topic = report::unchecked_topic});
    }
    if (const int exit_code = ask_for_device_functions(object, scratch.path()); exit_code != 0)
        return exit_code;
    return adapt(object, resources.get().value_or(""), scratch.path());
}

int compile_objects(const NvccCall& call) {
    for (const std::size_t place : call.sources) {
        const fs::path usual = fs::path(call.words[place]).filename().replace_extension(".o");
        const fs::path object = call.output.empty() ? call.output_folder / usual : fs::path(call.output);
        if (const int exit_code = compile_object(call, call.words[place], object); exit_code != 0)
            return exit_code;
    }
    return 0;
}

// Whatever its name, it holds PTX, which the driver API loads in place of any of these.
int compile_modules(const NvccCall& call) {
    for (const std::size_t place : call.sources) {
        const fs::path usual =
            fs::path(call.words[place]).filename().replace_extension(call.module_extension);
        Arguments command = nvcc_for(simulated_purpose(), call, call.words[place]);
        append(command, call.dependency_flags);
        append(command,
               {"-ptx", "-o", call.output.empty() ? call.output_folder / usual : fs::path(call.output)});
        if (const int exit_code = run_in_view(command); exit_code != 0) return exit_code;
    }
    return 0;
}

int link_whole(const NvccCall& call, const StandInToolkit& toolkit) {
    const ScratchFolder scratch;
    Arguments words = call.words;
    for (const std::size_t place : call.sources) {
        words[place] = scratch.path() / (std::to_string(place) + ".o");
        if (const int exit_code = compile_object(call, call.words[place], words[place]); exit_code != 0)
            return exit_code;
    }
    Arguments command{compilers().nvcc,
                      "-ccbin",
                      compilers().host_compiler,
                      "--no-device-link",
                      "-Wno-deprecated-gpu-targets",
                      "-L",
                      toolkit.libraries()};
    append(command, words);
    append(command, {"-Xcompiler", "-fno-sanitize=all"});
    if (!call.output.empty()) append(command, {"-o", call.output});
    return run_in_view(command);
}

}  // namespace

int act_as_nvcc(const Arguments& arguments) {
    const NvccCall call(arguments);
    const StandInToolkit toolkit = stand_in_toolkit();
    if (call.is_verbose) describe(toolkit);
    const bool is_refused = (call.goal == NvccCall::Goal::objects || call.goal == NvccCall::Goal::module) &&
                            (call.sources.empty() || (call.sources.size() > 1 && !call.output.empty()));
    if (!call.has_files || call.goal == NvccCall::Goal::other || is_refused) {
        Arguments command{compilers().nvcc};
        std::ranges::copy_if(arguments, std::back_inserter(command),
                             [](const std::string& word) { return word != "-v"; });
        return run_in_view(command);
    }
    for (const std::string& remark : call.remarks) remark_on_build({.text = remark});
    if (call.goal == NvccCall::Goal::objects) return compile_objects(call);
    if (call.goal == NvccCall::Goal::module) return compile_modules(call);
    if (call.goal == NvccCall::Goal::program) return link_whole(call, toolkit);
    // The simulator links device code as it is loaded, so this object has nothing to hold.
    return run_in_view({compilers().host_compiler, "-x", "c++", "-c", "/dev/null", "-o",
                        call.output.empty() ? "a_dlink.o" : call.output});
}

}  // namespace warpbook::toolchain
