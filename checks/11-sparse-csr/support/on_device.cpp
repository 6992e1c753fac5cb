#include "on_device.hpp"

#include <algorithm>
#include <tuple>

#include "csr_pictures.hpp"
#include "harness/buffers/storage.hpp"
#include "harness/rules/activity_facts.hpp"
#include "harness/session/device.hpp"
#include "harness/session/session.hpp"

namespace sparse {
namespace {

std::vector<int> counted_from(int base, std::vector<int> indices) {
    for (int& index : indices) index += base;
    return indices;
}

// Its first `count` elements must not be copies of uninitialised values.
template <typename Number>
std::vector<Number> result_of(const BufferOf<Number>& buffer, int count) {
    warpbook::simulator::Probe* probe = Session::current().settings.probe;
    if (probe && count > 0) probe->require_initialized(buffer.device(), count * sizeof(Number));
    return buffer.result();
}

void sort_rows(Matrix& matrix) {
    std::vector<std::pair<int, float>> entries(matrix.nnz());
    for (int k = 0; k < matrix.nnz(); ++k) entries[k] = {matrix.columns[k], matrix.values[k]};
    for (int row = 0; row < matrix.height; ++row) {
        std::stable_sort(entries.begin() + matrix.offsets[row], entries.begin() + matrix.offsets[row + 1],
                         [](const auto& left, const auto& right) { return left.first < right.first; });
    }
    for (int k = 0; k < matrix.nnz(); ++k) std::tie(matrix.columns[k], matrix.values[k]) = entries[k];
}

// Offsets that took several launches, such as a count and a scan, have no one line to blame.
warpbook::report::Position line_to_blame(const Fault& fault, const Buffer& buffer) {
    const warpbook::simulator::Activity* activity = Session::current().activity();
    if (activity && fault.array == Fault::Array::offsets && activity->launches.size() > 1) return {};
    return line_that_wrote(activity, buffer.storage().name());
}

[[noreturn]] void fail(const Fault& fault, const Buffer& buffer, const Matrix& got, const Matrix& right) {
    Session& session = Session::current();

    session.fail({.cause = "wrong-result/invalid-csr",
                  .title = fault.title,
                  .where = line_to_blame(fault, buffer),
                  .message = fault.message,
                  .pictures = pictures_of(fault, got, right)});
}

}  // namespace

CsrInput::CsrInput(const std::string& name, const Matrix& matrix, int index_base)
    : height(matrix.height),
      width(matrix.width),
      offsets(input(name + ".offsets", counted_from(index_base, matrix.offsets))),
      columns(input(name + ".columns", counted_from(index_base, matrix.columns))),
      values(input(name + ".values", matrix.values)) {}

Csr CsrInput::device() const {
    return {height,           width,          static_cast<int>(values.size()), offsets.device(),
            columns.device(), values.device()};
}

EmptyRows::EmptyRows(const std::string& name, int height)
    : height(height),
      offsets(huge_buffer<const int>(name + ".offsets", std::int64_t{height} + 1)),
      columns(huge_buffer<const int>(name + ".columns", 1)),
      values(huge_buffer<const float>(name + ".values", 1)) {}

CsrOutput::CsrOutput(const std::string& name, int height, std::int64_t room)
    : offsets(output<int>(name + ".offsets", height + 1)),
      columns(output<int>(name + ".columns", room)),
      values(output<float>(name + ".values", room)) {}

void expect_csr(const CsrOutput& result, const Wanted& wanted) {
    const Session::Pause pause;
    Session::current().test.has_expectation = true;
    settle();
    const Matrix& right = wanted.matrix;
    Matrix got{.height = right.height,
               .offsets = result_of(result.offsets, right.height + 1),
               .columns = result_of(result.columns, right.nnz()),
               .values = result_of(result.values, right.nnz())};
    if (const auto fault = offsets_fault(got, wanted)) fail(*fault, result.offsets, got, right);
    if (wanted.in_any_order) sort_rows(got);
    if (const auto fault = entries_fault(got, wanted)) {
        if (fault->array == Fault::Array::columns) fail(*fault, result.columns, got, right);
        fail(*fault, result.values, got, right);
    }
}

void expect_offsets(const BufferOf<int>& offsets, const Wanted& wanted) {
    const Session::Pause pause;
    Session::current().test.has_expectation = true;
    settle();
    const Matrix got{.offsets = result_of(offsets, wanted.matrix.height + 1)};
    if (const auto fault = offsets_fault(got, wanted)) fail(*fault, offsets, got, wanted.matrix);
}

bool is_slow_run() {
    return Session::current().settings.run == Run::detect;
}

bool is_counted_run() {
    return Session::current().settings.run == Run::count;
}

void done_by_hand(const Observation& run, const Buffer& output) {
    rule::never_calls(run, "cusparse", "The library has exercises of its own. Here, write the kernels.");
    rule::written_by_kernel(run, output);
}

}  // namespace sparse
