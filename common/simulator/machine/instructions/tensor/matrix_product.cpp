// wmma.mma and mma.sync: d = a * b + c, by a whole warp.
#include <cmath>

#include "simulator/machine/instructions/arithmetic/non_finite.hpp"
#include "simulator/machine/instructions/arithmetic/number_formats.hpp"
#include "simulator/machine/instructions/tensor/tensor_cores.hpp"

namespace warpbook::simulator::machine {
namespace {

// Double holds every element, and every product of two that are narrower.
std::vector<double> numbers_in(const Matrix& matrix, ptx::Type type) {
    std::vector<double> numbers;
    numbers.reserve(matrix.size());
    for (const Datum& datum : matrix) {
        const auto whole = static_cast<std::int64_t>(datum.narrowed(type.bytes(), type.is_signed()).value);
        numbers.push_back(type.is_floating() ? real_from_bits(datum.value, type, false)
                                             : static_cast<double>(whole));
    }
    return numbers;
}

std::uint64_t bits_of_sum(double sum, ptx::Type type, bool saturate) {
    if (!type.is_floating())
        return static_cast<std::int64_t>(saturate ? std::clamp<double>(sum, INT32_MIN, INT32_MAX) : sum);
    return type.bits == 32 ? truncated_bits(sum) : bits_from_real(sum, type, {});
}

// An undefined element of a makes its row of the result undefined, and one of b its column. So a ragged tile
// may hold anything in the rows and columns whose results are thrown away.
void propagate_to_results(Matrix& d, const Matrix& a, const Matrix& b, ProductShape shape) {
    const auto mark_line = [&](const Datum& source, int first, int step, int count) {
        if (source.marks == repeated(defined)) return;
        for (int i = 0; i < count; ++i)
            d[first + i * step].marks = repeated(as_computed(source.worst_mark()));
    };
    for (int at = 0; at < shape.m * shape.n; ++at) mark_line(d[at], at, 0, 1);
    for (int at = 0; at < shape.k * shape.n; ++at) mark_line(b[at], at % shape.n, shape.n, shape.m);
    for (int at = 0; at < shape.m * shape.k; ++at) mark_line(a[at], at / shape.k * shape.n, 1, shape.n);
}

// d = a * b + c
struct Product {
    std::uint32_t a = 0, b = 0, c = 0, d = 0;  // In Function::fragments.
    int result_rows = 0;
    bool saturate = false;
};

// Finds the term at which each sum that is not finite became so. `sums` are those that the instruction
// started from.
void trace_sums(Warp& warp, const Op& op, ProductShape shape, const std::vector<double>& left,
                const std::vector<double>& right, const std::vector<double>& sums, const Matrix& results,
                ptx::Type type) {
    for (int at = 0; at < shape.m * shape.n; ++at) {
        if (results[at].marks != repeated(defined) ||
            std::isfinite(real_from_bits(results[at].value, type, false)))
            continue;
        double sum = sums[at];
        for (int k = 0; k < shape.k && !std::isnan(sum); ++k) {
            const std::array operands{left[at / shape.n * shape.k + k], right[k * shape.n + at % shape.n],
                                      sum};
            sum = std::fma(operands[0], operands[1], sum);
            const double rounded = real_from_bits(bits_of_sum(sum, type, false), type, false);
            if (std::isfinite(rounded)) continue;
            trace_operation(warp, {warp.site(op), warp.thread(0), "fma", type, operands, 3, rounded});
            sum = rounded;
        }
    }
}

void run_matrix_product(Warp& warp, const Op& op, Mask lanes, Product product) {
    const std::vector<Fragment>& fragments = warp.frame().function->fragments;
    const ProductShape shape{fragments[product.a].rows, fragments[product.b].columns,
                             fragments[product.a].columns};
    warp.launch.announce(&Observer::warp_synchronized, warp, lanes);
    const Matrix a = gather(warp, op, fragments[product.a], exchange::a);
    const Matrix b = gather(warp, op, fragments[product.b], exchange::b);
    Matrix d = gather(warp, op, fragments[product.c], exchange::c);
    const std::vector<double> left = numbers_in(a, fragments[product.a].type);
    const std::vector<double> right = numbers_in(b, fragments[product.b].type);
    const std::vector<double> starts = numbers_in(d, fragments[product.c].type);
    std::vector<double> sums = starts;
    for (int row = 0; row < shape.m; ++row) {
        for (int k = 0; k < shape.k; ++k) {
            for (int column = 0; column < shape.n; ++column) {
                double& sum = sums[row * shape.n + column];
                sum = std::fma(left[row * shape.k + k], right[k * shape.n + column], sum);
            }
        }
    }
    for (std::size_t at = 0; at < d.size(); ++at)
        d[at].value = bits_of_sum(sums[at], fragments[product.d].type, product.saturate);
    propagate_to_results(d, a, b, shape);
    if (warp.launch.non_finite && fragments[product.d].type.is_floating())
        trace_sums(warp, op, shape, left, right, starts, d, fragments[product.d].type);
    scatter(warp, fragments[product.d], d, product.result_rows);
    warp.launch.tensor_multiply_adds += d.size() * shape.k;
    // It takes as long to simulate as this many instructions, so it uses up as much of the budget.
    warp.add_instructions(d.size());
}

void decode_matrix_product(Decoder& decoder) {
    using enum Fragment::Role;
    decoder.take("mma");
    // How a and b lay in memory makes no difference to their fragments.
    decoder.take("row");
    decoder.take("col");
    decoder.take("rn");
    const ProductShape shape = take_shape(decoder);
    // The types are those of d, a, b and c; WMMA leaves out a and b if they are halves.
    constexpr ptx::Type half{ptx::Type::Class::real, 16};
    const bool all_named = decoder.type_count() == 4;
    const std::array types{decoder.type(0), all_named ? decoder.type(1) : half,
                           all_named ? decoder.type(2) : half, decoder.type(all_named ? 3 : 1)};
    const Product product{.a = add_fragment(decoder, 1, {a, shape, types[1]}),
                          .b = add_fragment(decoder, 2, {b, shape, types[2]}),
                          .c = add_fragment(decoder, 3, {accumulator, shape, types[3]}),
                          .d = add_fragment(decoder, 0, {accumulator, shape, types[0]}),
                          .result_rows = rows_of(decoder, 0, types[0]),
                          .saturate = !types[0].is_floating() && decoder.take("satfinite")};
    copy_fragment_to_exchange(decoder, 1, types[1], exchange::a);
    copy_fragment_to_exchange(decoder, 2, types[2], exchange::b);
    copy_fragment_to_exchange(decoder, 3, types[3], exchange::c);
    emit_whole_warp(decoder, with_data<run_matrix_product>(product));
    copy_result_fragment(decoder, types[0]);
}

const Family matrix_product_family = {
    {"wmma", decode_matrix_product, [](const Decoder& decoder) { return decoder.has("mma"); }},
    {"mma", decode_matrix_product}};

}  // namespace

}  // namespace warpbook::simulator::machine
