#include "harness/process.hpp"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "harness/session/device.hpp"
#include "harness/session/own_process.hpp"
#include "harness/session/session.hpp"
#include "harness/text.hpp"

namespace warpbook::harness {
namespace {

constexpr const char* isolated_call_variable = "WARPBOOK_ISOLATED_CALL";
constexpr int isolated_call_done = 86;  // Not 0, which an answer that calls exit(0) would give.

int run_again(IsolatedCall isolated_call) {
    std::string setting = text(isolated_call_variable, "=", std::to_string(isolated_call.test), " ",
                               std::to_string(isolated_call.call));
    std::vector<char*> environment{setting.data()};
    for (char** entry = environ; *entry; ++entry) environment.push_back(*entry);
    environment.push_back(nullptr);

    char program[] = "/proc/self/exe";
    char* const arguments[] = {program, nullptr};
    std::fflush(nullptr);
    pid_t child = 0;
    if (const int error = posix_spawn(&child, program, nullptr, nullptr, arguments, environment.data())) {
        Session::current().give_up(text("The check could not start a process: ", std::strerror(error), "."));
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    return status;
}

// Sends what is written to a stream into a file in memory, for as long as it lives.
class Capture {
public:
    explicit Capture(std::FILE* stream)
        : stream_(stream), saved_(dup(fileno(stream))), file_(memfd_create("printed", MFD_CLOEXEC)) {
        std::fflush(stream_);
        if (saved_ < 0 || file_ < 0 || dup2(file_, fileno(stream_)) < 0) {
            Session::current().give_up(
                text("The check could not capture the output: ", std::strerror(errno), "."));
        }
    }
    Capture(const Capture&) = delete;
    Capture& operator=(const Capture&) = delete;

    ~Capture() {
        std::fflush(stream_);
        dup2(saved_, fileno(stream_));
        close(saved_);
        close(file_);
    }

    // The first megabyte: no check expects more, and a flood must not fill the memory.
    std::string contents() const {
        std::fflush(stream_);
        std::string all(std::size_t{1} << 20, '\0');
        const ssize_t length = pread(file_, all.data(), all.size(), 0);
        all.resize(length > 0 ? static_cast<std::size_t>(length) : 0);
        return all;
    }

private:
    std::FILE* stream_;
    int saved_;
    int file_;
};

std::string captured(std::FILE* stream, Work work) {
    const Capture capture(stream);
    work();
    wait_for_device();  // A kernel's printf arrives only now.
    return capture.contents();
}

}  // namespace

std::optional<IsolatedCall> isolated_call() {
    const char* setting = std::getenv(isolated_call_variable);
    IsolatedCall given;
    if (!setting || std::sscanf(setting, "%d %d", &given.test, &given.call) != 2) return std::nullopt;
    return given;
}

void end_isolated_call() {
    Session::current().end(isolated_call_done);
}

bool provoke(Kind kind, Work work) {
    Session& session = Session::current();
    simulator::Probe* probe = session.settings.probe;
    const bool were_expected = std::exchange(session.errors_expected, true);
    if (probe) probe->expect(kind);
    work();

    const Session::Pause pause;
    const bool device_is_lost = cudaDeviceSynchronize() != cudaSuccess;
    cudaGetLastError();
    const bool came_up = !probe || !probe->take_expected().empty();
    session.errors_expected = were_expected || (device_is_lost && isolated_call());
    wait_for_device();
    return came_up;
}

void in_own_process(Work work) {
    Session& session = Session::current();
    const IsolatedCall here{session.test.started.number, ++session.test.own_processes};
    if (const std::optional<IsolatedCall> mine = isolated_call()) {
        if (mine->call != here.call) return;
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        work();
        session.fail_if_deferred();
        end_isolated_call();
    }

    const int status = run_again(here);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
        raise(SIGKILL);  // The judge knows what that means.
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXFSZ) {
        session.fail({.cause = "timeout/too-much-output",
                      .title = "Too much output",
                      .message = "It was stopped for writing too much. Look for a loop that never ends."});
    }
    if (WIFSIGNALED(status)) {
        session.fail({.cause = "crash/signal",
                      .title = "The program crashed",
                      .message = text("It was ended by a signal: ", strsignal(WTERMSIG(status)), ".")});
    }
    // The child has sent its finding, or has exited early, which is then this run's fate too.
    if (WEXITSTATUS(status) != isolated_call_done) session.end(WEXITSTATUS(status));
    session.test.has_expectation = true;
    session.announce_case();
}

std::string printed(Work work) {
    return captured(stdout, work);
}

std::string printed_to_stderr(Work work) {
    return captured(stderr, work);
}

}  // namespace warpbook::harness
