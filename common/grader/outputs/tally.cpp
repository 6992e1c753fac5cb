#include "grader/outputs/tally.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/words.hpp"

namespace warpbook::grader {

std::vector<Tally::Mistake> Tally::Exercise::most_common() const {
    std::vector<Mistake> sorted;
    sorted.reserve(mistakes.size());
    for (const auto& [title, count] : mistakes) sorted.push_back({title, count});
    std::ranges::stable_sort(sorted, std::greater{}, &Mistake::students);
    return sorted;
}

Tally::Tally(const Rubric& rubric) : most(rubric.max_score()) {
    for (const std::string& id : rubric.exercises()) exercises.push_back({id});
}

void Tally::add(const Student& student, const Score& score) {
    ++students;
    const std::string label = label_of(student.id, student.name);
    if (score.total) {
        totals.push_back(*score.total);
        if (!student.problem.empty()) unreadable.push_back(label + ": " + one_line(student.problem));
    } else {
        unjudged.push_back(label);
    }
    for (std::size_t index = 0; index < exercises.size(); ++index) {
        const report::Result& result = student.attempts[index].result;
        ++exercises[index].verdicts.at(static_cast<std::size_t>(result.status));
        if (const std::string mistake = mistake_in(result); !mistake.empty())
            ++exercises[index].mistakes[mistake];
    }
}

std::string Tally::sentence() const {
    std::string text = counted(students, "student") + ", " + counted(std::ssize(exercises), "exercise") + ".";
    if (totals.empty()) return text;
    std::vector<double> sorted = totals;
    std::ranges::sort(sorted);
    const double median = (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
    return fmt::format("{} The median score is {} of {}.", text, spelled(median), spelled(most));
}

std::vector<Notice> Tally::notices() const {
    std::vector<Notice> all;
    if (!unjudged.empty())
        all.push_back(
            {"These have no score, because an answer was not judged. Their feedback says why:", unjudged});
    if (!unreadable.empty())
        all.push_back({"Nothing could be graded in these uploads, so they score 0:", unreadable});
    return all;
}

std::string mistake_in(const report::Result& result) {
    constexpr std::size_t longest = 200;
    if (result.status != report::Status::failed || result.findings.empty()) return "";
    const report::Finding& finding = result.findings.front();
    return one_line(finding.title.empty() ? report::name_of(finding.kind())
                                          : std::string_view(finding.title).substr(0, longest));
}

}  // namespace warpbook::grader
