// CSR matrices in the harness's buffers, and what a check demands of one.
#pragma once

#include <string>

#include "csr_fault.hpp"
#include "exercises.hpp"
#include "harness/harness.hpp"

namespace sparse {

using namespace warpbook::harness;

// Its arrays are called NAME.offsets and so on.
struct CsrInput {
    CsrInput(const std::string& name, const Matrix& matrix, int index_base = 0);
    Csr device() const;

    int height;
    int width;
    BufferOf<const int> offsets;
    BufferOf<const int> columns;
    BufferOf<const float> values;
};

// For a loop over huge_lengths(): one column, and no entries.
struct EmptyRows {
    EmptyRows(const std::string& name, int height);
    Csr device() const { return {height, 1, 0, offsets.device(), columns.device(), values.device()}; }

    int height;
    SparseBuffer<const int> offsets;
    SparseBuffer<const int> columns;
    SparseBuffer<const float> values;
};

struct CsrOutput {
    CsrOutput(const std::string& name, int height, std::int64_t room);
    CsrArrays device() const { return {offsets.device(), columns.device(), values.device()}; }

    BufferOf<int> offsets;
    BufferOf<int> columns;
    BufferOf<float> values;
};

// Like expect_equal, but the verdict speaks of the format.
void expect_csr(const CsrOutput& result, const Wanted& wanted);
void expect_offsets(const BufferOf<int>& offsets, const Wanted& wanted);

// The unoptimised run is slow, so it takes smaller cases. Only the optimised one in the simulator feeds
// rules.
bool is_slow_run();
bool is_counted_run();

// Kernels made the output, and cuSPARSE did not.
void done_by_hand(const Observation& run, const Buffer& output);

}  // namespace sparse
