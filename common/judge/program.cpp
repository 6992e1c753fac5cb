#include "judge/program.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "toolchain/assembler.hpp"
#include "toolchain/code.hpp"
#include "toolchain/execution.hpp"
#include "toolchain/mex/mex_link.hpp"
#include "toolchain/mex/octave.hpp"
#include "toolchain/pytorch/pytorch.hpp"
#include "toolchain/removed_names.hpp"

namespace warpbook::judge {
namespace {

struct Compiled {
    toolchain::Object object{};
    std::string resources{};
    std::string assembler_problem{};  // Why there are none.
};

toolchain::Compilation compilation_of(const toolchain::ProgramBuild& build, std::size_t file,
                                      bool relocatable) {
    const toolchain::Language language = build.files[file].language;
    toolchain::Compilation compilation{.language = language,
                                       .relocatable = relocatable && language == toolchain::Language::cuda,
                                       .is_for_hopper = build.is_for_hopper,
                                       .nvcc_flags = build.nvcc_flags,
                                       .host_flags = build.host_flags};
    if (!build.standard.empty() && language != toolchain::Language::c)
        compilation.nvcc_flags.push_back("-std=" + build.standard);
    if (build.files[file].is_interleaved)
        compilation.host_flags.emplace_back("-DMX_HAS_INTERLEAVED_COMPLEX=1");
    return compilation;
}

// Most of what the assembler refuses may be meant for another GPU, or be mended by device linking.
void assemble(const toolchain::Toolchain& toolchain, const toolchain::Source& source,
              toolchain::Compilation compilation, const Arguments& flags, Compiled& compiled) {
    compilation.purpose = toolchain::Purpose::assemble;
    append(compilation.nvcc_flags, flags);
    try {
        const toolchain::Object object = toolchain::compile(toolchain, source, compilation);
        compiled.resources = object.resources + toolchain::optimised_code_in(read_required_file(object.path));
    } catch (const toolchain::Mistake& mistake) {
        const report::Cause cause = mistake.finding.cause;
        if (cause == toolchain::too_many_constants || cause == toolchain::removed_instruction) throw;
        compiled.assembler_problem = mistake.finding.message;
    } catch (const Error& error) {
        compiled.assembler_problem = error.what();
    }
}

// For the simulator, each CUDA file is compiled twice, side by side: to be run, and as a GPU would get it.
std::vector<Compiled> compile_all(const toolchain::Toolchain& toolchain, const ProgramRun& run,
                                  const std::vector<toolchain::Source>& sources, bool relocatable) {
    const toolchain::ProgramBuild& build = run.build;
    if (run.gpu && relocatable)
        throw Error("--on gpu cannot link device code across files. Build this program with nvcc -rdc=true.");
    std::vector<Compiled> all(sources.size());
    for_each_in_parallel(2 * sources.size(), [&](std::size_t job) {
        const std::size_t file = job % sources.size();
        toolchain::Compilation compilation = compilation_of(build, file, relocatable);
        if (run.simulation.is_unchecked) compilation.purpose = toolchain::Purpose::simulate;
        if (run.gpu) {
            compilation.purpose = toolchain::Purpose::measure;
            compilation.cards = run.gpu->architectures;
            append(compilation.nvcc_flags, build.assembler_flags);
        }
        if (job < sources.size()) {
            all[file].object = toolchain::compile(toolchain, sources[file], compilation);
        } else if (compilation.language == toolchain::Language::cuda && !run.gpu) {
            assemble(toolchain, sources[file], compilation, build.assembler_flags, all[file]);
        }
    });
    return all;
}

bool are_mex_files(const std::vector<toolchain::Source>& sources) {
    const auto has = [&](const char* function) {
        return std::ranges::any_of(sources, [&](const toolchain::Source& one) {
            return toolchain::find_function(one, function).has_value();
        });
    };
    return has("mexFunction") && !has("main");
}

std::vector<toolchain::MexFile> mex_files_of(const toolchain::ProgramBuild& build,
                                             const std::vector<Compiled>& files) {
    std::vector<toolchain::MexObject> objects;
    objects.reserve(files.size());
    for (std::size_t file = 0; file < files.size(); ++file)
        objects.push_back(
            {files[file].object.path, build.files[file].name, build.files[file].is_interleaved});
    for (const fs::path& object : build.objects) objects.push_back({object, object});
    return toolchain::group_mex_files(objects, build.relocatable);
}

void remark_on_ending(const ProgramRun& run, bool is_octave, report::Result& result) {
    if (run.gpu) {
        result.remarks.insert(
            result.remarks.begin(),
            {.text = "It ran on the " + run.gpu->name +
                     ", where nothing looks for mistakes. Run it without --on gpu to find them.",
             .topic = report::results_only_topic});
    } else if (is_octave && result.exit_code == 1 && result.findings.empty() && !result.not_judged) {
        result.remarks.insert(
            result.remarks.begin(),
            {.text = "Octave stopped at an error, and its message above says why. That is the "
                     "script's own error, or one that a MEX file raised. The simulator saw no "
                     "mistake up to there, and did not look for leaks.",
             .topic = report::script_error_topic});
    }
}

void build_and_run(const toolchain::Toolchain& toolchain, ProgramRun run,
                   const std::vector<toolchain::Source>& sources, report::Result& result) {
    toolchain::ProgramBuild& build = run.build;
    const bool is_octave = are_mex_files(sources);
    if (is_octave) append(build.host_flags, toolchain::mex_flags());
    const toolchain::Runtime runtime = run.gpu ? toolchain::Runtime::gpu : toolchain::Runtime::simulator;
    const bool has_operators = std::ranges::any_of(sources, toolchain::defines_operators);
    if (has_operators) {
        append(build.host_flags, toolchain::pytorch_flags(runtime));
        if (build.standard.empty()) build.standard = "c++20";
    }
    std::vector<Compiled> files = compile_all(toolchain, run, sources, build.relocatable);
    if (!build.relocatable && files.size() > 1 &&
        std::ranges::any_of(files, toolchain::needs_device_linking, &Compiled::object)) {
        build.relocatable = true;
        files = compile_all(toolchain, run, sources, true);
    }
    toolchain::Linkage linkage{.runtime = runtime, .flags = build.link_flags, .has_operators = has_operators};
    if (is_octave) linkage.mex_files = mex_files_of(build, files);
    for (const Compiled& file : files) {
        linkage.objects.push_back(file.object.path);
        linkage.resources += file.resources;
        if (file.assembler_problem.empty()) continue;
        result.remarks.push_back(
            {.text = "Registers, stack and constant memory were not checked, because the "
                     "optimised code does not assemble. " +
                     file.assembler_problem});
    }
    linkage.objects.insert(linkage.objects.end(), build.objects.begin(), build.objects.end());
    const toolchain::Executable executable = toolchain::link(toolchain, linkage);

    run.on_start();
    const toolchain::Transcript transcript =
        toolchain::execute(toolchain, executable, run.simulation.command(run.arguments));
    result.findings = transcript.findings;
    result.not_judged = transcript.not_judged;
    result.profile = transcript.profile;
    result.diagram = transcript.diagram;
    result.remarks.insert(result.remarks.begin(), transcript.remarks.begin(), transcript.remarks.end());
    run.simulation.conclude(result, transcript.outcome);
    remark_on_ending(run, is_octave, result);

    std::vector<toolchain::Diagnostic> warnings;
    for (const Compiled& file : files)
        warnings.insert(warnings.end(), file.object.warnings.begin(), file.object.warnings.end());
    toolchain::add_warnings(result, warnings,
                            result.exit_code != 0 && result.findings.empty() && !result.not_judged);
}

report::Finding explain(const toolchain::Mistake& mistake, const std::vector<toolchain::Source>& sources) {
    // An invisible character inside a name compiles, as another name.
    if (dynamic_cast<const toolchain::Undefined*>(&mistake) == nullptr) return mistake.finding;
    for (const toolchain::Source& source : sources) {
        if (auto stray = toolchain::find_stray_character(source)) return *stray;
    }
    report::Finding finding = mistake.finding;
    finding.message += " If it is in another file or a library, add that to the command.";
    return finding;
}

}  // namespace

report::Result run_program(const toolchain::Toolchain& toolchain, ProgramRun run) {
    if (run.simulation.is_on_hopper()) toolchain::build_for_hopper(run.build);
    report::Result result{.file = run.build.files.at(0).name};
    for (const std::string& remark : run.build.remarks) result.remarks.push_back({.text = remark});
    std::vector<toolchain::Source> sources;
    try {
        for (const toolchain::ProgramBuild::File& file : run.build.files) {
            if (stamp_of(file.name).empty()) throw Error("There is no file " + file.name + ".");
            sources.push_back(toolchain::read_source(file.name, file.name));
        }
        if (run.simulation.draws) result.source = sources.front().text;
        build_and_run(toolchain, run, sources, result);
    } catch (const toolchain::Mistake& mistake) {
        result.findings = {explain(mistake, sources)};
    } catch (const Error& error) {
        result.not_judged = {.reason = error.what()};
    }

    for (report::Finding& finding : result.findings) {
        if (finding.where.file.empty()) finding.where.file = result.file;
    }
    result.status = report::status_of_program(result);
    toolchain::attach_sources(result, sources, toolchain.confines());
    return result;
}

}  // namespace warpbook::judge
