#include "simulator/machine/execution/launch.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "simulator/machine/execution/cluster.hpp"
#include "simulator/machine/parallel/worker.hpp"

namespace warpbook::simulator::machine {
namespace {

constexpr std::uint64_t instructions_after_failure = 1'000'000;
// A block that runs this long may be waiting for another in a way that does not look like polling.
constexpr std::uint64_t instructions_before_next_block = 8'000'000;
constexpr std::uint64_t instructions_between_reports = 50'000;
constexpr std::uint64_t grid_barrier_bytes = 8;
// Polls of one word of the host's before a launch pauses: many at first, and few once it is known to wait.
constexpr std::uint32_t polls_before_first_pause = 1 << 14;
constexpr std::uint32_t polls_before_pause = 1 << 7;

std::uint64_t number_at(const Extent& at, const Extent& extent) {
    return (std::uint64_t{at[2]} * extent[1] + at[1]) * extent[0] + at[0];
}

}  // namespace

std::uint64_t Configuration::cluster_of(std::uint64_t block_number) const {
    const Extent at = coordinates(block_number, grid);
    return number_at({at[0] / cluster[0], at[1] / cluster[1], at[2] / cluster[2]}, clusters());
}

std::uint64_t Configuration::block_in(std::uint64_t cluster_number, std::uint32_t rank) const {
    if (volume(cluster) == 1) return cluster_number;
    Extent at = coordinates(rank, cluster);
    const Extent first = coordinates(cluster_number, clusters());
    for (int axis = 0; axis < 3; ++axis) at[axis] += first[axis] * cluster[axis];
    return number_at(at, grid);
}

Launch::Launch(Device& device, Program& program, Configuration configuration, Options options)
    : device(device), program(program), configuration(std::move(configuration)), options(std::move(options)) {
    started_ = this->configuration.cluster_of(this->options.only_block.value_or(0));
    if (this->options.stack) stack.emplace(*this->options.stack);
}

Launch::~Launch() = default;

Outcome Launch::run(bool may_pause) {
    may_pause_ = may_pause;
    note_progress();
    if (!has_paused_) {
        device.origins.start_launch();
        if (may_pause && device.memory.host_visible_end() != 0) listen(host_polls_);
    }
    if (configuration.cooperative && !has_paused_) {
        grid_barrier_ = &device.memory.allocate(Region::Kind::variable, grid_barrier_bytes);
        std::fill_n(grid_barrier_->marks, grid_barrier_bytes, defined);
    }
    try {
        if (!run_all_blocks()) {
            clock();
            has_paused_ = true;
            host_polls_.forget();
            return Outcome::paused;
        }
    } catch (const Abandoned&) {
        cut_short_ = true;
    }
    clock();
    running_ = nullptr;
    resident_.clear();
    spare_.clear();
    if (grid_barrier_) device.memory.release(*grid_barrier_);
    return outcome_;
}

Outcome Launch::run_blocks(std::uint64_t first, std::uint64_t end) {
    if (resident_.empty()) resident_.push_back(std::make_unique<Cluster>(*this, 0));
    Cluster& block = *resident_.front();
    try {
        for (std::uint64_t number = first; number < end; ++number) {
            note_progress();
            block.start(number);
            while (block.run() != Progress::finished) {
            }
            worker->block_finished();
        }
    } catch (const Abandoned&) {
        cut_short_ = true;
    }
    return outcome_;
}

bool Launch::run_all_blocks() {
    const std::uint64_t clusters = options.only_block ? configuration.cluster_of(*options.only_block) + 1
                                                      : volume(configuration.clusters());
    const std::uint64_t shared_bytes = program.static_shared_bytes() + configuration.dynamic_shared_bytes;
    const Model& model = device.model();
    const std::size_t room =
        model.multiprocessors *
        model.resident_blocks_per_multiprocessor(volume(configuration.block), shared_bytes) /
        volume(configuration.cluster);
    std::uint64_t last_start = instructions_;
    bool all_wait = true;
    while (started_ < clusters || !resident_.empty()) {
        if (waits_for_host()) return false;
        const bool overdue = instructions_ - last_start > instructions_before_next_block;
        if (started_ < clusters &&
            (resident_.empty() || ((all_wait || overdue) && resident_.size() < room))) {
            if (spare_.empty()) spare_.push_back(std::make_unique<Cluster>(*this, resident_.size()));
            resident_.push_back(std::move(spare_.back()));
            spare_.pop_back();
            resident_.back()->start(started_++);
            last_start = instructions_;
        }
        all_wait = true;
        for (auto& cluster : resident_) {
            const Progress progress = cluster->run();
            all_wait = all_wait && progress == Progress::polling;
            if (progress != Progress::finished) continue;
            note_progress();
            spare_.push_back(std::move(cluster));
        }
        std::erase(resident_, nullptr);
    }
    return true;
}

// An atomic that changes nothing is more often a maximum than a lock, so at first it counts only in a stuck
// launch.
bool Launch::waits_for_host() const {
    if (!may_pause_ || outcome_ != Outcome::finished) return false;
    return has_paused_ || is_stuck_ ? host_polls_.has_polled(polls_before_pause)
                                    : host_polls_.has_loaded(polls_before_first_pause);
}

void Launch::note_progress() {
    last_progress_ = instructions_;
    next_verdict_ = options.budget;
    is_stuck_ = false;
    if (watch_) watch_->restart();
}

void Launch::fail(Outcome outcome) {
    if (outcome_ != Outcome::finished) return;
    outcome_ = outcome;
    failed_at_ = instructions_;
    next_look_ = 0;
    if (worker) throw Abandoned{};
}

void Launch::abandon(Outcome outcome) {
    fail(outcome);
    throw Abandoned{};
}

std::string& Launch::printed() {
    return worker ? worker->printed() : device.printed;
}

std::uint64_t& Launch::clock() {
    return device.clock += instructions_ - std::exchange(on_clock_, instructions_);
}

void Launch::look_around(std::uint64_t instructions, const Warp& warp) {
    if (instructions_ >= next_report_) {
        next_report_ = instructions_ + instructions_between_reports;
        if (worker ? !worker->may_go_on()
                   : options.on_progress &&
                         !options.on_progress((started_ - resident_.size()) * volume(configuration.cluster)))
            abandon(Outcome::interrupted);
    }
    const bool has_failed = outcome_ != Outcome::finished;
    if (has_failed && instructions_ - failed_at_ > instructions_after_failure) abandon(outcome_);
    const std::uint64_t watched_from = last_progress_ + options.budget / 2 + 1;
    next_look_ = has_failed ? 0 : std::min(next_report_, watched_from);
    if (instructions_ >= watched_from) watch_progress(instructions, warp);
}

void Launch::watch_progress(std::uint64_t instructions, const Warp& warp) {
    if (!watch_) listen(*(watch_ = std::make_unique<ProgressWatch>(options.budget / 2, options.is_patient)));
    watch_->turn_ended(warp, instructions);
    if (is_nearly_out_of_time()) watch_->count_new_memory();
    if (instructions_ - last_progress_ <= next_verdict_ || !warp.is_looping()) return;
    const ProgressWatch::Verdict verdict = watch_->verdict();
    if (verdict == ProgressWatch::Verdict::progressing) {
        is_slow_ = true;
        return note_progress();
    }
    // Warps that have run too little to be judged get as long again.
    next_verdict_ += options.budget / 8;
    if (verdict == ProgressWatch::Verdict::unclear && next_verdict_ <= 2 * options.budget) return;
    is_stuck_ = true;
    if (waits_for_host()) return;
    announce(&Observer::halted, Halt::out_of_time, warp.loop_site(),
             warp.thread(first_lane(warp.loop_lanes())));
    abandon(Outcome::timeout);
}

}  // namespace warpbook::simulator::machine
