// WMMA, mma.sync and ldmatrix: which lane holds which element, and products whose sums are exact.
#include <cuda_bf16.h>
#include <mma.h>

#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

#include "../show.hpp"
#include "../topics.hpp"

namespace {

using namespace nvcuda::wmma;
using bf16 = __nv_bfloat16;

// Every tile lies in a square of this side.
constexpr int side = 48;
constexpr int lanes_shown[] = {0, 1, 4, 31};

template <class T>
class Managed {
public:
    explicit Managed(int count) {
        cudaMallocManaged(&data_, count * sizeof(T));
        std::memset(static_cast<void*>(data_), 0, count * sizeof(T));
    }
    Managed(const Managed&) = delete;
    ~Managed() { cudaFree(data_); }

    operator T*() const { return data_; }

private:
    T* data_ = nullptr;
};

template <class Use, int m, int n, int k, class T, class Layout>
using Fragment =
    fragment<Use, m, n, k, T, std::conditional_t<std::is_same_v<Use, accumulator>, void, Layout>>;

template <class T>
using Stored = std::conditional_t<std::is_same_v<T, precision::tf32>, float, T>;

template <class Layout>
constexpr layout_t layout_of = std::is_same_v<Layout, row_major> ? mem_row_major : mem_col_major;

template <class Use, int m, int n, int k, class T, class Layout>
__global__ void load_fragment(const Stored<T>* matrix, Stored<T>* held, bool through_shared) {
    __shared__ __align__(32) Stored<T> copy[side * side];
    for (int i = threadIdx.x; through_shared && i < side * side; i += warpSize) copy[i] = matrix[i];
    __syncwarp();
    Fragment<Use, m, n, k, T, Layout> tile;
    if constexpr (std::is_same_v<Use, accumulator>) {
        load_matrix_sync(tile, through_shared ? copy : matrix, side, layout_of<Layout>);
    } else {
        load_matrix_sync(tile, through_shared ? copy : matrix, side);
    }
    for (int i = 0; i < tile.num_elements; ++i) held[threadIdx.x * tile.num_elements + i] = tile.x[i];
}

// A load moves bits, so one matrix can hold each element's row in its first byte, and another its column.
template <class Use, int m, int n, int k, class T, class Layout>
std::string places(bool through_shared) {
    constexpr int count = Fragment<Use, m, n, k, T, Layout>::num_elements;
    const Managed<Stored<T>> matrix(side * side), rows(32 * count), columns(32 * count);
    const auto first_byte = [](Stored<T>& element) -> uint8_t& {
        return reinterpret_cast<uint8_t&>(element);
    };
    for (const bool of_rows : {true, false}) {
        const bool by_line = of_rows == std::is_same_v<Layout, row_major>;
        for (int i = 0; i < side * side; ++i) first_byte(matrix[i]) = by_line ? i / side : i % side;
        load_fragment<Use, m, n, k, T, Layout><<<1, 32>>>(matrix, of_rows ? rows : columns, through_shared);
        cudaDeviceSynchronize();
    }
    std::string text;
    for (const int lane : lanes_shown) {
        text += " lane " + std::to_string(lane) + ":";
        for (int i = lane * count; i < (lane + 1) * count; ++i)
            text += " " + std::to_string(first_byte(rows[i])) + "," + std::to_string(first_byte(columns[i]));
    }
    return text;
}

template <class Use, int m, int n, int k, class T>
void show_places(const char* name) {
    const std::string usual = places<Use, m, n, k, T, row_major>(false);
    std::printf("%s: %s =%s\n", current_section, name, usual.c_str());
    const auto compare = [&](const char* how, const std::string& other) {
        std::printf("%s: %s, %s =%s\n", current_section, name, how,
                    other == usual ? " the same" : other.c_str());
    };
    compare("column-major", places<Use, m, n, k, T, col_major>(false));
    compare("from shared memory", places<Use, m, n, k, T, row_major>(true));
}

template <int m, int n, int k, class T, class Sum, class LayoutA, class LayoutB>
__global__ void multiply(const Stored<T>* a, const Stored<T>* b, Sum* c) {
    fragment<matrix_a, m, n, k, T, LayoutA> left;
    fragment<matrix_b, m, n, k, T, LayoutB> right;
    fragment<accumulator, m, n, k, Sum> sum;
    load_matrix_sync(left, a, side);
    load_matrix_sync(right, b, side);
    load_matrix_sync(sum, c, side, layout_of<LayoutA>);
    mma_sync(sum, left, right, sum);
    store_matrix_sync(c, sum, side, layout_of<LayoutB>);
}

// Small whole numbers, which every type holds.
template <class T>
void scatter(T* values, int count, unsigned seed) {
    for (int i = 0; i < count; ++i) {
        const int value = static_cast<int>((i + seed) * 2654435761U >> 13 & 15) - 7;
        if constexpr (std::is_integral_v<T>) {
            values[i] = static_cast<T>(value);
        } else {
            values[i] = static_cast<T>(static_cast<float>(value));
        }
    }
}

template <class T>
double number(T value) {
    if constexpr (std::is_arithmetic_v<T>) {
        return value + 0.0;
    } else {
        return static_cast<float>(value) + 0.0;
    }
}

// The first values, and a sum in which every place has a weight of its own.
template <class T>
void show_digest(const T* values, int count) {
    const cudaError_t error = cudaDeviceSynchronize();
    if (error != cudaSuccess) return show_result(error);
    double digest = 0;
    for (int i = 0; i < count; ++i) digest += number(values[i]) * (i + 1);
    for (int i = 0; i < 6; ++i) std::printf(" %.10g", number(values[i]));
    std::printf(" ... %.17g\n", digest);
}

template <int m, int n, int k, class T, class Sum, class LayoutA, class LayoutB>
void show_product(const char* name) {
    const Managed<Stored<T>> a(side * side), b(side * side);
    const Managed<Sum> c(side * side);
    scatter<Stored<T>>(a, side * side, 1);
    scatter<Stored<T>>(b, side * side, 5000);
    scatter<Sum>(c, side * side, 9000);
    multiply<m, n, k, T, Sum, LayoutA, LayoutB><<<1, 32>>>(a, b, c);
    show_key(name);
    show_digest<Sum>(c, side * side);
}

template <int m, int n, int k, class T, class Sum>
void show_shape(const char* name) {
    section(name);
    show_places<matrix_a, m, n, k, T>("A");
    show_places<matrix_b, m, n, k, T>("B");
    show_places<accumulator, m, n, k, Sum>("C");
    show_product<m, n, k, T, Sum, row_major, col_major>("rows times columns");
    show_product<m, n, k, T, Sum, col_major, row_major>("columns times rows");
}

// The first element of a * b + c, where only the first element of each is not zero.
template <int k, class T, class Sum>
void show_corner(Stored<T> a, Stored<T> b, Sum c) {
    const Managed<Stored<T>> left(side * side), right(side * side);
    const Managed<Sum> sum(side * side);
    left[0] = a, right[0] = b, sum[0] = c;
    multiply<16, 16, k, T, Sum, row_major, row_major><<<1, 32>>>(left, right, sum);
    cudaDeviceSynchronize();
    show_bytes(&sum[0], sizeof(Sum));
}

#define SHOW_CORNER(...) (show_key(#__VA_ARGS__), show_corner __VA_ARGS__)

// Each lane has four registers of each operand, or two doubles, of which a form uses the first few.
#define MMA_KERNEL(name, Register, type, text)                                                  \
    __global__ void name(const void* a, const void* b, void* c) {                               \
        asm volatile("{ .reg ." type                                                            \
                     " a<4>, b<4>, c<4>;\n"                                                     \
                     "ld." type " a0, [%0]; ld." type " b0, [%1]; ld." type                     \
                     " c0, [%2];\n"                                                             \
                     "ld." type " a1, [%0 + %3]; ld." type " b1, [%1 + %3]; ld." type           \
                     " c1, [%2 + %3];\n"                                                        \
                     "ld." type " a2, [%0 + %4]; ld." type                                      \
                     " c2, [%2 + %4];\n"                                                        \
                     "ld." type " a3, [%0 + %5]; ld." type                                      \
                     " c3, [%2 + %5];\n"                                                        \
                     "mma.sync.aligned." text                                                   \
                     ";\n"                                                                      \
                     "st." type " [%2], c0; st." type                                           \
                     " [%2 + %3], c1;\n"                                                        \
                     "st." type " [%2 + %4], c2; st." type " [%2 + %5], c3; }"                  \
                     :                                                                          \
                     : "l"(static_cast<const Register*>(a) + 4 * threadIdx.x),                  \
                       "l"(static_cast<const Register*>(b) + 4 * threadIdx.x),                  \
                       "l"(static_cast<Register*>(c) + 4 * threadIdx.x), "n"(sizeof(Register)), \
                       "n"(2 * sizeof(Register)), "n"(3 * sizeof(Register))                     \
                     : "memory");                                                               \
    }
#define C2 "{c0, c1}"
#define C4 "{c0, c1, c2, c3}"
#define A1_B1 ", {a0}, {b0}, "
#define A2_B1 ", {a0, a1}, {b0}, "
#define A4_B2 ", {a0, a1, a2, a3}, {b0, b1}, "

MMA_KERNEL(k8_f16, int, "b32", "m16n8k8.row.col.f16.f16.f16.f16 " C2 A2_B1 C2)
MMA_KERNEL(k16_f16, int, "b32", "m16n8k16.row.col.f16.f16.f16.f16 " C2 A4_B2 C2)
MMA_KERNEL(k8_f16_f32, int, "b32", "m16n8k8.row.col.f32.f16.f16.f32 " C4 A2_B1 C4)
MMA_KERNEL(k16_f16_f32, int, "b32", "m16n8k16.row.col.f32.f16.f16.f32 " C4 A4_B2 C4)
MMA_KERNEL(k8_bf16, int, "b32", "m16n8k8.row.col.f32.bf16.bf16.f32 " C4 A2_B1 C4)
MMA_KERNEL(k16_bf16, int, "b32", "m16n8k16.row.col.f32.bf16.bf16.f32 " C4 A4_B2 C4)
MMA_KERNEL(k4_tf32, int, "b32", "m16n8k4.row.col.f32.tf32.tf32.f32 " C4 A2_B1 C4)
MMA_KERNEL(k8_tf32, int, "b32", "m16n8k8.row.col.f32.tf32.tf32.f32 " C4 A4_B2 C4)
MMA_KERNEL(m8_s8, int, "b32", "m8n8k16.row.col.s32.s8.s8.s32 " C2 A1_B1 C2)
MMA_KERNEL(k16_s8_u8, int, "b32", "m16n8k16.row.col.s32.s8.u8.s32 " C4 A2_B1 C4)
MMA_KERNEL(k32_u8_s8, int, "b32", "m16n8k32.row.col.satfinite.s32.u8.s8.s32 " C4 A4_B2 C4)
MMA_KERNEL(m8_f64, double, "f64", "m8n8k4.row.col.f64.f64.f64.f64 " C2 A1_B1 C2)

template <class T, class Sum>
void show_mma(void (*kernel)(const void*, const void*, void*)) {
    constexpr int count = 32 * 16;
    const Managed<T> a(count), b(count);
    const Managed<Sum> c(count);
    scatter<T>(a, count, 1);
    scatter<T>(b, count, 5000);
    scatter<Sum>(c, count, 9000);
    kernel<<<1, 32>>>(a, b, c);
    show_digest<Sum>(c, count);
}

#define SHOW_MMA(kernel, ...) (show_key(#kernel), show_mma<__VA_ARGS__>(kernel))

// Lane i points at row 5i mod 32 of a matrix in which element (r, c) is 100r + c.
#define LOAD_KERNEL(name, text)                                                                            \
    __global__ void name(uint32_t* held) {                                                                 \
        __shared__ __align__(16) uint16_t rows[32][8];                                                     \
        for (int column = 0; column < 8; ++column) rows[threadIdx.x][column] = 100 * threadIdx.x + column; \
        __syncwarp();                                                                                      \
        const uint16_t* row = rows[5 * threadIdx.x % 32];                                                  \
        uint32_t r[4] = {};                                                                                \
        asm volatile(text ";"                                                                              \
                     : "+r"(r[0]), "+r"(r[1]), "+r"(r[2]), "+r"(r[3])                                      \
                     : "r"(static_cast<unsigned>(__cvta_generic_to_shared(row))), "l"(row)                 \
                     : "memory");                                                                          \
        for (int i = 0; i < 4; ++i) held[4 * threadIdx.x + i] = r[i];                                      \
    }

LOAD_KERNEL(x1, "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%4]")
LOAD_KERNEL(x2, "ldmatrix.sync.aligned.m8n8.x2.shared::cta.b16 {%0, %1}, [%4]")
LOAD_KERNEL(x4, "ldmatrix.sync.aligned.x4.m8n8.shared.b16 {%0, %1, %2, %3}, [%4]")
LOAD_KERNEL(x2_generic, "ldmatrix.sync.aligned.m8n8.x2.b16 {%0, %1}, [%5]")
LOAD_KERNEL(x1_transposed, "ldmatrix.sync.aligned.m8n8.x1.trans.shared.b16 {%0}, [%4]")
LOAD_KERNEL(x4_transposed, "ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4]")
LOAD_KERNEL(
    x1_moved,
    "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%4]; movmatrix.sync.aligned.m8n8.trans.b16 %1, %0")

void show_loaded(void (*kernel)(uint32_t*)) {
    const Managed<uint32_t> held(32 * 4);
    kernel<<<1, 32>>>(held);
    cudaDeviceSynchronize();
    for (const int lane : lanes_shown) {
        std::printf(" lane %d:", lane);
        for (int i = 4 * lane; i < 4 * lane + 4; ++i) std::printf(" %u %u", held[i] & 0xffff, held[i] >> 16);
    }
    std::printf("\n");
}

#define SHOW_LOADED(kernel) (show_key(#kernel), show_loaded(kernel))

}  // namespace

void topic::wmma() {
    show_shape<16, 16, 16, half, float>("m16n16k16 f16 f32");
    show_shape<32, 8, 16, half, float>("m32n8k16 f16 f32");
    show_shape<8, 32, 16, half, float>("m8n32k16 f16 f32");
    show_shape<16, 16, 16, half, half>("m16n16k16 f16 f16");
    show_shape<32, 8, 16, half, half>("m32n8k16 f16 f16");
    show_shape<8, 32, 16, half, half>("m8n32k16 f16 f16");
    show_shape<16, 16, 16, bf16, float>("m16n16k16 bf16");
    show_shape<32, 8, 16, bf16, float>("m32n8k16 bf16");
    show_shape<8, 32, 16, bf16, float>("m8n32k16 bf16");
    show_shape<16, 16, 16, signed char, int>("m16n16k16 s8");
    show_shape<32, 8, 16, unsigned char, int>("m32n8k16 u8");
    show_shape<8, 32, 16, signed char, int>("m8n32k16 s8");
    show_shape<16, 16, 8, precision::tf32, float>("m16n16k8 tf32");
    show_shape<8, 8, 4, double, double>("m8n8k4 f64");

    section("edges");
    SHOW_CORNER(<16, half, float>(0x1p-24F, 0x1p-24F, 0));
    SHOW_CORNER(<16, half, float>(65504.F, 65504.F, 0));
    SHOW_CORNER(<16, half, float>(INFINITY, 0.F, 1));
    SHOW_CORNER(<16, half, float>(INFINITY, -2.F, 1));
    SHOW_CORNER(<16, half, float>(-1.F, 0.F, -0.F));
    SHOW_CORNER(<16, half, float>(0x3p-13F, 0x1p-12F, 1));
    SHOW_CORNER(<16, half, float>(-0x3p-13F, 0x1p-12F, -1));
    SHOW_CORNER(<16, half, half>(300.F, 300.F, 0.F));
    SHOW_CORNER(<16, half, half>(0x3p-6F, 0x1p-6F, 1.F));
    SHOW_CORNER(<16, half, half>(NAN, 1.F, 1.F));
    SHOW_CORNER(<16, bf16, float>(0x1p100F, 0x1p100F, 0));
    SHOW_CORNER(<8, precision::tf32, float>(0x1.007ffep0F, 1, 0));
    SHOW_CORNER(<16, signed char, int>(100, 100, INT32_MAX));
}

void topic::mma() {
    section("mma");
    SHOW_MMA(k8_f16, half, half);
    SHOW_MMA(k16_f16, half, half);
    SHOW_MMA(k8_f16_f32, half, float);
    SHOW_MMA(k16_f16_f32, half, float);
    SHOW_MMA(k8_bf16, bf16, float);
    SHOW_MMA(k16_bf16, bf16, float);
    SHOW_MMA(k4_tf32, float, float);
    SHOW_MMA(k8_tf32, float, float);
    SHOW_MMA(m8_s8, signed char, int);
    SHOW_MMA(k16_s8_u8, signed char, int);
    SHOW_MMA(k32_u8_s8, signed char, int);
    SHOW_MMA(m8_f64, double, double);
    section("ldmatrix");
    SHOW_LOADED(x1);
    SHOW_LOADED(x2);
    SHOW_LOADED(x4);
    SHOW_LOADED(x2_generic);
    SHOW_LOADED(x1_transposed);
    SHOW_LOADED(x4_transposed);
    SHOW_LOADED(x1_moved);
}
