#include "harness/expect.hpp"

#include <cstring>

#include "harness/buffers/storage.hpp"
#include "harness/compare/comparison.hpp"
#include "harness/compare/explanation.hpp"
#include "harness/rules/activity_facts.hpp"
#include "harness/session/device.hpp"
#include "harness/session/session.hpp"
#include "harness/text.hpp"

// How instrumented host code tells the simulator that it reads memory.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" [[gnu::weak]] void __tsan_read_range(void* start, std::size_t bytes);

namespace warpbook::harness {
namespace {

// The reference may hold three bytes where the result holds one uchar3.
Values regrouped(std::string_view name, Values expected, const Values& got, const Tolerance& tolerance) {
    if (expected.numbers() != got.numbers()) {
        Session::current().blame_check(
            text(name, " holds ", got.numbers(), " numbers, but is compared with ", expected.numbers(), "."));
    }
    if (tolerance.magnitudes.size() > 1 && tolerance.magnitudes.size() != got.numbers()) {
        Session::current().blame_check(
            text("the tolerance for ", name, " has the wrong number of magnitudes."));
    }
    expected.size = got.size;
    expected.type.components = got.type.components;
    return expected;
}

std::vector<Comparison::Input> inputs_beside(const Storage& result) {
    constexpr std::size_t most = 2;  // More would not fit on a line.
    // A library's products take in whole rows and columns, so the input at the same place would mislead.
    const simulator::Activity* activity = Session::current().activity();
    const bool by_library = activity && last_library_routine(*activity);
    std::vector<Comparison::Input> inputs;
    for (const Storage* buffer : Session::current().buffers) {
        const bool is_before = buffer == &result && buffer->role() == Buffer::Role::in_out;
        if ((is_before || (buffer->role() == Buffer::Role::input && !by_library)) &&
            buffer->extent().is_like(result.extent()) && buffer->type().components == 1) {
            inputs.push_back({is_before ? buffer->name() + " before" : buffer->name(), buffer->initial()});
        }
    }
    return inputs.size() <= most ? inputs : std::vector<Comparison::Input>{};
}

bool has_half_input() {
    return std::ranges::any_of(Session::current().buffers, [](const Storage* buffer) {
        return buffer->role() != Buffer::Role::output && buffer->type().number == ElementType::Number::real &&
               buffer->type().number_bytes == 2;
    });
}

void judge(const Comparison& comparison, Alternatives alternatives) {
    if (comparison.is_right()) return;
    Session& session = Session::current();
    if (DiagramCollector* diagram_collector = session.diagram_collector();
        diagram_collector && comparison.got.size > 1) {
        const bool is_one_row = comparison.extent.rows() == 1 && !comparison.extent.column_major;
        diagram_collector->add_wrong_cells(
            comparison.counts(is_one_row ? Shape{8192, 1} : Shape{160, 160}).map);
    }
    session.fail(explain(comparison, alternatives, session.activity()));
}

}  // namespace

void expect_equal(const Buffer& result, Values expected, Alternatives alternatives) {
    expect_close(result, expected, {}, alternatives);
}

void expect_close(const Buffer& result, Values expected, const Tolerance& tolerance,
                  Alternatives alternatives) {
    const Session::Pause pause;
    settle();
    const Storage& storage = result.storage();
    simulator::Probe* probe = Session::current().settings.probe;
    if (probe && storage.memory() != Memory::host && storage.padded_bytes() > 0) {
        probe->require_initialized(storage.address(), storage.padded_bytes());
    }

    const Bytes bytes = uninitialised_bytes(storage.packed_bytes());
    storage.read(bytes.get());
    const Values got(bytes.get(), static_cast<std::size_t>(result.size()), storage.type());
    const bool is_in_out = storage.role() == Buffer::Role::in_out;
    judge({.name = storage.name(),
           .extent = storage.extent(),
           .got = got,
           .expected = regrouped(storage.name(), expected, got, tolerance),
           .tolerance = tolerance,
           .unwritten = storage.unwritten(),
           .started_as_poison = !is_in_out,
           .started_as = is_in_out ? storage.initial().data : nullptr,
           .inputs = inputs_beside(storage),
           .is_from_halves = has_half_input()},
          alternatives);
}

void expect_equal(std::string_view name, Values result, Values expected, Alternatives alternatives) {
    expect_close(name, result, expected, {}, alternatives);
}

void expect_close(std::string_view name, Values result, Values expected, const Tolerance& tolerance,
                  Alternatives alternatives) {
    const Session::Pause pause;
    settle();
    // Here the answer chose the length.
    const std::size_t wanted = expected.numbers() / result.type.components;
    expect(result.size == wanted,
           text("The length of ", name, " should be ", wanted, ", but it is ", result.size, "."));

    Extent extent(static_cast<std::int64_t>(result.size));
    if (result.size == 1) extent.dimensions = 0;
    judge({.name = std::string(name),
           .extent = extent,
           .got = result,
           .expected = regrouped(name, expected, result, tolerance),
           .tolerance = tolerance},
          alternatives);
}

void expect(bool condition, std::string_view message, report::Cause cause) {
    Session& session = Session::current();
    session.test.has_expectation = true;
    if (condition) return;
    session.fail({.cause = cause, .title = "Wrong result", .message = std::string(message)});
}

void expect_ready(const Buffer& result) {
    const Storage& storage = result.storage();
    Session& session = Session::current();
    if (storage.memory() == Memory::device) {
        session.blame_check(text(storage.name(), " is in device memory, which the host can never read."));
    }
    if (storage.padded_bytes() == 0) return;
    if (session.settings.probe) {
        if (__tsan_read_range) __tsan_read_range(storage.address(), storage.padded_bytes());
        return;
    }
    // Without concurrent managed access, even looking at managed memory too early is a crash.
    if (storage.memory() == Memory::managed) return;

    const Bytes early = uninitialised_bytes(storage.padded_bytes());
    std::memcpy(early.get(), storage.address(), storage.padded_bytes());
    wait_for_device();
    if (std::memcmp(early.get(), storage.address(), storage.padded_bytes()) == 0) return;
    session.fail({.cause = "stream-order/result-not-ready",
                  .title = "The result was not ready",
                  .message = text(storage.name(),
                                  " was still changing after your function had returned. "
                                  "Wait for the work that writes it before you return.")});
}

}  // namespace warpbook::harness
