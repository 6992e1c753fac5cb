// Device printf: its formats, its result, and when its output appears. It has no %zu, %hhd or %.*f: on a GPU
// these print wrong values or spoil the later arguments.
#include <cmath>
#include <cstdio>

#include "../topics.hpp"

#define PRINT(format, ...) printf("%s = [" format "]\n", "printf(" #format ", " #__VA_ARGS__ ")", __VA_ARGS__)

namespace {

__global__ void print_integers() {
    PRINT("%d %i %d", 0, -42, -2147483647 - 1);
    PRINT("%u %o %x %X", 4294967295U, 8U, 0xdeadbeefU, 0xabcU);
    PRINT("%#x %#o %#X", 255U, 8U, 0U);
    PRINT("%5d|%-5d|%05d|%+d|% d", 42, 42, -42, 42, 42);
    PRINT("%.4d|%8.4d|%.0d", 42, -42, 0);
    PRINT("%hd %hu %hx", 70000, 70000, -1);
    PRINT("%ld %lu %lx", -5000000000L, 18446744073709551615UL, 0x123456789abcdefUL);
    PRINT("%lld %llu %016llx", -9223372036854775807LL, 10000000000ULL, 0xabcULL);
    PRINT("%d %lld %d %f %c", 1, 2LL, 3, 4.0, '5');
    PRINT("%d %d %d", true, short{-3}, 'a');
    PRINT("%*d|%-*d|", 6, 42, 6, 42);
}

__global__ void print_floats() {
    PRINT("%f %f %f", 0.0, -0.0, 0.1F);
    PRINT("%.0f %.0f %.2f %.10f", 0.5, 1.5, 2.675, 0.1F);
    PRINT("%10.3f|%-10.3f|%010.3f|%+f|%#.0f", 3.14159, 3.14159, -3.14159, 1.0, 1.0);
    PRINT("%lf %f", 1e15, 1e-7);
    PRINT("%e %E %.2e", 12345.678, 1e-300, 0.0);
    PRINT("%g %g %g %G %#g %.17g", 100000.0, 1000000.0, 0.0001, 1e-5, 1.0, 0.1);
    PRINT("%a %A", 1.5, -0.1);
    PRINT("%f %e %g %f", INFINITY, -INFINITY, INFINITY, NAN);
    PRINT("%f", __int_as_float(0x7fffffff));
}

__global__ void print_text(const char* null) {
    char local[] = "local";
    __shared__ char shared[2];
    shared[0] = 's';
    shared[1] = '\0';
    PRINT("%c%c|%3c|%-3c|", 'o', 'k', 'x', 'y');
    PRINT("%s|%8s|%-8s|%.2s|%s|", "text", "text", "text", "text", "");
    PRINT("%s", local);
    PRINT("%s", shared);
    PRINT("%s", null);
    PRINT("%p %p", static_cast<const void*>(null), reinterpret_cast<void*>(0x1234));
    PRINT("%d%% %%d", 100);
    printf("a line in ");
    printf("two calls = whole\n");
    const int none = printf("no arguments = 100%%\n");
    const int three = printf("three arguments = %d %f %s\n", 1, 2.0, "3");
    printf("results = %d %d\n", none, three);
}

__global__ void print_word(int number) {
    printf("launch %d = printed\n", number);
}

}  // namespace

void topic::device_printf() {
    print_integers<<<1, 1>>>();
    print_floats<<<1, 1>>>();
    print_text<<<1, 1>>>(nullptr);
    cudaDeviceSynchronize();

    print_word<<<1, 1>>>(1);
    std::printf("host, before cudaDeviceSynchronize = printed\n");
    cudaDeviceSynchronize();
    std::printf("host, after cudaDeviceSynchronize = printed\n");
    print_word<<<2, 2>>>(2);
    cudaStreamSynchronize(nullptr);
    std::printf("host, after cudaStreamSynchronize = printed\n");
}
