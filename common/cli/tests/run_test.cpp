// `run`, on programs as people bring them.
#include "base/strings.hpp"
#include "cli/tests/sandbox.hpp"

using namespace warpbook;
using namespace cli::testing;

TEST_SUITE_BEGIN("run");

TEST_CASE_FIXTURE(Sandbox, "a program has its own flags, arguments, input and output") {
    write("common/book.h", "#define GREETING \"hello\"\n");
    write("my include/extra.h", "#define EXTRA 2\n");
    write("work/a$b.cu", R"(#include <cstdio>
#include <extra.h>
#include "../common/book.h"
template <class F> __global__ void apply(F f) { printf("device %d\n", f()); }
int main(int argc, char** argv) {
    int read = 0;
    if (std::scanf("%d", &read) != 1) return 9;
    apply<<<1, 1>>>([=] __device__ { return read * FACTOR + EXTRA; });
    cudaDeviceSynchronize();
    std::printf("%s %d %s %s\n", GREETING, argc, argv[2], __FILE__);
})");
    const Reply reply =
        other_program({"sh", "-c", R"(echo 8 | "$WARPBOOK" run "$@" >out)", "sh", "work/a$b.cu", "-DFACTOR=5",
                       "-Imy include", "-O3", "-arch=sm_90", "--extended-lambda", "--use_fast_math",
                       "-lcublas", "-o", "a.out", "--", "one", "--json"});
    CHECK_REPLY(reply, 0, "✓ work/a$b.cu: no mistake found");
    CHECK(read("out") == "device 42\nhello 3 --json work/a$b.cu\n");
    CHECK_FALSE(fs::exists(root() / "a.out"));
}

TEST_CASE_FIXTURE(Sandbox, "a program may be several files, with device code across them") {
    write("main.cu", R"(#include <cstdio>
__device__ int twice(int);
extern "C" int from_c(void);
int from_cpp();
__global__ void show(int x) { printf("got %d\n", twice(x)); }
int main() { show<<<1, 1>>>(from_c() + from_cpp()); return cudaDeviceSynchronize(); })");
    write("twice.cu", "__device__ int twice(int x) { return 2 * x; }");
    write("old.c", "int from_c(void) { int new = 20; return new; }");
    write("new.cpp", "#include <omp.h>\nint from_cpp() { return omp_get_max_threads() > 0; }");
    CHECK_REPLY(
        warpbook({"run", "main.cu", "twice.cu", "old.c", "new.cpp", "-std=c++17", "-Xcompiler", "-fopenmp"}),
        0, "got 42");
    CHECK_REPLY(warpbook({"run", "main.cu", "twice.cu", "old.c", "-std=c++17", "-Xcompiler", "-fopenmp"}), 1,
                "main.cu:6 6 | int main()");
}

TEST_CASE_FIXTURE(Sandbox, "a finding has the user's line, also in a header") {
    write("kernels.cuh", "__global__ void fill(int* p) {\n    p[threadIdx.x] = 1;\n}\n");
    write("a.cu",
          "#include \"kernels.cuh\"\nint main() { int* p; cudaMalloc(&p, 8); fill<<<1, 3>>>(p); cudaFree(p); "
          "}");
    CHECK_REPLY(warpbook({"run", "a.cu", "--json=out.json"}), 1, " kernels.cuh:2 ");
    CHECK(contains(read("out.json"), R"("file": "kernels.cuh")"));
}

TEST_CASE_FIXTURE(Sandbox, "every way to fail has its exit code and its report") {
    const auto run = [&](const std::string& text, const std::string& in_report) {
        write("a.cu", text);
        Reply reply = warpbook({"run", "a.cu", "--json", "out.json", "--time-limit", "1"});
        CHECK_MESSAGE(contains(read("out.json"), in_report), read("out.json"));
        return reply;
    };
    CHECK_REPLY(run("int main() { return 3; }", R"("exit_code": 3)"), 1, "a.cu exited with code 3");
    CHECK_REPLY(run("int main() { return x; }", R"("kind": "compile-error")"), 1, "\"x\" is undefined");
    CHECK_REPLY(run("void f() {}", R"("kind": "compile-error")"), 1, "There is no main function");
    CHECK_REPLY(run("int main() {\nint x;\nreturn x % 1 + 1; }", R"("kind": "uninitialized")"), 1, "a.cu:3");
    CHECK_REPLY(run("int main() {\nfor (volatile int k = 0; k < 1;) {} }", R"("kind": "timeout")"), 1,
                "a.cu:2");

    const std::string unsupported =
        "int main(int argc, char**) {\nif (argc == N) cudaGraphicsUnregisterResource(0); }";
    CHECK_REPLY(run("#define N 1\n" + unsupported, R"("status": "not-judged")"), 2, "a.cu:3");
    CHECK_REPLY(run("#define N 2\n" + unsupported, R"("status": "passed")"), 0, "no mistake found");
}

TEST_SUITE_END();
