// The environment variables through which the toolchain sets up the simulator in a program that it runs.
#pragma once

namespace warpbook::simulator::settings {

// "check": the first finding ends the process, and a kernel's instruction budget is small.
// "count": the same for optimised code. The counters are on; the race and uninitialised-value detectors are
// off, because the optimiser loads ahead of guards.
// Unset: the program goes on after a finding, as it would on a GPU, and leaks are judged when it exits.
// "unchecked": the same for optimised code, with no detectors.
inline constexpr const char* mode = "WARPBOOK_SIMULATOR";
inline constexpr const char* unchecked_mode = "unchecked";

// How many cores the last two may use for a launch. Default: 1.
inline constexpr const char* cores = "WARPBOOK_SIMULATOR_CORES";

// If it is set, a long launch in those modes shows a progress bar, provided that standard error is a
// terminal.
inline constexpr const char* progress = "WARPBOOK_SIMULATOR_PROGRESS";

// Folders or single headers, separated by newlines, that are not the user's: a finding never points into
// them. /usr/include and /usr/lib always count.
inline constexpr const char* system_folders = "WARPBOOK_SYSTEM_FOLDERS";

// The addr2line program that turns host return addresses into lines. Default: the one on PATH.
inline constexpr const char* addr2line = "WARPBOOK_ADDR2LINE";

// The folder with NVIDIA's own NVRTC and cuRAND, which need no GPU for what the simulator asks of them.
inline constexpr const char* cuda_libraries = "WARPBOOK_CUDA_LIBRARIES";

// A file with what the assembler says of the optimised code. Each kernel, and each device function that has a
// stack frame, has a line "SYMBOL REGISTERS FRAME_BYTES CALLS_OF_ITSELF". Without it, those limits do not
// apply. Between two separators it may hold a file's optimised PTX, for estimates of time.
inline constexpr const char* resources = "WARPBOOK_RESOURCES";
inline constexpr char code_separator = '\f';

// The text of a card file: see report/record/card_constants.hpp. Both devices are then that card.
inline constexpr const char* card = "WARPBOOK_SIMULATOR_CARD";

// Set if that card is a Hopper, for which `exec` then compiles.
inline constexpr const char* hopper = "WARPBOOK_SIMULATOR_HOPPER";

// If it is set, the time of all work is estimated, and a whole program sends its profile when it ends.
inline constexpr const char* profile = "WARPBOOK_SIMULATOR_PROFILE";

// For a page: the number of the launch to step through, from 1, and its block as "X Y Z". A whole program
// sends its diagram if report::diagram_variable is set.
inline constexpr const char* chosen_launch = "WARPBOOK_SIMULATOR_LAUNCH";
inline constexpr const char* chosen_block = "WARPBOOK_SIMULATOR_BLOCK";

// If it is set, the program is an interpreter, and the user's code is in the libraries that it names through
// embedding.hpp. It may load and unload them any number of times.
inline constexpr const char* interpreter = "WARPBOOK_INTERPRETER";

// Set where the simulator is preloaded into an interpreter: what LD_PRELOAD is to be for the programs that it
// starts.
inline constexpr const char* other_preloads = "WARPBOOK_OTHER_PRELOADS";

}  // namespace warpbook::simulator::settings
