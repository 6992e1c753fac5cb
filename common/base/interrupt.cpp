#include "base/interrupt.hpp"

#include <poll.h>

#include <atomic>
#include <csignal>
#include <cstdlib>

#include "base/errors.hpp"

namespace warpbook {
namespace {

std::atomic<int> noted_signal = 0;

}  // namespace

void catch_interrupts() {
    struct sigaction action {};
    action.sa_handler = [](int number) { noted_signal = number; };
    action.sa_flags = SA_RESTART;
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
        // A signal that was ignored, as SIGHUP is under nohup, stays so.
        struct sigaction before {};
        ::sigaction(number, nullptr, &before);
        if (before.sa_handler != SIG_IGN) ::sigaction(number, &action, nullptr);
    }
}

int interrupt_signal() {
    return noted_signal;
}

void throw_if_interrupted() {
    if (noted_signal != 0) throw Interrupted();
}

void die_of_interrupt() {
    const int signal = noted_signal;
    std::signal(signal, SIG_DFL);
    std::raise(signal);
    std::exit(128 + signal);
}

void pause_for(int milliseconds) {
    ::poll(nullptr, 0, milliseconds);
    throw_if_interrupted();
}

}  // namespace warpbook
