// Puts the solutions' mutants through their checks. It prints TAP, and the counts as a comment.
#include <algorithm>
#include <cstdio>
#include <mutex>

#include "authoring/known_answers.hpp"
#include "authoring/survivors.hpp"
#include "authoring/trial.hpp"
#include "base/errors.hpp"
#include "base/installation.hpp"
#include "base/parallel.hpp"
#include "base/strings.hpp"
#include "judge/checks.hpp"

namespace warpbook::authoring {
namespace {

namespace fs = std::filesystem;

constexpr const char* usage = R"(usage: mutants [ID...] [--list] [--keep-kills]
  ID            a chapter or an exercise; all if left out
  --list        name the mutants, and judge none
  --keep-kills  trust that a mutant which once failed still does, though its check has changed
Verdicts are kept in build/mutants, so a run that was stopped goes on where it was.
)";

// The tuned solutions come last, since they are the slowest and tell least about a learner's answer.
std::vector<BookMutant> chosen_mutants(const book::Book& book, const std::vector<std::string>& ids) {
    const auto exercises = book.find_all(ids);
    std::vector<BookMutant> chosen;
    for (const book::Exercise& first : book.exercises) {
        if (!first.opens_chapter) continue;
        if (is_handout(first)) throw Error("This copy has no solutions to mutate.");
        for (BookMutant& mutant : chapter_mutants(book, first.chapter)) {
            if (std::ranges::count(exercises, mutant.exercise) > 0) chosen.push_back(std::move(mutant));
        }
    }
    std::ranges::stable_partition(
        chosen, [](const BookMutant& mutant) { return mutant.solution == mutant.exercise->solution(); });
    return chosen;
}

// Changes whenever a verdict might.
std::string judge_stamp(const book::Exercise& exercise) {
    const Installation& tools = installation();
    std::string stamps = judge::check_edition(exercise);
    for (const fs::path& part : {tools.harness(), tools.simulator(), tools.command()})
        stamps += stamp_of(part);
    return digest_of(stamps);
}

MutantOutcome fate_of(const BookMutant& mutant, bool keep_kills) {
    const fs::path folder =
        installation().build_root / "mutants" / mutant.exercise->id() / digest_of(mutant.mutant.source);
    const MutantOutcome stored = fate_in(read_file(folder / "result.json").value_or(""));
    if (stored == MutantOutcome::killed && keep_kills) return stored;
    const std::string stamp = judge_stamp(*mutant.exercise);
    if (stored != MutantOutcome::not_judged && read_file(folder / "stamp") == stamp) return stored;

    const Checked checked = check_answer(*mutant.exercise, mutant.mutant.source);
    write_file(folder / "verdict.txt", mutant.name() + '\n' + checked.verdict);
    write_file(folder / "result.json", checked.json);
    write_file(folder / "stamp", stamp);
    return fate_in(checked.json);
}

int judge_all(const std::vector<BookMutant>& mutants, bool keep_kills) {
    std::vector<MutantOutcome> fates(mutants.size());
    std::mutex turn;
    int done = 0;
    int failed = 0;
    std::printf("1..%zu\n", mutants.size());
    for_each_in_parallel(mutants.size(), [&](std::size_t index) {
        const BookMutant& mutant = mutants[index];
        fates[index] = fate_of(mutant, keep_kills);
        const std::string fault = fate_fault(mutant, fates[index]);

        const std::scoped_lock lock(turn);
        std::printf("%s %d - %s\n", fault.empty() ? "ok" : "not ok", ++done, mutant.name().c_str());
        if (!fault.empty()) {
            std::printf("#   %s:%d: %s\n", shown(mutant.solution).c_str(), mutant.mutant.line, fault.c_str());
            ++failed;
        }
        std::fflush(stdout);
    });
    const std::string table = count_table(mutants, fates);
    for (const std::string_view line : split(table, '\n')) std::printf("# %s\n", std::string(line).c_str());
    return failed == 0 ? 0 : 1;
}

int run(std::vector<std::string> arguments) {
    const bool only_list = std::erase(arguments, "--list") > 0;
    const bool keep_kills = std::erase(arguments, "--keep-kills") > 0;
    if (std::ranges::any_of(arguments, [](const std::string& word) { return word.starts_with('-'); }))
        throw Error(usage);

    const book::Book book = book::read_book(book::book_root());
    const std::vector<BookMutant> mutants = chosen_mutants(book, arguments);
    if (!only_list) return judge_all(mutants, keep_kills);
    for (const BookMutant& mutant : mutants) std::printf("%s\n", mutant.name().c_str());
    return 0;
}

}  // namespace
}  // namespace warpbook::authoring

int main(int count, char** arguments) {
    try {
        return warpbook::authoring::run({arguments + 1, arguments + count});
    } catch (const std::runtime_error& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 2;
    }
}
