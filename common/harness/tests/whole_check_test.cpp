// Runs a real check, with the harness's `main` and the simulator, and reads its channel.
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <sstream>

#include "fixture.hpp"

namespace {

// The exit code, then every finding and the final message.
std::string transcript(const char* scenario) {
    const int channel = memfd_create("channel", 0);
    std::string settings[] = {text("SCENARIO=", scenario), "WARPBOOK_CHANNEL=" + std::to_string(channel),
                              "WARPBOOK_RUN=detect", "WARPBOOK_SIMULATOR=check"};
    char* const environment[] = {settings[0].data(), settings[1].data(), settings[2].data(),
                                 settings[3].data(), nullptr};
    char* const arguments[] = {std::getenv("HARNESS_SCENARIOS"), nullptr};
    REQUIRE_MESSAGE(arguments[0], "HARNESS_SCENARIOS must name the program; `meson test` sets it");
    pid_t child = 0;
    int status = 0;
    REQUIRE(posix_spawn(&child, arguments[0], nullptr, nullptr, arguments, environment) == 0);
    waitpid(child, &status, 0);

    std::string all(1 << 16, '\0');
    all.resize(static_cast<std::size_t>(pread(channel, all.data(), all.size(), 0)));
    close(channel);

    std::string summary = text("exit ", WEXITSTATUS(status));
    std::string input;
    std::istringstream lines(all);
    for (std::string line; std::getline(lines, line);) {
        const report::Message message = report::decode(line).value_or(report::Remark{});
        if (const auto* started = std::get_if<report::CaseStarted>(&message)) input = started->input;
        if (const auto* finding = std::get_if<report::Finding>(&message)) {
            summary += text("; ", report::name_of(finding->kind()), " [", input, "] ", finding->message);
        }
        if (const auto* finished = std::get_if<report::Finished>(&message))
            summary += text("; finished ", finished->cases_run);
    }
    return summary;
}

}  // namespace

TEST_CASE("a check that passes counts the cases that expected something") {
    CHECK(transcript("right") == "exit 0; finished 2");
    CHECK(transcript("nothing") == "exit 0; finished 0");
}

TEST_CASE("each way to fail is a finding, with its case") {
    CHECK(transcript("unwritten") ==
          "exit 1; wrong-result [n = 5] to was never written. No kernel was launched.");
    CHECK_SAYS(transcript("leak"), "exit 1; leak [n = 5]");
    CHECK(transcript("rule") == "exit 1; rule [n = 0] A rule.");
    CHECK_SAYS(transcript("exception"),
               "exit 1; crash [n = 5] An exception was thrown that nothing catches: out of cheese");
    CHECK_SAYS(transcript("assertion"), "needs CHECK(apples == 4), but that is 3 == 4.");
    CHECK(transcript("message") == "exit 1; wrong-result [] There are 3 apples.");
}

TEST_CASE("a process of its own can fail the check, and cannot pass it by exiting") {
    CHECK(transcript("wrong apart") == "exit 1; wrong-result [turn = 2] Wrong in the child.");
    CHECK(transcript("exit apart") == "exit 0");
}
