// Notices a kernel that keeps looking at the same word of the host's memory, and so may be waiting for the
// host.
#pragma once

#include "simulator/machine/events.hpp"

namespace warpbook::simulator::machine {

class HostPolls final : public Observer {
public:
    // Whether some word has been found unchanged so often, by loads alone or by atomics too.
    bool has_loaded(std::uint32_t times) const { return most_loads_ >= times; }
    bool has_polled(std::uint32_t times) const { return most_polls_ >= times; }
    void forget() { *this = {}; }

    void accessed(const Access& access) override;
    void block_finished(const Block&) override;

private:
    struct Word {
        std::uint64_t address = 0;
        std::uint32_t loads = 0;
        std::uint32_t polls = 0;
    };

    std::array<Word, 251> words_{};  // By a hash of the address.
    std::uint32_t most_loads_ = 0;
    std::uint32_t most_polls_ = 0;
};

}  // namespace warpbook::simulator::machine
