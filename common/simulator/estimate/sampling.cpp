#include "simulator/estimate/sampling.hpp"

#include <cmath>
#include <numbers>
#include <set>
#include <utility>

#include "simulator/estimate/block_counter.hpp"
#include "simulator/machine/execution/rehearsal.hpp"

namespace warpbook::simulator::estimate {
namespace {

using enum Quantity;
using Ending = BlockCounter::Ending;

constexpr std::uint64_t most_sampled_blocks = 32;
constexpr std::uint64_t blocks_per_sampled_block = 8;
constexpr std::uint64_t instructions_for_a_sample = 400'000;
constexpr std::uint64_t instructions_for_a_neighbour = 60'000;
// The L1 cache is what shared memory leaves of a multiprocessor's store, which is this much larger than that
// can be.
constexpr double l1_beyond_shared_bytes = 28 << 10;

class InputList final : public machine::Observer {
public:
    void accessed(const machine::Access& access) override {
        if (access.region->is_shared() || access.direction == Direction::store) return;
        std::uint64_t last = ~0ULL;
        for (const std::uint64_t offset : *access.offsets) {
            if (std::exchange(last, offset / piece_bytes) != offset / piece_bytes && pieces.size() <= most)
                pieces.emplace(access.region, last * piece_bytes);
        }
    }

    static constexpr std::size_t most = 1 << 14;
    std::set<std::pair<const machine::Region*, std::uint64_t>> pieces;
};

class Sampler {
public:
    Sampler(machine::Device& device, machine::Program& program, const machine::Configuration& configuration,
            const Occupancy& occupancy, const report::CardConstants& card)
        : device_(device),
          program_(program),
          configuration_(configuration),
          occupancy_(occupancy),
          card_(card) {}

    // Finds what blocks that lie side by side share, and how much of each buffer the grid uses.
    void compare_neighbours() {
        machine::Rehearsal rehearsal(device_);
        bool all_finished = true;
        const auto memory_of = [&](std::uint64_t block) {
            all_finished &= run(block, instructions_for_a_neighbour, rehearsal) == Ending::finished;
            return std::move(counter_.costs().memory());
        };
        const machine::Extent& grid = configuration_.grid;
        const std::uint64_t middle =
            (grid[2] / 2 * std::uint64_t{grid[1]} + grid[1] / 2) * grid[0] + grid[0] / 2;
        std::deque<BlockMemory> others;
        std::vector<BlockMemory::Neighbours> axes;
        std::uint64_t stride = 1;
        for (const unsigned side : grid) {
            if (side > 1) {
                axes.push_back({&others.emplace_back(memory_of(middle - stride)),
                                side > 2 ? &others.emplace_back(memory_of(middle + stride)) : nullptr, side});
            }
            stride *= side;
        }
        memory_of(middle).compare_with(axes);
        if (blocks_ > 3) {
            memory_of(0);
            memory_of(blocks_ - 1);
        }
        for_each_access([&](AccessTally& access) {
            if (!access.buffer) return;
            const double bytes =
                all_finished ? extent_of(*access.buffer) : static_cast<double>(access.buffer->bytes);
            access.stays_in_l1 = occupancy_.blocks >= 4 * card_.multiprocessors && bytes <= 0.6 * l1_bytes();
            access.stays_in_l2 =
                occupancy_.blocks >= 4 * card_.multiprocessors && bytes <= card_.l2_usable_bytes / 32;
        });
    }

    // Blocks from all over the grid; if those wait for earlier ones, the first few.
    Sample sample(std::uint64_t most_instructions) {
        if (auto spread = try_sample(true, most_instructions)) return *std::move(spread);
        return try_sample(false, most_instructions).value_or(Sample{});
    }

private:
    double at_once() const {
        return std::min(occupancy_.blocks, card_.multiprocessors * occupancy_.resident_blocks);
    }
    double resident() const { return std::ceil(at_once() / card_.multiprocessors); }
    double l1_bytes() const {
        return card_.shared_bytes_per_multiprocessor + l1_beyond_shared_bytes -
               occupancy_.resident_blocks *
                   static_cast<double>(occupancy_.shared_bytes + machine::limits::shared_bytes_reserved);
    }
    double extent_of(const machine::Region& buffer) const {
        if (!knows_extents_) return static_cast<double>(buffer.bytes);
        const BlockCounter::Extent& extent = counter_.extents().at(&buffer);
        return static_cast<double>(extent.last - extent.first);
    }

    template <class Visit>
    void for_each_access(Visit visit) {
        for (BlockCounter::SiteTally& site : counter_.sites()) std::ranges::for_each(site.accesses, visit);
    }

    // Blocks that take their place in the data from an atomic counter all lie at its start here.
    bool takes_tickets() {
        return std::ranges::any_of(counter_.sites(), [&](const BlockCounter::SiteTally& site) {
            return !site.accesses.empty() && site.accesses.front().buffer &&
                   site.accesses.front().direction == Direction::atomic &&
                   program_.uses_result(site.work.site);
        });
    }

    Ending run(std::uint64_t block, std::uint64_t most_instructions, machine::Rehearsal& rehearsal) {
        machine::Launch launch(device_, program_, configuration_,
                               {.budget = 40'000'000,
                                .is_patient = true,
                                .track_undefined = false,
                                .only_block = block,
                                .details = true,
                                .announces_ops = true,
                                .rehearsal = &rehearsal,
                                .keeps_marks = false});
        launch.listen(inputs_);
        const Ending ending = counter_.count(launch, most_instructions);
        instructions_ += launch.instructions();
        knows_extents_ = knows_extents_ && ending != Ending::stuck && !takes_tickets();
        return ending;
    }

    std::optional<Sample> try_sample(bool is_spread, std::uint64_t most_instructions) {
        counter_.forget_amounts();
        instructions_ = 0;
        Sample sample{{&program_, occupancy_}};
        Workload& workload = sample.workload;
        const std::uint64_t wanted = std::min(
            std::clamp<std::uint64_t>(blocks_ / blocks_per_sampled_block, 4, most_sampled_blocks), blocks_);
        std::set<std::uint64_t> sampled;
        {
            machine::Rehearsal rehearsal(device_);
            const auto is_enough = [&] {
                const bool needs_second = sampled.size() == 1 && counter_.costs().queues().is_used();
                return sampled.size() == wanted ||
                       (instructions_ > instructions_for_a_sample && !needs_second);
            };
            for (int turn = 0; !is_enough() && workload.is_complete; ++turn) {
                // Steps of the golden ratio spread any number of them evenly.
                const double place = std::fmod(0.5 + turn * std::numbers::phi, 1.0);
                const auto block = is_spread ? static_cast<std::uint64_t>(place * occupancy_.blocks) : turn;
                if (!sampled.insert(block).second) continue;
                const Ending ending = run(block, most_instructions, rehearsal);
                if (ending == Ending::stuck && is_spread) return std::nullopt;
                workload.is_complete = ending != Ending::too_long;
                counter_.costs().memory().charge();
                workload.mean_block = workload.mean_block + counter_.block_cycles();
                workload.longest_block = later(workload.longest_block, counter_.block_cycles());
            }
        }
        counter_.costs().queues().charge(occupancy_.blocks, at_once());
        const auto count = static_cast<double>(sampled.size());
        workload.mean_block = workload.mean_block * (1 / count);
        add_sites(workload, occupancy_.blocks / count);
        sample.instructions = static_cast<std::uint64_t>(
            std::min(static_cast<double>(instructions_) * occupancy_.blocks / count, 1e18));
        if (inputs_.pieces.size() <= InputList::most)
            sample.inputs.emplace(std::vector(inputs_.pieces.begin(), inputs_.pieces.end()));
        return sample;
    }

    void add_sites(Workload& workload, double scale) {
        // Accesses that are regular each make their own pass, and a stencil's several make the same one.
        struct Passes {
            BufferWork work{};
            double regular_bytes = 0;
            double irregular_bytes = 0;
            double refetched_bytes = 0;
        };
        std::map<const machine::Region*, Passes> buffers;
        for (const BlockCounter::SiteTally& tally : counter_.sites()) {
            if (!tally.facts) continue;
            SiteWork& site = workload.sites.emplace_back(tally.work.scaled(scale));
            workload.demand += site.demand;
            workload.stalls = workload.stalls + site.stalls;
            for (const AccessTally& one : tally.accesses) {
                const AccessWork& access = site.accesses.emplace_back(one.scaled(scale));
                const Demand dram = access.demand.only(dram_quantities);
                workload.demand += access.buffer ? access.demand - dram : access.demand;
                if (!access.buffer) continue;
                Passes& passes = buffers[access.buffer];
                passes.work.dram += dram;
                passes.work.is_written = passes.work.is_written || access.direction != Direction::load;
                const double bytes = std::max(dram[dram_read_bytes], dram[dram_write_bytes]);
                passes.refetched_bytes += one.refetched_bytes * scale;
                if (one.is_irregular) passes.irregular_bytes += bytes;
                if (!one.is_irregular) passes.regular_bytes = std::max(passes.regular_bytes, bytes);
            }
        }
        for (auto& [buffer, passes] : buffers) {
            BufferWork& work = passes.work;
            const double all = std::max({work.dram[dram_read_bytes], work.dram[dram_write_bytes], 1.0});
            work.buffer = buffer;
            work.footprint = std::min(all, extent_of(*buffer) + burst_bytes);
            const double moved = std::clamp(
                passes.regular_bytes + passes.irregular_bytes + passes.refetched_bytes, work.footprint, all);
            work.first_share = work.footprint / all;
            work.repeat_share = (moved - work.footprint) / all;
            workload.buffers.push_back(work);
        }
    }

    machine::Device& device_;
    machine::Program& program_;
    const machine::Configuration& configuration_;
    const Occupancy occupancy_;
    const report::CardConstants& card_;
    const std::uint64_t blocks_ = machine::volume(configuration_.grid);
    BlockCounter counter_{card_,
                          {l1_bytes() / (resident() * occupancy_.warps_per_block()),
                           card_.l2_usable_bytes / (at_once() * occupancy_.warps_per_block())}};
    InputList inputs_;
    std::uint64_t instructions_ = 0;
    bool knows_extents_ = true;
};

}  // namespace

bool SampleInputs::are_unchanged() const {
    return std::ranges::none_of(pieces_, [](const auto& piece) { return piece.first->freed; }) &&
           hash() == hash_;
}

std::size_t SampleInputs::hash() const {
    std::size_t all = 0;
    for (const auto& [region, offset] : pieces_) {
        if (region->freed) continue;
        const std::string_view bytes(reinterpret_cast<const char*>(region->data) + offset,
                                     std::min<std::uint64_t>(piece_bytes, region->bytes - offset));
        all = all * 31 + std::hash<std::string_view>{}(bytes);
    }
    return all;
}

Sample sample_launch(machine::Device& device, machine::Program& program,
                     const machine::Configuration& configuration, int registers,
                     const report::CardConstants& card, std::uint64_t most_instructions) {
    const std::uint64_t threads = machine::volume(configuration.block);
    const std::uint64_t shared_bytes = program.static_shared_bytes() + configuration.dynamic_shared_bytes;
    const Occupancy occupancy{
        static_cast<double>(machine::volume(configuration.grid)),
        static_cast<int>(threads),
        registers,
        shared_bytes,
        std::max(device.model().resident_blocks_per_multiprocessor(threads, shared_bytes, registers), 1),
        configuration.grid[1] > 1 || configuration.block[1] > 1};
    Sampler sampler(device, program, configuration, occupancy, card);
    if (occupancy.blocks > 1) sampler.compare_neighbours();
    return sampler.sample(most_instructions);
}

}  // namespace warpbook::simulator::estimate
