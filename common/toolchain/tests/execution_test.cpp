#include "toolchain/execution.hpp"

#include <doctest/doctest.h>

using namespace warpbook;

TEST_CASE("only the channel can carry a verdict") {
    const auto transcript_of = [](const std::string& script) {
        return toolchain::read_transcript(
            run_process({.arguments = {"bash", "-c", script}, .with_channel = true}));
    };
    const std::string echo = R"(echo '{"type":"finished","cases_run":1}')";
    CHECK_FALSE(transcript_of(echo).finished);
    CHECK(transcript_of(echo + " >&$WARPBOOK_CHANNEL").finished);
}

TEST_CASE("a program that the system kills is not judged") {
    const auto killed = toolchain::read_transcript(run_process({.arguments = {"bash", "-c", "kill -9 $$"}}));
    CHECK(killed.findings.empty());
    REQUIRE(killed.not_judged);
    CHECK(killed.not_judged.value_or(report::NotJudged{}).reason.find("out of memory") != std::string::npos);
}
