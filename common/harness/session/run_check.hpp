// The start of a check, for a program that has a `main` of its own.
#pragma once

namespace warpbook::harness {

// Returns the exit code, unless a finding ends the process first.
int run_check();

}  // namespace warpbook::harness
