// Single key presses, without Enter.
#pragma once

#include <termios.h>

#include <optional>

namespace warpbook::cli {

// Does nothing unless standard input is a terminal that this process has in the foreground.
class Keyboard {
public:
    Keyboard();
    Keyboard(const Keyboard&) = delete;
    Keyboard& operator=(const Keyboard&) = delete;
    ~Keyboard();

    bool is_present() const { return before_.has_value(); }

    // Returns 0 if no key came in time. Throws Interrupted.
    char wait(int milliseconds) const;

private:
    std::optional<termios> before_;
};

}  // namespace warpbook::cli
