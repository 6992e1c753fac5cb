#include "harness/session/trial.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <thread>

#include "harness/rules/coverage.hpp"
#include "harness/session/own_process.hpp"
#include "harness/session/session.hpp"

namespace warpbook::harness {
namespace {

constexpr int trial_judged = 87;  // Not 0, which an answer that calls exit(0) would give.
constexpr std::uint64_t instructions_when_repeated = 12'000'000;
constexpr std::uint64_t instructions_when_large = 80'000'000;
constexpr unsigned seconds_without_threads = 30;
constexpr const char* whole_pass_topic = "whole-pass";

// Being slow or short of memory at such a size is no mistake, and sampling leaves values missing.
bool is_conclusive(const report::Finding& finding, Trial trial) {
    using enum report::Kind;
    const report::Kind kind = finding.kind();
    if (kind == launch_config || kind == out_of_bounds || kind == misaligned || kind == wrong_result)
        return true;
    return trial != Trial::sampled && (kind == barrier || kind == warp_mask || kind == use_after_free);
}

void become_trial(Trial trial, int channel, bool lost_threads) {
    Session& session = Session::current();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // The copy has none of the answer's own threads, and may wait for one of them for ever.
    if (lost_threads) alarm(seconds_without_threads);
    const int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    dup2(channel, report::channel_descriptor());
    session.start_trial(trial);
    if (trial == Trial::sampled) {
        session.settings.probe->sample_blocks();
    } else {
        session.settings.probe->limit_instructions(trial == Trial::large ? instructions_when_large
                                                                         : instructions_when_repeated);
    }
}

std::uint64_t resident_bytes(pid_t process) {
    std::uint64_t mapped = 0;
    std::uint64_t resident = 0;
    std::ifstream("/proc/" + std::to_string(process) + "/statm") >> mapped >> resident;
    return resident * sysconf(_SC_PAGESIZE);
}

// Returns its status. An answer whose CPU goes through a huge array would fill the machine, so it is stopped.
int wait_for_trial(pid_t child, Trial trial) {
    const std::uint64_t room = Session::current().settings.allows_large_trial ? 1 << 30 : 256 << 20;
    const std::uint64_t most = resident_bytes(getpid()) + room;
    int status = 0;
    for (pid_t ended = 0; ended == 0 || (ended < 0 && errno == EINTR);) {
        ended = waitpid(child, &status, trial == Trial::sampled ? WNOHANG : 0);
        if (ended != 0) continue;
        if (resident_bytes(child) > most) kill(child, SIGKILL);
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return status;
}

// Returns the first finding that the copy has sent, and takes in the passes that it found whole.
std::optional<report::Finding> read_messages(int channel) {
    std::string sent(std::size_t{1} << 20, '\0');
    sent.resize(std::max<ssize_t>(pread(channel, sent.data(), sent.size(), 0), 0));
    for (std::size_t start = 0, end = 0; (end = sent.find('\n', start)) != std::string::npos;
         start = end + 1) {
        const auto message = report::decode(std::string_view(sent).substr(start, end - start));
        if (!message) continue;
        if (const auto* finding = std::get_if<report::Finding>(&*message)) return *finding;
        if (const auto* remark = std::get_if<report::Remark>(&*message);
            remark && remark->topic == whole_pass_topic)
            Session::current().test.whole_passes.insert(remark->text);
    }
    return std::nullopt;
}

}  // namespace

bool makes_trials() {
    const Session& session = Session::current();
    return session.settings.run == Run::count && session.settings.makes_trials && !session.will_fail() &&
           !session.trials.was_stuck && session.trials.current == Trial::ordinary && !isolated_call();
}

bool fork_trial(Trial trial) {
    Session& session = Session::current();
    if (!makes_trials() || (trial == Trial::large && !session.settings.allows_large_trial)) return false;
    std::fflush(nullptr);
    std::error_code unknown;
    const bool has_threads =
        std::distance(std::filesystem::directory_iterator("/proc/self/task", unknown), {}) != 1;
    const int channel = memfd_create("trial", MFD_CLOEXEC);
    const pid_t child = channel < 0 ? -1 : fork();
    if (child < 0) session.give_up("The check could not start a process for its larger sizes.");
    if (child == 0) {
        become_trial(trial, channel, has_threads);
        return true;
    }
    const int status = wait_for_trial(child, trial);
    const std::optional<report::Finding> finding = read_messages(channel);
    close(channel);
    if (finding && is_conclusive(*finding, trial)) session.fail(*finding);

    session.trials.was_stuck = WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM;
    const bool was_judged = WIFEXITED(status) && WEXITSTATUS(status) == trial_judged;
    if (was_judged && trial != Trial::sampled) session.test.has_expectation = true;
    if (was_judged && trial == Trial::large) session.trials.largest_whole = session.case_name();
    if (was_judged && trial == Trial::sampled) session.trials.largest_sampled = session.case_name();
    return false;
}

void end_trial() {
    if (std::uncaught_exceptions() > 0) _exit(0);
    Session& session = Session::current();
    if (session.trials.current == Trial::sampled) {
        for (const std::string& pass : require_coverage(session.test.whole_passes))
            session.send(report::Remark{.text = pass, .topic = whole_pass_topic});
    }
    _exit(trial_judged);
}

void remark_on_trials() {
    Session& session = Session::current();
    const auto& [whole, sampled] = std::tie(session.trials.largest_whole, session.trials.largest_sampled);
    if (session.settings.gpu_follows || (whole.empty() && sampled.empty())) return;
    std::string words = whole.empty() ? "The simulator compared results at small sizes only."
                                      : text("The simulator compared results up to ", whole, ".");
    if (!sampled.empty())
        words += text(" With ", sampled, " it checked the launches, by running a sample of their blocks.");
    session.send(report::Remark{.text = words, .topic = report::judged_sizes_topic});
}

}  // namespace warpbook::harness
