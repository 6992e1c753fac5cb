#include "grader/judging/resource_monitor.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "base/process.hpp"
#include "report/record/channel.hpp"

namespace warpbook::grader::resource_monitor {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;
using std::chrono::seconds;

constexpr int report_descriptor = passed_descriptor_number;
constexpr timespec round_time{.tv_sec = 0, .tv_nsec = 20'000'000};
constexpr int grace_seconds = 2;  // For the simulator to say on which line the time went.

struct MonitorLimits {
    long cpu_seconds = 0;
    long wall_seconds = 0;
    long memory_bytes = 0;
    long disk_bytes = 0;
    fs::path folder{};
    char** command = nullptr;
};

struct Usage {
    long cpu_ticks = 0;
    long memory_bytes = 0;
    long threads = 0;
    bool is_busy = false;
};

// A process's stat file, with its fields numbered as in proc(5). All are zero if it has just ended.
struct Statistics {
    explicit Statistics(const fs::path& file) {
        std::array<char, 1024> line{};
        const int descriptor = ::open(file.c_str(), O_RDONLY | O_CLOEXEC);
        const ssize_t length = ::read(descriptor, line.data(), line.size() - 1);
        ::close(descriptor);
        char* rest = length > 0 ? std::strrchr(line.data(), ')') : nullptr;
        if (rest == nullptr) return;
        state = rest[2];
        rest += 3;
        for (std::size_t number = 4; number < fields.size(); ++number)
            fields.at(number) = std::strtol(rest, &rest, 10);
    }

    char state = 'X';
    std::array<long, 25> fields{};
};

// Of all the other processes: /proc shows this sandbox alone. The kernel's own limits hold for each process
// by itself, and its limit on memory counts addresses, of which CUDA and the simulator reserve plenty.
Usage measure() {
    Usage usage;
    std::error_code error;
    for (fs::directory_iterator process("/proc", error); process != fs::directory_iterator();
         process.increment(error)) {
        const long id = std::atol(process->path().filename().c_str());
        if (id == 0) continue;
        const Statistics statistics(process->path() / "stat");
        const auto& fields = statistics.fields;
        usage.cpu_ticks += fields[16] + fields[17];
        if (id == 1) continue;
        usage.cpu_ticks += fields[14] + fields[15];
        usage.threads += fields[20];
        usage.memory_bytes += fields[24] * ::sysconf(_SC_PAGESIZE);
        usage.is_busy = usage.is_busy || statistics.state == 'R' || statistics.state == 'D';
    }
    return usage;
}

bool is_overfull(const MonitorLimits& limits) {
    long bytes = 0;
    int files = 0;
    std::error_code error;
    for (fs::recursive_directory_iterator file(limits.folder, error);
         file != fs::recursive_directory_iterator(); file.increment(error)) {
        std::error_code gone;
        const std::uintmax_t size = file->is_symlink(gone) ? 0 : file->file_size(gone);
        bytes += gone ? 0 : static_cast<long>(size);
        if (++files > most_files || bytes >= limits.disk_bytes) return true;
    }
    return error == std::errc::permission_denied;  // What is hidden from the count could be any size.
}

// Whatever the grader or its caller left open is none of the command's business.
void close_other_descriptors() {
    const char* channel = std::getenv(channel_variable);
    for (const fs::path& link : fs::directory_iterator("/proc/self/fd")) {
        const int number = std::atoi(link.filename().c_str());
        if (number > STDERR_FILENO && (channel == nullptr || number != std::atoi(channel)))
            ::fcntl(number, F_SETFD, FD_CLOEXEC);
    }
}

void tell(Report report) {
    [[maybe_unused]] const ssize_t written = ::write(report_descriptor, &report, sizeof report);
}

[[noreturn]] void become_command(const MonitorLimits& limits) {
    const auto limit = [](auto resource, long soft, long hard) {
        const rlimit limits{static_cast<rlim_t>(soft), static_cast<rlim_t>(hard)};
        ::setrlimit(resource, &limits);
    };
    if (limits.cpu_seconds > 0) limit(RLIMIT_CPU, limits.cpu_seconds, limits.cpu_seconds + 2 * grace_seconds);
    limit(RLIMIT_FSIZE, limits.disk_bytes, limits.disk_bytes);
    // Holds back a flood until the next round. It is loose since before Linux 5.14 it counts the user's
    // others.
    limit(RLIMIT_NPROC, 16 * most_processes, 16 * most_processes);
    std::ofstream("/proc/self/oom_score_adj") << 1000;  // When memory runs out, the grader is to survive.

    sigset_t none;
    ::sigemptyset(&none);
    ::sigprocmask(SIG_SETMASK, &none, nullptr);
    ::execvp(limits.command[0], limits.command);
    tell({Ending::not_started, errno});
    ::_exit(127);
}

Report watch(const MonitorLimits& limits, pid_t command, const sigset_t& child_signal) {
    const Clock::time_point start = Clock::now();
    std::optional<Clock::time_point> warned_at;
    Ending ending = Ending::by_itself;
    long busy_rounds = 0;
    const long most_ticks = limits.cpu_seconds * ::sysconf(_SC_CLK_TCK);
    for (long round = 1;; ++round) {
        ::sigtimedwait(&child_signal, nullptr, &round_time);
        int status = 0;
        for (pid_t ended = 1; ended > 0;) {
            ended = ::waitpid(-1, &status, WNOHANG);
            if (ended != command) continue;
            const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
            // nvcc just fails when one of its own programs runs out of time.
            const bool is_spent = status != 0 && most_ticks > 0 && measure().cpu_ticks >= most_ticks;
            if (ending == Ending::by_itself && (signal == SIGXCPU || is_spent)) ending = Ending::cpu;
            return {signal == SIGXFSZ ? Ending::disk : ending, status};
        }

        const Usage usage = measure();
        busy_rounds += usage.is_busy ? 1 : 0;
        if (usage.memory_bytes > limits.memory_bytes) return {Ending::memory, SIGKILL};
        if (usage.threads > most_processes) return {Ending::processes, SIGKILL};
        if (round % 5 == 0 && is_overfull(limits)) return {Ending::disk, SIGKILL};

        if (warned_at) {
            if (Clock::now() > *warned_at + seconds(grace_seconds)) return {ending, SIGKILL};
        } else if (limits.cpu_seconds > 0 &&
                   usage.cpu_ticks > (limits.cpu_seconds + grace_seconds) * ::sysconf(_SC_CLK_TCK)) {
            return {Ending::cpu, SIGKILL};
        } else if (limits.wall_seconds > 0 && Clock::now() > start + seconds(limits.wall_seconds)) {
            const bool had_its_time = usage.cpu_ticks >= most_ticks;
            ending = 2 * busy_rounds > round && !had_its_time ? Ending::starved : Ending::wall;
            warned_at = Clock::now();
            ::kill(command, SIGXCPU);
        }
    }
}

}  // namespace
}  // namespace warpbook::grader::resource_monitor

// When process 1 returns, the kernel ends all the others in the sandbox.
int main(int argc, char** argv) {
    using namespace warpbook::grader::resource_monitor;
    if (argc < 7 || ::getpid() != 1) {
        std::fputs("This program is for `warpbook grade` to start, as process 1 of a sandbox.\n", stderr);
        return 2;
    }
    const MonitorLimits limits{std::atol(argv[1]),
                               std::atol(argv[2]),
                               std::atol(argv[3]) << 20,
                               std::atol(argv[4]) << 20,
                               argv[5],
                               argv + 6};
    close_other_descriptors();

    sigset_t child_signal;
    ::sigemptyset(&child_signal);
    ::sigaddset(&child_signal, SIGCHLD);
    ::sigprocmask(SIG_BLOCK, &child_signal, nullptr);

    // The command must not start before this process has shut it out of its memory and its descriptors.
    std::array<int, 2> gate{};
    const pid_t command = ::pipe2(gate.data(), O_CLOEXEC) == 0 ? ::fork() : -1;
    if (command < 0) {
        tell({Ending::not_started, errno});
        return 0;
    }
    if (command != 0) ::prctl(PR_SET_DUMPABLE, 0);
    ::close(gate[1]);
    if (char nothing = 0; command == 0 && ::read(gate[0], &nothing, 1) == 0) become_command(limits);
    tell(watch(limits, command, child_signal));
    return 0;
}
