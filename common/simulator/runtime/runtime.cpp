#include "simulator/runtime/runtime.hpp"

#include <cstdlib>
#include <utility>

#include "simulator/interface/settings.hpp"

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
      reporter({settings.system_folders, settings.addr2line}, settings.mode != Settings::Mode::run, devices) {
}

void Runtime::check_host_access(std::uint64_t address, std::uint64_t bytes, wording::HostUse use) {
    const auto finding = host_detectors.accesses.accessed(address, bytes, use);
    if (!finding) return;
    if (finding->kind() == report::Kind::device_pointer || finding->kind() == report::Kind::use_after_free)
        reporter.report_and_exit(*finding);
    reporter.report(*finding);
}

void Runtime::reset_device(int number) {
    devices.flush_printed();
    host_detectors.stream_order.host_waited(streams.host_waited(streams.everything_on(number)));
    reporter.release();
    streams.destroy_all(number);
    graphs.drop_captures([&](const Capture& capture) { return capture.origin.name.device == number; });
    host_detectors.handles = {};
    devices.reset(number, [&](const machine::Region& region) { return pools.source_of(region) != nullptr; });
}

void Runtime::finish(int status) {
    reporter.release();
    if (devices.has_unflushed_output()) {
        reporter.remark({{},
                         "A kernel printed something, but the program ended without waiting for it, so it "
                         "never appeared. Call cudaDeviceSynchronize after the launch."});
    }
    // A program that gives up halfway need not tidy up, unless it gave up for want of memory.
    if (settings.mode != Settings::Mode::run || reporter.found_anything() ||
        (status != 0 && !devices.ran_out_of_memory()))
        return;
    require_no_leaks(true);
}

void Runtime::require_no_leaks(bool program_has_ended) {
    const auto is_pooled = [&](const machine::Region& region) { return pools.source_of(region) != nullptr; };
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
