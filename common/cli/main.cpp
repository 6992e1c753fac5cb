// The `warpbook` command: reads the command line and hands over to a subcommand.
#include <CLI/CLI.hpp>
#include <csignal>

#include "base/errors.hpp"
#include "base/installation.hpp"
#include "base/interrupt.hpp"
#include "cli/commands.hpp"
#include "cli/examples.hpp"
#include "cli/options/request_flags.hpp"
#include "toolchain/stand_in/nvcc.hpp"

namespace warpbook::cli {
namespace {

constexpr int could_not_judge = 2;

constexpr const char* id_help = "Exercises or chapters: 03-bounds-checks/ragged_tail, ragged_tail, 03";

void add_judging_options(CLI::App& command, CheckOptions& options) {
    add_request_flags(command, options.request);
    command
        .add_option("--card", options.card,
                    "Estimate times for h100, h200, or a file from `warpbook calibrate`")
        ->envname("WARPBOOK_CARD")
        ->type_name("NAME");
    CLI::Option* const profile =
        command.add_flag("--profile", options.request.profiles,
                         "Say what limits each kernel of a right answer, by an estimate");
    command
        .add_flag("--no-estimate", options.skips_estimates,
                  "Give the verdict sooner, with no estimate of time")
        ->excludes(profile);
    command
        .add_option_function<std::string>(
            "--picture", [&options](const std::string& file) { options.picture = file; },
            "Also run an exercise on pictures on this PNG or JPEG, and save the result")
        ->type_name("FILE");
}

void add_page_options(CLI::App& command, PageOptions& options) {
    const auto add = [&](const char* name, const char* type, std::optional<std::string>& value,
                         const char* help) {
        command
            .add_option_function<std::string>(
                name, [&value](const std::string& text) { value = text; }, help)
            ->type_name(type);
    };
    add("--html", "FILE", options.file, "Also write a web page with your run drawn");
    add("--block", "X[,Y[,Z]]", options.block, "The block that the page steps through");
    add("--launch", "N", options.launch, "The launch that it steps through, counted from 1 in each case");
}

void add_author_commands(CLI::App& app, authoring::BookTestOptions& options, authoring::ExerciseWish& wish,
                         int& exit_code) {
    CLI::App* author = app.add_subcommand("author", "Write an exercise of your own, and prove it")
                           ->footer(examples_for("author test", examples_for("author new")))
                           ->require_subcommand(1);
    CLI::App* writing = author->add_subcommand("new", "Write a small working exercise to start from")
                            ->footer(examples_for("author new"))
                            ->callback([&] { exit_code = author_new(wish); });
    writing
        ->add_option("CHAPTER/NAME", wish.id, "A chapter that is there or a new one, and the exercise's name")
        ->required();
    writing->add_flag("--program", wish.is_program,
                      "A whole program of several files, in place of a function");
    writing->add_flag("--hidden", wish.has_hidden_cases, "With cases that no handout has");
    CLI::App* testing =
        author
            ->add_subcommand(
                "test", "Prove that solutions pass, and that starters and known answers draw their verdicts")
            ->footer(examples_for("author test"))
            ->callback([&] { exit_code = author_test(options); });
    testing->add_option("ID", options.exercises, id_help);
    testing
        ->add_option("--part", options.parts,
                     "What to test, in place of solutions and answers; may be repeated")
        ->check(CLI::IsMember(authoring::book_test_parts()))
        ->allow_extra_args(false);
    testing->add_option("--match", options.match, "Only the tests whose names contain this")
        ->type_name("WORDS");
    testing->add_flag("--show", options.show, "Print every verdict, not only those that are amiss");
    testing->add_flag("--tap", options.tap)->group("");
}

int dispatch(int argc, char** argv, CheckOptions& options) {
    if (argc > 1 && std::string_view(argv[1]) == "run") return run({argv + 2, argv + argc});
    if (argc > 1 && std::string_view(argv[1]) == "exec") return exec({argv + 2, argv + argc});
    if (argc > 1 && std::string_view(argv[1]) == "nvcc")
        return toolchain::act_as_nvcc({argv + 2, argv + argc});
    if (argc > 1 && std::string_view(argv[1]) == "grade") return grade({argv + 2, argv + argc});

    CLI::App app("Warpbook: a CUDA workbook that checks your answers, with a GPU or without one.",
                 "warpbook");
    app.set_version_flag("--version", "warpbook " + installation().version);
    app.require_subcommand(0, 1);
    int exit_code = 0;
    Words& ids = options.exercises;
    const auto add = [&](const char* name, const char* description, const std::function<int()>& action) {
        return app.add_subcommand(name, description)
            ->footer(examples_for(name))
            ->callback([&exit_code, action] { exit_code = action(); });
    };

    CLI::App* checking =
        add("check", "Judge exercises; by default the first unfinished one", [&] { return check(options); });
    checking->add_option("ID", ids, id_help);
    CLI::Option* solution =
        checking->add_flag("--solution", options.solution, "Judge the solutions; all unless named");
    checking->add_option("--file", options.file, "Judge this file as the answer to one exercise")
        ->type_name("F.cu")
        ->excludes(solution);
    checking->add_option("--json", options.json, "Also write the results to this file")->type_name("OUT");
    add_page_options(*checking, options.page);
    checking->add_flag("--hidden", options.request.hidden_cases, "For authors: try the hidden cases too");
    checking->add_flag("--meson", options.meson)->group("");
    add_judging_options(*checking, options);

    CLI::App* watching = add("watch", "Check on every save, and move on after a pass", [&] {
        options.watching = true;
        return watch(options);
    });
    watching->add_option("ID", ids, "Where to start")->expected(0, 1);
    add_judging_options(*watching, options);

    std::string matrix;
    CLI::App* timing = add("bench", "Time answers on the GPU, beside their yardsticks",
                           [&] { return bench(options, matrix); });
    timing->add_option("ID", ids, "Exercises or chapters; by default all that are done");
    CLI::Option* solutions =
        timing->add_flag("--solution", options.solution, "Time the solutions; all unless named");
    timing
        ->add_flag("--steps", options.steps, "Also time slow starters, and plain solutions beside tuned ones")
        ->needs(solutions);
    timing->add_option("--matrix", matrix, "Time a sparse product on this Matrix Market file")
        ->type_name("FILE.mtx");
    timing->add_option("--json", options.json, "Also write the results to this file")->type_name("OUT");

    std::string id;
    add("hint", "Show the next hint", [&] {
        return hint(id);
    })->add_option("ID", id, "By default the first unfinished exercise");
    add("list", "List the exercises and your progress", [&] {
        return list(ids);
    })->add_option("ID", ids, id_help);
    add("route", "Show the routes through the book, or choose one", [&] {
        return route(ids);
    })->add_option("NAME", ids, "The route that check, watch and hint are to follow");
    add("reset", "Put a starter back, keeping a copy of your version", [&] {
        return reset(ids);
    })->add_option("ID", ids, id_help);
    app.add_subcommand("run", "Run any CUDA program in the simulator, and name its mistakes");
    app.add_subcommand("exec", "The same for a project that make, CMake or Python builds and runs");
    app.add_subcommand("grade", "Grade a class's submissions");
    std::string folder;
    book::CopyOptions copy;
    CLI::App* copying = add("init", "Make a fresh copy of the book", [&] { return init(folder, copy); });
    copying->add_option("DIR", folder, "A new or empty folder")->required();
    copying->add_flag_callback(
        "--no-solutions", [&] { copy.with_solutions = false; }, "A handout: only what students need");
    copying->add_option("--only", copy.only, "Only these exercises or chapters")->type_name("ID");
    authoring::BookTestOptions proof;
    authoring::ExerciseWish wish;
    add_author_commands(app, proof, wish, exit_code);
    std::string card_file;
    add("calibrate", "Measure this machine's GPU, for estimates of time on machines without it", [&] {
        return calibrate(card_file);
    })->add_option("FILE", card_file, "The card file to write; by default card.json");
    add("doctor", "Say what was found on this machine, and how to mend what was not", doctor);
    add("fingerprint", "For authors: record the exercises' files as the untouched starters", [&] {
        return fingerprint(ids);
    })->add_option("ID", ids, id_help);

    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        if (error.get_exit_code() == 0) return app.exit(error);
        const auto chosen = app.get_subcommands();
        throw Error(std::string(error.what()) + "\nSee `warpbook " +
                    (chosen.empty() ? "" : chosen.front()->get_name() + " ") + "--help`.");
    }
    return app.get_subcommands().empty() ? app.exit(CLI::CallForHelp()) : exit_code;
}

}  // namespace
}  // namespace warpbook::cli

int main(int argc, char** argv) {
    using namespace warpbook;
    catch_interrupts();
    cli::CheckOptions options;
    try {
        return cli::dispatch(argc, argv, options);
    } catch (const Interrupted&) {
        const bool resumes = argc > 1 && std::string_view(argv[1]) == "grade";
        if (interrupt_signal() != SIGPIPE) {
            report::say(resumes ? "\nInterrupted. The same command goes on from here." : "\nInterrupted.",
                        report::Stream::error);
        }
        die_of_interrupt();
    } catch (const std::exception& error) {
        report::say(std::string("warpbook: ") + error.what(), report::Stream::error);
        return options.meson ? cli::meson_error : cli::could_not_judge;
    }
}
