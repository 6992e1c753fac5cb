// Each mistake in mistakes.cu and tensor_mistakes.cu draws its finding, on its line, and its correction draws
// none.
#include <doctest/doctest.h>

#include <array>

#include "base/parallel.hpp"
#include "base/strings.hpp"
#include "judge/program.hpp"

namespace warpbook::toolchain {
namespace {

struct Case {
    std::string name;
    std::string kind;
    std::string says;
};

const std::vector<Case> library_cases{
    {"lda", "api-misuse", "lda is 5 and must be at least 7"},
    {"ldb-transposed", "api-misuse", "B is stored as n = 7 rows and k = 5 columns"},
    {"increment", "api-misuse", "incx is 0"},
    {"past-the-end", "out-of-bounds", "47 elements from first to last"},
    {"strided-write", "out-of-bounds", "writes its y as 11 elements that are 4 apart"},
    {"beta", "uninitialized", "pass a beta of 0"},
    {"never-uploaded", "uninitialized", "reads its x"},
    {"null", "out-of-bounds", "that pointer is null"},
    {"in-place", "api-misuse", "writes its C while it still reads its A"},
    {"transpose-in-place", "api-misuse", "a transpose needs a second buffer"},
    {"batch-stride", "api-misuse", "Their stride must be"},
    {"device-alpha", "device-pointer", "alpha is on the device and the pointer mode is host"},
    {"device-result", "device-pointer", "result is on the device and the pointer mode is host"},
    {"host-alpha", "host-pointer", "alpha is on the host and the pointer mode is device"},
    {"result-read-early", "stream-order", "cublasSasum"},
    {"other-stream", "stream-order", "cublasSscal"},
    {"sparse-stream", "stream-order", "until you call cusparseSetStream"},
    {"freed", "use-after-free", "was given gone as its y"},
    {"no-handle", "api-misuse", "CUBLAS_STATUS_NOT_INITIALIZED"},
    {"destroyed-handle", "use-after-free", "had already been destroyed"},
    {"leaked-handle", "leak", "cublasDestroy"},
    {"set-backwards", "host-pointer", "swap the two"},
    {"get-too-much", "out-of-bounds", "with ldb = 5"},
    {"one-based", "api-misuse", "This index is one-based"},
    {"zero-based", "api-misuse", "This index is zero-based"},
    {"one-based-columns", "api-misuse", "goes from 0 to 3. This index is one-based"},
    {"lengths", "api-misuse", "Offsets never fall"},
    {"last-offset", "api-misuse", "is 2 and must be nnz = 3"},
    {"offsets-short", "out-of-bounds", "told of 3 rows"},
    {"host-offsets", "host-pointer", "row offsets of matA"},
    {"vector-size", "api-misuse", "vecX must have size 4"},
    {"mixed-types", "api-misuse", "CUSPARSE_STATUS_NOT_SUPPORTED"},
    {"no-buffer", "api-misuse", "Ask cusparseSpMV_bufferSize"},
    {"short-buffer", "out-of-bounds", "work buffer as 268 bytes"},
    {"leaked-descriptor", "leak", "cusparseDestroyDnVec"},
    {"destroyed-descriptor", "use-after-free", "The vecX that cusparseSpMV was given"},
    {"no-analysis", "api-misuse", "_analysis must come first"},
    {"no-arrays", "api-misuse", "cusparseCsrSetPointers"},
    {"unsorted", "api-misuse", "must be sorted"},
    {"unsorted-product", "api-misuse", "row indices of matA"},
    {"no-permutation", "uninitialized", "fill it with 0, 1, 2"},
    {"gemm-types", "api-misuse", "These types do not go together"},
    {"fft-empty", "api-misuse", "CUFFT_INVALID_SIZE"},
    {"fft-short-spectrum", "out-of-bounds", "8 / 2 + 1 = 5 complex ones"},
    {"fft-sizes-swapped", "out-of-bounds", "give the height and then the width"},
    {"fft-unpadded", "out-of-bounds", "must be padded to 2 × (8 / 2 + 1) = 10"},
    {"fft-type", "api-misuse", "this one was made for CUFFT_R2C"},
    {"fft-unwritten", "uninitialized", "reads its input as 4 rows of 8 real numbers"},
    {"fft-host", "host-pointer", "its input points to the host's"},
    {"fft-ruined", "uninitialized", "overwrites its input"},
    {"fft-ruined-for-a-kernel", "uninitialized", "overwrites its input"},
    {"fft-stream", "stream-order", "cufftSetStream"},
    {"fft-leak", "leak", "cufftDestroy"},
    {"fft-destroyed", "use-after-free", "The plan that cufftExecR2C was given"},
};

const std::vector<Case> tensor_cases{
    {"no-wait", "race", "call __pipeline_commit() and then __pipeline_wait_prior(0)"},
    {"no-commit", "race", "covers only copies that have been committed"},
    {"wait-too-lax", "race", "leaves the newest batch of copies in flight"},
    {"barrier-for-wait", "race", "__syncthreads() does not wait for it"},
    {"no-barrier", "race", "Put a __syncthreads() after the wait"},
    {"barrier-first", "race", "must first wait for its own copies"},
    {"overwritten", "race", "writes tile[0] here, while the asynchronous copy"},
    {"refilled", "race", "refills a buffer that is still in use"},
    {"copy-misaligned", "misaligned", "both ends of an asynchronous copy"},
    {"copy-past-the-end", "out-of-bounds", "room for 320 elements"},
    {"copy-backwards", "api-misuse", "its destination is the first argument"},
    {"copy-unwritten", "uninitialized", "which nothing had written"},
    {"copy-zeros", "api-misuse", "how many of those bytes are zeros"},
    {"ptx-misaligned", "misaligned", "both ends of an asynchronous copy"},
    {"ptx-backwards", "api-misuse", "source is not in global memory"},
    {"arrival-for-wait", "race", "tied to a barrier"},
    {"tile-misaligned", "misaligned", "a multiple of 32 bytes, which is 16 of these elements"},
    {"tile-stride", "misaligned", "with a leading dimension of 17"},
    {"tile-past-the-end", "out-of-bounds", "[527], but"},
    {"store-past-the-end", "out-of-bounds", "stored a 16 × 16 tile"},
    {"half-a-warp", "warp-mask", "only lanes 0-15 came here. The others skipped it"},
    {"lanes-at-a-barrier", "warp-mask", "The others went on to wait at line"},
    {"short-block", "warp-mask", "a multiple of 32 threads"},
    {"tile-per-queue", "warp-mask", "queue 1 passed another pointer"},
    {"unfilled", "uninitialized", "fill_fragment"},
    {"tile-race", "race", "A __syncthreads() between the two"},
    {"ragged-depth", "uninitialized", "Warp 0 of block 0 loaded a tile with tile[0][13] in it"},
    {"no-syncwarp", "race", "A __syncwarp() between the two"},
    {"local-tile", "api-misuse", "never in a thread's own array"},
};

report::Result run_case(const char* source, const std::string& name, const char* way) {
    return judge::run_program({},
                              {.build = {.files = {{fs::path(SIMULATOR_SOURCE) / source, Language::cuda}}},
                               .arguments = {name, way}});
}

std::string blamed_line(const report::Result& result) {
    for (const report::Excerpt& excerpt : result.excerpts) {
        if (excerpt.where == result.findings.front().where) return excerpt.text;
    }
    return {};
}

void check_mistakes(const char* source, const std::vector<Case>& cases) {
    run_case(source, cases.front().name, "right");  // So that it is compiled only once.
    std::vector<std::array<report::Result, 2>> results(cases.size());
    for_each_in_parallel(cases.size(), [&](std::size_t index) {
        results[index] = {run_case(source, cases[index].name, "wrong"),
                          run_case(source, cases[index].name, "right")};
    });
    for (std::size_t index = 0; index < cases.size(); ++index) {
        const Case& expected = cases[index];
        const report::Result& wrong = results[index][0];
        const report::Result& right = results[index][1];
        INFO(expected.name);
        CHECK_MESSAGE(right.status == report::Status::passed,
                      (right.findings.empty() ? "" : right.findings.front().message));
        CHECK_FALSE(wrong.findings.empty());
        if (wrong.findings.empty()) continue;
        const report::Finding& finding = wrong.findings.front();
        INFO(finding.message);
        CHECK(std::string(name_of(finding.kind())) == expected.kind);
        CHECK(contains(finding.message, expected.says));
        CHECK(contains(blamed_line(wrong) + " ", " " + expected.name + " "));
    }
}

TEST_CASE("mistakes with the libraries are named") {
    check_mistakes("libraries/tests/mistakes.cu", library_cases);
}

TEST_CASE("mistakes with asynchronous copies and tensor cores are named") {
    check_mistakes("detectors/tests/tensor_mistakes.cu", tensor_cases);
}

}  // namespace
}  // namespace warpbook::toolchain
