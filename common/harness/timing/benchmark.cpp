#include "harness/benchmark.hpp"

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "harness/buffers/numbers.hpp"
#include "harness/buffers/storage.hpp"
#include "harness/session/device.hpp"
#include "harness/session/session.hpp"
#include "harness/timing/stopwatch.hpp"

namespace warpbook::harness {
namespace {

using Row = report::Timing::Role;

// Not a std::exception: it must pass through whatever a check catches.
struct NoYardstick {
    std::string reason;
};

// The most elements that a timed case may have, or none if this run times nothing.
std::optional<std::int64_t> room_for(std::size_t bytes_per_element, int without_gpu) {
    Session& session = Session::current();
    // For a run under a tool that slows the GPU a hundredfold.
    if (std::getenv("WARPBOOK_UNTIMED") != nullptr) return std::nullopt;
    if (session.settings.probe && session.settings.run == Run::detect)
        session.send(report::Remark{.topic = report::timed_test_topic});
    if (session.settings.estimator) session.settings.estimator->skip_long_launches();
    if (session.settings.run == Run::measure) {
        std::size_t free_bytes = 0;
        std::size_t total_bytes = 0;
        require(cudaMemGetInfo(&free_bytes, &total_bytes));
        return static_cast<std::int64_t>(free_bytes / 4 / bytes_per_element);
    }
    if (session.settings.run == Run::detect || session.settings.gpu_follows || session.will_fail())
        return std::nullopt;
    session.values_only_at = session.case_names.size();
    return without_gpu;
}

constexpr int large_elements = 1 << 24;

// Once for a check.
bool affords_large(std::size_t bytes_per_element, std::int64_t wanted, int without_gpu) {
    Session& session = Session::current();
    const bool has_quick_reference = without_gpu >= 1 << 20;
    return wanted > large_elements && bytes_per_element <= 16 && has_quick_reference &&
           !std::exchange(session.trials.has_tried_large, true);
}

// Halving keeps all that a check may rely on: signs, zeros and symmetry.
void write_other_values(const Storage& buffer) {
    const Values& values = buffer.initial();
    if (values.size == 0 || values.type.number != ElementType::Number::real) return;
    with_number_type(values.type, [&]<typename Number>(Number) {
        std::vector<Number> halves(values.numbers());
        for (std::size_t index = 0; index < halves.size(); ++index)
            halves[index] = static_cast<Number>(number_at(values, index) / 2);
        buffer.write(halves.data());
    });
}

void try_in_simulator(Work answer, Work verify) {
    Session& session = Session::current();
    if (session.trials.current == Trial::repeated) {
        for (const Storage* buffer : session.buffers) write_other_values(*buffer);
        answer();
        wait_for_device();
        for (const Storage* buffer : session.buffers) buffer->reset();
        session.trials.is_second_call = true;
    }
    answer();
    verify();
}

std::string processor_name() {
    std::string name = "CPU";
    if (std::FILE* file = std::fopen("/proc/cpuinfo", "r")) {
        char line[256];
        char model[sizeof line];
        while (name == "CPU" && std::fgets(line, sizeof line, file)) {
            if (std::sscanf(line, "model name : %255[^\n]", model) == 1 && std::strcmp(model, "unknown") != 0)
                name = model;
        }
        std::fclose(file);
    }
    return name;
}

std::string gpu_name() {
    int device = 0;
    cudaDeviceProp properties{};
    require(cudaGetDevice(&device));
    require(cudaGetDeviceProperties(&properties, device));
    return properties.name;
}

void send_row(Row role, std::string_view label, Measurement measurement, Cost cost) {
    Session& session = Session::current();
    session.send(report::Timing{.role = role,
                                .label = std::string(label),
                                .workload = session.case_name(),
                                .hardware = role == Row::cpu_reference ? processor_name() : gpu_name(),
                                .median_ms = measurement.median_ms,
                                .spread = measurement.spread,
                                .bytes = cost.bytes,
                                .flops = cost.flops});
}

// A result can then be right only if the run that follows makes it so.
void reset_results() {
    for (const Storage* buffer : Session::current().buffers) {
        if (buffer->role() != Buffer::Role::input) buffer->reset();
    }
}

}  // namespace

Cases<int> timed_length(std::size_t bytes_per_element, int wanted, int without_gpu, std::string_view name) {
    Cases<int> cases;
    const auto add = [&](std::int64_t most, int extra, Trial trial) {
        int n = wanted;
        while (n > most && n > 1) n /= 2;
        cases.add(n + extra, text(name, " = ", n + extra), trial);
    };
    add(without_gpu, 0, Trial::repeated);
    if (affords_large(bytes_per_element, wanted, without_gpu))
        add(large_elements, large_elements / 16, Trial::large);
    if (const auto room = room_for(bytes_per_element, without_gpu)) add(*room, 0, Trial::ordinary);
    return cases;
}

Cases<Shape> timed_shape(std::size_t bytes_per_element, Shape wanted, int without_gpu) {
    Cases<Shape> cases;
    const auto add = [&](std::int64_t most, Trial trial) {
        Shape shape = wanted;
        while (Extent(shape).elements() > std::max<std::int64_t>(most, 1))
            (shape.width > shape.height ? shape.width : shape.height) /= 2;
        while (trial == Trial::large && Extent(shape).elements() <= most)
            shape.height += std::max(shape.height / 16, 1);
        cases.add(shape, case_name(shape), trial);
    };
    add(without_gpu, Trial::repeated);
    if (affords_large(bytes_per_element, Extent(wanted).elements(), without_gpu))
        add(large_elements, Trial::large);
    if (const auto room = room_for(bytes_per_element, without_gpu)) add(*room, Trial::ordinary);
    return cases;
}

bool Benchmark::on_gpu() const {
    return Session::current().settings.run == Run::measure;
}

bool Benchmark::only_estimates() {
    return Session::current().settings.estimator != nullptr;
}

void Benchmark::time_cpu(Work reference) const {
    if (Session::current().trials.current != Trial::ordinary || only_estimates()) return reference();
    send_row(Row::cpu_reference, "CPU reference", time_on_cpu(reference), cost_);
}

void Benchmark::kernel(Work answer, Work verify, std::string_view label) const {
    if (Session::current().trials.current != Trial::ordinary) try_in_simulator(answer, verify);
    if (!on_gpu()) return;
    if (simulator::Probe* estimator = Session::current().settings.estimator) {
        estimator->skip_long_launches();
        answer();  // It may keep something from its first call, as it does when it is timed.
        return send_row(Row::kernel, label, {estimator->estimate([&] { answer(); })}, cost_);
    }
    const Measurement measurement = time_on_gpu(
        answer, [] { reset_results(); }, cost_.is_sustained);
    verify();
    send_row(Row::kernel, label, measurement, cost_);
}

void Benchmark::with_transfers(Work answer) const {
    if (!on_gpu() || only_estimates()) return;
    std::vector<const Storage*> uploads;
    std::vector<std::pair<const Storage*, Bytes>> downloads;
    for (const Storage* buffer : Session::current().buffers) {
        if (buffer->memory() != Memory::device) continue;
        const Buffer::Role role = buffer->role();
        if (role == Buffer::Role::input || role == Buffer::Role::in_out) uploads.push_back(buffer);
        if (role == Buffer::Role::output || role == Buffer::Role::in_out) {
            downloads.emplace_back(buffer, uninitialised_bytes(buffer->packed_bytes()));
        }
    }
    const auto round_trip = [&] {
        for (const Storage* buffer : uploads) buffer->write_initial();
        answer();
        require(cudaDeviceSynchronize());
        for (const auto& [buffer, bytes] : downloads) buffer->read(bytes.get());
    };
    send_row(Row::with_transfers, "kernel with transfers", time_on_gpu(round_trip, [] {}), cost_);
}

void Benchmark::yardstick(std::string_view label, Work work) const {
    yardstick(label, work, [] {});
}

void Benchmark::yardstick(std::string_view label, Work work, Work verify) const {
    if (!on_gpu() || only_estimates()) return;
    Session& session = Session::current();
    session.yardstick = label;
    try {
        const Measurement measurement = time_on_gpu(
            work, [] { reset_results(); }, cost_.is_sustained);
        verify();
        send_row(Row::yardstick, label, measurement, cost_);
    } catch (const NoYardstick& missing) {
        session.send(report::Remark{.text = text(label, " was not timed: ", missing.reason),
                                    .topic = report::untimed_yardstick_topic});
    }
    session.yardstick.clear();
}

void Benchmark::device_copy() const {
    if (!on_gpu() || only_estimates()) return;
    if (cost_.bytes < 2) Session::current().blame_check("device_copy() needs the Benchmark's bytes.");
    // A copy reads each byte and writes it. Whole sectors keep it at its best.
    const std::size_t bytes = (static_cast<std::size_t>(cost_.bytes / 2) + 511) / 512 * 512;
    const Allocation from(Memory::device, bytes);
    const Allocation to(Memory::device, bytes);
    from.fill(0, bytes, 0x5A);
    const auto copy = [&] {
        require(cudaMemcpyAsync(to.start(), from.start(), bytes, cudaMemcpyDeviceToDevice));
    };
    send_row(Row::yardstick, report::device_copy_label, time_on_gpu(copy, [] {}), {.bytes = 2.0 * bytes});
}

void* detail::yardstick_address(const char* name) {
    static void* library = nullptr;  // Kept, because this call is inside the timed work.
    if (!library) {
        const char* path = std::getenv(report::yardsticks_variable);
        if (!path) throw NoYardstick{"this copy of the book does not have it."};
        library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    }
    void* address = library ? dlsym(library, name) : nullptr;
    if (!address) throw NoYardstick{library ? "this copy of the book does not have it." : dlerror()};
    return address;
}

}  // namespace warpbook::harness
