#include "judge/answer_build.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "toolchain/code.hpp"
#include "toolchain/gpu.hpp"
#include "toolchain/mex/octave.hpp"
#include "toolchain/pytorch/pytorch.hpp"

namespace warpbook::judge {
namespace {

using toolchain::Compilation;
using toolchain::Language;

// For the simulator, host code is the same in both runs: PyTorch's headers take too long to compile twice.
void adapt_to_pytorch(Compilation& compilation, const toolchain::Source& source, toolchain::Runtime runtime) {
    append(compilation.host_flags, toolchain::pytorch_flags(runtime));
    compilation.is_slow = contains(source.text, "<ATen/") || contains(source.text, "<torch/");
    if (runtime == toolchain::Runtime::simulator && compilation.language != Language::cuda) {
        compilation.purpose = toolchain::Purpose::detect;
        compilation.cards.clear();
    }
}

std::vector<fs::path> python_files_in(const std::vector<toolchain::Source>& sources) {
    std::vector<fs::path> files;
    for (const toolchain::Source& source : sources) {
        if (source.path.extension() == ".py") files.push_back(source.path);
    }
    return files;
}

// `general` says for what and for which cards.
std::vector<toolchain::Object> compile_files(const toolchain::Toolchain& toolchain,
                                             const book::Exercise& exercise,
                                             const std::vector<toolchain::Source>& sources,
                                             const Compilation& general, const std::stop_token& stop,
                                             toolchain::Runtime runtime = toolchain::Runtime::simulator) {
    const fs::path chapter = exercise.folder();
    std::vector<toolchain::Object> objects;
    for (const toolchain::Source& source : sources) {
        if (!objects.empty() && (is_header(source.path) || source.path.extension() == ".py")) continue;
        Compilation compilation = general;
        compilation.is_for_hopper = exercise.needs_hopper;
        // The first file is CUDA whatever it is called.
        if (!objects.empty() && source.path.extension() != ".cu") {
            compilation.language = source.path.extension() == ".c" ? Language::c : Language::cpp;
            compilation.relocatable = false;
        }
        compilation.header_folders = {chapter, chapter.parent_path()};
        // A program's headers are part of the answer, and the chapter has only their starters.
        if (exercise.is_program)
            compilation.header_folders.insert(compilation.header_folders.begin(),
                                              sources[0].path.parent_path());
        if (compilation.language != Language::c) compilation.nvcc_flags = {"-std=c++20"};
        compilation.host_flags = {"-I", chapter, "-I", chapter.parent_path()};
        // Not always, because the flag doubles the time that a small file takes to compile.
        if (std::ranges::any_of(sources, toolchain::may_have_device_lambda))
            compilation.nvcc_flags.emplace_back("--extended-lambda");
        if (exercise.is_mex) append(compilation.host_flags, toolchain::mex_flags());
        if (exercise.is_operator) adapt_to_pytorch(compilation, source, runtime);
        objects.push_back(toolchain::compile(toolchain, source, compilation, stop));
    }
    return objects;
}

}  // namespace

toolchain::Linkage CompiledAnswer::linkage(const book::Exercise& exercise, toolchain::Runtime runtime,
                                           CompiledCheck check) const {
    toolchain::Linkage linkage{.runtime = runtime,
                               .check = std::move(check),
                               .check_calls_main = exercise.is_program,
                               .has_operators = exercise.is_operator,
                               .python_files = python_files};
    for (const toolchain::Object& object : objects) {
        linkage.objects.push_back(object.path);
        linkage.resources += object.resources;
    }
    if (exercise.is_mex) linkage.mex_files = {{exercise.name, linkage.objects}};
    return linkage;
}

std::vector<toolchain::Diagnostic> CompiledAnswer::warnings() const {
    std::vector<toolchain::Diagnostic> all;
    for (const toolchain::Object& object : objects)
        all.insert(all.end(), object.warnings.begin(), object.warnings.end());
    return all;
}

CompiledAnswer compile_answer(const toolchain::Toolchain& toolchain, const book::Exercise& exercise,
                              const std::vector<toolchain::Source>& sources, toolchain::Purpose purpose,
                              const std::vector<int>& cards, const std::stop_token& stop) {
    const auto compile = [&](const Compilation& general) {
        return compile_files(toolchain, exercise, sources, general, stop);
    };
    if (exercise.is_operator) return {compile({.purpose = purpose}), "", python_files_in(sources)};
    if (sources.size() > 1 && std::ranges::any_of(compile({}), toolchain::needs_device_linking)) {
        return {compile({.purpose = purpose, .relocatable = true}),
                "Its kernels use device code of another file, which only the simulator links."};
    }
    if (exercise.needs_hopper) {
        const bool lacks_card =
            std::ranges::any_of(cards, [](int card) { return card != toolchain::hopper_architecture; });
        return {compile({.purpose = purpose}),
                lacks_card ? "This exercise runs only on Hopper, such as an H100 or an H200." : ""};
    }
    try {
        return {compile({.purpose = purpose, .cards = cards})};
    } catch (const toolchain::Mistake& mistake) {
        if (cards.empty()) throw;
        const std::string& said = mistake.finding.message;
        return {compile({.purpose = purpose}),
                "This answer uses something that the card lacks. " + said.substr(0, said.find('\n'))};
    }
}

CompiledAnswer compile_operator_for_gpu(const toolchain::Toolchain& toolchain, const book::Exercise& exercise,
                                        const std::vector<toolchain::Source>& sources,
                                        const std::vector<int>& cards) {
    const Compilation general{.purpose = toolchain::Purpose::measure, .cards = cards};
    return {compile_files(toolchain, exercise, sources, general, {}, toolchain::Runtime::gpu), "",
            python_files_in(sources)};
}

}  // namespace warpbook::judge
