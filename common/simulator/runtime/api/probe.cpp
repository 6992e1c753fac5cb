#include "simulator/interface/probe.hpp"

#include <algorithm>
#include <cstring>

#include "simulator/runtime/call.hpp"
#include "simulator/runtime/host/heap.hpp"
#include "simulator/wording/kernel_findings.hpp"

namespace warpbook::simulator::runtime {
namespace {

class RuntimeProbe final : public Probe {
public:
    explicit RuntimeProbe(Runtime& runtime) : runtime_(runtime) {}

    void label(const void* start, std::size_t bytes, const BufferLabel& label) override {
        machine::Shape shape{label.name, label.element_bytes, label.row_elements};
        if (label.has_leading_dimension) shape.used_elements = label.row_bytes / label.element_bytes;
        shape.column_major = label.column_major;
        machine::Region* region = runtime_.devices.memory().near(address_of(start));
        if (!region) return heap::label(address_of(start), bytes, shape);
        const std::uint64_t skipped = address_of(start) - region->address;
        region->address += skipped;
        region->data += skipped;
        region->marks += skipped;
        region->bytes = bytes;
        region->shape = shape;
        region->labelled = true;
        // What findings say of a pitch, in bytes and rows, would mislead about a leading dimension.
        region->pitch = label.has_leading_dimension ? 0 : label.pitch;
        region->row_bytes = label.row_bytes;
    }

    void label_stream(void* handle, const std::string& name) override {
        if (Stream* stream = runtime_.streams.stream(static_cast<cudaStream_t>(handle)))
            stream->name.creation.label = name;
    }

    std::vector<bool> written(const void* start, std::size_t bytes) override {
        const auto all = marks(start, bytes);
        if (all.empty() || !std::memchr(all.data(), machine::unwritten, all.size())) return {};
        std::vector<bool> written(bytes);
        for (std::size_t at = 0; at < all.size(); ++at) written[at] = all[at] != machine::unwritten;
        return written;
    }

    void require_initialized(const void* start, std::size_t bytes) override {
        const auto all = marks(start, bytes);
        const auto copied =
            std::ranges::find_if(all, [](machine::Mark mark) { return mark > machine::defined; });
        if (copied == all.end()) return;
        const machine::Region* region = runtime_.devices.memory().near(address_of(start));
        runtime_.reporter.report(wording::explain_undefined_result(
            runtime_.reporter.sources(), runtime_.devices.origin_of(*copied), region));
    }

    void require_no_leaks() override { runtime_.require_no_leaks(false); }

    void end_program(int status) override {
        runtime_.finish(status);
        if (status == 0) runtime_.require_no_leaks(true);
    }

    void expect(report::Kind kind) override { runtime_.reporter.expect(kind); }
    std::vector<report::Finding> take_expected() override { return runtime_.reporter.take_expected(); }
    void start_counting() override { runtime_.activity.start(); }
    Activity stop_counting() override {
        runtime_.reporter.release();
        return runtime_.activity.stop(runtime_.reporter.sources());
    }
    void map_touches() override { runtime_.activity.map_touches(); }
    void start_case() override { runtime_.page.start_case(); }
    void follow_values(bool is_on) override { runtime_.activity.follow_values(is_on); }

    void limit_instructions(std::uint64_t instructions) override {
        runtime_.instructions_left = instructions;
    }
    void sample_blocks() override {
        runtime_.sampled_run.emplace();
        runtime_.devices.memory().stop_poisoning();
    }
    Coverage coverage(const void* start, std::size_t bytes) override {
        return runtime_.sampled_run ? runtime_.sampled_run->ledger().of(address_of(start), bytes)
                                    : Coverage{};
    }

    void skip_long_launches() override { runtime_.estimator.skip_long_launches(); }
    double estimate(const std::function<void()>& work) override {
        Estimator& estimator = runtime_.estimator;
        const double start = estimator.start_afresh(runtime_.streams.everything());
        work();
        const double end = estimator.end_of_work(runtime_.streams.everything());
        if (runtime_.settings.profiles) report::send(estimator.take_profile(runtime_.reporter.sources()));
        return 1e3 * (end - start);
    }

    void before_exit(std::function<void()> on_exit) override {
        runtime_.reporter.set_on_exit(std::move(on_exit));
    }

private:
    // None for memory that has no marks.
    std::span<const machine::Mark> marks(const void* start, std::size_t bytes) {
        const machine::Region* region = runtime_.devices.memory().near(address_of(start));
        if (!region || !region->holds(address_of(start), bytes)) return {};
        const std::uint64_t offset = address_of(start) - region->address;
        region->detect_host_writes(offset, bytes);
        return {region->marks + offset, bytes};
    }

    Runtime& runtime_;
};

}  // namespace
}  // namespace warpbook::simulator::runtime

warpbook::simulator::Probe* warpbook_probe() {
    using namespace warpbook::simulator::runtime;
    static auto* const probe = new RuntimeProbe(process_runtime());
    return probe;
}
