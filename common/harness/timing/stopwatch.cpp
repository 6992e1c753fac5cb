#include "harness/timing/stopwatch.hpp"

#include <malloc.h>

#include <algorithm>
#include <ctime>
#include <limits>

#include "harness/buffers/allocation.hpp"
#include "harness/session/device.hpp"

namespace warpbook::harness {
namespace {

constexpr double cpu_budget_ms = 20;
constexpr double slow_cpu_ms = 2000;  // Too slow to run a second time.
constexpr double warm_up_ms = 60;     // An idle GPU needs a while to raise its clocks.
constexpr double gpu_budget_ms = 250;
constexpr double sustained_ms = 500;
constexpr double long_run_ms = 10;  // From here on, a launch's latency is lost in the noise.
constexpr int trial_runs = 7;

double now_ms() {
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) * 1e-6;
}

double wall_ms(Work work) {
    const double start = now_ms();
    work();
    return now_ms() - start;
}

template <typename Sample>
Measurement measure(int runs, const Sample& sample) {
    std::vector<double> milliseconds(static_cast<std::size_t>(runs));
    for (int run = 0; run < runs; ++run) milliseconds[run] = sample(run == runs - 1);
    return summarise(std::move(milliseconds));
}

// For a decision that a busy host must not sway. It can only make a run longer.
template <typename Sample>
double quickest(const Sample& sample) {
    double least = sample();
    for (int run = 1; run < trial_runs; ++run) least = std::min(least, sample());
    return least;
}

class Event {
public:
    Event() { require(cudaEventCreate(&event_)); }
    Event(const Event&) = delete;
    Event& operator=(const Event&) = delete;
    ~Event() { cudaEventDestroy(event_); }

    // In the default stream, which waits for all others but the non-blocking ones.
    void record() const { require(cudaEventRecord(event_)); }

    double ms_since(const Event& start) const {
        float milliseconds = 0;
        require(cudaEventSynchronize(event_));
        require(cudaEventElapsedTime(&milliseconds, start.event_, event_));
        return milliseconds;
    }

private:
    cudaEvent_t event_ = nullptr;
};

std::size_t flush_bytes() {
    int device = 0;
    int cache_bytes = 0;
    require(cudaGetDevice(&device));
    require(cudaDeviceGetAttribute(&cache_bytes, cudaDevAttrL2CacheSize, device));
    // Also long enough, on a card with a small cache, for the host to queue the work behind it.
    return std::max(2 * static_cast<std::size_t>(cache_bytes), std::size_t{32} << 20);
}

// Two ways to time one run.
class GpuClock {
public:
    // Exact for short kernels: the work is queued while the device is still flushing its cache, so no host
    // latency falls between the events. But it misses work on a non-blocking stream, and some host time.
    double queued(Work work) const {
        flush();
        start_.record();
        work();
        stop_.record();
        wait_for_device();
        return stop_.ms_since(start_);
    }

    // Misses nothing, since the whole device is idle at both events, but includes the host's latency.
    double drained(Work work) const {
        flush();
        wait_for_device();
        start_.record();
        work();
        const cudaError_t error = cudaDeviceSynchronize();
        if (error == cudaSuccess) stop_.record();
        wait_for_device();
        return stop_.ms_since(start_);
    }

    // What `drained` gives for next to no work.
    double latency() const {
        const auto trifle = [&] { require(cudaMemsetAsync(scratch_.start(), 0, 4)); };
        return measure(trial_runs, [&](bool) { return drained(trifle); }).median_ms;
    }

private:
    void flush() const { require(cudaMemsetAsync(scratch_.start(), 0, bytes_)); }

    std::size_t bytes_ = flush_bytes();
    Allocation scratch_{Memory::device, bytes_};
    Event start_;
    Event stop_;
};

}  // namespace

Measurement summarise(std::vector<double> milliseconds) {
    std::sort(milliseconds.begin(), milliseconds.end());
    const auto quantile = [&](double share) {
        const double place = share * static_cast<double>(milliseconds.size() - 1);
        const auto below = static_cast<std::size_t>(place);
        const std::size_t above = std::min(below + 1, milliseconds.size() - 1);
        return milliseconds[below] +
               (place - static_cast<double>(below)) * (milliseconds[above] - milliseconds[below]);
    };
    const double median = quantile(0.5);
    return {median, median > 0 ? (quantile(0.75) - quantile(0.25)) / median : 0};
}

Measurement time_on_cpu(Work work) {
    // A reference allocates its result. Keep freed memory in the process, or every run would spend longer on
    // page faults than on its arithmetic, and the GPU would look better than it is.
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, std::numeric_limits<int>::max());

    const double first = wall_ms(work);
    if (first > slow_cpu_ms) return {first, 0};
    const int runs = static_cast<int>(std::clamp(cpu_budget_ms / first, 1.0, 15.0));
    return measure(runs, [&](bool) { return wall_ms(work); });
}

Measurement time_on_gpu(Work work, Work before_last_run, bool is_sustained) {
    const GpuClock clock;
    clock.drained(work);  // Loads the kernels and the libraries.
    double estimate = 0;
    const double warm_at = now_ms() + (is_sustained ? sustained_ms : warm_up_ms);
    do {
        estimate = clock.drained(work);
    } while (now_ms() < warm_at);

    // The exact way is used only if the way that misses nothing bears it out.
    const double latency = clock.latency();
    bool queue = false;
    if (estimate < long_run_ms) {
        const double whole = quickest([&] { return clock.drained(work); });
        const double exact = quickest([&] { return clock.queued(work); });
        queue = whole - exact <= 2 * latency + 0.02 * whole;
    }

    const double affordable = (is_sustained ? sustained_ms : gpu_budget_ms) / std::max(estimate, 1e-3);
    const int runs = static_cast<int>(std::clamp(affordable, 3.0, is_sustained ? 2001.0 : 101.0));
    return measure(runs, [&](bool is_last) {
        if (is_last) before_last_run();
        if (queue) return clock.queued(work);
        const double whole = clock.drained(work);
        return std::max(whole - latency, whole / 2);
    });
}

}  // namespace warpbook::harness
