#include "grader/scoring/partial_credit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/scoring/score.hpp"

namespace warpbook::grader {
namespace {

using report::CaseVerdict;
using report::Kind;
using report::Result;
using report::Status;

constexpr const char* no_better = "It does no better than the starter, so it earns no partial credit.";

// The starter's verdict on the same case; null if it has none, as when it does not compile.
const CaseVerdict* counterpart(const Result& starter, const Result& answer, std::size_t index) {
    return starter.cases.size() == answer.cases.size() ? &starter.cases[index] : nullptr;
}

bool wrote_nothing(report::Cause cause) {
    return cause == "wrong-result/nothing-written";
}

// It passes a case that the starter fails, or at least gets somewhere else in one.
bool does_better(const Result& answer, const Result& starter) {
    const report::Finding& own = answer.findings.front();
    if (starter.findings.empty()) return false;
    const report::Finding& starters = starter.findings.front();
    if (starters.kind() == Kind::rule && own.kind() == Kind::wrong_result) return false;
    if (answer.cases.empty() || starter.cases.size() != answer.cases.size())
        return !wrote_nothing(own.cause) && (own.cause != starters.cause || own.input != starters.input);
    for (std::size_t index = 0; index < answer.cases.size(); ++index) {
        const CaseVerdict& now = answer.cases[index];
        const CaseVerdict& before = starter.cases[index];
        if (before.status == Status::passed) continue;
        if (now.status == Status::passed
                ? now.compares || !wrote_nothing(own.cause)
                : !wrote_nothing(own.cause) && (now.cause != before.cause || now.input != before.input))
            return true;
    }
    return false;
}

Credit credit_for_kind(const Result& answer, const Result* starter, const Rubric& rubric) {
    const auto found = rubric.partial.find(answer.findings.front().kind());
    if (found == rubric.partial.end() || found->second == 0) return {0};
    if (starter != nullptr && !does_better(answer, *starter)) return {0, no_better};
    return {found->second, fmt::format("This kind of mistake ({}) keeps {}% of the points.",
                                       report::name_of(found->first), spelled(100 * found->second))};
}

// A case that both the starter and the answer pass does not count.
Credit credit_for_cases(const Result& answer, const Result* starter, const Rubric::Item& item) {
    double open = 0;
    double gained = 0;
    bool has_right_result = false;
    bool has_wrong_result = false;
    for (std::size_t index = 0; index < answer.cases.size(); ++index) {
        const CaseVerdict& now = answer.cases[index];
        const CaseVerdict* before = starter != nullptr ? counterpart(*starter, answer, index) : nullptr;
        if (now.status == Status::not_judged || (before != nullptr && before->status == Status::not_judged))
            return {std::nullopt, fmt::format("The case \"{}\" could not be judged.", now.title)};
        const auto given = item.weights.find(now.title);
        const double weight = given != item.weights.end() ? given->second : 1;
        const bool is_free =
            now.status == Status::passed && before != nullptr && before->status == Status::passed;
        open += is_free ? 0 : weight;
        gained += now.status == Status::passed && !is_free ? weight : 0;
        has_right_result = has_right_result || (now.status == Status::passed && now.compares);
        has_wrong_result =
            has_wrong_result || (now.status == Status::failed && now.cause.kind() == Kind::wrong_result);
    }
    if (has_wrong_result && !has_right_result)
        return {0, "No case has the right result, so it earns no credit for cases."};
    if (gained == 0) return {0, no_better};
    return {gained / open,
            fmt::format(
                "Its cases earn {} of {}, by their weights. Those that the starter passes too earn nothing.",
                spelled(gained), spelled(open))};
}

}  // namespace

Credit partial_credit(const Attempt& attempt, const Rubric::Item& item, const Rubric& rubric) {
    const Result& answer = attempt.result;
    const Kind kind = answer.findings.front().kind();
    if (!rubric.by_cases && !(rubric.partial.contains(kind) && rubric.partial.at(kind) > 0)) return {0};
    if (kind == Kind::compile_error) return {0, "An answer that does not compile earns no partial credit."};
    if (answer.not_judged)
        return {std::nullopt, "Partial credit depends on the part that could not be judged."};
    if (attempt.starter != nullptr &&
        (attempt.starter->status == Status::not_judged || attempt.starter->not_judged))
        return {std::nullopt,
                "Partial credit depends on the starter's verdict, and that could not be judged."};

    Credit for_kind = credit_for_kind(answer, attempt.starter, rubric);
    if (!rubric.by_cases) return for_kind;
    const Credit for_cases = credit_for_cases(answer, attempt.starter, item);
    return for_cases.part && for_kind.part > for_cases.part ? for_kind : for_cases;
}

}  // namespace warpbook::grader
