// Runs a list of instruction forms, one thread per row of operands, and prints a line for each form:
//
//     FORM @ OPERANDS [~ TYPE ulp|relative|absolute BOUND] = RESULT RESULT ...
//
// A list is a struct with a function `list`, which is compiled twice. On the host each item launches the
// list's kernel with its own number and prints the results; on the device only the item with that number
// runs.
#pragma once

#include <cstring>

#include "operands.hpp"

struct Row {
    Bits a, b, c, e;
};

// Each thread's own piece of a memory space.
struct alignas(16) Cell {
    Bits words[2];
};

inline constexpr int most_threads = 128;

using FormKernel = void (*)(int form, const Row* rows, int count, Cell* cells, Bits* results);

struct Forms {
    // On the host, the number of the next item; on the device, how many items are still to be skipped.
    int number;
    FormKernel kernel;

    Row row;
    Bits result;
    Bits global, shared, local, generic_global, generic_shared, generic_local;
};

void print_form(Forms& forms, const char* form, const char* name, const Operands& operands,
                const char* error);

template <typename List>
__global__ void run_form(int form, const Row* rows, int count, Cell* cells, Bits* results) {
    __shared__ Cell shared[most_threads];
    Cell local{};
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    Forms forms{form,
                nullptr,
                rows[i],
                0,
                __cvta_generic_to_global(&cells[i]),
                __cvta_generic_to_shared(&shared[threadIdx.x]),
                __cvta_generic_to_local(&local),
                reinterpret_cast<Bits>(&cells[i]),
                reinterpret_cast<Bits>(&shared[threadIdx.x]),
                reinterpret_cast<Bits>(&local)};
    List::list(forms);
    results[i] = forms.result;
}

template <typename List>
void print_forms() {
    Forms forms{};
    forms.kernel = run_form<List>;
    List::list(forms);
}

template <typename T>
__device__ T from_bits(Bits bits) {
    T value;
    memcpy(static_cast<void*>(&value), &bits, sizeof value);
    return value;
}

template <typename T>
__device__ Bits to_bits(T value) {
    Bits bits = 0;
    memcpy(&bits, &value, sizeof value);
    return bits;
}

#ifdef __CUDA_ARCH__
#define LIST_ITEM(form, set, error, ...) \
    if (forms.number-- == 0) {           \
        __VA_ARGS__;                     \
    }
#else
#define LIST_ITEM(form, set, error, ...) print_form(forms, form, #set, operands::set, error)
#endif

// The PTX in `text` reads a, b and c and writes d, registers that are A, B, C and D bits wide.
#define PTX(form, set, error, D, A, B, C, address, prologue, text)                                    \
    LIST_ITEM(form, set, error,                                                                       \
              asm volatile("{\n.reg .b" #D " d; .reg .b" #A " a; .reg .b" #B " b; .reg .b" #C " c;\n" \
                           "cvt.u" #A ".u64 a, %1; cvt.u" #B ".u64 b, %2; cvt.u" #C                   \
                           ".u64 c, %3;\n" prologue text ";\ncvt.u64.u" #D " %0, d;\n}"               \
                           : "=l"(forms.result)                                                       \
                           : "l"(forms.row.a), "l"(forms.row.b), "l"(forms.row.c), "l"(address)       \
                           : "memory"))

#define SCRATCH ".reg .pred p, q; .reg .b16 h, k; .reg .b32 t, u; .reg .b64 x, y;\n"

// One instruction.
#define FORM(D, A, B, C, set, text) PTX(text, set, "", D, A, B, C, Bits{0}, "", text)
#define UNARY(width, set, opcode) FORM(width, width, width, width, set, opcode " d, a")
#define BINARY(width, set, opcode) FORM(width, width, width, width, set, opcode " d, a, b")
#define TERNARY(width, set, opcode) FORM(width, width, width, width, set, opcode " d, a, b, c")
#define APPROXIMATE(width, set, error, text) \
    PTX(text, set, error, width, width, width, width, Bits{0}, "", text)

// A few instructions, which may use the scratch registers and the operand e.
#define STEPS(D, A, B, C, set, text) \
    PTX(text, set, "", D, A, B, C, forms.row.e, SCRATCH ".reg .b32 e; cvt.u32.u64 e, %4;\n", text)

// A few instructions that use the thread's cell at address m. `space` is one of the addresses in Forms.
#define IN_MEMORY(space, D, A, set, text) \
    PTX(#space ": " text, set, "", D, A, A, A, forms.space, SCRATCH ".reg .b64 m; mov.b64 m, %4;\n", text)

// A C++ expression in a, b and c, which have type T.
#define EXPRESSION(T, set, error, ...)                                                          \
    LIST_ITEM(#__VA_ARGS__, set, error, [[maybe_unused]] const T a = from_bits<T>(forms.row.a); \
              [[maybe_unused]] const T b = from_bits<T>(forms.row.b);                           \
              [[maybe_unused]] const T c = from_bits<T>(forms.row.c); forms.result = to_bits(__VA_ARGS__))
