#include "cli/tests/sandbox.hpp"

#include <csignal>

#include "base/installation.hpp"
#include "base/interrupt.hpp"
#include "base/strings.hpp"
#include "book/book.hpp"
#include "toolchain/source.hpp"

namespace warpbook::cli::testing {
namespace {

std::string unwrapped(std::string text) {
    text = replaced(text, "\n", " ");
    while (contains(text, "  ")) text = replaced(text, "  ", " ");
    return text;
}

fs::path program() {
    return installation().command();
}

}  // namespace

std::string answer(const std::string& name, const std::string& body, const std::string& host) {
    return "#include <cstdio>\n"
           "#include \"exercises.hpp\"\n"
           "__global__ void add(const float* a, const float* b, float* sum, int n) {\n"
           "    const int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
           "    " +
           body +
           "\n"
           "}\n"
           "\n"
           "void " +
           name +
           "(const float* a, const float* b, float* sum, int n) {\n"
           "    " +
           host +
           "\n"
           "    if (n > 0) add<<<(n + 255) / 256, 256>>>(a, b, sum, n);\n"
           "}\n";
}

std::string starter(const std::string& name) {
    return answer(name, "// TODO");
}

bool Reply::says(const std::string& words) const {
    return contains(unwrapped(text), words);
}

Sandbox::Sandbox() : root_(fs::canonical(scratch_.path()) / "my böök, $HOME `x`") {
    // A test runner started in the background may have had this ignored, and children inherit that.
    std::signal(SIGINT, SIG_DFL);
    for (const fs::path file : {first_file, second_file}) {
        const std::string name = file.stem();
        write(file, starter(name));
        write("solutions" / file.lexically_relative("chapters"), answer(name));
        write(file.parent_path() / "exercises.hpp",
              "#include <cuda_runtime.h>\nvoid " + name +
                  "(const float* a, const float* b, float* sum, int n);\n");
        write(file.parent_path() / "exercises.toml",
              "title = \"Adding\"\n\n[[exercise]]\nname = \"" + name +
                  "\"\nsummary = \"Add two vectors.\"\nfingerprint = \"" +
                  book::fingerprint_of(starter(name)) +
                  "\"\nhints = [\"A nudge.\", \"Nearly the answer.\"]\nwhy = \"Each thread has one "
                  "element.\"\n");
    }
}

void Sandbox::write(const fs::path& name, const std::string& content) const {
    write_file(root_ / name, content);
}

std::string Sandbox::read(const fs::path& name) const {
    return read_file(root_ / name).value_or("");
}

Reply Sandbox::other_program(const Arguments& arguments) const {
    const Outcome outcome = run_process({.arguments = arguments,
                                         .environment = {{"WARPBOOK_BOOK", root_},
                                                         {"MOCK_GPU", gpu},
                                                         {"COLUMNS", ""},
                                                         {"WARPBOOK", program()}},
                                         .folder = root_,
                                         .limits = {.wall_seconds = 600}});
    return {outcome.exit_code, outcome.output.text};
}

Reply Sandbox::warpbook(const Arguments& arguments) const {
    Arguments all{program()};
    append(all, arguments);
    return other_program(all);
}

Reply Sandbox::check_answer(const std::string& text, const Arguments& flags) const {
    write(second_file, text);
    Arguments arguments{"check", "ragged_tail"};
    append(arguments, flags);
    Reply reply = warpbook(arguments);
    CHECK(read(second_file) == text);
    return reply;
}

Background::Background(const Sandbox& sandbox, const Arguments& arguments) : sandbox_(sandbox) {
    Arguments all{"sh", "-c", R"(echo $$ >pid; exec "$@" >log 2>&1)", "sh", program()};
    append(all, arguments);
    reply_ = std::async(std::launch::async, [this, all] { return sandbox_.other_program(all); });
    eventually([&] { return fs::exists(sandbox.root() / "log"); });
}

Background::~Background() {
    if (reply_.valid()) send(SIGTERM);
}

bool Background::comes_to_say(const std::string& words) {
    return eventually([&] {
        const std::size_t found = unwrapped(sandbox_.read("log")).find(words, read_up_to_);
        if (found != nowhere) read_up_to_ = found + words.size();
        return found != nowhere;
    });
}

void Background::send(int signal) const {
    const bool running = reply_.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
    if (running) ::kill(std::stoi(sandbox_.read("pid")), signal);
}

Reply Background::finish() {
    const int exit_code = reply_.get().exit_code;
    return {exit_code, sandbox_.read("log")};
}

bool eventually(const std::function<bool()>& condition) {
    for (int tries = 0; tries < 2400; ++tries) {
        if (condition()) return true;
        pause_for(50);
    }
    return false;
}

}  // namespace warpbook::cli::testing
