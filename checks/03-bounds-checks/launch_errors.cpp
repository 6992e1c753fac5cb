// launch_errors reports each CUDA error once, and says whether the launch or the kernel was at fault.
#include <exception>
#include <optional>
#include <string>

#include "exercises.hpp"
#include "harness/harness.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

namespace {

std::optional<std::string> thrown_by(Work work) {
    constexpr const char* bare_text = "Bare text was thrown. Wrap it: throw std::runtime_error(text).";
    try {
        work();
    } catch (const std::exception& error) {
        return error.what();
    } catch (const std::exception*) {
        expect(false, "A pointer was thrown. In C++, throw the exception itself, without `new`.");
    } catch (const std::string&) {
        expect(false, bare_text);
    } catch (const char*) {
        expect(false, bare_text);
    }
    return std::nullopt;
}

bool names(const std::string& message, cudaError_t error) {
    return message.find(cudaGetErrorName(error)) != std::string::npos ||
           message.find(cudaGetErrorString(error)) != std::string::npos;
}

// The message of the exception that `work` must throw, beginning with `what`.
std::string expect_throw(Work work, const char* what, const std::string& if_none, const char* if_other) {
    const auto thrown = thrown_by(work);
    expect(thrown.has_value(), if_none);
    std::string message = thrown.value_or("");
    expect(message.starts_with(what),
           text("The exception says \"", message, "\", but should begin with \"", what, "\". ", if_other));
    return message;
}

std::string unnamed(const std::string& message) {
    return text("The exception says \"", message, "\", which does not name the error that CUDA gave. ",
                "cudaGetErrorName turns an error into its name.");
}

}  // namespace

TEST_CASE("throw_on_error throws for errors, and only for errors") {
    const Case part("your throw_on_error");
    expect(!thrown_by([] { throw_on_error(cudaSuccess, "copy"); }),
           "throw_on_error threw for cudaSuccess, which means that nothing went wrong.");
    for (const cudaError_t error :
         {cudaErrorInvalidValue, cudaErrorMemoryAllocation, cudaErrorIllegalAddress}) {
        const char* what = error == cudaErrorMemoryAllocation ? "allocation" : "copy";
        const auto message = expect_throw([&] { throw_on_error(error, what); }, what,
                                          text("throw_on_error(", cudaGetErrorName(error), ", \"", what,
                                               "\") returned without throwing, so the error is lost."),
                                          "Start the message with the parameter `what`.");
        expect(names(message, error), unnamed(message));
    }
}

TEST_CASE("error_is_waiting looks without clearing") {
    const Case part("your error_is_waiting");
    expect(!error_is_waiting(), "error_is_waiting() returned true, but no call had failed.");
    provoke(Kind::api_misuse, [] {
        constexpr int no_such_device = 1000;
        const cudaError_t error = cudaSetDevice(no_such_device);
        expect(error_is_waiting(), text("A call had just failed with ", cudaGetErrorName(error),
                                        ", but error_is_waiting() returned false."));
        expect(cudaPeekAtLastError() == error,
               "error_is_waiting() cleared the error, so whoever asks next is told that all is well. "
               "cudaGetLastError clears the error that it returns; cudaPeekAtLastError does not.");
    });
}

TEST_CASE("a good launch runs and throws nothing") {
    for (const Launch launch : awkward_launches()) {
        const int n = launch.blocks * launch.threads;
        const auto numbers = output<int>("numbers", n);
        const auto run = observe([&] {
            const auto thrown =
                thrown_by([&] { launch_errors(numbers.device(), launch.blocks, launch.threads); });
            expect(!thrown,
                   text("Nothing went wrong, but launch_errors threw \"", thrown.value_or(""), "\"."));
        });
        expect_equal(numbers, reference::numbers(n));
        rule::written_by_kernel(run, numbers);
    }
}

TEST_CASE("a refused launch is reported once") {
    for (const Launch launch : {Launch{1, 2048}, Launch{0, 256}}) {
        const Case shape(text("blocks = ", launch.blocks, ", threads = ", launch.threads));
        const auto numbers = workspace<int>("numbers", 2048);
        const bool cuda_was_asked = provoke(Kind::launch_config, [&] {
            const auto message = expect_throw(
                [&] { launch_errors(numbers.device(), launch.blocks, launch.threads); }, "launch",
                "CUDA refuses this launch, but launch_errors returned as if all were well. A refusal shows "
                "only "
                "in the last error: cudaDeviceSynchronize has no kernel to wait for, and succeeds.",
                "The kernel never started.");
            // Which of the two it is depends on the version of CUDA.
            expect(names(message, cudaErrorInvalidValue) || names(message, cudaErrorInvalidConfiguration),
                   unnamed(message));
            expect(cudaPeekAtLastError() == cudaSuccess,
                   "launch_errors reported the refused launch but left its error waiting, so the next launch "
                   "would "
                   "be blamed for it too. cudaGetLastError clears the error; cudaPeekAtLastError does not.");
        });
        expect(cuda_was_asked,
               "launch_errors threw without trying the launch. Let CUDA decide what it accepts.");
    }
}

TEST_CASE("a kernel that fails is reported") {
    const Case bad_pointer("numbers = nullptr");
    in_own_process([] {
        const bool kernel_ran = provoke(Kind::out_of_bounds, [] {
            const auto message = expect_throw(
                [] { launch_errors(nullptr, 1, 32); }, "execution",
                "The kernel wrote through a null pointer, but launch_errors returned as if all were well. A "
                "launch "
                "returns before its kernel has run: only a call that waits can report how the kernel ended.",
                "The launch was accepted; the kernel failed afterwards.");
            expect(names(message, cudaErrorIllegalAddress), unnamed(message));
        });
        expect(kernel_ran, "launch_errors threw without running the kernel. Let CUDA find the fault.");
    });
}
