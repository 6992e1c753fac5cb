// A chapter's mutants, each with the reason why it may pass if checks/CHAPTER/answers/mutants.toml has one.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "authoring/faults.hpp"
#include "authoring/mutator.hpp"

namespace warpbook::authoring {

inline constexpr std::size_t most_by_one_operator = 4;  // In one solution.

// The list's tables, which docs/testing.md defines.
inline constexpr std::array<std::string_view, 4> excuses{"equivalent", "speed", "free", "unseen"};

struct BookMutant {
    const book::Exercise* exercise = nullptr;
    std::filesystem::path solution{};
    Mutant mutant{};
    std::string excuse{};  // Empty if it must fail.

    std::string name() const { return solution.stem().string() + ": " + mutant.change; }
};

// Throws Error for a list that is malformed, or names what is no mutant of the chapter.
std::vector<BookMutant> chapter_mutants(const book::Book& book, const std::string& chapter);

enum class MutantOutcome { killed, survived, not_compiled, not_judged };

// From the JSON of `warpbook check`.
MutantOutcome fate_in(const std::string& json);

// What is amiss with this mutant meeting this fate; empty if nothing.
std::string fate_fault(const BookMutant& mutant, MutantOutcome outcome);

// The counts by chapter, as Markdown. `fates` has one entry for each mutant.
std::string count_table(const std::vector<BookMutant>& mutants, const std::vector<MutantOutcome>& fates);

}  // namespace warpbook::authoring
