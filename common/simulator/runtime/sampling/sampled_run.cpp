#include "simulator/runtime/sampling/sampled_run.hpp"

#include <algorithm>

#include "simulator/runtime/call.hpp"
#include "simulator/runtime/sampling/instruction_limit.hpp"

namespace warpbook::simulator::runtime {
namespace {

constexpr std::uint64_t most_sampled_launches = 64;
constexpr std::uint64_t most_bytes_always_moved = 64 << 10;
constexpr std::uint64_t most_bytes_ever_moved = 128 << 20;

// Reading all of it would take too long.
bool looks_blank(std::uint64_t address, std::uint64_t bytes) {
    constexpr std::uint64_t spots = 64;
    constexpr std::uint64_t spot_bytes = 256;
    for (std::uint64_t spot = 0; spot < spots; ++spot) {
        const auto* first =
            reinterpret_cast<const char*>(address + (bytes - spot_bytes) / (spots - 1) * spot);
        if (std::count(first, first + spot_bytes, 0) != spot_bytes) return false;
    }
    return true;
}

}  // namespace

void SampledRun::before_launch() const {
    if (host_saw_incomplete_ || launches_ == most_sampled_launches) end_inconclusively();
}

void SampledRun::before(const Work& work) {
    const bool is_library_routine = work.stream_setter != nullptr;
    if (is_library_routine) end_inconclusively();
}

Effect SampledRun::launch(Call& call, machine::Program& program, const machine::Configuration& configuration,
                          const detectors::RuntimeFacts& facts) {
    BlockSample sample = sample_blocks(call, program, configuration, facts, incomplete_);
    if (sample.is_unsupported) end_inconclusively();
    for (const auto& [region, use] : sample.uses) {
        if (!use.traffic.is_bounded || use.traffic.written > 0)
            note_write(region, !use.traffic.is_bounded || sample.lacks_values);
    }
    ledger_.add_launch({.kernel = machine::source_name(program.kernel().name),
                        .where = call.position(),
                        .grid = configuration.grid,
                        .block = configuration.block},
                       sample);
    ++launches_;
    return {.finding = std::move(sample.finding)};
}

bool SampledRun::note_copy(CopyEnd to, CopyEnd from, std::uint64_t bytes) {
    ledger_.add_copy(to, from, bytes);
    const bool is_large = bytes > most_bytes_always_moved;
    if (is_large && is_blank(from, bytes) && is_blank(to, bytes)) return false;
    const bool is_incomplete = incomplete_.contains(from.region) || bytes > most_bytes_ever_moved;
    note_write(to.region, is_incomplete);
    return !is_large || !is_incomplete;
}

bool SampledRun::note_fill(const machine::Region& region, std::uint32_t value, std::uint64_t bytes) {
    ledger_.add_fill(region, bytes);
    if (value == 0 && !region.host_visible() && !written_.contains(&region)) return false;
    note_write(&region, bytes > most_bytes_ever_moved);
    return bytes <= most_bytes_ever_moved;
}

bool SampledRun::is_blank(CopyEnd end, std::uint64_t bytes) const {
    const bool is_hosts = !end.region || end.region->host_visible();
    return !written_.contains(end.region) && (!is_hosts || looks_blank(end.address, bytes));
}

void SampledRun::note_write(const machine::Region* region, bool is_incomplete) {
    if (region) written_.insert(region);
    if (region && is_incomplete) incomplete_.insert(region);
    if (is_incomplete && (!region || region->host_visible())) host_has_incomplete_ = true;
}

}  // namespace warpbook::simulator::runtime
