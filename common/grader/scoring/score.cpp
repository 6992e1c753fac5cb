#include "grader/scoring/score.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"

namespace warpbook::grader {
namespace {

// In hundredths, as gradebooks keep them, but never more than the whole.
double part_of(double points, double part) {
    return part >= 1 ? points : std::min(points, std::round(without_noise(100 * points * part)) / 100);
}

Mark mark_for_pass(const report::Result& result, const Rubric::Item& item, Mark mark) {
    const report::Timing* timing = report::headline_of(result.timings);
    const auto share = timing != nullptr ? report::share_of(*timing, result.timings) : std::nullopt;
    if (item.speed_points == 0) {
        mark.points = item.points;
    } else if (!share || !std::isfinite(*share) || *share < 0) {
        mark.reason = "The answer passed, but its speed was not measured on a GPU.";
    } else {
        const double part = *share >= item.speed_share ? 1 : *share / item.speed_share;
        const double earned = part_of(item.speed_points, part);
        mark.points = without_noise(item.points + earned);
        mark.reason =
            fmt::format("{} of {} for speed: it reached {:.0f}% of the yardstick's, and {:.0f}% earns all.",
                        spelled(earned), spelled(item.speed_points), 100 * *share, 100 * item.speed_share);
    }
    return mark;
}

Mark mark_for(const report::Result& result, const Rubric::Item& item, const Rubric& rubric) {
    Mark mark{.most = without_noise(item.points + item.speed_points)};
    if (result.status == report::Status::not_judged) return mark;
    if (result.status == report::Status::passed) return mark_for_pass(result, item, mark);

    mark.points = 0;
    if (result.status != report::Status::failed || result.findings.empty()) return mark;
    const auto partial = rubric.partial.find(result.findings.front().kind());
    if (partial != rubric.partial.end() && partial->second > 0) {
        mark.points = part_of(item.points, partial->second);
        mark.reason = fmt::format("This kind of mistake ({}) keeps {}% of the points.",
                                  report::name_of(partial->first), spelled(100 * partial->second));
    }
    return mark;
}

int days_late(const Student& student, const Rubric::Lateness& late, Platform platform) {
    if (const auto given = late.days.find(student.id); given != late.days.end()) return given->second;
    if (!late.due || !student.submitted_at) return student.marked_late ? 1 : 0;
    // Blackboard gives the time on the course's own clock.
    const auto due = platform == Platform::blackboard ? late.due->wall_clock : late.due->utc();
    return std::max(
        static_cast<int>(std::chrono::ceil<std::chrono::days>(*student.submitted_at - due).count()), 0);
}

}  // namespace

Score score_of(const Student& student, const Rubric& rubric, Platform platform) {
    Score score{.most = rubric.max_score()};
    double sum = 0;
    bool complete = true;
    for (std::size_t index = 0; index < rubric.items.size(); ++index) {
        const Mark& mark = score.marks.emplace_back(
            mark_for(student.attempts.at(index).result, rubric.items[index], rubric));
        sum += mark.points.value_or(0);
        if (!mark.points && mark.most > 0) complete = false;
    }
    if (rubric.late) {
        score.days_late = days_late(student, *rubric.late, platform);
        score.late_part = std::min(score.days_late * rubric.late->per_day, rubric.late->at_most);
    }
    if (complete) {
        score.penalty = part_of(without_noise(sum), score.late_part);
        score.total = without_noise(std::max(sum - *score.penalty, 0.0));
    }
    return score;
}

std::string check_lateness(const Rubric& rubric, Platform platform) {
    if (!rubric.late) return "";
    const auto& due = rubric.late->due;
    const auto refusal = [&](std::string_view reason) {
        return Error(fmt::format("{}: {}", shown(rubric.file), reason));
    };
    if (platform == Platform::gradescope && !(due && due->zone)) {
        throw refusal("[late] needs the due time with its zone, as in due = \"2027-03-01 17:00 -05:00\".");
    }
    if (platform == Platform::blackboard && !due) {
        throw refusal("[late] needs the due time, as in due = \"2027-03-01 17:00\".");
    }
    if (platform == Platform::canvas) {
        return "Canvas's download says who was late, but not by how much. Each counts as one day late unless "
               "the rubric's [late.days] says otherwise.";
    }
    if (platform == Platform::plain || platform == Platform::moodle) {
        return "This download does not say when work was handed in, so only the students under the rubric's "
               "[late.days] count as late.";
    }
    return "";
}

double without_noise(double number) {
    return std::round(number * 1e6) / 1e6;
}

std::string spelled(std::optional<double> points) {
    if (!points) return "not judged";
    std::string text = fmt::format("{:.6f}", *points);
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
    return text;
}

}  // namespace warpbook::grader
