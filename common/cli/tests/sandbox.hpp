// A small book in a temporary folder, and the `warpbook` command run on it as a learner would.
#pragma once

#include <doctest/doctest.h>

#include <functional>
#include <future>
#include <ostream>
#include <string>

#include "base/process.hpp"

namespace warpbook::cli::testing {

inline constexpr const char* first_file = "chapters/02-indexing/global_index.cu";
inline constexpr const char* second_file = "chapters/03-bounds-checks/ragged_tail.cu";

// Vector addition under the exercise's name, with `body` in the kernel (line 5) and `host` before the launch
// (line 9). It answers both exercises of the small book.
std::string answer(const std::string& name, const std::string& body = "if (i < n) sum[i] = a[i] + b[i];",
                   const std::string& host = "");
std::string starter(const std::string& name);

struct Reply {
    int exit_code = 0;
    std::string text{};  // Both outputs.

    // Whether the text holds these words, wherever the lines were wrapped.
    bool says(const std::string& words) const;
};

// Shows the whole reply when it is not the expected one.
#define CHECK_REPLY(reply, code, words)                       \
    do {                                                      \
        const ::warpbook::cli::testing::Reply& got = (reply); \
        INFO(got.text);                                       \
        CHECK(got.exit_code == (code));                       \
        CHECK(got.says(words));                               \
    } while (false)

// The book has two real exercises, since it borrows the tool's checks, with starters of its own. Its path has
// spaces and characters that a shell would expand.
class Sandbox {
public:
    Sandbox();

    const fs::path& root() const { return root_; }
    void write(const fs::path& name, const std::string& content) const;
    std::string read(const fs::path& name) const;

    // Runs in the book's folder, with the mock driver pretending `gpu`.
    Reply warpbook(const Arguments& arguments) const;
    Reply other_program(const Arguments& arguments) const;

    // SaveWatcher the text as ragged_tail.cu and checks it. Fails the test if that changes the file.
    Reply check_answer(const std::string& text, const Arguments& flags = {}) const;

    std::string gpu = "none";

private:
    ScratchFolder scratch_;
    fs::path root_;
};

// A `warpbook` that runs while the test goes on.
class Background {
public:
    Background(const Sandbox& sandbox, const Arguments& arguments);
    Background(const Background&) = delete;
    Background& operator=(const Background&) = delete;
    ~Background();

    // Waits for words that come after those that it last waited for. False if they never come.
    bool comes_to_say(const std::string& words);
    void send(int signal) const;
    Reply finish();

private:
    const Sandbox& sandbox_;
    std::future<Reply> reply_;
    std::size_t read_up_to_ = 0;
};

// Waits for the condition, for two minutes at most.
bool eventually(const std::function<bool()>& condition);

}  // namespace warpbook::cli::testing
