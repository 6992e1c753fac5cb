#include "simulator/runtime/runtime.hpp"

#include <cstdlib>
#include <sstream>
#include <utility>

#include "simulator/interface/settings.hpp"
#include "simulator/runtime/call.hpp"
#include "simulator/runtime/timing/clock_use.hpp"

namespace warpbook::simulator::runtime {
namespace {

std::string_view environment(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

}  // namespace

Settings Settings::from_environment() {
    Settings settings;
    if (environment(settings::mode) == "check") settings.mode = Mode::check;
    if (environment(settings::mode) == "count") settings.mode = Mode::count;
    if (environment(settings::mode) == settings::unchecked_mode) settings.mode = Mode::unchecked;
    settings.profiles = !environment(settings::profile).empty();
    settings.draws = settings.is_whole_program() && environment(report::diagram_variable) == "1";
    std::istringstream(std::string(environment(settings::chosen_launch))) >> settings.step_choice.launch;
    if (machine::Extent index{}; std::istringstream(std::string(environment(settings::chosen_block))) >>
                                 index[0] >> index[1] >> index[2])
        settings.step_choice.block = index;
    if (!environment(settings::card).empty())
        settings.card = report::read_card_constants(environment(settings::card));
    settings.cores =
        std::max(1L, std::strtol(std::string(environment(settings::cores)).c_str(), nullptr, 10));
    settings.shows_progress = !environment(settings::progress).empty();
    if (!environment(settings::addr2line).empty()) settings.addr2line = environment(settings::addr2line);
    settings.resources = environment(settings::resources);
    settings.cuda_libraries = environment(settings::cuda_libraries);
    for (std::string_view rest = environment(settings::system_folders); !rest.empty();) {
        const std::string_view folder = rest.substr(0, rest.find('\n'));
        if (!folder.empty()) settings.system_folders.emplace_back(folder);
        rest.remove_prefix(std::min(rest.size(), folder.size() + 1));
    }
    return settings;
}

Runtime::Runtime(Settings chosen)
    : settings(std::move(chosen)),
      reporter({settings.system_folders, settings.addr2line}, !settings.is_whole_program(), devices) {
    if (settings.is_whole_program()) devices.memory().expect_full_use();
    if (settings.draws) {
        activity.start_drawing();
        estimator.start();
        reporter.set_on_exit([this] { send_diagram(); });
    }
    if (settings.mode != Settings::Mode::unchecked) return;
    devices.memory().stop_poisoning();
    using enum report::Kind;
    reporter.overlook({uninitialized, stream_order, leak});
}

void Runtime::let_others_run() {
    changed_.wait_for(mutex_, std::chrono::microseconds(200));
}

void Runtime::check_host_access(std::uint64_t address, std::uint64_t bytes, wording::HostUse use) {
    const auto finding = host_detectors.accesses.accessed(address, bytes, use);
    backlog.host_is_active();
    estimator.host_touched(devices.memory(), address);
    if (use != wording::HostUse::write) look_for_non_finite(address, bytes);
    if (!finding) return;
    report_held_reads();
    if (finding->kind() == report::Kind::device_pointer || finding->kind() == report::Kind::use_after_free)
        reporter.report_and_exit(*finding);
    reporter.report(*finding);
}

void Runtime::check_atomic_host_access(std::uint64_t address, std::uint64_t bytes, Direction direction) {
    const machine::Region* region = devices.memory().near(address);
    if (!region || !region->host_visible() || !region->holds(address, bytes))
        return check_host_access(
            address, bytes, direction == Direction::load ? wording::HostUse::read : wording::HostUse::write);
    const detectors::Ranges::Run run{address - region->address, address - region->address + bytes};
    backlog.host_is_active();
    if (direction != Direction::store) {
        backlog.advance();
        threads.learn(backlog.before_running_kernels());
        threads.learn(host_detectors.stream_order.host_polled(*region, run));
        look_for_non_finite(address, bytes);
    }
    if (const auto finding = host_detectors.accesses.accessed_atomically(*region, run, direction))
        reporter.report(*finding);
}

void Runtime::report_held_reads(bool of_all_threads) {
    for (const report::Finding& finding : host_detectors.accesses.take_held(of_all_threads))
        reporter.report(finding);
}

void Runtime::look_for_non_finite(std::uint64_t address, std::uint64_t bytes) {
    if (!host_detectors.non_finite.any()) return;
    const machine::Region* region = devices.memory().near(address);
    if (!region || !region->host_visible() || !region->holds(address, bytes)) return;
    host_detectors.non_finite.reached_host(*region,
                                           {address - region->address, address - region->address + bytes});
    remark_on_non_finite();
}

void Runtime::remark_on_non_finite() {
    for (const report::Remark& remark : host_detectors.non_finite.take_remarks()) reporter.remark(remark);
}

void Runtime::host_waited(const Call& call, const VectorClock& operations) {
    // A copy, since other threads may issue work meanwhile.
    const VectorClock awaited = operations;  // NOLINT(performance-unnecessary-copy-initialization)
    backlog.wait_for(call, awaited);
    threads.learn(awaited);
    host_detectors.stream_order.host_waited(threads.known(), threads.is_only_thread());
}

void Runtime::use_hopper() {
    if (settings.card) return;
    devices.state().models.fill(machine::small_hopper);
    estimator.use_model(machine::small_hopper);
}

void Runtime::reset_device(const Call& call) {
    const int number = call.device;
    host_waited(call, streams.everything_on(number));
    devices.flush_printed();
    reporter.release();
    streams.destroy_all(number);
    repeats.forget_results();
    graphs.drop_captures([&](const Capture& capture) { return capture.origin.name.device == number; });
    host_detectors.handles = {};
    devices.reset(number, [&](const machine::Region& region) { return pools.source_of(region) != nullptr; });
}

void Runtime::finish(int status) {
    const auto held = lock();
    report_held_reads(true);
    if (status == 0) backlog.advance(streams.everything());
    reporter.release();
    if (settings.is_whole_program() && !settings.profiles && devices.has_worked() &&
        !estimator.has_recorded_event() && users_code_reads_host_clock()) {
        reporter.remark({.text = "If this program times its kernels with the host's clock, it has timed the "
                                 "simulator. For a GPU's "
                                 "times, use events or --profile.",
                         .topic = report::estimate_topic});
    }
    if (settings.profiles) report::send(estimator.take_profile(reporter.sources()));
    if (settings.draws) send_diagram();
    if (!devices.printed().empty()) {
        reporter.remark({{},
                         "A kernel printed something, but the program ended without waiting for it, so it "
                         "never appeared. Call cudaDeviceSynchronize after the launch."});
    }
    if (status != 0 && settings.is_whole_program() && !reporter.found_anything() && !devices.has_worked() &&
        environment(settings::interpreter).empty()) {
        reporter.remark({.text = "It ended before it launched any kernel, so read what it printed. It may "
                                 "need arguments or files, or another "
                                 "device than the simulated one, which has compute capability " +
                                 std::to_string(devices.model(0).compute_capability / 10) + "." +
                                 std::to_string(devices.model(0).compute_capability % 10) + ".",
                         .topic = report::no_launch_topic});
    }
    // A program that gives up halfway need not tidy up, unless it gave up for want of memory.
    if (settings.mode != Settings::Mode::run || reporter.found_anything() ||
        (status != 0 && !devices.ran_out_of_memory()))
        return;
    require_no_leaks(true);
}

void Runtime::send_diagram() {
    reporter.set_on_exit({});
    report::send(page.take_diagram(reporter.sources(), estimator.card(0).name));
}

void Runtime::require_no_leaks(bool program_has_ended) {
    const auto is_pooled = [&](const machine::Region& region) { return pools.source_of(region) != nullptr; };
    if (const auto leak = reporter.interpreter() ? reporter.interpreter()->find_leak() : std::nullopt)
        reporter.report(*leak);
    if (const auto leak = detectors::find_memory_leak(reporter.sources(), devices.memory(), is_pooled))
        reporter.report(*leak);
    if (const auto leak = host_detectors.handles.find_leak(reporter.sources(), program_has_ended))
        reporter.report(*leak);
}

Runtime& process_runtime() {
    static auto* const runtime = new Runtime(Settings::from_environment());
    return *runtime;
}

}  // namespace warpbook::simulator::runtime
