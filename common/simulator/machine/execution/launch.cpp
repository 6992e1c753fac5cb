#include "simulator/machine/execution/launch.hpp"

#include <algorithm>
#include <memory>

#include "simulator/machine/execution/block.hpp"

namespace warpbook::simulator::machine {
namespace {

constexpr std::uint64_t instructions_after_failure = 1'000'000;
// A block that runs this long may be waiting for another in a way that does not look like polling.
constexpr std::uint64_t instructions_before_next_block = 8'000'000;
constexpr std::uint64_t grid_barrier_bytes = 8;

}  // namespace

Outcome Launch::run() {
    device.origins.start_launch();
    if (configuration.cooperative) {
        grid_barrier_ = &device.memory.allocate(Region::Kind::variable, grid_barrier_bytes);
        std::fill_n(grid_barrier_->marks, grid_barrier_bytes, defined);
    }
    try {
        run_blocks();
    } catch (const Abandoned&) {
        cut_short_ = true;
    }
    running_ = nullptr;
    if (grid_barrier_) device.memory.release(*grid_barrier_);
    return outcome_;
}

void Launch::run_blocks() {
    const std::uint64_t blocks = options.only_block ? *options.only_block + 1 : volume(configuration.grid);
    const std::uint64_t shared_bytes = program.static_shared_bytes() + configuration.dynamic_shared_bytes;
    const Model& model = device.model();
    const std::size_t room = model.multiprocessors * model.resident_blocks_per_multiprocessor(
                                                         volume(configuration.block), shared_bytes);
    std::vector<std::unique_ptr<Block>> resident;
    std::vector<std::unique_ptr<Block>> spare;
    std::uint64_t started = options.only_block.value_or(0);
    std::uint64_t last_start = 0;
    bool all_wait = true;
    while (started < blocks || !resident.empty()) {
        const bool overdue = instructions_ - last_start > instructions_before_next_block;
        if (started < blocks && (resident.empty() || ((all_wait || overdue) && resident.size() < room))) {
            if (spare.empty()) spare.push_back(std::make_unique<Block>(*this, resident.size()));
            resident.push_back(std::move(spare.back()));
            spare.pop_back();
            resident.back()->start(started++);
            last_start = instructions_;
        }
        all_wait = true;
        for (auto& block : resident) {
            const Progress progress = block->run();
            all_wait = all_wait && progress == Progress::polling;
            if (progress != Progress::finished) continue;
            last_finish_ = instructions_;
            spare.push_back(std::move(block));
        }
        std::erase(resident, nullptr);
    }
}

void Launch::fail(Outcome outcome) {
    if (outcome_ != Outcome::finished) return;
    outcome_ = outcome;
    failed_at_ = instructions_;
}

void Launch::abandon(Outcome outcome) {
    fail(outcome);
    throw Abandoned{};
}

void Launch::resume(const Warp& warp) {
    running_ = &warp;
    announce(&Observer::warp_resumed, warp);
}

void Launch::add_instructions(std::uint64_t instructions, const Warp& warp) {
    instructions_ += instructions;
    device.clock += instructions;
    if (outcome_ != Outcome::finished && instructions_ - failed_at_ > instructions_after_failure)
        abandon(outcome_);
    if (instructions_ - last_finish_ > options.budget && warp.is_looping()) {
        announce(&Observer::halted, Halt::out_of_time, warp.loop_site(),
                 warp.thread(first_lane(warp.loop_lanes())));
        abandon(Outcome::timeout);
    }
}

}  // namespace warpbook::simulator::machine
