// Which clocks a program can read, as the names that its loaded files import show.
#pragma once

namespace warpbook::simulator::runtime {

bool imports_event_times();
// As an interpreter can, so that what it imports says nothing.
bool can_load_more_code();

bool users_code_reads_host_clock();

}  // namespace warpbook::simulator::runtime
