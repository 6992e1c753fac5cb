// Which clocks a program can read, as the names that its loaded files import show.
#pragma once

namespace warpbook::simulator::runtime {

// Also true of a program that can load more code, such as an interpreter.
bool may_read_event_times();

bool users_code_reads_host_clock();

}  // namespace warpbook::simulator::runtime
