#include <fmt/format.h>

#include "base/installation.hpp"
#include "book/book.hpp"
#include "cli/commands.hpp"
#include "grader/judging/confinement.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/gpu.hpp"
#include "toolchain/mex/octave.hpp"
#include "toolchain/pytorch/pytorch.hpp"

namespace warpbook::cli {
namespace {

constexpr int needs_mending = 2;

// Without a path, the thing is `lacking`, and `note` says what follows.
void print_row(const char* name, const fs::path& path, const char* lacking = "MISSING",
               const std::string& note = "") {
    report::Document document = document_for(Stream::out);
    document.whole_line({{fmt::format("{:7} {:11} {}", path.empty() ? lacking : "ok", name,
                                      path.empty() ? note : path.string())}});
    print(document);
}

std::string lack_in(const Installation& tool) {
    for (const fs::path& file :
         {tool.simulator(), tool.harness(), tool.headers(), tool.picture_reader(), tool.resource_monitor()}) {
        if (!fs::exists(file)) return file.string() + " is not there. " + tool.repair_advice();
    }
    return "";
}

void report_gpu(const toolchain::Gpu& gpu) {
    switch (gpu.state) {
        case toolchain::Gpu::State::usable:
            say("GPU: " + gpu.name + ", sm_" + std::to_string(gpu.architecture) + ", " +
                std::to_string(gpu.memory_bytes >> 20) + " MiB, with a driver for CUDA up to " +
                toolchain::version_text(gpu.driver_version) + ".");
            break;
        case toolchain::Gpu::State::unusable:
            say("GPU: " + (gpu.name.empty() ? "it" : gpu.name) + " cannot be used. " + gpu.problem +
                " Meanwhile the exercises run in the simulator.");
            break;
        case toolchain::Gpu::State::absent:
            say("GPU: none. " + gpu.problem + " The exercises run in the simulator.");
            break;
    }
}

}  // namespace

int doctor() {
    const Installation& tool = installation();
    const toolchain::Compilers& found = toolchain::search_for_compilers();
    print_row("warpbook", tool.command());
    print_row("book", book::book_root());
    print_row("cache", tool.writable_folder() / "cache");
    print_row("nvcc", found.nvcc.empty()
                          ? ""
                          : toolchain::version_text(found.cuda_version) + ", " + found.nvcc.string());
    print_row("g++", found.host_compiler);
    print_row("binutils", found.nm);
    print_row("bubblewrap", grader::find_bubblewrap().value_or(""), "absent",
              "for grading only. " + grader::bubblewrap_advice());
    const std::optional<toolchain::Octave> octave = toolchain::find_octave();
    print_row("Octave", octave ? octave->program("octave-cli") : "", "absent",
              "for MEX files only. " + toolchain::octave_advice());
    const std::optional<toolchain::PyTorch> pytorch = toolchain::find_pytorch();
    print_row("PyTorch", pytorch ? pytorch->version + ", " + pytorch->python.string() : "", "absent",
              "for its operators only. " + toolchain::pytorch_advice());
    say("\n");
    if (const std::string problem = found.problem.empty() ? lack_in(tool) : found.problem; !problem.empty()) {
        say(problem);
        return needs_mending;
    }
    say("Everything is installed and built.");
    report_gpu(toolchain::find_gpu());
    return 0;
}

}  // namespace warpbook::cli
