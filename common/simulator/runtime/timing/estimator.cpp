#include "simulator/runtime/timing/estimator.hpp"

#include "simulator/estimate/requests.hpp"
#include "simulator/runtime/call.hpp"
#include "simulator/runtime/timing/clock_use.hpp"

namespace warpbook::simulator::runtime {
namespace {

using report::CardConstants;
using Engine = Duration::Engine;

constexpr double microsecond = 1e-6;
constexpr double gigabyte = 1e9;
// Where the whole launch runs too, a block of it is never too long.
constexpr std::uint64_t instructions_for_a_block_alone = 30'000'000;

// Unless a card was chosen, a simulated device is as much of an H100 as it has multiprocessors.
CardConstants card_of(const Settings& settings, const machine::Model& model) {
    if (settings.card) return *settings.card;
    static const CardConstants whole =
        report::read_card_constants(report::built_in_card(report::default_card).value_or(""));
    CardConstants card = estimate::cut_down(whole, model.multiprocessors);
    card.name = "the simulated GPU, which is " + std::to_string(model.multiprocessors) +
                " multiprocessors of an H100";
    card.threads_per_multiprocessor = model.threads_per_multiprocessor;
    card.blocks_per_multiprocessor = model.blocks_per_multiprocessor;
    card.shared_bytes_per_multiprocessor = model.shared_bytes_per_multiprocessor;
    return card;
}

double launch_seconds(const Call& call, const CardConstants& card) {
    return (call.operation && call.operation->graph_launch != 0 ? card.graph_kernel_us : card.kernel_us) *
           microsecond;
}

// From a few places of what lies on the device.
std::size_t content_of(const detectors::Footprint& footprint) {
    constexpr std::uint64_t places = 64;
    std::string bytes;
    for (const auto& [region, touches] : footprint) {
        for (const Direction direction : {Direction::load, Direction::store}) {
            if (region->host_visible() || touches[direction].empty()) continue;
            const auto run = *touches[direction].runs().begin();
            const std::uint64_t length = run.end - run.begin;
            const std::uint64_t each = std::min(length, places);
            bytes += std::to_string(length);
            for (std::uint64_t place = 0; place < places; ++place)
                bytes.append(reinterpret_cast<const char*>(region->data) + run.begin +
                                 (length - each) * place / (places - 1),
                             each);
        }
    }
    return std::hash<std::string>{}(bytes);
}

}  // namespace

Estimator::Estimator(const Settings& settings)
    : settings_(settings),
      is_on_(settings.profiles || (settings.is_whole_program() && imports_event_times())),
      is_profiling_(settings.profiles),
      cards_{card_of(settings, machine::small_models[0]), card_of(settings, machine::small_models[1])},
      caches_{estimate::L2Cache(cards_[0].l2_usable_bytes), estimate::L2Cache(cards_[1].l2_usable_bytes)} {}

void Estimator::use_model(const machine::Model& model) {
    cards_.fill(card_of(settings_, model));
    caches_.fill(estimate::L2Cache(cards_[0].l2_usable_bytes));
}

void Estimator::skip_long_launches() {
    start();
    if (!skipped_) skipped_.emplace();
    skipped_->start_again();
}

double Estimator::start_afresh(const wording::VectorClock& everything) {
    skip_long_launches();
    for (int device = 0; device < machine::device_count; ++device)
        caches_[device] = estimate::L2Cache(cards_[device].l2_usable_bytes);
    profiler_.forget_times();
    is_profiling_ = settings_.profiles;
    clock_.host_waits_for(everything);
    return clock_.host_time();
}

// The last call's own time passes while the GPU works.
double Estimator::end_of_work(const wording::VectorClock& everything) {
    is_profiling_ = false;
    return std::max(clock_.end_of(everything), clock_.host_time() - cards_[0].call_us * microsecond) +
           cards_[0].event_us * microsecond;
}

Estimator::KernelEstimate Estimator::before_launch(const Call& call, machine::Program& program,
                                                   const machine::Configuration& configuration) {
    const CardConstants& card = cards_[call.device];
    const double overhead = launch_seconds(call, card);
    // An estimate must never decide a verdict, so a check's runs make none.
    if (!is_on_ || !settings_.is_whole_program()) {
        for (const machine::Region* region : regions_passed(call.runtime.devices.memory(), configuration)) {
            caches_[call.device].touch(region, static_cast<double>(region->bytes));
            migrates(*region);
        }
        return {{overhead}};
    }
    const std::shared_ptr<const estimate::Sample> sample = samples_.of(
        call, program, configuration, card, skipped_ ? instructions_for_a_block_alone : UINT64_MAX);
    estimate::CachedLoad cached = caches_[call.device].run(sample->workload);
    for (const estimate::BufferWork& work : sample->workload.buffers)
        cached.load.demand[estimate::Quantity::migrated_bytes] += migrates(*work.buffer) ? work.footprint : 0;
    const estimate::KernelTime time = estimate::time_of(cached.load, card);
    const Duration duration{time.seconds + overhead, time.exclusive_seconds};
    if (is_profiling_) {
        profiler_.add({sample, std::move(cached), configuration.grid, configuration.block, call.stack, &card,
                       duration.seconds, call.operation && call.operation->graph_launch != 0});
    }
    return {duration, skipped_ && skipped_->skips(*sample)};
}

bool Estimator::migrates(const machine::Region& region) {
    return region.kind == machine::Region::Kind::managed && on_device_.insert(&region).second;
}

Duration Estimator::prefetch(const machine::Region& region, std::uint64_t bytes, bool to_device) {
    const bool moves =
        to_device ? on_device_.insert(&region).second || bytes < region.bytes : on_device_.erase(&region) > 0;
    const double seconds = moves ? static_cast<double>(bytes) / (cards_[0].pinned_gb_s * gigabyte) : 0;
    if (is_profiling_) profiler_.add_prefetch(seconds);
    return {seconds, seconds, to_device ? Engine::upload : Engine::download};
}

Duration Estimator::duration_of_transfer(const Call& call, const Work& work,
                                         const detectors::Footprint& footprint) {
    const CardConstants& card = cards_[call.device];
    const bool is_upload = work.kind == Step::Kind::upload;
    const double rate = !work.pageable ? card.pinned_gb_s
                        : is_upload    ? card.pageable_upload_gb_s
                                       : card.pageable_download_gb_s;
    const double moving = static_cast<double>(work.bytes) / (rate * gigabyte);
    const double seconds = moving + card.copy_us * microsecond;
    for (const auto& [region, touches] : footprint) {
        if (is_upload) migrates(*region);
        if (!region->host_visible()) caches_[call.device].touch(region, static_cast<double>(work.bytes));
    }
    if (is_profiling_) profiler_.add_transfer(seconds, content_of(footprint), is_upload, call.stack);
    return {seconds, moving, is_upload ? Engine::upload : Engine::download};
}

// A copy, a fill or a library's routine moves each byte once, and multiplies as fast as cuBLAS does.
Duration Estimator::duration_on_device(const Call& call, const Effect& effect) {
    using enum estimate::Quantity;
    const CardConstants& card = cards_[call.device];
    estimate::L2Cache& cache = caches_[call.device];
    estimate::Demand demand;
    for (const auto& [region, touches] : effect.footprint) {
        const auto read = static_cast<double>(touches[Direction::load].size());
        const auto written = static_cast<double>(touches[Direction::store].size());
        migrates(*region);
        demand[l2_read_sectors] += read / estimate::sector_bytes;
        demand[l2_write_sectors] += written / estimate::sector_bytes;
        demand[dram_read_bytes] += read * (1 - cache.touch(region, std::max({read, written, 1.0})));
        demand[dram_write_bytes] += written * (1 - cache.share_kept(written));
    }
    const double seconds = std::max(
        {estimate::dram_seconds(demand, card), estimate::l2_seconds(demand, card), effect.duration.seconds});
    if (is_profiling_) profiler_.add_other_work(seconds + launch_seconds(call, card));
    return {seconds + launch_seconds(call, card), seconds};
}

StreamClock::Span Estimator::work_ran(const Call& call, const wording::Operation& operation, const Work& work,
                                      const Effect& effect) {
    Duration duration = effect.duration;
    if (work.kind == Step::Kind::upload || work.kind == Step::Kind::download) {
        duration = duration_of_transfer(call, work, effect.footprint);
    } else if (work.kind == Step::Kind::fill_or_copy || work.stream_setter) {
        duration = duration_on_device(call, effect);
    }
    if (skipped_ && (work.kind != Step::Kind::kernel || work.stream_setter))
        skipped_->has_run(work, effect.footprint);
    if (!is_on_) return {};
    const StreamClock::Span span = clock_.schedule(operation.id, operation.clock, call.device, duration);
    if (operation.graph_launch == 0) host_spends(&CardConstants::call_us);
    // The host itself moves pageable memory.
    if (work.pageable) clock_.host_waits_for(operation.clock);
    return span;
}

StreamClock::Span Estimator::host_waits(const wording::VectorClock& operations) {
    const double begin = clock_.host_time();
    clock_.host_waits_for(operations, cards_[0].wait_us * microsecond);
    return {begin, clock_.host_time()};
}

void Estimator::event_recorded(const Call& call, Step::Id id, const wording::VectorClock& after) {
    if (!std::exchange(has_recorded_event_, true) && (imports_event_times() || can_load_more_code())) start();
    if (!is_on_) return;
    clock_.schedule(id, after, call.device, {cards_[call.device].event_us * microsecond});
}

}  // namespace warpbook::simulator::runtime
