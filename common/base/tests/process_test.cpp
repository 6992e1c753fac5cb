#include "base/process.hpp"

#include <doctest/doctest.h>

#include <csignal>
#include <ostream>

#include "base/errors.hpp"
#include "base/interrupt.hpp"
#include "base/parallel.hpp"

using namespace warpbook;

namespace {

Outcome shell(const std::string& script, Limits limits = {}) {
    return run_process({.arguments = {"bash", "-c", script}, .limits = limits, .kept_bytes = 100});
}

}  // namespace

TEST_CASE("arguments reach the child as they are") {
    const Outcome outcome = run_process({.arguments = {"printf", "%s|", "a b", "$HOME", "`x`;"}});
    CHECK(outcome.exit_code == 0);
    CHECK(outcome.output.text == "a b|$HOME|`x`;|");
}

TEST_CASE("a program that cannot be started is an error") {
    CHECK_THROWS_WITH_AS(run_process({.arguments = {"/no/such"}}),
                         "Cannot start /no/such: No such file or directory.", Error);
}

TEST_CASE("each limit stops a child and is told apart") {
    CHECK(shell("while :; do :; done", {.cpu_seconds = 1}).exceeded == Outcome::Limit::cpu);

    const Outcome deaf = shell("trap '' XCPU; sleep 60", {.wall_seconds = 1});
    CHECK(deaf.exceeded == Outcome::Limit::wall);
    CHECK(deaf.signal == SIGKILL);

    const Outcome flood = shell("yes", {.output_bytes = 1 << 20});
    CHECK(flood.exceeded == Outcome::Limit::output);
    CHECK(flood.output.text.size() == 100);

    const Outcome crash = shell("kill -SEGV $$", {.cpu_seconds = 10});
    CHECK(crash.exceeded == Outcome::Limit::none);
    CHECK(crash.exit_code == 128 + SIGSEGV);
}

TEST_CASE("what a child leaves running ends with it") {
    const ScratchFolder folder;
    const fs::path late = folder.path() / "late";
    run_process({.arguments = {"bash", "-c", "(sleep 0.5; touch \"$0\") &", late}});
    pause_for(900);
    CHECK_FALSE(fs::exists(late));
}

TEST_CASE("work can be called off") {
    const std::stop_source stop;
    stop.request_stop();
    CHECK_THROWS_AS(run_process({.arguments = {"sleep", "60"}, .stop = stop.get_token()}), Interrupted);
}

TEST_CASE("a lock keeps threads apart, and a job's exception reaches the caller") {
    const ScratchFolder folder;
    const fs::path count = folder.path() / "count";
    for_each_in_parallel(20, [&](std::size_t) {
        const Descriptor lock = lock_file(folder.path() / "lock");
        write_file(count, read_file(count).value_or("") + "x");
    });
    CHECK(read_file(count) == std::string(20, 'x'));
    CHECK_THROWS_AS(for_each_in_parallel(4, [](std::size_t) { throw Error("no"); }), Error);
}
