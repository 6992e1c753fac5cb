// Work that could not be finished when it was issued: a kernel or a host function that waits for the host,
// and all that comes after it. For most programs this is always empty.
#pragma once

#include <chrono>
#include <list>

#include "simulator/runtime/streams/streams.hpp"
#include "simulator/runtime/streams/work.hpp"

namespace warpbook::simulator::runtime {

class Runtime;

// Call all of it with the runtime's lock held. Those that wait let go of it meanwhile.
class Backlog {
public:
    struct Item {
        wording::Operation operation;
        StreamSlot slot;
        Work work;
        const char* call;
        int device;
        std::function<Effect(Call&)> rest{};  // Empty until it has started.
    };

    explicit Backlog(Runtime& runtime) : runtime_(runtime) {}

    bool empty() const { return items_.empty(); }
    bool holds_any_of(const VectorClock& operations) const;

    // From now on it runs whenever it can, also while the host calls nothing.
    void add(const Call& call, Item item);
    // Runs what can run. The kernels among `awaited` do not pause for the host any longer.
    void advance(const VectorClock& awaited = {});
    void wait_for(const Call& call, const VectorClock& operations);

    // The host reads or writes memory that a kernel may be watching.
    void host_is_active() { ++host_accesses_; }
    // All that came before the kernels that are running now.
    VectorClock before_running_kernels() const;

private:
    void give_host_function_time(const Call& call, Step::Id id);
    void advance_in_background();

    Runtime& runtime_;
    std::list<Item> items_;
    std::uint64_t host_accesses_ = 0;
    bool has_background_thread_ = false;
    // Most host functions soon return, and the program then behaves the same in every run.
    std::chrono::milliseconds patience_{1000};
};

}  // namespace warpbook::simulator::runtime
