#include "grader/outputs/statistics.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/words.hpp"

namespace warpbook::grader {

std::vector<Statistics::Mistake> Statistics::Exercise::most_common() const {
    std::vector<Mistake> sorted;
    sorted.reserve(mistakes.size());
    for (const auto& [id, mistake] : mistakes) sorted.push_back(mistake);
    std::ranges::stable_sort(sorted, std::greater{}, &Mistake::students);
    return sorted;
}

Statistics::Statistics(const Rubric& rubric) : most(rubric.max_score()) {
    for (const std::string& id : rubric.exercises()) exercises.push_back({id});
}

void Statistics::add(const Student& student, const Score& score) {
    ++students;
    const std::string label = label_of(student.id, student.name);
    if (score.total) {
        totals.push_back(*score.total);
        if (!student.problem.empty() && !score.is_overridden)
            unreadable.push_back(label + ": " + one_line(student.problem));
    } else {
        unjudged.push_back(label);
    }
    if (score.is_overridden)
        overridden.push_back(fmt::format("{}: {} → {}", label, spelled(score.earned), spelled(score.total)));
    for (std::size_t index = 0; index < exercises.size(); ++index) {
        const report::Result& result = student.attempts[index].result;
        ++exercises[index].verdicts.at(static_cast<std::size_t>(result.status));
        if (const std::optional<Mistake> mistake = mistake_in(result))
            ++exercises[index].mistakes.try_emplace(mistake->id, *mistake).first->second.students;
    }
}

std::string Statistics::sentence() const {
    std::string text = counted(students, "student") + ", " + counted(std::ssize(exercises), "exercise") + ".";
    if (totals.empty()) return text;
    std::vector<double> sorted = totals;
    std::ranges::sort(sorted);
    const double median = (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
    return fmt::format("{} The median score is {} of {}.", text, spelled(median), spelled(most));
}

std::vector<Notice> Statistics::notices() const {
    std::vector<Notice> all;
    if (!unjudged.empty())
        all.push_back(
            {"These have no score, because an answer was not judged. Their feedback says why:", unjudged});
    if (!unreadable.empty())
        all.push_back({"Nothing could be graded in these uploads, so they score 0:", unreadable});
    if (!overridden.empty()) all.push_back({"The rubric overrides these scores:", overridden});
    return all;
}

std::optional<Statistics::Mistake> mistake_in(const report::Result& result) {
    constexpr std::size_t longest = 200;
    if (result.status != report::Status::failed || result.findings.empty()) return std::nullopt;
    const report::Finding& finding = result.findings.front();
    const std::string title =
        one_line(finding.title.empty() ? report::name_of(finding.kind())
                                       : std::string_view(finding.title).substr(0, longest));
    const std::string cause(finding.cause.id());
    return Statistics::Mistake{cause.ends_with("/other") ? cause + ": " + title : cause, title};
}

}  // namespace warpbook::grader
