#include "simulator/runtime/sampling/block_sample.hpp"

#include <algorithm>
#include <cstring>
#include <unordered_map>

#include "simulator/machine/decoding/value_use.hpp"
#include "simulator/runtime/call.hpp"

namespace warpbook::simulator::runtime {
namespace {

// A block that takes more has a loop over the data, so its share is not fixed.
constexpr std::uint64_t instructions_for_a_sampled_block = 100'000;
constexpr std::uint64_t instructions_once_blocks_loop = 5000;

// Along each axis the first two, the last, and the powers of two, which are where an index wraps round.
std::set<std::uint64_t> sample_of(const machine::Extent& grid) {
    std::set<std::uint64_t> blocks{0, machine::volume(grid) - 1};
    std::uint64_t stride = 1;
    for (const unsigned side : grid) {
        for (std::uint64_t index = 1; index < side; index *= 2) blocks.insert(index * stride);
        blocks.insert((side - 1) * stride);
        stride *= side;
    }
    return blocks;
}

// What one block does to each region.
class BlockTraffic final : public machine::Observer {
public:
    struct InRegion {
        std::uint64_t read = 0;
        std::uint64_t written = 0;
        std::set<machine::Site> read_sites{};
        std::vector<std::uint64_t> first_stores{};  // Their offsets.
        machine::Site store_site = 0;
    };

    BlockTraffic(machine::Launch& launch, std::uint64_t instructions)
        : launch_(launch), instructions_(instructions) {}

    void accessed(const machine::Access& access) override {
        constexpr std::size_t most_stores = 4096;
        if (!access.region->is_shared() && launch_.is_wanted(access.warp->thread(0).block)) {
            InRegion& traffic = regions[access.region];
            const std::uint64_t bytes = std::popcount(access.lanes) * access.bytes;
            if (access.direction != Direction::store) {
                traffic.read += bytes;
                traffic.read_sites.insert(access.site);
            }
            if (access.direction != Direction::load) traffic.written += bytes;
            if (access.direction == Direction::store && traffic.first_stores.size() < most_stores) {
                if (traffic.first_stores.empty()) traffic.store_site = access.site;
                for (const int lane : machine::Lanes(access.lanes))
                    traffic.first_stores.push_back((*access.offsets)[lane]);
            }
        }
        stop_if_looping();
    }

    void warp_resumed(const machine::Warp&) override { stop_if_looping(); }

    std::map<const machine::Region*, InRegion> regions;

private:
    void stop_if_looping() {
        if (launch_.instructions() > instructions_) launch_.abandon(machine::Outcome::finished);
    }

    machine::Launch& launch_;
    std::uint64_t instructions_;
};

// What a launch's sampled blocks did to one region.
struct SampledUse {
    std::uint64_t most_read = 0;
    std::uint64_t most_written = 0;
    std::unordered_map<std::uint64_t, std::uint64_t> storers{};  // From an offset to a block.
    std::optional<Coverage::Repeat> repeat{};

    void add(const BlockTraffic::InRegion& traffic, std::uint64_t block,
             const wording::FindingContext& context) {
        most_read = std::max(most_read, traffic.read);
        most_written = std::max(most_written, traffic.written);
        std::vector<std::uint64_t> taken;
        for (const std::uint64_t offset : traffic.first_stores) {
            if (storers.try_emplace(offset, block).first->second != block) taken.push_back(offset);
        }
        // Tiles may overlap at an edge, and blocks may all set one flag.
        if (repeat || 2 * taken.size() <= traffic.first_stores.size() || taken.front() == taken.back())
            return;
        const machine::Extent& grid = context.launch.configuration.grid;
        repeat = {context.position(traffic.store_site), grid,
                  machine::coordinates(storers[taken.front()], grid), machine::coordinates(block, grid),
                  taken.front()};
    }
};

// Whether the value that is read there can change which accesses the kernel makes.
bool may_steer(const machine::Program& program, machine::Site site) {
    const machine::ValueUse use = machine::follow_value(program, site);
    return use.lost || use.decides || use.addresses;
}

}  // namespace

RegionSet regions_passed(machine::Memory& memory, const machine::Configuration& configuration) {
    RegionSet regions;
    for (const std::vector<std::uint8_t>& argument : configuration.arguments) {
        for (std::size_t at = 0; at + sizeof(std::uint64_t) <= argument.size(); at += sizeof(std::uint64_t)) {
            std::uint64_t address = 0;
            std::memcpy(&address, &argument[at], sizeof address);
            if (const machine::Region* region = memory.near(address)) regions.insert(region);
        }
    }
    return regions;
}

BlockSample sample_blocks(Call& call, machine::Program& program, const machine::Configuration& configuration,
                          const detectors::RuntimeFacts& facts, const RegionSet& incomplete) {
    Devices& devices = call.runtime.devices;
    const std::set<std::uint64_t> blocks = sample_of(configuration.grid);
    std::map<const machine::Region*, SampledUse> uses;
    std::set<machine::Site> incomplete_reads;
    // What a launch does says nothing if it may depend on values that were never computed.
    bool is_misled = false;
    bool loops = false;
    for (auto block = blocks.begin(); block != blocks.end() && !is_misled; ++block) {
        machine::Launch launch =
            devices.new_launch(program, configuration, {.track_undefined = false, .only_block = *block});
        const wording::FindingContext context{call.sources(), launch, call.stack};
        detectors::Detection detection(launch, context, facts);
        BlockTraffic traffic(launch,
                             loops ? instructions_once_blocks_loop : instructions_for_a_sampled_block);
        launch.listen(traffic);
        devices.run(launch, false);
        for (const auto& [region, one] : traffic.regions) {
            uses[region].add(one, *block, context);
            if (!incomplete.contains(region)) continue;
            for (const machine::Site site : one.read_sites)
                is_misled = is_misled || (incomplete_reads.insert(site).second && may_steer(program, site));
        }
        if (detection.not_judged) return {.is_unsupported = true};
        if (auto finding = detection.conclude(); finding && !is_misled)
            return {.finding = std::move(finding)};
        loops = loops || launch.cut_short();
    }

    const std::uint64_t all = machine::volume(configuration.grid);
    // No buffer has 2^44 bytes, so that many are as good as any more, and nothing overflows.
    const auto total = [&](std::uint64_t each) {
        return static_cast<std::uint64_t>(std::min(0x1p44, 1.0 * each * all));
    };
    BlockSample sample{.lacks_values = blocks.size() < all || !incomplete_reads.empty()};
    for (const machine::Region* region : regions_passed(devices.memory(), configuration)) uses[region];
    for (const auto& [region, use] : uses) {
        sample.uses[region] = {{!loops && !is_misled, total(use.most_read), total(use.most_written)},
                               is_misled ? std::nullopt : use.repeat};
    }
    return sample;
}

}  // namespace warpbook::simulator::runtime
