// Which unordered accesses are harmless. That goes by what the program does with the value that it reads.
#pragma once

#include <unordered_map>

#include "simulator/machine/decoding/value_use.hpp"
#include "simulator/wording/kernel_findings.hpp"

namespace warpbook::simulator::detectors {

class Idioms {
public:
    using Party = wording::Race::Party;

    struct Circumstances {
        bool in_shared_memory = false;
        bool changes = false;       // The later access changed the bytes.
        bool block_fenced = false;  // The later one's block has passed a fence.
        bool after_ticket = false;  // It has tested an atomic's result since the earlier access.
        bool after_flag = false;    // It has waited for a word that the earlier one's block wrote afterwards.
    };

    // What a plain read is to an atomic that it races with.
    enum class Prelude : std::uint8_t {
        none,
        guess,     // A compare-and-swap checks it.
        shortcut,  // It only decides whether to try the atomic.
        unknown,
    };

    // What a volatile or atomic access does with the value that it finds.
    struct Reading {
        bool used = false;
        bool tested = false;  // So that what the thread does next depends on which writes came before.
        bool waits = false;   // In a loop, as far as could be followed.
    };

    explicit Idioms(const wording::FindingContext& context) : context_(context) {}

    const machine::Op& op(machine::Site site) { return *facts(site).op; }
    // For two that are volatile or atomic, of which at least one writes.
    bool may_overlap(const Party& earlier, const Party& later, Circumstances circumstances);
    Prelude prelude(machine::Site read, machine::Site atomic);
    Reading reading(machine::Site site, Direction direction);

private:
    struct SiteFacts {
        const machine::Op* op = nullptr;
        std::optional<machine::ValueUse> use{};
    };

    SiteFacts& facts(machine::Site site);
    const machine::ValueUse& use(machine::Site site);
    bool may_read_volatile(const Party& reader, const Party& writer, Circumstances circumstances);

    const wording::FindingContext& context_;
    std::unordered_map<machine::Site, SiteFacts> sites_;
};

}  // namespace warpbook::simulator::detectors
