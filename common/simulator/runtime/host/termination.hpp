// How the host program ends: by exiting, by crashing, or by running out of time.
#pragma once

namespace warpbook::simulator::runtime {

// Has a crash or the end of the time draw a finding. That is so from the start, until the program installs
// handlers of its own.
void catch_fatal_signals();

}  // namespace warpbook::simulator::runtime
