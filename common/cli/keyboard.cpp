#include "cli/keyboard.hpp"

#include <poll.h>
#include <unistd.h>

#include "base/interrupt.hpp"

namespace warpbook::cli {

Keyboard::Keyboard() {
    termios settings{};
    if (::tcgetpgrp(STDIN_FILENO) != ::getpgrp() || ::tcgetattr(STDIN_FILENO, &settings) != 0) return;
    before_ = settings;
    settings.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
    settings.c_cc[VMIN] = 1;
    ::tcsetattr(STDIN_FILENO, TCSANOW, &settings);
}

Keyboard::~Keyboard() {
    if (before_) ::tcsetattr(STDIN_FILENO, TCSANOW, &*before_);
}

char Keyboard::wait(int milliseconds) const {
    pollfd input{is_present() ? STDIN_FILENO : -1, POLLIN, 0};
    char key = 0;
    const bool closed = ::poll(&input, 1, milliseconds) > 0 && ::read(STDIN_FILENO, &key, 1) != 1;
    throw_if_interrupted();
    return closed ? 'q' : key;
}

}  // namespace warpbook::cli
