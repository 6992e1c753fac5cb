// Runs a launch's blocks on several cores. It judges nothing: as soon as anything is amiss, or the blocks
// talk to each other, it stops, so that the launch can be undone and run serially.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <thread>

#include "simulator/machine/parallel/worker.hpp"

namespace warpbook::simulator::machine {

class Crew {
public:
    struct Plan {
        std::size_t cores = 1;
        // Atomics in global memory then take effect in the order of the blocks, and so a sum of floats is the
        // same on any number of cores. That is right only if no plain access meets them, which an observer
        // must see to.
        bool is_repeatable = false;
        // Is given each worker's launch, on the thread that made the crew.
        std::function<void(Launch&)> prepare{};
    };

    // Whether a crew started the calling thread. Its leader waits for it, and so it may not wait for the
    // leader.
    static bool has_hired_this_thread();

    Crew(Device& device, Program& program, const Configuration& configuration, Options options, Plan plan);

    // The launch of the calling thread's worker.
    const Launch& lead() const { return workers_.front().launch; }
    // Gives finished, interrupted or needs_serial_run. Call one of the next two afterwards.
    Outcome run();
    // Hands the device what was printed, and the time that has passed.
    void accept();
    void undo();

    // The rest is for the workers.
    std::optional<Batch> take_batch();
    void hand_in(Batch batch, OrderedEffects effects);
    // Waits until all earlier batches are done. Returns false if the crew has stopped.
    bool apply_in_turn(Batch batch, OrderedEffects& effects);
    bool note_progress(std::uint64_t finished_blocks);
    // The first reason counts.
    void stop(Outcome reason);

    Device& device;
    Program& program;
    const Configuration& configuration;
    const Options options;
    const Plan plan;
    SavedPages saved_pages;

private:
    struct Finished {
        std::uint64_t end = 0;
        OrderedEffects effects{};
    };

    bool has_stopped() const { return outcome_.load(std::memory_order_relaxed) != Outcome::finished; }
    void hire();
    void apply(OrderedEffects& effects);

    const std::uint64_t blocks_;
    const std::uint64_t batch_size_;
    std::deque<Worker> workers_;
    std::vector<std::jthread> threads_;
    std::atomic<std::uint64_t> next_block_ = 0;
    std::atomic<std::uint64_t> finished_blocks_ = 0;
    std::atomic<Outcome> outcome_ = Outcome::finished;
    std::mutex reporting_;

    std::mutex mutex_;  // For the rest.
    std::condition_variable turn_changed_;
    std::uint64_t applied_blocks_ = 0;
    std::map<std::uint64_t, Finished> waiting_;  // By their first block.
    std::size_t waiting_bytes_ = 0;
    std::string printed_;
};

}  // namespace warpbook::simulator::machine
