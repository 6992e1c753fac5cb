#include "simulator/machine/execution/host_polls.hpp"

namespace warpbook::simulator::machine {

void HostPolls::accessed(const Access& access) {
    if (access.strength == Strength::plain || access.changed != 0 || !access.region->host_visible()) return;
    const std::uint64_t address = access.region->address + (*access.offsets)[0];
    Word& word = words_[address % words_.size()];
    if (word.address != address) word = {address};
    most_polls_ = std::max(most_polls_, ++word.polls);
    if (access.direction == Direction::load) most_loads_ = std::max(most_loads_, ++word.loads);
}

void HostPolls::block_finished(const Block&) {
    if (most_polls_ > 0) forget();
}

}  // namespace warpbook::simulator::machine
