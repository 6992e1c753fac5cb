// Ctrl-C as an exception, so that child processes are ended and scratch files removed on the way out.
#pragma once

namespace warpbook {

// From now on SIGINT, SIGTERM, SIGHUP and SIGPIPE are only noted. Everything here that waits looks at the
// note.
void catch_interrupts();

// The signal that was noted, or 0.
int interrupt_signal();

void throw_if_interrupted();

// Ends the process by the noted signal, which tells a shell or make to stop as well.
[[noreturn]] void die_of_interrupt();

// Sleeps, then throws if interrupted.
void pause_for(int milliseconds);

}  // namespace warpbook
