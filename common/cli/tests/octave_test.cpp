// MEX files under `warpbook run`, in a user's own folder and with their own settings.
#include <doctest/doctest.h>

#include "base/installation.hpp"
#include "base/process.hpp"
#include "base/strings.hpp"

using namespace warpbook;

namespace {

// Its one input chooses what goes wrong.
constexpr const char* mex_file = R"(#include <mex.h>
__global__ void fill(int* out) { out[threadIdx.x] = 7; }
static int* kept = nullptr;
void mexFunction(int, mxArray*[], int, const mxArray* prhs[]) {
    const int fault = mxGetScalar(prhs[0]);
    if (fault == 1) return;
    if (!kept) cudaMalloc(&kept, 4 * sizeof(int));
    if (fault != 2) mexAtExit([] { cudaFree(kept); });
    fill<<<1, fault == 3 ? 5 : 4>>>(kept);
    int first = 0;
    cudaMemcpy(&first, kept, sizeof first, cudaMemcpyDeviceToHost);
    if (fault == 4) first = *static_cast<volatile int*>(nullptr);
    for (volatile int turn = 0; fault == 5;) turn = 1;
    mexPrintf("got %d\n", first);
})";

struct Home {
    Home() {
        write_file(folder / "trial.cu", mex_file);
        write_file(folder / ".octaverc", "disp('rc was read');");
    }

    // What it printed, on one line, and then its exit code.
    std::string warpbook(Arguments arguments) const {
        arguments.insert(arguments.begin(), installation().command());
        const Outcome outcome =
            run_process({.arguments = arguments, .environment = environment, .folder = folder});
        return replaced(outcome.output.text, "\n", " ") + "exit " + std::to_string(outcome.exit_code);
    }

    std::string evaluate(const std::string& code) const {
        return warpbook({"run", "trial.cu", "--", "--eval", code});
    }

    std::ptrdiff_t files() const { return std::distance(fs::directory_iterator(folder), {}); }

    ScratchFolder scratch;
    fs::path folder = scratch.path() / "my $HOME";
    decltype(Command::environment) environment{{"HOME", folder}, {"XDG_DATA_HOME", ""}};
};

void check_says(const std::string& reply, std::initializer_list<const char*> parts) {
    INFO(reply);
    for (const char* part : parts) CHECK_MESSAGE(contains(reply, part), std::string(part));
}

}  // namespace

TEST_SUITE_BEGIN("octave");

TEST_CASE_FIXTURE(Home, "a MEX file runs again after `clear`, and Octave leaves the user's files alone") {
    const std::string reply = evaluate("trial(1); clear trial; trial(0); clear trial; trial(0);");
    check_says(reply, {"got 7 got 7", "no mistake found", "exit 0"});
    CHECK_FALSE(contains(reply, "rc was read"));
    CHECK(files() == 2);
}

TEST_CASE_FIXTURE(Home, "findings have their lines, also when the file is no longer loaded") {
    check_says(evaluate("trial(2); clear trial;"), {"never freed", "trial.cu:7", "exit 1"});
    check_says(evaluate("trial(0); clear trial; trial(3);"), {"wrote kept[4]", "trial.cu:2", "exit 1"});
}

TEST_CASE_FIXTURE(Home, "a crash is a finding, and leaves no octave-workspace") {
    check_says(evaluate("x = 1; trial(4);"), {"null pointer", "trial.cu:12", "exit 1"});
    check_says(evaluate("x = 1; kill(getpid(), 15); pause(60);"), {"Terminated", "exit 1"});
    CHECK(files() == 2);
}

TEST_CASE_FIXTURE(Home, "a loop that never ends has its line") {
    check_says(warpbook({"run", "trial.cu", "--time-limit", "2", "--", "--eval", "trial(5)"}),
               {"Time ran out", "trial.cu:13", "exit 1"});
}

TEST_CASE_FIXTURE(Home, "a file that Octave could not call is refused with the cause") {
    write_file(folder / "my-trial.cu", mex_file);
    check_says(warpbook({"run", "my-trial.cu"}), {"Rename the file", "exit 2"});
    write_file(folder / "trial.cu", replaced(mex_file, "const mxArray*", "mxArray*"));
    check_says(evaluate("1"), {"no gateway", "exit 1"});
    write_file(folder / "trial.cu",
               "int helper();\n" + replaced(mex_file, "first = 0;", "first = helper();"));
    check_says(evaluate("1"), {"helper() is declared and used", "trial.cu:11", "exit 1"});
}

// An Octave in the checkout's environment would still be found.
TEST_CASE_FIXTURE(Home, "without Octave, nothing is judged" *
                            doctest::skip(fs::exists(installation().environment("octave")))) {
    environment.emplace_back("PATH", folder);
    check_says(evaluate("1"), {"`make octave`", "exit 2"});
}

TEST_SUITE_END();
