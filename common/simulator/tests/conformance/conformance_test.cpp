// Runs each topic of the conformance program in the simulator, and holds it to the recording.
#include <doctest/doctest.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "recording.hpp"

namespace fs = std::filesystem;
using namespace warpbook::simulator::conformance;

namespace {

template <class Iterator = fs::directory_iterator>
std::vector<fs::path> files_in(const fs::path& folder, const char* extension) {
    std::vector<fs::path> files;
    for (const fs::directory_entry& entry : Iterator(folder)) {
        if (entry.path().extension() == extension) files.push_back(entry.path());
    }
    std::ranges::sort(files);
    return files;
}

// Returns the exit code of `warpbook run`, or -1 if a signal ended it.
int run_topic(const std::string& topic, const fs::path& output, const fs::path& errors) {
    std::vector<std::string> words{WARPBOOK_COMMAND, "run"};
    const fs::path program = fs::path(CONFORMANCE_SOURCE) / (topic == "hopper" ? "hopper" : "program");
    if (topic == "hopper") words.insert(words.end(), {"-std=c++20", "-arch=sm_90a"});
    for (const fs::path& source : files_in<fs::recursive_directory_iterator>(program, ".cu")) {
        words.push_back(source.string());
    }
    if (topic == "child-launches")
        words = {WARPBOOK_COMMAND, "run", "-rdc=true", program.parent_path() / "child_launches.cu"};
    words.insert(words.end(), {"--", topic});
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    constexpr int flags = O_WRONLY | O_CREAT | O_TRUNC;
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(), flags, 0644);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, errors.c_str(), flags, 0644);
    pid_t child = 0;
    const int error = posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    REQUIRE_MESSAGE(error == 0, "cannot start " WARPBOOK_COMMAND);

    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

}  // namespace

TEST_CASE("the simulator prints what a GPU printed") {
    const fs::path saved = fs::path(CONFORMANCE_BUILD) / "output";
    fs::create_directories(saved);
    const std::vector<fs::path> recordings = files_in(fs::path(CONFORMANCE_SOURCE) / "recorded", ".txt");
    REQUIRE_FALSE(recordings.empty());

    for (const fs::path& recording : recordings) {
        const std::string topic = recording.stem().string();
        if (topic == "unspecified") continue;
        SUBCASE(topic.c_str()) {
            const fs::path output = saved / (topic + ".txt"), errors = saved / (topic + ".log");
            // Many topics make mistakes on purpose, and findings make the exit code 1.
            const int exit_code = run_topic(topic, output, errors);
            CHECK_MESSAGE((exit_code == 0 || exit_code == 1), "exit code ", exit_code, ", see ",
                          errors.string());

            const std::vector<std::string> messages = differences(read_file(recording), read_file(output));
            for (const std::string& message : messages) fmt::print("[{}] {}\n", topic, message);
            CHECK_MESSAGE(messages.empty(), messages.size(), " differences, see ", output.string());
        }
    }
}
