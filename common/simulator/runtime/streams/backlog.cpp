#include "simulator/runtime/streams/backlog.hpp"

#include <algorithm>

#include "simulator/runtime/streams/scheduling.hpp"

namespace warpbook::simulator::runtime {
namespace {

using std::chrono::steady_clock;

// For which a kernel waits for host threads that leave its memory alone.
constexpr std::chrono::seconds longest_silence{10};
constexpr std::chrono::milliseconds patience_once_one_has_blocked{10};

}  // namespace

bool Backlog::holds_any_of(const VectorClock& operations) const {
    return std::ranges::any_of(items_,
                               [&](const Item& item) { return operations.includes(item.operation.id); });
}

void Backlog::add(const Call& call, Item item) {
    const Step::Id id = item.operation.id;
    const bool is_running_host_function = item.rest && item.work.kind == Step::Kind::host_function;
    items_.push_back(std::move(item));
    if (is_running_host_function) give_host_function_time(call, id);
    if (items_.empty() || std::exchange(has_background_thread_, true)) return;
    HostThreads::start_own({}, [this] { advance_in_background(); });
}

void Backlog::give_host_function_time(const Call& call, Step::Id id) {
    const auto is_it = [&](const Item& item) {
        return item.operation.id.lane == id.lane && item.operation.id.turn == id.turn;
    };
    for (const auto end = steady_clock::now() + patience_; std::ranges::any_of(items_, is_it);) {
        if (steady_clock::now() > end) {
            patience_ = patience_once_one_has_blocked;
            break;
        }
        runtime_.let_others_run();
        advance();
    }
    runtime_.devices.memory().use_device(call.device);
}

void Backlog::advance_in_background() {
    const auto lock = runtime_.lock();
    while (!items_.empty()) {
        runtime_.let_others_run();
        advance();
    }
    has_background_thread_ = false;
}

void Backlog::advance(const VectorClock& awaited) {
    const int device = runtime_.devices.memory().device();
    for (auto item = items_.begin(); item != items_.end() && !runtime_.devices.has_failed();) {
        const auto comes_before = [&](const Item& other) {
            return item->operation.clock.includes(other.operation.id);
        };
        if (std::any_of(items_.begin(), item, comes_before)) {
            ++item;
            continue;
        }
        Call call(runtime_, item->call, item->operation.issued_at, item->device);
        call.operation = &item->operation;
        call.may_pause = !awaited.includes(item->operation.id);
        const auto run = item->rest ? std::exchange(item->rest, nullptr) : item->work.run;
        attempt(call, [&](Call&) {
            Effect effect = run(call);
            item->rest = effect.rest;
            if (!item->rest) conclude(call, item->slot, item->operation, item->work, std::move(effect));
        });
        item = item->rest ? std::next(item) : items_.erase(item);
    }
    if (runtime_.devices.has_failed()) items_.clear();
    runtime_.devices.memory().use_device(device);
}

void Backlog::wait_for(const Call& call, const VectorClock& operations) {
    if (items_.empty()) return;
    auto last_heard = steady_clock::now();
    for (std::uint64_t accesses = host_accesses_; advance(), holds_any_of(operations);
         runtime_.let_others_run()) {
        if (std::exchange(accesses, host_accesses_) != host_accesses_) last_heard = steady_clock::now();
        const auto running =
            std::ranges::count_if(items_, [](const Item& item) { return item.rest != nullptr; });
        const bool nobody_can_help = runtime_.threads.is_only_thread() && running == 1;
        if (nobody_can_help || steady_clock::now() - last_heard > longest_silence) advance(operations);
    }
    runtime_.devices.memory().use_device(call.device);
}

VectorClock Backlog::before_running_kernels() const {
    VectorClock all;
    for (const Item& item : items_) {
        if (!item.rest || item.work.kind != Step::Kind::kernel) continue;
        VectorClock before = item.operation.clock;
        before.retreat(item.operation.id.lane);
        all.join(before);
    }
    return all;
}

}  // namespace warpbook::simulator::runtime
