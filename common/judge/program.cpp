#include "judge/program.hpp"

#include <algorithm>
#include <csignal>

#include "base/parallel.hpp"
#include "simulator/interface/settings.hpp"
#include "toolchain/code.hpp"
#include "toolchain/execution.hpp"
#include "toolchain/octave.hpp"

namespace warpbook::judge {
namespace {

std::vector<toolchain::Object> compile_all(const toolchain::Toolchain& toolchain,
                                           const toolchain::ProgramBuild& build,
                                           const std::vector<toolchain::Source>& sources, bool relocatable) {
    std::vector<toolchain::Object> objects(sources.size());
    for_each_in_parallel(sources.size(), [&](std::size_t index) {
        const toolchain::Language language = build.files[index].language;
        toolchain::Compilation compilation{
            .language = language,
            .relocatable = relocatable && language == toolchain::Language::cuda,
            .nvcc_flags = build.nvcc_flags,
            .host_flags = build.host_flags};
        if (!build.standard.empty() && language != toolchain::Language::c)
            compilation.nvcc_flags.push_back("-std=" + build.standard);
        objects[index] = toolchain::compile(toolchain, sources[index], compilation);
    });
    return objects;
}

// The name by which Octave is to call the files, if they are a MEX file and no program.
std::string mex_function_in(const std::vector<toolchain::Source>& sources) {
    const auto has = [&](const char* function) {
        return std::ranges::any_of(sources, [&](const toolchain::Source& one) {
            return toolchain::find_function(one, function).has_value();
        });
    };
    if (!has("mexFunction") || has("main")) return "";
    return toolchain::function_name_of(sources.front());
}

void build_and_run(const toolchain::Toolchain& toolchain, const ProgramRun& run,
                   const std::vector<toolchain::Source>& sources, report::Result& result) {
    toolchain::ProgramBuild build = run.build;
    const std::string mex_function = mex_function_in(sources);
    if (!mex_function.empty()) append(build.host_flags, toolchain::mex_flags());
    std::vector<toolchain::Object> objects = compile_all(toolchain, build, sources, build.relocatable);
    if (!build.relocatable && objects.size() > 1 &&
        std::ranges::any_of(objects, toolchain::needs_device_linking)) {
        objects = compile_all(toolchain, build, sources, true);
    }
    toolchain::Linkage linkage{.flags = build.link_flags, .mex_function = mex_function};
    for (const toolchain::Object& object : objects) linkage.objects.push_back(object.path);
    linkage.objects.insert(linkage.objects.end(), build.objects.begin(), build.objects.end());
    const toolchain::Executable executable = toolchain::link(toolchain, linkage);

    run.on_start();
    const Command command{.arguments = run.arguments,
                          .environment = {{simulator::settings::mode, ""}},
                          .limits = {.cpu_seconds = run.cpu_seconds},
                          .in_foreground = true};
    const toolchain::Transcript transcript = toolchain::execute(toolchain, executable, command);
    result.exit_code = transcript.outcome.exit_code;
    result.findings = transcript.findings;
    result.not_judged = transcript.not_judged;
    result.remarks = transcript.remarks;
    if (transcript.outcome.signal == SIGPIPE) {
        result.not_judged = {.reason =
                                 "The program was cut short, because the reader of its output went away."};
    } else if (const auto fatal = toolchain::fatal_finding(transcript.outcome, command.limits);
               fatal && result.findings.empty()) {
        result.findings = {*fatal};
    }

    std::vector<toolchain::Diagnostic> warnings;
    for (const toolchain::Object& object : objects)
        warnings.insert(warnings.end(), object.warnings.begin(), object.warnings.end());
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

report::Result run_program(const toolchain::Toolchain& toolchain, const ProgramRun& run) {
    report::Result result{.file = run.build.files.at(0).name};
    std::vector<toolchain::Source> sources;
    try {
        for (const toolchain::ProgramBuild::File& file : run.build.files) {
            if (stamp_of(file.name).empty()) throw Error("There is no file " + file.name + ".");
            sources.push_back(toolchain::read_source(file.name, file.name));
        }
        build_and_run(toolchain, run, sources, result);
    } catch (const toolchain::Mistake& mistake) {
        result.findings = {explain(mistake, sources)};
    } catch (const Error& error) {
        result.not_judged = {.reason = error.what()};
    }

    for (report::Finding& finding : result.findings) {
        if (finding.where.file.empty()) finding.where.file = result.file;
    }
    if (result.findings.empty() && result.not_judged) {
        result.status = report::Status::not_judged;
    } else {
        const bool well = result.findings.empty() && result.exit_code == 0;
        result.status = well ? report::Status::passed : report::Status::failed;
    }
    toolchain::attach_sources(result, sources, toolchain.confines());
    return result;
}

}  // namespace warpbook::judge
