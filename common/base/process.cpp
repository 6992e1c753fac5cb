#include "base/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>

#include "base/errors.hpp"
#include "base/interrupt.hpp"

namespace warpbook {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::seconds;

// High enough that a program's own files get the numbers that they would get anyway.
constexpr int channel_descriptor = 200;
constexpr std::size_t most_channel_bytes = std::size_t{16} << 20;
constexpr int grace_seconds = 2;

[[noreturn]] void fail_to_start(const Command& command, int cause) {
    throw Error("Cannot start " + command.arguments.front() + ": " + std::generic_category().message(cause) +
                ".");
}

struct Pipe {
    Descriptor reader;
    Descriptor writer;
};

Pipe make_pipe(const Command& command) {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_start(command, errno);
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Arguments environment_for(const Command& command) {
    Arguments entries;
    for (char** entry = environ; command.inherits_environment && *entry != nullptr; ++entry)
        entries.emplace_back(*entry);
    auto changes = command.environment;
    changes.emplace_back(channel_variable, command.with_channel ? std::to_string(channel_descriptor) : "");
    for (const auto& [name, value] : changes) {
        const std::string start = name + "=";
        std::erase_if(entries, [&](const std::string& entry) { return entry.starts_with(start); });
        if (!value.empty()) entries.push_back(start + value);
    }
    return entries;
}

std::vector<char*> pointers_to(Arguments& strings) {
    std::vector<char*> pointers;
    for (std::string& text : strings) pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

// A copy above the numbers that the child is promised, which with many threads any descriptor may have.
int parked(int descriptor) {
    return ::fcntl(descriptor, F_DUPFD_CLOEXEC, passed_descriptor_number + 1);
}

// Runs between fork and exec, where other threads' locks may be stuck: system calls only.
bool prepare_child(const Command& command, const Pipe& output, const Pipe& channel) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    const rlimit no_core{0, 0};
    ::setrlimit(RLIMIT_CORE, &no_core);
    if (const auto cpu = static_cast<rlim_t>(command.limits.cpu_seconds); cpu > 0) {
        const rlimit limit{cpu, cpu * command.limits.cores + grace_seconds};
        ::setrlimit(RLIMIT_CPU, &limit);
    }
    if (!command.in_foreground) {
        ::setpgid(0, 0);
        if (::dup2(::open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO) < 0) return false;
        if (::dup2(output.writer.number(), STDOUT_FILENO) < 0) return false;
        if (::dup2(output.writer.number(), STDERR_FILENO) < 0) return false;
    }
    const int passed = parked(command.passed_descriptor);
    if (command.with_channel && ::dup2(parked(channel.writer.number()), channel_descriptor) < 0) return false;
    if (command.passed_descriptor >= 0 && ::dup2(passed, passed_descriptor_number) < 0) return false;
    return command.folder.empty() || ::chdir(command.folder.c_str()) == 0;
}

// A running process. Unless it is in the foreground it leads a group, and the group ends with it.
class Child {
public:
    Child(const Command& command, const Pipe& output, const Pipe& channel)
        : leads_group_(!command.in_foreground) {
        Arguments arguments = command.arguments;
        Arguments environment = environment_for(command);
        const std::vector<char*> argument_pointers = pointers_to(arguments);
        const std::vector<char*> environment_pointers = pointers_to(environment);
        Pipe failure = make_pipe(command);
        failure.writer = Descriptor(parked(failure.writer.number()));

        id_ = ::fork();
        if (id_ < 0) fail_to_start(command, errno);
        if (id_ == 0) {
            if (prepare_child(command, output, channel)) {
                ::execvpe(argument_pointers[0], argument_pointers.data(), environment_pointers.data());
            }
            const int cause = errno;
            [[maybe_unused]] const ssize_t written = ::write(failure.writer.number(), &cause, sizeof cause);
            ::_exit(127);
        }
        failure.writer = Descriptor();
        if (int cause = 0; ::read(failure.reader.number(), &cause, sizeof cause) > 0) {
            ::waitpid(id_, nullptr, 0);
            fail_to_start(command, cause);
        }
    }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    ~Child() {
        if (id_ <= 0) return;
        // The compilers remove their half-written files when asked politely.
        send(SIGTERM);
        for (int tries = 0; tries < 100 && !has_ended(); ++tries) ::poll(nullptr, 0, 5);
        Outcome ignored;
        finish(ignored, 0);
    }

    void send(int signal) const { ::kill(leads_group_ ? -id_ : id_, signal); }

    // Leaves it unreaped, so that its number cannot pass to another process before the group is ended.
    bool has_ended() const {
        siginfo_t information{};
        return ::waitid(P_PID, id_, &information, WEXITED | WNOHANG | WNOWAIT) != 0 ||
               information.si_pid != 0;
    }

    // A terminal has told it already, but `kill` has not.
    void let_end_after_ctrl_c() const {
        constexpr int tries_per_second = 100;
        for (int tries = 0; tries < grace_seconds * tries_per_second && !has_ended(); ++tries) {
            if (tries == tries_per_second / 2) send(SIGINT);
            ::poll(nullptr, 0, 1000 / tries_per_second);
        }
    }

    void finish(Outcome& outcome, int cpu_seconds) {
        send(SIGKILL);
        int status = 0;
        rusage usage{};
        ::wait4(std::exchange(id_, 0), &status, 0, &usage);
        outcome.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
        outcome.exit_code = WIFSIGNALED(status) ? 128 + outcome.signal : WEXITSTATUS(status);

        const bool killed_late =
            outcome.signal == SIGKILL && usage.ru_utime.tv_sec + usage.ru_stime.tv_sec >= cpu_seconds;
        const bool out_of_cpu = cpu_seconds > 0 && (outcome.exit_code == 128 + SIGXCPU || killed_late);
        if (out_of_cpu && outcome.exceeded == Outcome::Limit::none) outcome.exceeded = Outcome::Limit::cpu;
    }

private:
    pid_t id_ = 0;
    bool leads_group_;
};

// Reads what is waiting, keeps what fits, and closes the descriptor at its end. Returns the bytes read.
std::int64_t read_some(Descriptor& reader, std::string& kept, std::size_t most) {
    std::array<char, 65536> buffer;
    const ssize_t count = ::read(reader.number(), buffer.data(), buffer.size());
    if (count <= 0) {
        reader = Descriptor();
        return 0;
    }
    kept.append(buffer.data(), std::min(static_cast<std::size_t>(count), most - kept.size()));
    return count;
}

// Waits a moment for either pipe. Returns whether one had something to say.
bool collect(Pipe& output, Pipe& channel, const Command& command, Outcome& outcome, int milliseconds) {
    std::array<pollfd, 2> waiting{
        {{output.reader.number(), POLLIN, 0}, {channel.reader.number(), POLLIN, 0}}};
    if (::poll(waiting.data(), waiting.size(), milliseconds) <= 0) return false;
    if (waiting[0].revents != 0) {
        outcome.output.total_bytes += read_some(output.reader, outcome.output.text, command.kept_bytes);
    }
    if (waiting[1].revents != 0) read_some(channel.reader, outcome.channel, most_channel_bytes);
    return true;
}

}  // namespace

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

Outcome run_process(const Command& command) {
    if (!command.despite_interrupt) throw_if_interrupted();
    Pipe output = make_pipe(command);
    Pipe channel = make_pipe(command);
    Child child(command, output, channel);
    output.writer = Descriptor();
    channel.writer = Descriptor();

    Outcome outcome;
    const auto heed_interrupt = [&] {
        outcome.was_interrupted = command.outlasts_ctrl_c && interrupt_signal() == SIGINT;
        if (!command.despite_interrupt && !outcome.was_interrupted) throw_if_interrupted();
    };
    const Limits& limits = command.limits;
    const auto deadline = Clock::now() + seconds(limits.wall_seconds);
    while (!child.has_ended()) {
        collect(output, channel, command, outcome,
                output.reader.is_open() || channel.reader.is_open() ? 25 : 2);
        heed_interrupt();
        if (command.stop.stop_requested()) throw Interrupted();
        if (outcome.was_interrupted) {
            child.let_end_after_ctrl_c();
            break;
        }

        if (limits.output_bytes > 0 && outcome.output.total_bytes > limits.output_bytes) {
            outcome.exceeded = Outcome::Limit::output;
            break;
        }
        if (limits.wall_seconds > 0 && Clock::now() > deadline) {
            if (outcome.exceeded == Outcome::Limit::none) child.send(SIGXCPU);
            outcome.exceeded = Outcome::Limit::wall;
            if (Clock::now() > deadline + seconds(grace_seconds)) break;
        }
    }
    child.finish(outcome, limits.cpu_seconds);
    // Bounded, because a process that left the group could keep a pipe full for ever.
    for (int reads = 0; reads < 64 && collect(output, channel, command, outcome, 0); ++reads) {
    }
    heed_interrupt();
    return outcome;
}

}  // namespace warpbook
