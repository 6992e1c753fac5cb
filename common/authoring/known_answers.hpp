// An exercise's known answers, read from checks/CHAPTER/answers/NAME.toml and applied to its solution.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "book/book.hpp"

namespace warpbook::authoring {

// The verdict that an answer must draw.
struct ExpectedVerdict {
    std::string finding{};        // Its kind or its cause; empty for a pass.
    std::string line{};           // Text in the blamed line.
    std::string says{};           // Text in the title or the message.
    bool simulator_only = false;  // One real GPU may hide this mistake.
};

inline constexpr const char* any_finding = "a finding";

// For a program of several files.
struct Companions {
    std::string file{};                           // The one that the source is, if not NAME.cu.
    std::map<std::string, std::string> others{};  // The texts of the rest, by name. The chapter has any more.
};

struct KnownAnswer {
    std::string name{};
    std::string source{};
    ExpectedVerdict expected{};
    Companions companions{};
};

struct KnownAnswers {
    ExpectedVerdict starter{};
    std::vector<KnownAnswer> wrong{};
    std::vector<KnownAnswer> right{};
};

// Without a file there are none, and the starter may draw any finding.
// Throws Error, naming the file and the answer, for anything amiss.
KnownAnswers read_known_answers(const book::Exercise& exercise);

// False also for a file that is missing or is no text.
bool starter_is_untouched(const book::Exercise& exercise);

// A handout has neither solutions nor known answers.
bool is_handout(const book::Exercise& exercise);

}  // namespace warpbook::authoring
