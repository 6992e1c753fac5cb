#include "operands.hpp"

#include <cmath>
#include <cstdio>
#include <vector>

using Values = std::vector<Bits>;

struct Operands {
    std::vector<Values> rows;
    mutable bool printed = false;
};

void print_operands(const char* name, const Operands& operands) {
    if (operands.printed) return;
    operands.printed = true;
    std::printf("operands %s =", name);
    for (const Values& row : operands.rows) {
        for (size_t i = 0; i < row.size(); ++i) std::printf("%c%llx", i == 0 ? ' ' : ',', row[i]);
    }
    std::printf("\n");
}

int row_count(const Operands& operands) {
    return static_cast<int>(operands.rows.size());
}

Bits operand(const Operands& operands, int row, int column) {
    const Values& values = operands.rows[row];
    return column < static_cast<int>(values.size()) ? values[column] : 0;
}

namespace {

Values operator+(Values values, const Values& more) {
    values.insert(values.end(), more.begin(), more.end());
    return values;
}

Operands operator+(Operands operands, const Operands& more) {
    operands.rows.insert(operands.rows.end(), more.rows.begin(), more.rows.end());
    return operands;
}

// Every way to take one value from each column.
Operands every(const std::vector<Values>& columns) {
    Operands result{{Values{}}};
    for (const Values& column : columns) {
        Operands longer;
        for (const Values& row : result.rows) {
            for (const Bits value : column) longer.rows.push_back(row + Values{value});
        }
        result = longer;
    }
    return result;
}

// One more column, which goes round `values`.
Operands cycled(Operands operands, const Values& values) {
    for (size_t i = 0; i < operands.rows.size(); ++i) operands.rows[i].push_back(values[i % values.size()]);
    return operands;
}

Bits scramble(Bits seed) {
    seed = (seed + 1) * 0x9e3779b97f4a7c15;
    seed = (seed ^ (seed >> 31)) * 0xd6e8feb86659fd93;
    return seed ^ (seed >> 32);
}

constexpr Bits ones(int width) {
    return ~Bits{0} >> (64 - width);
}

constexpr Bits top(int width) {
    return Bits{1} << (width - 1);
}

Values patterns_of(int width) {
    return {0x1234567fedcba987 & ones(width - 1), (0xf1e2d3c4b5a69788 & ones(width)) | top(width)};
}

Values few_integers(int width) {
    return {0, 1, 7, top(width) - 1, top(width), ones(width)};
}

Values integers(int width) {
    return few_integers(width) + patterns_of(width) + Values{top(width / 2 + 1), ones(width) - 2};
}

// Adds the limits of each narrower type, and values at or just past a tie of each floating-point type.
Operands many_integers(int width) {
    Values values = integers(width);
    for (const int narrower : {8, 16, 32}) {
        if (narrower >= width) break;
        values = values + Values{top(narrower) - 1, top(narrower), ones(narrower),
                                 -top(narrower) & ones(width), ~top(narrower) & ones(width)};
    }
    for (const int digits : {11, 24, 53}) {
        if (digits >= width) break;
        const Bits tie = top(digits + 1) + 1;
        values = values + Values{tie, tie + 2, -tie & ones(width), (tie << (width - digits - 2)) + 1};
    }
    return every({values});
}

Operands integer_triples(int width, int third_width) {
    return cycled(every({integers(width), integers(width)}),
                  few_integers(third_width) + Values{patterns_of(third_width)[1]});
}

bool is_bad_division(const Values& row, int width) {
    return row[1] == 0 || (row[0] == top(width) && row[1] == ones(width));
}

Operands divisions(int width, bool bad) {
    Operands result;
    for (const Values& row : every({integers(width), integers(width)}).rows) {
        if (is_bad_division(row, width) == bad) result.rows.push_back(row);
    }
    return result;
}

struct Format {
    int width;
    int fraction;

    Bits sign() const { return top(width); }
    int bias() const { return static_cast<int>(ones(width - fraction - 2)); }
    Bits smallest_normal() const { return top(fraction + 1); }
    Bits infinity() const { return ones(width - 1) - ones(fraction); }
    bool is_nan(Bits bits) const { return (bits & ~sign()) > infinity(); }
    Values nans() const { return {infinity() + top(fraction) + 5, sign() + infinity() + 3}; }

    // Rounds toward zero, which needs no half-precision type on the host.
    Bits of(double value) const {
        const Bits negative = std::signbit(value) ? sign() : 0;
        if (value == 0) return negative;
        const int exponent = std::ilogb(value) > -bias() ? std::ilogb(value) : 1 - bias();
        if (exponent > bias()) return negative + infinity() - 1;
        const auto digits = static_cast<Bits>(std::ldexp(std::fabs(value), fraction - exponent));
        return negative + (static_cast<Bits>(exponent + bias() - 1) << fraction) + digits;
    }

    Values all_of(const std::vector<double>& numbers) const {
        Values values;
        for (const double number : numbers) values.push_back(of(number));
        return values;
    }

    // Between 1/8 and 2 in size, with a full fraction.
    Bits ordinary(Bits seed) const {
        const Bits random = scramble(seed);
        return (random & (sign() | ones(fraction + 2))) + of(0.125);
    }
};

constexpr Format f16{16, 10}, bf16{16, 7}, f32{32, 23}, f64{64, 52};

Values few_edges(Format f) {
    return {0,          f.sign(), f.sign() + f.smallest_normal() - 1, f.of(1) + 1, f.of(-0.3), f.infinity(),
            f.nans()[0]};
}

Values finite_edges(Format f) {
    return {0,
            f.sign(),
            1,
            f.sign() + f.smallest_normal() - 1,
            f.smallest_normal(),
            f.of(1),
            f.of(-1),
            f.of(1) + 1,
            f.of(3),
            f.infinity() - 1};
}

Values infinities(Format f) {
    return {f.infinity(), f.sign() + f.infinity()};
}

Values edges(Format f) {
    return finite_edges(f) + infinities(f) + f.nans();
}

Values numbers(Format f) {
    Values values = finite_edges(f) + infinities(f) + f.all_of({0.5, 2, 4, 10, -2.5}) + Values{f.of(1) - 1};
    for (int i = 0; i < 12; ++i) values.push_back(f.ordinary(i));
    return values;
}

Operands ordinary_rows(Format f, int count, int columns) {
    Operands result{std::vector<Values>(count)};
    for (int i = 0; i < count * columns; ++i) result.rows[i / columns].push_back(f.ordinary(100 + i));
    return result;
}

// Which of two double-precision NaNs comes through depends on the order that the assembler gives them.
Operands without_nan_pairs(Format f, const Operands& operands) {
    Operands result;
    for (const Values& row : operands.rows) {
        int nans = 0;
        for (const Bits value : row) nans += f.is_nan(value);
        if (f.width < 64 || nans < 2) result.rows.push_back(row);
    }
    return result;
}

// Ties, and results on either side of the smallest normal number and of the largest number.
Operands rounding_pairs(Format f) {
    const Bits one = f.of(1), half_ulp = f.of(std::ldexp(1, -f.fraction - 1)), normal = f.smallest_normal();
    return Operands{{{one, half_ulp},
                     {one + 1, half_ulp},
                     {f.sign() + one, f.sign() + half_ulp},
                     {one, half_ulp + 1},
                     {one + 1, f.of(1.5)},
                     {normal, one - 1},
                     {normal + 1, one - 2},
                     {normal + 1, f.sign() + normal},
                     {3, f.of(0.5)},
                     {1, f.of(2)},
                     {f.sign() + f.infinity() - 1, f.of(2)}}};
}

Operands float_pairs(Format f, const Values& values) {
    return without_nan_pairs(f, every({values, values})) + rounding_pairs(f) + ordinary_rows(f, 10, 2);
}

// The written rows come out wrong if the product is rounded, or the sum is rounded twice.
Operands float_triples(Format f, const Values& values) {
    const Bits one = f.of(1), largest = f.infinity() - 1;
    const Values addends = f.all_of({0, -0.0, -1, 0.3}) + infinities(f) + Values{1, f.nans()[1], largest};
    return without_nan_pairs(f, cycled(every({values, values}), addends)) + ordinary_rows(f, 10, 3) +
           Operands{{{one + 1, one + 1, f.sign() + one + 2},
                     {one + 1, one - 2, f.of(-1)},
                     {largest, f.of(2), f.sign() + largest},
                     {one + 1, f.of(1.5), f.sign() + 1},
                     {one + 1, f.of(1.5), f.sign() + f.smallest_normal()},
                     {one, one, f.of(-1)},
                     {f.smallest_normal(), one - 1, 0},
                     {f.smallest_normal() + 1, one - 2, 0}}};
}

// Two rows of 16-bit values side by side.
Operands packed(const Operands& halves) {
    Operands result;
    const size_t count = halves.rows.size();
    for (size_t i = 0; i < (count + 1) / 2; ++i) {
        Values row = halves.rows[i];
        for (size_t j = 0; j < row.size(); ++j) row[j] |= halves.rows[count - 1 - i][j] << 16;
        result.rows.push_back(row);
    }
    return result;
}

Operands near_integers(Format f) {
    Values values =
        edges(f) + f.all_of({0.5, -0.5, 1.5, -1.5, 2.5, -2.5, 0.75, -0.25, 1000.7}) + Values{f.of(0.5) - 1};
    for (const int power : {7, 8, 15, 16, 31, 32, 63, 64}) {
        if (power > f.bias()) break;
        const Bits limit = f.of(std::ldexp(1, power));
        values = values + Values{limit - 1, limit, f.sign() + limit + 1};
    }
    return every({values});
}

// Ties of the narrower format at one, at its overflow, at its smallest normal number and at its underflow.
Values ties(Format wide, Format narrow) {
    const double half_ulp = std::ldexp(1, -narrow.fraction - 1);
    const double normal = std::ldexp(1, 1 - narrow.bias());
    Values values;
    for (const Bits tie :
         wide.all_of({1 + half_ulp, -1 - 3 * half_ulp, std::ldexp(2 - half_ulp, narrow.bias()),
                      normal * (1 - half_ulp), -normal * half_ulp})) {
        values = values + Values{tie - 1, tie, tie + 1};
    }
    return values;
}

Operands arguments(Format f) {
    return every({edges(f) + f.all_of({1e-5, 0.1, -0.3, 0.5, 0.7, -0.999, 1.5, 2, -1.75, 3.141592653589793,
                                       10, 33.3, 80, -95.5, 700, 1e6, 1e22})});
}

Operands argument_pairs(Format f) {
    const Values values = f.all_of({0, -0.0, 1, -3, 0.3, 7.5}) + Values{f.infinity(), f.nans()[0]};
    return without_nan_pairs(f, every({values, values})) + ordinary_rows(f, 6, 2);
}

Operands per_thread(Bits count) {
    Operands result;
    for (Bits i = 0; i < count; ++i) {
        result.rows.push_back({(scramble(i) & 0xffffff00) | i, (i * 14 + 5) % 32, scramble(i + 500) % 3});
    }
    return result;
}

Values shift_counts() {
    return {0, 1, 7, 15, 16, 17, 31, 32, 33, 63, 64, 65, 255, 256, 0x80000001, 0xffffffff};
}

Values positions(Bits width) {
    return {0, 1, 8, width - 5, width - 1, width, width + 1, 255};
}

}  // namespace

namespace operands {

#define INTEGER_SETS(width)                                                               \
    const Operands values_##width = many_integers(width);                                 \
    const Operands pairs_##width = every({integers(width), integers(width)});             \
    const Operands few_pairs_##width = every({few_integers(width), few_integers(width)}); \
    const Operands triples_##width = integer_triples(width, width);                       \
    const Operands swaps_##width = cycled(few_pairs_##width, patterns_of(width));         \
    const Operands divisions_##width = divisions(width, false);                           \
    const Operands bad_divisions_##width = divisions(width, true);                        \
    const Operands shifts_##width = every({patterns_of(width), shift_counts()})

#define FLOAT_SETS(format)                                                      \
    const Operands numbers_##format = every({numbers(format)});                 \
    const Operands values_##format = every({numbers(format) + format.nans()});  \
    const Operands pairs_##format = float_pairs(format, edges(format));         \
    const Operands few_pairs_##format = float_pairs(format, few_edges(format)); \
    const Operands triples_##format = float_triples(format, edges(format))

#define PACKED_SETS(format)                                         \
    const Operands numbers_##format##x2 = packed(numbers_##format); \
    const Operands values_##format##x2 = packed(values_##format);   \
    const Operands pairs_##format##x2 = packed(few_pairs_##format); \
    const Operands triples_##format##x2 = packed(float_triples(format, few_edges(format)))

INTEGER_SETS(16);
INTEGER_SETS(32);
INTEGER_SETS(64);
const Operands triples_16_32 = integer_triples(16, 32);
const Operands triples_32_64 = integer_triples(32, 64);

const Operands funnel_shifts = every({{0x89abcdef}, {0xf1234567}, shift_counts()});
const Operands selectors =
    every({{0x8372e150},
           {0x47b635a4},
           {0, 1, 2, 3, 0x3210, 0x7654, 0x0123, 0x5140, 0xba98, 0xfedc, 0x9d27, 0xffff6421}});
const Operands spans = every({positions(32), positions(32)});
const Operands searches =
    every({{0, 0xaaaaaaaa, 0x80f00301}, {0, 1, 9, 31}, {0, 1, 2, 5, 0xffffffff, 0xfffffffd}});
const Operands extracts_32 = every({patterns_of(32), positions(32), positions(32)});
const Operands extracts_64 = every({patterns_of(64), positions(64), positions(64)});
const Operands inserts_32 = every({{patterns_of(32)[0]}, {patterns_of(32)[1]}, positions(32), positions(32)});
const Operands inserts_64 = every({{patterns_of(64)[0]}, {patterns_of(64)[1]}, positions(64), positions(64)});
const Operands wild_extracts = every({{patterns_of(64)[1]}, {4, 256, 260}, {8, 256, 264}});
const Operands patterns{{{0x8192a3b4c5d6e7f8, 0x0f1e2d3c4b5a6978, 0xaaaaaaaa55555555},
                         {0x0123456776543210, 0xfedcba9889abcdef, 0x00ff00ff7f807f80}}};

FLOAT_SETS(f16);
FLOAT_SETS(bf16);
FLOAT_SETS(f32);
FLOAT_SETS(f64);
PACKED_SETS(f16);
PACKED_SETS(bf16);
const Operands few_triples_f32 = float_triples(f32, few_edges(f32));
const Operands choices_f32 = every({{1}, {2}, edges(f32)});
const Operands nans_f16 = every({f16.nans()});
const Operands nans_f32 = every({f32.nans()});
const Operands nans_f64 = every({f64.nans()});
const Operands nan_pairs_f64 = every({f64.nans(), f64.nans()});

const Operands whole_f16 = near_integers(f16);
const Operands whole_f32 = near_integers(f32);
const Operands whole_f64 = near_integers(f64);
const Operands narrowing_f32 = every({edges(f32) + ties(f32, f16) + ties(f32, bf16)});
const Operands narrowing_f64 = every({edges(f64) + ties(f64, f16) + ties(f64, f32)});
const Operands narrowing_pairs_f32 = cycled(narrowing_f32, few_edges(f32));

const Operands arguments_f32 = arguments(f32);
const Operands arguments_f64 = arguments(f64);
const Operands argument_pairs_f32 = argument_pairs(f32);
const Operands argument_pairs_f64 = argument_pairs(f64);
const Operands angles = every({f32.all_of({0, -0.0, 1e-3, 0.5, -1, 1.5707963, 2, 3.1415926, -4.5, 6.28}) +
                               infinities(f32) + f32.nans()});
const Operands wide_angles = every({f32.all_of({7, -20, 100, 200.5, -314})});
const Operands near_one = every({f32.all_of({0.51, 0.75, 0.999, 1, 1.001, 1.5, 1.99})});
const Operands far_from_one = every(
    {f32.all_of({0, -0.0, -1, 1e-40, 1e-20, 0.1, 0.5, 2, 3, 1024, 1e38}) + infinities(f32) + f32.nans()});
const Operands quotients = argument_pairs_f32 + every({{f32.of(1e30), f32.infinity()}, {f32.of(2e38)}});

const Operands lanes = per_thread(32);
const Operands threads = per_thread(96);

}  // namespace operands
