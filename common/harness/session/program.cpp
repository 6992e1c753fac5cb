// Runs an answer that is a whole program.
#include "harness/program.hpp"

#include <cxxabi.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>

#include "harness/cases.hpp"
#include "harness/compare/compare_text.hpp"
#include "harness/process.hpp"
#include "harness/session/device.hpp"
#include "harness/session/own_process.hpp"
#include "harness/session/session.hpp"

// The judge gives the answer's `main` this name.
extern "C" [[gnu::weak]] int warpbook_answer_main(int, char**, char**);

namespace warpbook::harness {
namespace {

namespace fs = std::filesystem;

constexpr rlim_t largest_written_file = rlim_t{64} << 20;
constexpr std::size_t shown_output_bytes = 1 << 15;

std::map<std::string, std::string_view, std::less<>>& data_files() {
    static std::map<std::string, std::string_view, std::less<>> files;
    return files;
}

std::optional<std::string> content_of(const fs::path& path) {
    std::error_code missing;
    if (!fs::is_regular_file(path, missing)) return std::nullopt;
    std::ifstream file(path, std::ios::binary);
    return std::string(std::istreambuf_iterator<char>(file), {});
}

void save(const fs::path& path, std::string_view content) {
    fs::create_directories(path.parent_path());
    if (!(std::ofstream(path, std::ios::binary) << content << std::flush))
        Session::current().give_up(text("The check could not write ", path.native(), "."));
}

void redirect(int descriptor, const fs::path& path, int flags) {
    const int file = open(path.c_str(), flags, 0600);
    if (file < 0 || dup2(file, descriptor) < 0)
        Session::current().give_up(text("The check could not open ", path.native(), "."));
    close(file);
}

// The process in which the program runs. It returns from `main` or calls exit(), so the rest is an exit
// handler.
class ProgramProcess {
public:
    ProgramProcess(const ProgramCase& program, fs::path place, void* module)
        : program_(program), place_(std::move(place)), module_(module) {}

    // An exception that leaves `main` ends the program where it was thrown, as it would by itself.
    [[noreturn]] void run() noexcept {  // NOLINT(bugprone-exception-escape)
        std::vector<std::string> words{"./program"};
        words.insert(words.end(), program_.arguments.begin(), program_.arguments.end());
        std::vector<char*> arguments;
        arguments.reserve(words.size() + 1);
        for (std::string& word : words) arguments.push_back(word.data());
        arguments.push_back(nullptr);

        const rlimit size{largest_written_file, largest_written_file};
        setrlimit(RLIMIT_FSIZE, &size);
        redirect(STDIN_FILENO, place_ / "input", O_RDONLY);
        redirect(STDOUT_FILENO, place_ / "output", O_WRONLY | O_CREAT);
        fs::current_path(place_ / "folder");
        Session::current().forget_activity();
        on_exit([](int status, void* self) { static_cast<ProgramProcess*>(self)->finish(status); }, this);
        std::exit(warpbook_answer_main(static_cast<int>(words.size()), arguments.data(), environ));
    }

private:
    void apply_rules() const {
        Session& session = Session::current();
        const Session::Pause pause;
        Observation observation;
        if (const simulator::Activity* activity = session.activity())
            (session.settings.run == Run::count ? observation.optimised : observation.unoptimised) =
                *activity;
        if (program_.rules) program_.rules(observation);
        if (const auto& breach = session.deferred()) hold_back(*breach);
    }

    void judge_ending(simulator::Probe& probe, int exit_code) const {
        probe.expect(Kind::leak);
        probe.end_program(exit_code);
        if (const std::vector<report::Finding> leaks = probe.take_expected(); !leaks.empty())
            hold_back(leaks[0]);
    }

    // It counts only once the first process has seen that every result is right.
    void hold_back(const report::Finding& finding) const {
        save(place_ / "held-back", report::encode(finding));
    }

    [[noreturn]] void finish(int status) const {
        Session& session = Session::current();
        const int exit_code = status & 0xFF;
        apply_rules();
        abi::__cxa_finalize(module_);  // Static objects may close files and free memory.
        std::cout.flush();
        std::fflush(nullptr);
        if (session.settings.probe) judge_ending(*session.settings.probe, exit_code);
        if (exit_code != program_.exit_code) {
            std::cerr << content_of(place_ / "output").value_or("").substr(0, shown_output_bytes);
            session.fail({.cause = "crash/exit-code",
                          .title = "The program ended with another exit code",
                          .message = text("It exited with code ", exit_code, ", and should with ",
                                          program_.exit_code, ".")});
        }
        // A kernel's printf that nobody waited for is no part of the output.
        redirect(STDOUT_FILENO, "/dev/null", O_WRONLY);
        if (exit_code == 0) wait_for_device();
        session.send_diagram();
        end_isolated_call();
    }

    const ProgramCase& program_;
    fs::path place_;
    void* module_;
};

void compare(const ProgramRun& run, const std::string& name, std::string_view got, std::string_view expected,
             Closeness closeness) {
    Session& session = Session::current();
    session.test.has_expectation = true;
    std::optional<report::Finding> finding = compare_text(name, got, expected, closeness);
    if (!finding) return;
    const Case named(run.command);
    std::cout << run.output.substr(0, shown_output_bytes) << std::flush;
    session.fail(std::move(*finding));
}

}  // namespace

bool detail::add_data_file(const char* name, const char* bytes, unsigned long size) {
    data_files()[name] = {bytes, size};
    return true;
}

std::string data_file(std::string_view name) {
    const auto found = data_files().find(name);
    if (found == data_files().end()) Session::current().blame_check(text("its data has no file ", name, "."));
    return std::string(found->second);
}

ProgramRun detail::run_program(const ProgramCase& program, void* module) {
    Session& session = Session::current();
    if (warpbook_answer_main == nullptr)
        session.blame_check("run_program() needs `program = true` in exercises.toml.");
    std::string command;
    for (const std::string& argument : program.arguments)
        command += (command.empty() ? "the arguments " : " ") + argument;
    const Case named(command);
    // A later call's process comes past this one too, and finds here what it left.
    const fs::path place =
        fs::absolute(text("run-", session.test.started.number, "-", session.test.own_processes));
    if (!isolated_call()) {
        fs::remove_all(place);
        save(place / "input", program.input);
        fs::create_directory(place / "folder");
        for (const auto& [name, content] : program.files) save(place / "folder" / name, content);
    }
    const bool had_expectation = session.test.has_expectation;
    in_own_process([&] { ProgramProcess(program, place, module).run(); });
    session.test.has_expectation = had_expectation;

    if (!isolated_call()) {
        session.drop_diagram();
        const auto held = report::decode(content_of(place / "held-back").value_or(""));
        if (const auto* finding = held ? std::get_if<report::Finding>(&*held) : nullptr)
            session.defer(*finding);
    }
    return {command, place / "folder", content_of(place / "output").value_or("")};
}

void expect_output(const ProgramRun& run, std::string_view expected, Closeness closeness) {
    compare(run, "the output", run.output, expected, closeness);
}

void expect_file(const ProgramRun& run, const std::string& name, std::string_view expected,
                 Closeness closeness) {
    compare(run, "the file " + name, content_of(fs::path(run.folder) / name).value_or(""), expected,
            closeness);
}

}  // namespace warpbook::harness
