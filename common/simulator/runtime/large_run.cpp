#include "simulator/runtime/large_run.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <unordered_map>

#include "simulator/runtime/call.hpp"

namespace warpbook::simulator::runtime {
namespace {

// A block that takes more has a loop over the data, so its share is not fixed.
constexpr std::uint64_t instructions_for_a_sampled_block = 100'000;
constexpr std::uint64_t instructions_once_blocks_loop = 5000;
constexpr std::uint64_t most_sampled_launches = 64;
constexpr std::uint64_t most_bytes_in_a_sampled_copy = 64 << 20;

[[noreturn]] void end_inconclusively() {
    _exit(0);
}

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
    struct Traffic {
        std::uint64_t read = 0;
        std::uint64_t written = 0;
        std::vector<std::uint64_t> first_stores{};  // Their offsets.
        machine::Site store_site = 0;
    };

    BlockTraffic(machine::Launch& launch, std::uint64_t instructions)
        : launch_(launch), instructions_(instructions) {}

    void accessed(const machine::Access& access) override {
        constexpr std::size_t most_stores = 4096;
        if (!access.region->is_shared()) {
            Traffic& traffic = regions[access.region];
            const std::uint64_t bytes = std::popcount(access.lanes) * access.bytes;
            if (access.direction != Direction::store) traffic.read += bytes;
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

    std::map<const machine::Region*, Traffic> regions;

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

    void add(const BlockTraffic::Traffic& traffic, std::uint64_t block,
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
        repeat = {context.position(traffic.store_site), machine::coordinates(storers[taken.front()], grid),
                  machine::coordinates(block, grid), taken.front()};
    }
};

std::set<const machine::Region*> regions_passed(machine::Memory& memory,
                                                const machine::Configuration& configuration) {
    std::set<const machine::Region*> regions;
    for (const std::vector<std::uint8_t>& argument : configuration.arguments) {
        for (std::size_t at = 0; at + sizeof(std::uint64_t) <= argument.size(); at += sizeof(std::uint64_t)) {
            std::uint64_t address = 0;
            std::memcpy(&address, &argument[at], sizeof address);
            if (const machine::Region* region = memory.near(address)) regions.insert(region);
        }
    }
    return regions;
}

}  // namespace

class LargeRun::Meter final : public machine::Observer {
public:
    Meter(const machine::Launch& launch, std::uint64_t& left) : launch_(launch), left_(left) {}
    ~Meter() override { left_ -= std::min(left_, launch_.instructions()); }

    void block_finished(const machine::Block&) override {
        const double share = 1.0 * ++finished_ / machine::volume(launch_.configuration.grid);
        if (finished_ >= 16 && launch_.instructions() > share * left_) end_inconclusively();
    }

    void warp_resumed(const machine::Warp&) override {
        if (launch_.instructions() > left_) end_inconclusively();
    }

private:
    const machine::Launch& launch_;
    std::uint64_t& left_;
    std::uint64_t finished_ = 0;
};

std::unique_ptr<machine::Observer> LargeRun::meter(const machine::Launch& launch) {
    return instructions_left_ ? std::make_unique<Meter>(launch, *instructions_left_) : nullptr;
}

Effect LargeRun::sample(Call& call, machine::Program& program, const machine::Configuration& configuration,
                        const detectors::RuntimeFacts& facts) {
    Devices& devices = call.runtime.devices;
    const std::set<std::uint64_t> blocks = sample_of(configuration.grid);
    std::map<const machine::Region*, SampledUse> uses;
    // What a launch does says nothing if it may depend on values that were never computed.
    bool reads_incomplete = false;
    bool loops = false;
    for (auto block = blocks.begin(); block != blocks.end() && !reads_incomplete; ++block) {
        machine::Launch launch =
            devices.new_launch(program, configuration, {.track_undefined = false, .only_block = *block});
        const wording::FindingContext context{call.sources(), launch, call.stack};
        detectors::Detection detection(launch, context, facts);
        BlockTraffic traffic(launch,
                             loops ? instructions_once_blocks_loop : instructions_for_a_sampled_block);
        launch.listen(traffic);
        devices.run(launch, false);
        for (const auto& [region, one] : traffic.regions) {
            reads_incomplete = reads_incomplete || (one.read > 0 && incomplete_.contains(region));
            uses[region].add(one, *block, context);
        }
        if (detection.not_judged) end_inconclusively();
        if (auto finding = detection.conclude(); finding && !reads_incomplete)
            return {.finding = std::move(finding)};
        loops = loops || launch.cut_short();
    }

    const bool is_bounded = !loops && !reads_incomplete;
    const std::uint64_t all = machine::volume(configuration.grid);
    for (const machine::Region* region : regions_passed(devices.memory(), configuration)) uses[region];
    for (const auto& [region, use] : uses) {
        if (!is_bounded || (use.most_written > 0 && blocks.size() < all)) {
            incomplete_.insert(region);
            host_saw_incomplete_ = host_saw_incomplete_ || region->host_visible();
        }
        Coverage& coverage = coverage_of(*region);
        if (coverage.launch.kernel.empty()) {
            coverage.launch = {.kernel = machine::source_name(program.kernel().name),
                               .where = call.position(),
                               .grid = configuration.grid,
                               .block = configuration.block};
        }
        // No buffer has 2^44 bytes, so that many blocks are as good as any more, and nothing overflows.
        const auto total = [&](std::uint64_t each) {
            return static_cast<std::uint64_t>(std::min(0x1p44, 1.0 * each * all));
        };
        coverage.is_bounded = coverage.is_bounded && is_bounded;
        coverage.bytes_read += total(use.most_read);
        coverage.bytes_written += total(use.most_written);
        if (!coverage.repeat && !reads_incomplete) coverage.repeat = use.repeat;
    }
    ++launches_;
    return {};
}

bool LargeRun::skips(std::uint64_t bytes) const {
    return samples_ && bytes > most_bytes_in_a_sampled_copy;
}

void LargeRun::before_launch() const {
    if (host_saw_incomplete_ || launches_ == most_sampled_launches) end_inconclusively();
}

void LargeRun::before(const Work& work) const {
    const bool is_library_routine = work.stream_setter != nullptr;
    if (samples_ && (is_library_routine || (!work.is_fill && skips(work.bytes)))) end_inconclusively();
}

void LargeRun::after(const Work& work, const Effect& effect) {
    if (!samples_) return;
    bool reads_incomplete = false;
    for (const auto& [region, touches] : effect.footprint) {
        coverage_of(*region).bytes_read += touches[Direction::load].size();
        (work.is_fill ? coverage_of(*region).bytes_filled : coverage_of(*region).bytes_written) +=
            touches[Direction::store].size();
        if (skips(work.bytes)) incomplete_.insert(region);
        reads_incomplete =
            reads_incomplete || (!touches[Direction::load].empty() && incomplete_.contains(region));
    }
    if (!reads_incomplete) return;
    host_saw_incomplete_ = host_saw_incomplete_ || work.kind == Step::Kind::download;
    for (const auto& [region, touches] : effect.footprint) incomplete_.insert(region);
}

Coverage& LargeRun::coverage_of(const machine::Region& region) {
    return coverage_.try_emplace(&region, Coverage{region.labelled ? region.shape.name : ""}).first->second;
}

std::vector<Coverage> LargeRun::coverage() const {
    std::vector<Coverage> labelled;
    for (const auto& [region, coverage] : coverage_) {
        if (!coverage.buffer.empty()) labelled.push_back(coverage);
    }
    return labelled;
}

}  // namespace warpbook::simulator::runtime
