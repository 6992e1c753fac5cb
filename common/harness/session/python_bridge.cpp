// The way in for a check that runs inside Python, and its way back to the interpreter.
#include <cstdio>
#include <cstring>

#include "harness/python.hpp"
#include "harness/session/run_check.hpp"
#include "harness/session/session.hpp"
#include "harness/text.hpp"

namespace warpbook::harness::python {
namespace {

// Python runs the code, and replies with its variable `result`, or with the exception.
using Reply = void (*)(const char* bytes, std::size_t count, bool failed);
using Evaluate = void (*)(const char* code, Reply reply);

Evaluate interpreter = nullptr;

struct Evaluation {
    std::string bytes;
    bool failed = false;
};

Evaluation evaluate(std::string_view code) {
    if (interpreter == nullptr)
        Session::current().blame_check("only an exercise with `pytorch = true` has Python.");
    static Evaluation latest;
    interpreter(std::string(code).c_str(), [](const char* bytes, std::size_t count, bool failed) {
        latest = {{bytes, count}, failed};
    });
    return std::move(latest);
}

// PyTorch's messages can go on for pages.
std::string first_lines(std::string_view message) {
    constexpr std::size_t longest = 400;
    message = message.substr(0, message.find("\n\n"));
    if (message.size() <= longest) return std::string(message);
    const std::size_t sentence = message.rfind(". ", longest);
    return sentence != std::string_view::npos
               ? std::string(message.substr(0, sentence + 1))
               : std::string(message.substr(0, message.rfind(' ', longest))) + " ...";
}

std::string result_of(std::string_view code, std::string_view occasion = {}) {
    Evaluation evaluation = evaluate(code);
    if (!evaluation.failed) return std::move(evaluation.bytes);
    const std::string& bytes = evaluation.bytes;
    const std::size_t line = bytes.find('\n') + 1;
    const std::size_t message = bytes.find('\n', line) + 1;
    Session::current().fail(
        {.cause = "crash/python-exception",
         .title = "Python raised an exception",
         .where = {bytes.substr(0, line - 1), std::stoi(bytes.substr(line))},
         .message = text(occasion, occasion.empty() ? "" : "\n", first_lines(bytes.substr(message)))});
}

}  // namespace

void run(std::string_view code, std::string_view occasion) {
    result_of(code, occasion);
}

std::string text_of(std::string_view expression) {
    return result_of(text("result = str(", expression, ")"));
}

std::vector<double> numbers_of(std::string_view expression) {
    const std::string bytes = result_of(text("result = ", expression));
    std::vector<double> numbers(bytes.size() / sizeof(double));
    if (!numbers.empty()) std::memcpy(numbers.data(), bytes.data(), numbers.size() * sizeof(double));
    return numbers;
}

bool raises(std::string_view code) {
    return evaluate(code).failed;
}

extern "C" int warpbook_run_python_check(Evaluate evaluator) {
    interpreter = evaluator;
    const int exit_code = run_check();
    std::fflush(nullptr);
    return exit_code;
}

}  // namespace warpbook::harness::python
