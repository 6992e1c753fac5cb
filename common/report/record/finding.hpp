// A finding is one mistake, with where it is and what the learner needs to see it.
#pragma once

#include <string>
#include <vector>

#include "report/record/cause.hpp"
#include "report/record/picture.hpp"

namespace warpbook::report {

// A line of the user's own source. Line 0 means that no single line is to blame.
struct Position {
    std::string file{};
    int line = 0;

    bool operator==(const Position&) const = default;
};

// Another line that plays a part: the other side of a race, the call that freed the buffer.
struct Related {
    Position where{};
    std::string label{};  // "freed here"
};

// A cause with its words, for code that chooses the two together.
struct Title {
    Cause cause = "rule/other";
    std::string words{};
};

struct Finding {
    Cause cause = "crash/other";
    std::string title{};  // "Out-of-bounds read"
    Position where{};
    std::string message{};  // Whole sentences, unwrapped; a newline starts a new paragraph.
    std::vector<Related> related{};
    std::string input{};  // The case that failed: "n = 1".
    std::vector<Picture> pictures{};

    Kind kind() const { return cause.kind(); }
};

}  // namespace warpbook::report
