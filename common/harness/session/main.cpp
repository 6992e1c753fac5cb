// The `main` of every check: runs its doctest cases, and reports on the channel instead of the console.
#include <doctest/doctest.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <utility>

#include "harness/session/device.hpp"
#include "harness/session/own_process.hpp"
#include "harness/session/run_check.hpp"
#include "harness/session/session.hpp"
#include "harness/session/trial.hpp"
#include "harness/text.hpp"
#include "simulator/interface/settings.hpp"

namespace warpbook::harness {
namespace {

// Taken as this library loads, which is before the answer's constructors run.
const std::string verdict_token = report::take_verdict_token();

class Channel : public MessageSink {
public:
    void send(const report::Message& message) override { report::send(message); }

    // Exit handlers are skipped: the answer's half-finished state could only add findings.
    void end(int exit_code) override {
        std::fflush(nullptr);
        _exit(exit_code);
    }
};

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

Settings settings_from_environment() {
    Settings settings{.probe = warpbook_probe ? warpbook_probe() : nullptr,
                      .gpu_follows = variable("WARPBOOK_GPU_FOLLOWS") == "1",
                      .output_folder = variable("WARPBOOK_OUTPUT"),
                      .diagrams = variable(report::diagram_variable) == "1",
                      .makes_trials = true,
                      .allows_large_trial = variable("WARPBOOK_NO_LARGE_CASE").empty() &&
                                            variable("WARPBOOK_GPU_FOLLOWS").empty()};
    if (variable("WARPBOOK_RUN") == "estimate") settings.estimator = std::exchange(settings.probe, nullptr);
    settings.run = !settings.probe                       ? Run::measure
                   : variable("WARPBOOK_RUN") == "count" ? Run::count
                                                         : Run::detect;
    // Any text will do as a seed.
    for (const char letter : variable("WARPBOOK_SEED"))
        settings.seed = settings.seed * 257 + static_cast<unsigned char>(letter);
    return settings;
}

std::optional<int> only_test() {
    if (const auto mine = isolated_call()) return mine->test;
    const std::string number = variable(report::only_test_variable);
    return number.empty() ? std::nullopt : std::optional(std::stoi(number));
}

// What CHECK_MESSAGE and INFO have to say.
std::string active_messages() {
    std::ostringstream messages;
    for (int index = 0; index < doctest::IReporter::get_num_active_contexts(); ++index) {
        if (index > 0) messages << '\n';
        doctest::IReporter::get_active_contexts()[index]->stringify(&messages);
    }
    return messages.str();
}

class Reporter : public doctest::IReporter {
public:
    explicit Reporter(const doctest::ContextOptions&) {}

    void test_case_start(const doctest::TestCaseData& test) override {
        session_.test = {
            {only_test().value_or(++tests_started_), test.m_name, report::seal_of(verdict_token)}};
        if (!isolated_call()) session_.send(session_.test.started);
        session_.case_names.clear();
        session_.forget_activity();
    }

    void test_case_end(const doctest::CurrentTestCaseStats& stats) override {
        judge_leaks();
        if (session_.test.has_expectation || stats.numAssertsCurrentTest > 0) ++cases_run_;
    }

    void test_case_exception(const doctest::TestCaseException& exception) override {
        session_.fail({.cause = "crash/uncaught-exception",
                       .title = "Uncaught exception",
                       .message = text("An exception was thrown that nothing catches: ",
                                       exception.error_string.c_str())});
    }

    void log_assert(const doctest::AssertData& assertion) override {
        if (!assertion.m_failed || (assertion.m_at & doctest::assertType::is_warn)) return;
        std::string message = active_messages();
        if (message.empty()) {
            message = text("The check \"", session_.test.started.title, "\" needs ",
                           doctest::assertString(assertion.m_at), "(", assertion.m_expr, ")");
            message +=
                assertion.m_decomp.size() > 0 ? text(", but that is ", assertion.m_decomp.c_str(), ".") : ".";
        }
        if (assertion.m_threw) message += text("\nAn exception was thrown: ", assertion.m_exception.c_str());
        wrong_result(message);
    }

    void log_message(const doctest::MessageData& message) override {
        if (!(message.m_severity & doctest::assertType::is_warn)) wrong_result(message.m_string.c_str());
        session_.send(report::Remark{.text = message.m_string.c_str()});
    }

    void test_run_end(const doctest::TestRunStats&) override {
        if (isolated_call())
            session_.blame_check("a TEST_CASE took another course when it ran again for in_own_process().");
        session_.fail_if_deferred();
        remark_on_trials();
        session_.send_diagram();
        session_.send(report::Finished{cases_run_, verdict_token});
    }

    void report_query(const doctest::QueryData&) override {}
    void test_run_start() override {}
    void test_case_reenter(const doctest::TestCaseData&) override {}
    void subcase_start(const doctest::SubcaseSignature&) override {}
    void subcase_end() override {}
    void test_case_skipped(const doctest::TestCaseData&) override {}

private:
    [[noreturn]] void wrong_result(const std::string& message) {
        session_.fail({.cause = "wrong-result/expectation", .title = "Wrong result", .message = message});
    }

    Session& session_ = Session::current();
    int tests_started_ = 0;
    int cases_run_ = 0;
};

}  // namespace
}  // namespace warpbook::harness

int warpbook::harness::run_check() {
    Channel channel;
    const Session session(settings_from_environment(), channel);
    if (session.settings.run == Run::measure) require_usable_gpu();

    doctest::registerReporter<Reporter>("warpbook", 0, true);
    doctest::Context context;
    context.addFilter("reporters", "warpbook");
    context.setOption("no-breaks", true);
    if (const std::optional<int> number = only_test()) {
        context.setOption("first", *number);
        context.setOption("last", *number);
    }
    return context.run();
}

int main() {
    return warpbook::harness::run_check();
}
