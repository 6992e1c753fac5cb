// What each exercise is worth, and what partial credit, speed and lateness do to that.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "book/book.hpp"
#include "grader/scoring/moment.hpp"
#include "report/record/finding.hpp"

namespace warpbook::grader {

struct Rubric {
    struct Item {
        book::Exercise exercise{};
        double points = 1;
        double speed_points = 0;                  // On top of `points`, for an answer that passes.
        double speed_share = 0;                   // Of the yardstick's speed; it earns all the speed points.
        std::map<std::string, double> weights{};  // By a case's title. The others weigh 1.
    };

    struct Lateness {
        double per_day = 0;  // The part of a score that each begun day takes.
        double at_most = 1;
        std::optional<Moment> due{};
        std::map<std::string, int> days{};  // By folded student id; these overrule the platform.
    };

    std::filesystem::path file{};  // Empty if there is none.
    std::string text{};            // Of that file, as UTF-8.
    std::string title{};
    std::string seed{};                        // Empty for one that the grader makes.
    bool scale = true;                         // Whether a gradebook gets scores out of its own maximum.
    std::vector<Item> items{};                 // In the book's order.
    std::map<report::Kind, double> partial{};  // The part of the points left by a first finding of this kind.
    bool by_cases = false;                     // A failed answer earns the part of the cases that it passes.
    std::optional<Lateness> late{};
    std::map<std::string, double> overrides{};  // Final scores. These two are by folded student id.
    std::map<std::string, std::string> comments{};

    std::vector<std::string> exercises() const;  // Their ids.
    bool needs_gpu() const;
    bool gives_partial_credit() const;
    double max_score() const;
};

// With an empty `file`, each exercise is worth a point. `only` narrows the exercises, as --only does.
// Throws Error, which names the line and the remedy.
Rubric read_rubric(const std::filesystem::path& file, const book::Book& book,
                   const std::vector<std::string>& only);

}  // namespace warpbook::grader
