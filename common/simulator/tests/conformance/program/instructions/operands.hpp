// The sets of edge values on which instruction forms run. A row of a set holds the bits of a, b, c and e.
#pragma once

using Bits = unsigned long long;

struct Operands;

// Prints the set as `operands NAME = a,b a,b ...`, unless it has been printed before.
void print_operands(const char* name, const Operands& operands);
int row_count(const Operands& operands);
// Column 0 is a; a column that the set does not have is zero.
Bits operand(const Operands& operands, int row, int column);

namespace operands {

extern const Operands values_16, values_32, values_64;
extern const Operands pairs_16, pairs_32, pairs_64;
extern const Operands triples_16, triples_32, triples_64, triples_16_32, triples_32_64;
extern const Operands few_pairs_16, few_pairs_32, few_pairs_64, swaps_16, swaps_32, swaps_64;
extern const Operands divisions_16, divisions_32, divisions_64;
extern const Operands bad_divisions_16, bad_divisions_32, bad_divisions_64;

extern const Operands shifts_16, shifts_32, shifts_64, funnel_shifts, selectors, spans, searches;
extern const Operands extracts_32, extracts_64, inserts_32, inserts_64, wild_extracts, patterns;

// "values" include NaNs and "numbers" do not.
extern const Operands values_f16, values_bf16, values_f32, values_f64, values_f16x2, values_bf16x2;
extern const Operands numbers_f16, numbers_bf16, numbers_f32, numbers_f64, numbers_f16x2, numbers_bf16x2;
extern const Operands nans_f16, nans_f32, nans_f64, nan_pairs_f64;
extern const Operands pairs_f16, pairs_bf16, pairs_f32, pairs_f64;
extern const Operands few_pairs_f16, few_pairs_bf16, few_pairs_f32, few_pairs_f64;
extern const Operands triples_f16, triples_bf16, triples_f32, triples_f64, few_triples_f32;
extern const Operands pairs_f16x2, pairs_bf16x2, triples_f16x2, triples_bf16x2, choices_f32;
extern const Operands whole_f16, whole_f32, whole_f64, narrowing_f32, narrowing_f64, narrowing_pairs_f32;
extern const Operands arguments_f32, arguments_f64, argument_pairs_f32, argument_pairs_f64;
extern const Operands angles, wide_angles, near_one, far_from_one, quotients;

// One row per thread of a warp or of a block of three warps: a is distinct, b an odd lane number, c repeats.
extern const Operands lanes, threads;

}  // namespace operands
