#include "grader/scoring/score.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "base/unicode.hpp"
#include "grader/scoring/partial_credit.hpp"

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

Mark mark_for(const Attempt& attempt, const Rubric::Item& item, const Rubric& rubric) {
    const report::Result& result = attempt.result;
    Mark mark{.most = without_noise(item.points + item.speed_points)};
    if (result.status == report::Status::not_judged) return mark;
    if (result.status == report::Status::passed) return mark_for_pass(result, item, mark);
    const bool has_failed = result.status == report::Status::failed && !result.findings.empty();
    const Credit credit = has_failed ? partial_credit(attempt, item, rubric) : Credit{0};
    if (credit.part) mark.points = part_of(item.points, *credit.part);
    mark.reason = credit.reason;
    mark.shows_cases = has_failed && rubric.by_cases;
    return mark;
}

template <class Value>
std::optional<Value> entry_of(const Student& student, const std::map<std::string, Value>& by_id) {
    const auto found = by_id.find(folded(student.id));
    return found != by_id.end() ? std::optional(found->second) : std::nullopt;
}

int days_late(const Student& student, const Rubric::Lateness& late, Platform platform) {
    if (const std::optional<int> given = entry_of(student, late.days)) return *given;
    if (!late.due || !student.submitted_at) return student.days_late.value_or(student.marked_late ? 1 : 0);
    // These two give the time on the course's own clock.
    const auto due = platform == Platform::blackboard || platform == Platform::moodle ? late.due->wall_clock
                                                                                      : late.due->utc();
    return std::max(
        static_cast<int>(std::chrono::ceil<std::chrono::days>(*student.submitted_at - due).count()), 0);
}

}  // namespace

Score score_of(const Student& student, const Rubric& rubric, Platform platform) {
    Score score{.most = rubric.max_score()};
    double sum = 0;
    bool complete = true;
    for (std::size_t index = 0; index < rubric.items.size(); ++index) {
        const Mark& mark =
            score.marks.emplace_back(mark_for(student.attempts.at(index), rubric.items[index], rubric));
        sum += mark.points.value_or(0);
        if (!mark.points && mark.most > 0) complete = false;
    }
    if (rubric.late) {
        score.days_late = days_late(student, *rubric.late, platform);
        score.late_part = std::min(score.days_late * rubric.late->per_day, rubric.late->at_most);
    }
    const double penalty = part_of(without_noise(sum), score.late_part);
    score.so_far = without_noise(std::max(sum - penalty, 0.0));
    if (complete) {
        score.penalty = penalty;
        score.total = score.earned = score.so_far;
    }
    if (const std::optional<double> given = entry_of(student, rubric.overrides)) {
        score.is_overridden = true;
        score.total = score.so_far = *given;
    }
    score.comment = entry_of(student, rubric.comments).value_or("");
    return score;
}

std::string check_lateness(const Rubric& rubric, Platform platform, bool has_times) {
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
    if (platform == Platform::moodle && !has_times) {
        return "Moodle says who was late in its grading worksheet. Without that, in English, for "
               "--gradebook, only the students under the rubric's [late.days] count as late.";
    }
    if (platform == Platform::plain) {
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
