#include "simulator/runtime/runtime.hpp"

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "simulator/detectors/leaks.hpp"
#include "simulator/interface/settings.hpp"
#include "simulator/runtime/capture.hpp"
#include "simulator/wording/order_wording.hpp"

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
    if (!environment(settings::addr2line).empty()) settings.addr2line = environment(settings::addr2line);
    for (std::string_view rest = environment(settings::system_folders); !rest.empty();) {
        const std::string_view folder = rest.substr(0, rest.find('\n'));
        if (!folder.empty()) settings.system_folders.emplace_back(folder);
        rest.remove_prefix(std::min(rest.size(), folder.size() + 1));
    }
    return settings;
}

Runtime::Runtime(Settings chosen)
    : settings(std::move(chosen)),
      sources(settings.system_folders, settings.addr2line),
      reporter(settings.mode != Settings::Mode::run, [this] {
          flush_printed();
          std::fflush(nullptr);
          if (const auto speak = std::exchange(last_words, nullptr)) speak();
      }) {}

void Runtime::flush_printed() {
    std::fwrite(device.printed.data(), 1, device.printed.size(), stdout);
    device.printed.clear();
}

void Runtime::reset(int number) {
    flush_printed();
    streams.host.join(streams.everything_on(number));
    order.host_waited(streams.host);
    reporter.release();
    streams.destroy_all(number);
    std::erase_if(captures, [&](const auto& capture) { return capture->origin.name.device == number; });
    handles = {};
    for (machine::Region& region : device.memory.regions()) {
        const bool allocated = !region.allocated_at.empty() || region.kind == machine::Region::Kind::heap;
        if (allocated && !region.freed && region.device == number && !pools.source_of(region)) {
            region.freed_at = detectors::current_host_stack();
            device.memory.release(region);
        }
    }
    device.loader.reset_variables();
    device.heap_in_use = 0;
    device_settings[number] = {};
    for (DeviceSettings& other : device_settings) other.peers[number] = false;
    // A process whose kernel has failed does not get its device back.
    if (sticky_error_ != cudaSuccess) sticky_error_ = cudaErrorDevicesUnavailable;
    unnoticed_error_ = cudaSuccess;
}

void Runtime::finish(int status) {
    reporter.release();
    if (!device.printed.empty()) {
        reporter.remark({{},
                         "A kernel printed something, but the program ended without waiting for it, so it "
                         "never appeared. "
                         "Call cudaDeviceSynchronize after the launch."});
    }
    // A program that gives up halfway need not tidy up, unless it gave up for want of memory.
    if (settings.mode != Settings::Mode::run || reporter.found_anything() ||
        (status != 0 && !ran_out_of_memory))
        return;
    require_no_leaks(true);
}

void Runtime::require_no_leaks(bool program_has_ended) {
    const auto is_pooled = [&](const machine::Region& region) { return pools.source_of(region) != nullptr; };
    if (const auto leak = detectors::find_leak(sources, device.memory, is_pooled)) reporter.report(*leak);
    if (const auto leak = handles.find_leak(sources, program_has_ended)) reporter.report(*leak);
}

Activity Runtime::stop_counting() {
    reporter.release();
    Counting counted = std::exchange(counting_, std::nullopt).value_or(Counting{});
    std::vector<machine::HostStack> stacks = counted.launch_stacks;
    stacks.insert(stacks.end(), counted.call_stacks.begin(), counted.call_stacks.end());
    stacks.insert(stacks.end(), counted.step_stacks.begin(), counted.step_stacks.end());
    sources.prepare(stacks);
    auto stack = stacks.begin();
    for (LaunchCount& launch : counted.activity.launches) launch.where = sources.position(*stack++);
    for (CallCount& call : counted.activity.calls) call.where = sources.position(*stack++);
    std::map<const detectors::StreamName*, std::string> labels;
    auto stream = counted.step_streams.begin();
    for (Step& step : counted.activity.steps) {
        step.where = sources.position(*stack++);
        const auto [label, is_new] = labels.try_emplace(*stream++);
        if (is_new && label->first) label->second = detectors::stream_label(sources, *label->first);
        step.stream = label->second;
    }
    return std::move(counted.activity);
}

Runtime& process_runtime() {
    static auto* const runtime = new Runtime(Settings::from_environment());
    return *runtime;
}

}  // namespace warpbook::simulator::runtime
