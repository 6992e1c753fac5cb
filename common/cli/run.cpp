// `warpbook run` and `warpbook exec`.
#include <algorithm>
#include <charconv>

#include "base/errors.hpp"
#include "base/installation.hpp"
#include "base/interrupt.hpp"
#include "cli/commands.hpp"
#include "cli/examples.hpp"
#include "cli/options/page_options.hpp"
#include "cli/options/report_file.hpp"
#include "judge/program.hpp"
#include "judge/project.hpp"
#include "judge/speed/cards.hpp"
#include "report/document/verdict.hpp"
#include "toolchain/stand_in/toolkit.hpp"

namespace warpbook::cli {
namespace {

constexpr const char* help =
    "Runs any CUDA program that has its own main() in the simulator, and names its mistakes.\n"
    "Usage: warpbook run FILE.cu [MORE FILES] [NVCC FLAGS] [OPTIONS] [-- ARGUMENTS]\n"
    "\n"
    "    FILES                 .cu, .cpp and .c files\n"
    "    NVCC FLAGS            -D, -I, -l, -L, -std, -rdc, -Xcompiler and the like\n"
    "    --json OUT            also write the findings to OUT\n"
    "    --html FILE           also write a web page with the run drawn\n"
    "    --block X[,Y[,Z]]     the block that the page steps through\n"
    "    --launch N            the launch that it steps through, counted from 1\n"
    "    --time-limit SECONDS  of CPU time; 600 unless given, 0 for none\n"
    "    --unchecked           optimised and faster, but it gives only results\n"
    "    --profile             estimate each kernel's time, and say why it takes that\n"
    "    --card NAME           simulate h100, h200, or a file from `warpbook calibrate`\n"
    "    --on gpu              run it on this machine's GPU instead, where nothing is checked\n"
    "    --on auto             do that if there is a usable GPU\n"
    "    -- ARGUMENTS          for the program itself\n"
    "\n"
    "Each file that has a mexFunction becomes a MEX file; -R2018a interleaves their complex numbers. GNU "
    "Octave "
    "then gets the ARGUMENTS: a script, or --eval CODE. Without any, it shows its prompt. Mistakes are named "
    "when it "
    "ends.\n"
    "\n"
    "Files with TORCH_LIBRARY become operators of PyTorch. The ARGUMENTS are then a Python script and its "
    "own.\n";

constexpr const char* exec_help =
    "Runs a command under which nvcc builds for the simulator, and names the mistakes of every CUDA program "
    "that it starts.\n"
    "Usage: warpbook exec [OPTIONS] -- COMMAND [ARGUMENTS]\n"
    "\n"
    "    --json OUT            also write the findings to OUT\n"
    "    --html FILE           also write a web page with the run drawn\n"
    "    --block X[,Y[,Z]]     the block that the page steps through\n"
    "    --launch N            the launch that it steps through, counted from 1\n"
    "    --time-limit SECONDS  of CPU time for each process; 600 unless given, 0 for none\n"
    "    --unchecked           optimised and faster, but it gives only results\n"
    "    --profile             estimate each kernel's time, and say why it takes that\n"
    "    --card NAME           simulate h100, h200, or a file from `warpbook calibrate`\n";

// Takes "NAME VALUE" or "NAME=VALUE" out of the words.
std::optional<std::string> take_option(Words& words, const std::string& name) {
    const auto found = std::ranges::find_if(
        words, [&](const std::string& word) { return word == name || word.starts_with(name + "="); });
    if (found == words.end()) return std::nullopt;
    const bool separate = *found == name;
    if (separate && found + 1 == words.end()) throw Error(name + " needs a value.");
    std::string value = separate ? found[1] : found->substr(name.size() + 1);
    words.erase(found, found + (separate ? 2 : 1));
    return value;
}

int seconds_in(const std::string& text) {
    int seconds = -1;
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data(), end, seconds).ptr != end || seconds < 0) {
        throw Error("--time-limit needs a whole number of seconds, not \"" + text + "\".");
    }
    return seconds;
}

PageOptions take_page_options(Words& words) {
    return {take_option(words, "--html"), take_option(words, "--launch"), take_option(words, "--block")};
}

judge::Simulation take_simulation(Words& words, const PageOptions& page) {
    judge::Simulation simulation{.is_unchecked = std::erase(words, "--unchecked") > 0,
                                 .shows_progress = report::can_redraw(),
                                 .profiles = std::erase(words, "--profile") > 0,
                                 .draws = page.file.has_value(),
                                 .step_choice = step_choice_of(page)};
    if (const auto card = take_option(words, "--card")) simulation.card = judge::card_named(*card);
    if (const auto limit = take_option(words, "--time-limit")) simulation.cpu_seconds = seconds_in(*limit);
    return simulation;
}

std::optional<toolchain::Gpu> take_gpu(Words& words, const judge::Simulation& simulation) {
    const std::string place = take_option(words, "--on").value_or("sim");
    if (place == "sim") return std::nullopt;
    if (place == "auto") {
        toolchain::Gpu gpu = toolchain::find_gpu();
        return gpu.usable() && !simulation.profiles && !simulation.draws ? std::optional(gpu) : std::nullopt;
    }
    if (place != "gpu") throw Error("--on needs sim, gpu or auto, not \"" + place + "\".");
    if (simulation.is_unchecked || simulation.profiles || simulation.draws || simulation.card)
        throw Error("--unchecked, --profile, --html and --card are for the simulator, so not for --on gpu.");
    toolchain::Gpu gpu = toolchain::find_gpu();
    if (!gpu.usable()) throw Error("--on gpu needs a usable GPU. " + gpu.problem);
    return gpu;
}

bool asks_for_help(const Words& words) {
    return std::ranges::count(words, "--help") + std::ranges::count(words, "-h") > 0;
}

// `words` may name files that the program reads.
void start_page(const PageOptions& page, Words words, const std::optional<std::string>& json) {
    if (json) words.push_back(*json);
    if (page.file) start_html_report(*page.file, words);
}

int tell(const report::Result& result, const std::optional<std::string>& json, const PageOptions& page) {
    if (json) write_file(*json, report::run_json(result));
    report::Document document = document_for(Stream::error);
    if (result.exit_code) document.whole_line({});  // The program's last line may be unfinished.
    report::write_program_verdict(document, result, shown(installation().mistakes_page()));
    print(document, Stream::error);
    if (page.file) {
        write_page(*page.file, {{result, {.mistakes_page = shown(installation().mistakes_page())}}},
                   step_choice_of(page), Stream::error);
    }
    if (interrupt_signal() == SIGINT) throw Interrupted();
    return report::exit_code_for(result.status);
}

}  // namespace

// nvcc's flags follow no parser library's rules, so this command reads its own words.
int run(const Words& words) {
    const auto separator = std::ranges::find(words, "--");
    Words own(words.begin(), separator);
    if (asks_for_help(own)) {
        say(help + ("\n" + examples_for("run")));
        return 0;
    }
    const std::optional<std::string> json = take_option(own, "--json");
    if (json) start_json_report(*json, report::run_json({}));

    judge::ProgramRun program{.arguments = {separator + (separator != words.end() ? 1 : 0), words.end()}};
    const PageOptions page = take_page_options(own);
    program.simulation = take_simulation(own, page);
    program.gpu = take_gpu(own, program.simulation);
    Words named = own;
    append(named, program.arguments);
    start_page(page, named, json);
    program.build = toolchain::parse_nvcc_arguments(own);

    std::optional<StatusLine> status_line(std::in_place, "Compiling " + program.build.files.front().name);
    program.on_start = [&] { status_line.reset(); };
    const report::Result result = judge::run_program(toolchain::Toolchain{}, program);
    status_line.reset();

    return tell(result, json, page);
}

int exec(const Words& words) {
    const auto separator = std::ranges::find(words, "--");
    Words own(words.begin(), separator);
    if (asks_for_help(own)) {
        say(exec_help + ("\n" + examples_for("exec")));
        return 0;
    }
    const std::optional<std::string> json = take_option(own, "--json");
    const PageOptions page = take_page_options(own);
    const judge::Simulation simulation = take_simulation(own, page);
    if (!own.empty() || separator == words.end() || separator + 1 == words.end())
        throw Error("Give the command after --, as in `warpbook exec -- make`.\nSee `warpbook exec --help`.");
    if (json) start_json_report(*json, report::run_json({}));
    start_page(page, {separator + 1, words.end()}, json);
    std::optional<StatusLine> status_line(std::in_place, "Preparing the toolkit");
    const toolchain::StandInToolkit toolkit = toolchain::stand_in_toolkit();
    status_line.reset();
    return tell(judge::run_project_command(toolkit, {separator + 1, words.end()}, simulation), json, page);
}

}  // namespace warpbook::cli
