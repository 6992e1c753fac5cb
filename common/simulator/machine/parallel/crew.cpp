#include "simulator/machine/parallel/crew.hpp"

#include <csignal>
#include <system_error>

namespace warpbook::simulator::machine {
namespace {

constexpr std::uint64_t batches_per_core = 16;
constexpr std::uint64_t largest_batch = 1024;
// Less work than this is done before a new thread has started.
constexpr std::uint64_t instructions_worth_a_thread = 100'000;
constexpr std::size_t waiting_bytes_per_core = Worker::most_deferred * sizeof(DeferredAtomic);

thread_local bool is_hired = false;

std::size_t bytes_of(const OrderedEffects& effects) {
    return effects.printed.size() + effects.atomics.size() * sizeof(DeferredAtomic);
}

// The program's own threads get its signals, and the time limit's.
void refuse_outside_signals() {
    sigset_t signals;
    sigfillset(&signals);
    for (const int own : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigdelset(&signals, own);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace

bool Crew::has_hired_this_thread() {
    return is_hired;
}

Crew::Crew(Device& device, Program& program, const Configuration& configuration, Options options, Plan plan)
    : device(device),
      program(program),
      configuration(configuration),
      options(std::move(options)),
      plan(std::move(plan)),
      blocks_(volume(configuration.grid)),
      batch_size_(
          std::clamp<std::uint64_t>(blocks_ / (batches_per_core * this->plan.cores), 1, largest_batch)) {
    workers_.emplace_back(*this);
}

Outcome Crew::run() {
    workers_.front().work();
    threads_.clear();
    return outcome_;
}

void Crew::accept() {
    device.printed +=
        printed_.substr(0, limits::printed_bytes - std::min(limits::printed_bytes, device.printed.size()));
    for (Worker& worker : workers_) worker.launch.clock();
}

void Crew::undo() {
    for (const Worker& worker : workers_) worker.undo.restore();
}

std::optional<Batch> Crew::take_batch() {
    const std::uint64_t first = next_block_.fetch_add(batch_size_);
    if (first >= blocks_ || has_stopped()) return std::nullopt;
    return Batch{first, std::min(first + batch_size_, blocks_)};
}

void Crew::hand_in(Batch batch, OrderedEffects effects) {
    std::unique_lock lock(mutex_);
    turn_changed_.wait(lock, [&] {
        return waiting_bytes_ < plan.cores * waiting_bytes_per_core || applied_blocks_ == batch.first ||
               has_stopped();
    });
    waiting_bytes_ += bytes_of(effects);
    waiting_[batch.first] = {batch.end, std::move(effects)};
    while (auto next = waiting_.extract(applied_blocks_)) {
        waiting_bytes_ -= bytes_of(next.mapped().effects);
        apply(next.mapped().effects);
        applied_blocks_ = next.mapped().end;
    }
    turn_changed_.notify_all();
}

bool Crew::apply_in_turn(Batch batch, OrderedEffects& effects) {
    std::unique_lock lock(mutex_);
    turn_changed_.wait(lock, [&] { return applied_blocks_ == batch.first || has_stopped(); });
    apply(effects);
    turn_changed_.notify_all();
    return !has_stopped();
}

void Crew::apply(OrderedEffects& effects) {
    printed_.append(effects.printed, 0, limits::printed_bytes - printed_.size());
    const bool is_finite =
        has_stopped() ||
        std::ranges::all_of(effects.atomics, [](const DeferredAtomic& one) { return one.apply(one); });
    if (!is_finite) outcome_ = Outcome::needs_serial_run;
    effects.printed.clear();
    effects.atomics.clear();
}

bool Crew::note_progress(std::uint64_t finished_blocks) {
    finished_blocks_ += finished_blocks;
    if (const std::unique_lock lock(reporting_, std::try_to_lock);
        lock && options.on_progress && !options.on_progress(finished_blocks_))
        stop(Outcome::interrupted);
    if (!is_hired && workers_.size() < plan.cores) hire();
    return !has_stopped();
}

void Crew::hire() {
    const std::uint64_t left = blocks_ - std::min(blocks_, next_block_.load());
    const std::uint64_t per_block =
        lead().instructions() * workers_.size() / (finished_blocks_ + workers_.size());
    const std::uint64_t wanted =
        std::min((left + batch_size_ - 1) / batch_size_,
                 std::min<std::uint64_t>(left, UINT32_MAX) * per_block / instructions_worth_a_thread);
    try {
        while (threads_.size() < wanted && workers_.size() < plan.cores) {
            threads_.emplace_back([&worker = workers_.emplace_back(*this)] {
                is_hired = true;
                refuse_outside_signals();
                worker.work();
            });
        }
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the others do its share.
    }
}

void Crew::stop(Outcome reason) {
    const std::scoped_lock lock(mutex_);
    if (!has_stopped()) outcome_ = reason;
    turn_changed_.notify_all();
}

}  // namespace warpbook::simulator::machine
