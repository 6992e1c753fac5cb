// `run` on long programs: all cores, repeated launches, --unchecked, the progress bar and Ctrl-C.
#include "base/strings.hpp"
#include "cli/tests/sandbox.hpp"

using namespace warpbook;
using namespace cli::testing;

namespace {

// The body is line 5, in a grid of 4,096 blocks of 256 threads. `in` and `out` have an element for each.
std::string program_with(const std::string& body, const std::string& host = "work<<<4096, 256>>>(in, out);") {
    return R"(#include <cstdio>
__global__ void work(float* in, float* out) {
    __shared__ float tile[256];
    const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    )" + body +
           R"(
}
int main() {
    constexpr int n = 4096 * 256;
    static float values[n];
    for (int i = 0; i < n; ++i) values[i] = 1.0f / (i % 1000 + 1);
    float *in, *out;
    cudaMalloc(&in, sizeof values);
    cudaMalloc(&out, sizeof values);
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
    cudaMemset(out, 0, sizeof values);
    )" + host +
           R"(
    cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
    printf("first %.9g last %.9g\n", values[0], values[n - 1]);
    cudaFree(in);
    cudaFree(out);
})";
}

Reply run_on(const Sandbox& sandbox, int cores, const std::string& flag = "-w") {
    return sandbox.other_program({"sh", "-c",
                                  R"(WARPBOOK_JOBS=$1 exec timeout 200 "$WARPBOOK" run a.cu "$2")", "sh",
                                  std::to_string(cores), flag});
}

// The reply, which must be the same on any number of cores, time after time.
Reply same_on_all(const Sandbox& sandbox, const std::string& program) {
    sandbox.write("a.cu", program);
    run_on(sandbox, 1);  // A slow compile prints its progress, which no later run would.
    const Reply alone = run_on(sandbox, 1);
    for (const int cores : {2, 7, 7, 16}) CHECK(run_on(sandbox, cores).text == alone.text);
    return alone;
}

}  // namespace

TEST_SUITE_BEGIN("cores");

TEST_CASE_FIXTURE(Sandbox, "a mistake late in a large grid draws the same finding on any number of cores") {
    const std::pair<const char*, const char*> mistakes[] = {
        {"out[i == 1000000 ? 77 : i] = i;", "and thread 77 of block 0 writes it"},
        {"out[i] = in[i]; if (i == 900000) in[600000] = 5;", "writes in[600000]"},
        {"out[i] = i == 300000 ? out[1000000] + 1 : 2;", "out[1000000]"},
        {"if (i == 800000) out[0] = 1; else if (t == 0) atomicAdd(out, 1);", "Race in global memory"},
        {"out[i] = in[i + (i > 700000) * 400000];", "read in[1100001]"},
        {"tile[t] = i; if (blockIdx.x != 3000) __syncthreads(); out[i] = tile[255 - t];", "block 3000"},
        {"if (blockIdx.x != 3500) tile[t] = 1; __syncthreads(); out[i] = 2 * tile[t];",
         "nothing had written"},
        {"if (blockIdx.x == 2222 && t < 32) __syncthreads(); else __syncthreads();", "block 2222"},
    };
    for (const auto& [body, words] : mistakes) {
        INFO(std::string(body));
        CHECK_REPLY(same_on_all(*this, program_with(body)), 1, words);
    }
}

TEST_CASE_FIXTURE(Sandbox, "sums of floats, tickets and printed lines do not depend on the cores") {
    CHECK_REPLY(same_on_all(*this, program_with("atomicAdd(out, in[i]);")), 0, "first 78");
    CHECK_REPLY(same_on_all(*this, program_with("if (t == 0) out[1 + (int)atomicAdd(out, 1)] = i;")), 0,
                "first 4096 ");
    CHECK_REPLY(same_on_all(*this, program_with(R"(if (i % 300000 == 0) printf("at %d\n", i);)")), 0,
                "at 0 at 300000 at 600000 at 900000 first");
}

TEST_CASE_FIXTURE(Sandbox,
                  "workers whose own memory lies between pinned buffers do not wait for the runtime") {
    const std::string host =
        "float* pinned[8]; for (int k = 0; k < 8; ++k) { cudaMallocHost(pinned + k, 100 << 20); "
        "work<<<4096 - k, 256>>>(in, out); } for (float* one : pinned) cudaFreeHost(one);";
    write("a.cu", program_with("tile[t] = 2; out[i] = tile[t];", host));
    CHECK_REPLY(run_on(*this, 8), 0, "last 2");
}

TEST_CASE_FIXTURE(Sandbox, "a repeated launch is passed over only while it would do the same") {
    const std::string launch = "work<<<4096, 256>>>(in, out);";
    const std::string timing_loop = "for (int k = 0; k < 5; ++k) " + launch;
    const auto run = [&](const std::string& body, const std::string& host) {
        write("a.cu", program_with(body, host));
        return warpbook({"run", "a.cu", "--time-limit", "60"});
    };
    // Run in full, these would take minutes.
    CHECK_REPLY(run("for (int k = 0; k < 20; ++k) out[i] = k;", "for (int k = 0; k < 1000; ++k) " + launch),
                0, "last 19");
    CHECK_REPLY(run("out[i] += 1;", timing_loop), 0, "first 5 last 5");
    CHECK_REPLY(run("out[i] = 3;", timing_loop + "cudaMemset(out, 0, sizeof values);" + launch), 0,
                "first 3 ");
    const std::string copy_of_seven = "values[0] = 7; cudaMemcpy(in, values, 4, cudaMemcpyHostToDevice);";
    CHECK_REPLY(run("out[i] = in[i];", timing_loop + copy_of_seven + launch), 0, "first 7 ");
    CHECK_REPLY(run("out[i + (in[0] == 7)] = 1;", timing_loop + copy_of_seven + launch), 1,
                "Out-of-bounds write");
    CHECK_REPLY(run("out[i] = in[i];", timing_loop + "cudaFree(in);" + launch), 1, "had already been freed");
}

TEST_CASE_FIXTURE(Sandbox, "a launch on one core is passed over too, unless it depends on more than memory") {
    const auto run = [&](const std::string& body, const std::string& host) {
        write("a.cu", "__constant__ float factor = 2;\n" + program_with(body, host));
        return warpbook({"run", "a.cu", "--time-limit", "60"});
    };
    const std::string five = "for (int k = 0; k < 5; ++k) work<<<8, 32>>>(in, out);";
    CHECK_REPLY(
        run("__threadfence(); out[i] = 6;", "for (int k = 0; k < 2000; ++k) work<<<4096, 256>>>(in, out);"),
        0, "last 6");
    CHECK_REPLY(run("if (atomicAdd(out, 1) < 0) out[1] = 1;", five), 0, "first 1280 ");
    const std::string with_new_factor = five + "float f = 9; cudaMemcpyToSymbol(factor, &f, 4);" + five;
    CHECK_REPLY(run("out[i] = factor;", with_new_factor), 0, "first 9 ");
    CHECK_REPLY(run("__threadfence(); out[i] = factor;", with_new_factor), 0, "first 9 ");
    const std::string new_text = R"(cudaMemcpy(in, "new", 4, cudaMemcpyHostToDevice);)";
    CHECK_REPLY(
        run(R"(__threadfence(); out[i] = 1; if (i == 0) printf("%s!", (char*)in);)", five + new_text + five),
        0, "new!");
    // The heap has room for eight of these.
    CHECK_REPLY(run("if (i == 0) out[0] = malloc(1 << 20) ? 1 : 2;", five + five), 0, "first 2 ");
    const std::string keep_time = "cudaMemcpy(in, out, 4, cudaMemcpyDeviceToDevice);";
    const std::string compare =
        "cudaMemcpy(values, in, 4, cudaMemcpyDeviceToHost); float now; "
        "cudaMemcpy(&now, out, 4, cudaMemcpyDeviceToHost); if (now <= values[0]) return 7;";
    CHECK_REPLY(run("if (i == 0) out[0] = clock64();", five + keep_time + five + compare), 0,
                "no mistake found");
}

TEST_CASE_FIXTURE(Sandbox, "an unchecked run claims no check, and still stops at a fault") {
    write("a.cu", program_with("tile[t] = 4; out[i] = in[0] + tile[t]; if (t == 9) out[0] = 5;"));
    const Reply reply = run_on(*this, 2, "--unchecked");
    CHECK_REPLY(reply, 0, "last 5");
    CHECK(reply.says("unchecked"));
    CHECK_FALSE(reply.says("no mistake found"));
    write("a.cu", program_with("out[i + 1] = 1;"));
    CHECK_REPLY(run_on(*this, 2, "--unchecked"), 1, "a.cu:5");
}

TEST_CASE_FIXTURE(Sandbox,
                  "a long launch shows its progress in a terminal, and Ctrl-C gives what was found") {
    write("a.cu",
          program_with("for (int k = 0; k < 20000; ++k) out[i] += k;",
                       "cudaMemcpy(in, out, 4, cudaMemcpyHostToDevice); work<<<4096, 256>>>(in, out);"));
    const Reply reply = other_program({"sh", "-c", R"(
        { for _ in $(seq 1200); do grep -qs left screen && break; sleep 0.1; done; printf '\003'; } |
            timeout 120 script -qefc '"$WARPBOOK" run a.cu' screen)"});
    INFO(reply.text);
    CHECK(reply.says("Simulating work ["));
    CHECK(reply.says("a.cu:16"));
    CHECK(reply.says("interrupted in work"));
    CHECK(reply.exit_code != 0);
}

TEST_SUITE_END();
