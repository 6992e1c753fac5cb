#include "harness/compare/explanation.hpp"

#include "harness/compare/naming.hpp"
#include "harness/rules/activity_facts.hpp"
#include "harness/text.hpp"

namespace warpbook::harness {
namespace {

std::string capitalised(std::string sentence) {
    if (sentence.starts_with("the ")) sentence[0] = 'T';
    return sentence;
}

std::string bare_facts(const Comparison& comparison, const ElementCounts& counts) {
    const std::size_t bad = counts.wrong + counts.unwritten;
    if (comparison.got.size == 1) {
        const auto [expected, got] = shown_apart(comparison.expected, comparison.got, 0);
        return capitalised(text(element_name(comparison.name, comparison.extent, 0), " should be ", expected,
                                counts.unwritten > 0 && comparison.started_as_poison
                                    ? ", but it was never written"
                                    : ", but it is " + got,
                                "."));
    }
    const std::string facts = bad == comparison.got.size
                                  ? text("None of the ", bad, " elements of ", comparison.name, " is right")
                                  : text(bad, " of the ", comparison.got.size, " elements of ",
                                         comparison.name, bad == 1 ? " is" : " are", " wrong");
    if (counts.unwritten == 0) return facts + ".";
    return text(facts, ", and ", counts.unwritten, " of those ", counts.unwritten == 1 ? "was" : "were",
                comparison.started_as ? " left unchanged." : " never written.");
}

report::Table examples(const Comparison& comparison, const ElementCounts& counts) {
    report::Table table;
    const auto add_row = [&](const std::string& element, const auto& of_input, const std::string& expected,
                             const std::string& got) {
        auto& row = table.rows.emplace_back(1, element);
        // Inputs say nothing about an element that nobody wrote.
        if (counts.wrong > 0) {
            for (const Comparison::Input& input : comparison.inputs) row.push_back(of_input(input));
        }
        row.insert(row.end(), {expected, got});
    };
    add_row(
        "element", [](const Comparison::Input& input) { return input.name; }, "expected", "got");
    for (const std::size_t index : counts.first_bad) {
        auto [expected, got] = shown_apart(comparison.expected, comparison.got, index);
        if (comparison.cell(index) == Comparison::Cell::unwritten) {
            got = comparison.started_as ? text(got, " (unchanged)") : "never written";
        }
        const auto value = [&](const Comparison::Input& input) { return shown_element(input.values, index); };
        add_row(element_name(comparison.name, comparison.extent, index), value, expected, got);
    }
    return table;
}

Explanation best_explanation(const Mismatch& mismatch, Alternatives alternatives) {
    const std::string facts = bare_facts(mismatch.comparison, mismatch.counts);
    // An in-out buffer that nobody touched can equal an alternative by chance.
    if (mismatch.counts.unwritten < mismatch.comparison.got.size && !mismatch.comparison.is_as_it_started()) {
        for (const Alternative& alternative : alternatives) {
            if (!mismatch.comparison.matches_all(alternative.values)) continue;
            return {{alternative.cause, "Wrong result"}, text(facts, "\n", alternative.explanation)};
        }
    }
    if (auto gaps = explain_gaps(mismatch)) return *gaps;
    if (auto pattern = explain_pattern(mismatch)) {
        return {pattern->title, text(facts, "\n", pattern->message), pattern->where};
    }
    return {{"wrong-result/wrong-values", "Wrong result"}, facts};
}

}  // namespace

report::Finding explain(const Comparison& comparison, Alternatives alternatives,
                        const simulator::Activity* activity) {
    const ElementCounts counts = comparison.counts();
    const Explanation explanation = best_explanation({comparison, counts, activity}, alternatives);
    report::Finding finding{
        .cause = explanation.title.cause,
        .title = explanation.title.words,
        .where = explanation.where.line > 0 ? explanation.where : line_that_wrote(activity, comparison.name),
        .message = explanation.message};
    if (counts.wrong + counts.unwritten < comparison.got.size) finding.pictures.emplace_back(counts.map);
    if (comparison.got.size > 1 || (counts.wrong > 0 && !comparison.inputs.empty())) {
        finding.pictures.emplace_back(examples(comparison, counts));
    }
    return finding;
}

}  // namespace warpbook::harness
