// What a confined command can reach, tried only on files and a listener that the test itself makes.
#include "grader/judging/confinement.hpp"

#include <fcntl.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <csignal>
#include <cstdlib>

#include "base/interrupt.hpp"
#include "grader/judging/mounts.hpp"
#include "grader/tests/fixtures.hpp"
#include "grader/tests/says.hpp"

using namespace warpbook;
using namespace grader;
using namespace testing;

namespace {

struct Cell {
    Cell() { lay_out(root, {{"own/", ""}, {"given.txt", "given"}, {"private.txt", "private"}}); }

    Outcome shell(const std::string& script, Limits limits = {.wall_seconds = 120}) const {
        return Confinement(options).run({.arguments = {"bash", "-c", script},
                                         .folder = root / "own",
                                         .limits = limits,
                                         .with_channel = true},
                                        root / "own", {root / "given.txt"});
    }

    // Fails unless the script does succeed without confinement.
    bool is_stopped(const std::string& script) {
        options.confines = false;
        CHECK_MESSAGE(shell(script).exit_code == 0, script);
        options.confines = true;
        return shell(script).exit_code != 0;
    }

    ScratchFolder scratch;
    fs::path root = scratch.path() / "a $b";
    Confinement::Options options{.memory_mib = 64, .disk_mib = 4};
};

}  // namespace

TEST_SUITE_BEGIN("confinement");

TEST_CASE_FIXTURE(Cell, "a command reads what it is given, and writes only in its own folder") {
    CHECK(shell("cat ../given.txt > copy && cat copy").output.text == "given");
    CHECK(is_stopped("cat ../private.txt"));
    CHECK(is_stopped("echo x >> ../given.txt"));
    CHECK(is_stopped("echo x > ../new.txt"));
    CHECK(shell("test -w /dev/shm || test -w /").exit_code == 1);
    CHECK_SAYS(shell("grep CapEff /proc/self/status").output.text, "0000000000000000");
}

TEST_CASE_FIXTURE(Cell,
                  "the book stays hidden when it lies among the tools, and tools within it stay visible") {
    lay_out(
        root / "tools",
        {{"tool.txt", "1"}, {"book/solution.txt", ""}, {"book/env/tool.txt", "2"}, {"rubric.txt", "seed"}});
    fs::create_directory_symlink("tools", root / "alias");
    options.tools = {root / "alias", root / "tools/", root / "tools/book/env"};
    options.hidden = {root / "tools/book", root / "tools/rubric.txt"};
    CHECK(shell("cat ../tools/tool.txt ../tools/book/env/tool.txt").output.text == "12");
    CHECK(is_stopped("cat ../tools/book/solution.txt"));
    CHECK(is_stopped("cat ../alias/book/solution.txt"));
    CHECK(is_stopped("grep seed ../tools/rubric.txt"));
    CHECK(is_stopped("touch ../tools/book/new.txt"));
}

TEST_CASE_FIXTURE(Cell, "a tool may be reached through links, which show nothing else of their folders") {
    lay_out(root, {{"prefix/tool.txt", "1"}, {"local/diary.txt", ""}, {"venv/", ""}});
    fs::create_symlink("../prefix/tool.txt", root / "local/tool");
    fs::create_symlink(root / "local/tool", root / "venv/tool");
    options.tools = {root / "venv", root / "venv/tool"};
    CHECK(shell("cat ../venv/tool ../local/tool").output.text == "11");
    CHECK_SAYS(shell("realpath ../venv/tool").output.text, "/prefix/tool.txt");
    CHECK(is_stopped("cat ../local/diary.txt"));
}

TEST_CASE_FIXTURE(Cell, "it has neither the grader's environment nor its open files") {
    ::setenv("GRADER_TEST_SECRET", "secret", 1);
    CHECK(shell("echo \"[$GRADER_TEST_SECRET]\"").output.text == "[]\n");

    const Descriptor open_file(::open((root / "private.txt").c_str(), O_RDONLY));
    CHECK(is_stopped("cat <&" + std::to_string(open_file.number())));
    CHECK(shell("echo x >&" + std::to_string(passed_descriptor_number)).exit_code != 0);
    CHECK(shell("echo x > /proc/1/fd/" + std::to_string(passed_descriptor_number)).exit_code != 0);
    CHECK(shell("echo word >&$WARPBOOK_CHANNEL").channel == "word\n");
}

TEST_CASE_FIXTURE(Cell, "it has no network") {
    const Descriptor listener(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t size = sizeof address;
    REQUIRE(::bind(listener.number(), reinterpret_cast<sockaddr*>(&address), size) == 0);
    REQUIRE(::listen(listener.number(), 4) == 0);
    REQUIRE(::getsockname(listener.number(), reinterpret_cast<sockaddr*>(&address), &size) == 0);
    CHECK(is_stopped("echo x > /dev/tcp/127.0.0.1/" + std::to_string(ntohs(address.sin_port))));
}

TEST_CASE_FIXTURE(Cell, "each limit stops it, and is named") {
    using enum Outcome::Limit;
    CHECK(shell("while :; do :; done", {.cpu_seconds = 1}).exceeded == cpu);
    CHECK(shell("trap '' XCPU; sleep 60", {.wall_seconds = 1}).exceeded == wall);
    CHECK(shell("yes", {.output_bytes = 1 << 20}).exceeded == output);
    CHECK(shell("{ head -c 200M /dev/zero; sleep 60; } | tail").excess == "more than 64 MiB of memory");
    CHECK(shell("exec head -c 8M /dev/zero > large").excess == "more than 4 MiB or 1,000 files on the disk");
    CHECK(shell("rm large; touch {0..1001}; sleep 60").exceeded == resource);
    options.memory_mib = 4096;
    CHECK(shell("rm *; for i in {1..300}; do sleep 60 & done; wait").excess ==
          "more than 256 processes and threads");
}

TEST_CASE_FIXTURE(Cell, "an exit is told from a signal, and both from a fault of the machine") {
    CHECK(shell("exit 139").signal == 0);
    CHECK(shell("kill -SEGV $$").signal == SIGSEGV);
    CHECK_SAYS(refusal_of([&] { shell("kill -KILL $$"); }), "may have run out of memory");
    CHECK_SAYS(refusal_of([&] { shell("while :; do :; done", {.cpu_seconds = 100, .wall_seconds = 1}); }),
               "too busy");
    CHECK_SAYS(refusal_of([&] { Confinement({}).run({.arguments = {"absent"}}, root / "own", {}); }),
               "could not be started");
    CHECK_SAYS(refusal_of([&] { Confinement({}).run({.arguments = {"true"}}, root / "absent", {}); }),
               "The sandbox failed.");
}

TEST_CASE_FIXTURE(Cell, "what it leaves running ends with it, even in a session of its own") {
    CHECK(
        shell(
            "setsid bash -c 'touch early; sleep 0.5; touch late' & until [[ -e early ]]; do sleep 0.05; done")
            .exit_code == 0);
    pause_for(1000);
    CHECK_FALSE(fs::exists(root / "own/late"));
}

TEST_CASE_FIXTURE(Cell, "a run on the GPU gets NVIDIA's devices, and addresses without a cap") {
    lay_out(root / "dev", {{"nvidia-uvm", ""}, {"sda", ""}});
    CHECK(gpu_mounts(root / "dev") == Arguments{"--ro-bind-try", "/sys", "/sys", "--dev-bind",
                                                root / "dev/nvidia-uvm", root / "dev/nvidia-uvm"});
    const Command command{
        .arguments = {"bash", "-c", "test -d /sys/devices && test -w /dev/shm && ulimit -v"},
        .uses_gpu = true};
    CHECK(Confinement({}).run(command, root / "own", {}).output.text == "unlimited\n");
}

TEST_SUITE_END();
