#include "grader/judging/confinement.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>

#include "base/errors.hpp"
#include "base/installation.hpp"
#include "base/strings.hpp"
#include "base/words.hpp"
#include "grader/judging/mounts.hpp"
#include "grader/judging/resource_monitor.hpp"
#include "toolchain/compilers.hpp"

namespace warpbook::grader {
namespace {

using resource_monitor::Ending;

constexpr int spare_seconds = 30;  // For bubblewrap and the resource monitor, beyond the command's own time.
constexpr std::uintmax_t least_free_bytes = std::uintmax_t{64} << 20;

// Of the instructor's environment, which may hold secrets, only what finds the libraries and picks the card.
void clean_environment(Command& command, const fs::path& writable) {
    const toolchain::Compilers& tools = toolchain::compilers();
    decltype(command.environment) kept{
        {"PATH", fmt::format("{}:{}:/usr/bin:/bin", tools.host_compiler.parent_path().string(),
                             tools.nm.parent_path().string())},
        {"HOME", writable},
        {"TMPDIR", writable}};
    for (const char* name : {"LD_LIBRARY_PATH", "CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER"}) {
        if (const char* value = std::getenv(name)) kept.emplace_back(name, value);
    }
    command.environment.insert(command.environment.begin(), kept.begin(), kept.end());
    command.inherits_environment = false;
}

// A timed case sizes its buffers by the card, and has copies of them on the host.
int memory_for_the_gpu() {
    return static_cast<int>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE) / 4 * 3 >> 20);
}

}  // namespace

std::optional<fs::path> find_bubblewrap() {
    // The system's comes first, since AppArmor may let that one alone make namespaces.
    std::vector<fs::path> found = toolchain::programs_named("bwrap", {});
    if (found.empty()) {
        const Installation& tool = installation();
        found = toolchain::programs_named(
            "bwrap", {tool.environment() / "bin", tool.environment("bubblewrap") / "bin"});
    }
    return found.empty() ? std::nullopt : std::optional(found[0]);
}

std::string bubblewrap_advice() {
    return installation().is_installed ? "Install the package bubblewrap." : "Run `make bubblewrap`.";
}

Confinement::Confinement(Options options) : options_(std::move(options)) {
    if (!options_.confines) return;
    std::ranges::move(tool_folders(), std::back_inserter(options_.tools));
    options_.tools.push_back(installation().resource_monitor());
    probe();
}

void Confinement::probe() {
    const std::optional<fs::path> bubblewrap = find_bubblewrap();
    if (!bubblewrap) {
        throw Error("Students' code is confined with bubblewrap, which was not found. " +
                    bubblewrap_advice() + " Or add --unconfined, which lets their code do all that you can.");
    }
    const ScratchFolder folder;
    std::string cause;
    // With namespaces of its own a command could mount memory that nobody counts. bubblewrap 0.8 can forbid
    // them.
    for (const Arguments& strictness : {Arguments{"--unshare-user", "--disable-userns"}, Arguments{}}) {
        // Started by root, it would otherwise keep root's privileges.
        isolation_ = {*bubblewrap,         "--unshare-all", "--cap-drop", "ALL",
                      "--die-with-parent", "--new-session", "--as-pid-1"};
        append(isolation_, strictness);
        try {
            run({.arguments = {"true"}, .limits = {.wall_seconds = spare_seconds}}, folder.path(), {});
            return;
        } catch (const Error& error) {
            cause = error.what();
        }
    }
    throw Error("Students' code cannot be confined on this machine. " + cause +
                "\nLet bubblewrap make namespaces: docs/confinement.md says how for Ubuntu 24.04 and "
                "for Docker. Or add --unconfined, which lets their code do all that you can.");
}

Outcome Confinement::run(Command command, const fs::path& writable,
                         const std::vector<fs::path>& readable) const {
    clean_environment(command, writable);
    Outcome outcome =
        options_.confines ? run_confined(std::move(command), writable, readable) : run_process(command);
    if (outcome.exit_code != 0 && fs::space(writable).available < least_free_bytes)
        throw Error("The grading machine's disk is full.");
    if (outcome.was_killed_from_outside()) {
        throw Error(
            "It was killed, and not at one of the grader's limits. The machine may have run out of memory: "
            "try fewer --jobs.");
    }
    return outcome;
}

Outcome Confinement::run_confined(Command command, const fs::path& writable,
                                  const std::vector<fs::path>& readable) const {
    Arguments words = isolation_;
    append(words, {"--proc", "/proc", "--dev", "/dev"});
    if (command.uses_gpu) append(words, gpu_mounts());
    std::vector<fs::path> visible = options_.tools;
    visible.insert(visible.end(), readable.begin(), readable.end());
    append(words, file_mounts(visible, options_.hidden, writable));
    // Both are folders in memory. NVIDIA's driver may want /dev/shm.
    if (!command.uses_gpu) append(words, {"--remount-ro", "/dev"});
    append(words, {"--remount-ro", "/", "--chdir", command.folder.empty() ? writable : command.folder});

    Limits& limits = command.limits;
    const int memory_mib =
        command.uses_gpu ? std::max(options_.memory_mib, memory_for_the_gpu()) : options_.memory_mib;
    append(words, {"--", installation().resource_monitor(), std::to_string(limits.cpu_seconds),
                   std::to_string(limits.wall_seconds), std::to_string(memory_mib),
                   std::to_string(options_.disk_mib), writable});
    command.arguments.insert(command.arguments.begin(), words.begin(), words.end());
    limits.cpu_seconds = 0;
    if (limits.wall_seconds > 0) limits.wall_seconds += spare_seconds;

    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0) throw Error("The grader has too many files open.");
    const Descriptor reader(ends[0]);
    const Descriptor writer(ends[1]);
    command.passed_descriptor = writer.number();
    Outcome outcome = run_process(command);
    if (outcome.exceeded == Outcome::Limit::output) return outcome;

    resource_monitor::Report report;
    if (::read(reader.number(), &report, sizeof report) != sizeof report) {
        const std::string& said = outcome.output.text;
        throw Error("The sandbox failed. " +
                    std::string(trimmed(said.substr(0, std::min<std::size_t>(said.find('\n'), 300)))));
    }
    outcome.signal = WIFSIGNALED(report.status) ? WTERMSIG(report.status) : 0;
    outcome.exit_code = outcome.signal != 0 ? 128 + outcome.signal : WEXITSTATUS(report.status);
    switch (report.ending) {
        case Ending::by_itself: break;
        case Ending::not_started:
            throw Error("A program could not be started in the sandbox: " +
                        std::generic_category().message(report.status) + ".");
        case Ending::starved: throw Error("The machine was too busy to give it its time. Try fewer --jobs.");
        case Ending::cpu: outcome.exceeded = Outcome::Limit::cpu; break;
        case Ending::wall: outcome.exceeded = Outcome::Limit::wall; break;
        case Ending::memory:
            if (command.uses_gpu) throw Error("The machine has too little memory for the timed run.");
            outcome.excess = fmt::format("more than {} MiB of memory", grouped(memory_mib));
            break;
        case Ending::processes:
            outcome.excess =
                fmt::format("more than {} processes and threads", resource_monitor::most_processes);
            break;
        case Ending::disk:
            outcome.excess = fmt::format("more than {} MiB or {} files on the disk",
                                         grouped(options_.disk_mib), grouped(resource_monitor::most_files));
            break;
    }
    if (!outcome.excess.empty()) outcome.exceeded = Outcome::Limit::resource;
    return outcome;
}

}  // namespace warpbook::grader
