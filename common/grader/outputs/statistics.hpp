// How the class did as a whole.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "grader/outputs/labels.hpp"
#include "grader/scoring/score.hpp"

namespace warpbook::grader {

struct Statistics {
    struct Mistake {
        std::string id{};
        std::string title{};  // As the first student who made it was told.
        int students = 0;
    };

    struct Exercise {
        std::string id{};
        std::array<int, 4> verdicts{};              // In the order of report::Status.
        std::map<std::string, Mistake> mistakes{};  // By id.

        std::vector<Mistake> most_common() const;
    };

    explicit Statistics(const Rubric& rubric);

    void add(const Student& student, const Score& score);

    // "4 students, 2 exercises. The median score is 3.5 of 5."
    std::string sentence() const;
    std::vector<Notice> notices() const;

    int students = 0;
    double most = 0;
    std::vector<double> totals{};  // Of the students who have one.
    std::vector<Exercise> exercises{};
    std::vector<std::string> unjudged{};
    std::vector<std::string> unreadable{};
    std::vector<std::string> overridden{};
};

// Nothing unless the answer failed. Its id is the cause, and the title too where the cause is unspecific.
std::optional<Statistics::Mistake> mistake_in(const report::Result& result);

}  // namespace warpbook::grader
