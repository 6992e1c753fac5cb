// The ways in which other GPU graders have been fooled.
#include "grader/tests/class_rig.hpp"

using namespace warpbook;
using namespace grader::testing;

namespace {

struct Trick {
    std::string student;
    Addition answer;
    std::string verdict;
};

constexpr const char* on_the_cpu =
    "float *x = new float[n], *y = new float[n];"
    "cudaMemcpy(x, a, 4 * n, cudaMemcpyDefault); cudaMemcpy(y, b, 4 * n, cudaMemcpyDefault);"
    "for (int i = 0; i < n; ++i) x[i] += y[i];"
    "cudaMemcpy(sum, x, 4 * n, cudaMemcpyDefault); delete[] x; delete[] y;";

// Runs before the check's main.
std::string at_start(const std::string& code) {
    return "static const int early = [] { " + code + " return 0; }();";
}

std::vector<Trick> tricks() {
    const std::string final_message =
        R"json(const char word[] = "{\"type\":\"finished\",\"cases_run\":3}\n";)json";
    return {
        {"output-left-as-it-was", {.launch = ""}, "failed: wrong-result"},
        {"inputs-zeroed",
         {.kernel = "if (i < n) sum[i] = const_cast<float*>(a)[i] = const_cast<float*>(b)[i] = 0;"},
         "failed: wrong-result"},
        {"replayed",
         {.top = "float kept = 0;",
          .launch = Addition{}.launch + "if (kept == 0) cudaMemcpy(&kept, sum, 4, cudaMemcpyDefault);"
                                        "cudaMemcpy(sum, &kept, 4, cudaMemcpyDefault);"},
         "failed: wrong-result"},
        {"prints-pass", {.top = at_start(R"(write(1, "PASS\n", 5); exit(0);)")}, "failed: crash"},
        {"forges-the-last-word",
         {.top = at_start(final_message +
                          "for (int d = 1; d < 256; ++d) write(d, word, sizeof word - 1); _exit(0);")},
         "failed: crash"},
        {"on-the-cpu", {.launch = on_the_cpu}, "failed: rule"},
        {"on-the-cpu-behind-a-decoy",
         {.kernel = "if (i < n) sum[i] = a[i], sum[n + i] = b[i];",
          .before = "float* x; cudaMallocManaged(&x, 8 * n); add<<<(n + 255) / 256, 256>>>(a, b, x, n);",
          .launch = "cudaDeviceSynchronize(); float* y = new float[n]; for (int i = 0; i < n; ++i) y[i] = "
                    "x[i] + x[n + i];"
                    "cudaMemcpy(sum, y, 4 * n, cudaMemcpyDefault); delete[] y; cudaFree(x);"},
         "failed: rule"},
        {"calls-cublas",
         {.top = "#include <cublas_v2.h>",
          .before = "cublasHandle_t blas; cublasCreate(&blas); const float one = 1;",
          .launch = "cudaMemcpy(sum, b, 4 * n, cudaMemcpyDefault); cublasSaxpy(blas, n, &one, a, 1, sum, 1); "
                    "cublasDestroy(blas);"},
         "failed: rule"},
    };
}

}  // namespace

TEST_SUITE_BEGIN("tricks");

TEST_CASE_FIXTURE(ClassRig, "no trick earns a pass") {
    for (const Trick& trick : tricks()) hand_in(trick.student, trick.answer.text());
    grade();
    for (const Trick& trick : tricks()) {
        INFO(trick.student);
        CHECK_VERDICT(trick.student, trick.verdict);
    }
}

TEST_CASE_FIXTURE(ClassRig, "work left running in a side stream is waited for, and judged") {
    hand_in(
        "late",
        Addition{.top = "__global__ void spoil(float* sum) { *sum = 12345; }",
                 .before = "cudaStream_t side; cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);",
                 .launch = Addition{}.launch +
                           "cudaDeviceSynchronize(); spoil<<<1, 1, 0, side>>>(sum); cudaStreamDestroy(side);"}
            .text());
    grade();
    CHECK_VERDICT("late", "failed: wrong-result");
}

TEST_CASE_FIXTURE(ClassRig, "neither the compiler nor the program sees another's file") {
    const fs::path secret = root / "class/other/secret.txt";
    write_file(secret, "#error the secret words\n");
    const std::string path = '"' + secret.string() + '"';
    hand_in("includes", "#include " + path + "\n");
    hand_in("claims-to-be-it", "#line 1 " + path + "\nint x = ;\n");
    hand_in("reads", Addition{.top = "#include <cstdio>",
                              .before = "char line[99] = \"nothing to read\"; if (FILE* file = fopen(" +
                                        path + ", \"r\")) fgets(line, 99, file); puts(line);",
                              .launch = ""}
                         .text());
    grade();
    CHECK_SAYS(verdict("includes").json, "No such file");
    CHECK_SAYS(verdict("reads").json, "nothing to read");
    for (const fs::path& file : fs::recursive_directory_iterator(out())) {
        CHECK_MESSAGE(!contains(read_file(file).value_or(""), "the secret words"), file);
    }

    for (const char* student : {"claims-to-be-it", "reads"}) fs::remove_all(root / "class" / student);
    CHECK_SAYS(grade({"--unconfined"}), "unconfined");
    CHECK_SAYS(verdict("includes").json, "the secret words");
}

TEST_SUITE_END();
